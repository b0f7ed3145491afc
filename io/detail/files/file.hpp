#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <sys/stat.h>

#include <komet/core/index.hpp>
#include <komet/io/detail/files/byte_source.hpp>

namespace komet::detail {

class FileVersion;

/// An open file, without buffering. Every failure is an `Error` that names the file and the cause. Reading a
/// regular file fails once it has been written to, so that no caller gets bytes of two versions.
class File final : public ByteSource {
 public:
  static File open(const std::filesystem::path& path);

  /// As `open`, for a file that another process may be appending to.
  static File open_growing(const std::filesystem::path& path);

  /// As `open`, except that `-` is standard input.
  static File open_input(const std::filesystem::path& path) {
    return path == "-" ? standard_input() : open(path);
  }

  /// Makes or empties `path`, for writing. Messages call it `name`, if one is given.
  static File create(const std::filesystem::path& path, const std::string& name = {});

  /// A file for writing and reading that has no name, so that it vanishes however the process ends.
  /// An empty `folder` means the system's temporary folder.
  static File temporary(const std::filesystem::path& folder);

  /// Closing these leaves the process's own streams open.
  static File standard_input();
  static File standard_output();

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File() override;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }

  [[nodiscard]] struct stat status() const;

  /// Refuses pipes and devices, which have no size.
  [[nodiscard]] Index size() const;

  void read_at(Index offset, std::span<std::byte> bytes) const override;
  void read_rows(Index offset, Index stride, Index width, std::span<std::byte> bytes) const override;

  /// Fills `bytes` with what comes next, unless the file ends first, and returns how much.
  Index read(std::span<std::byte> bytes);

  /// As `read`, for many bytes. It gives none unless the file is a regular one.
  Index read_on_threads(std::span<std::byte> bytes);

  void check_unchanged() const;

  /// Appends all of `bytes`.
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

  /// Threads may write different places at once.
  void write_at(Index offset, std::span<const std::byte> bytes);

  /// Returns once what was written would outlast a loss of power.
  void sync();

  /// Sends what was written on its way to the disk, so that `sync` has less to wait for.
  void start_sync() const;

  /// Network file systems may report a full disk only here, and the destructor cannot.
  void close();

  /// Gives the descriptor up to a library that will close it.
  void release() { descriptor_ = -1; }

 private:
  File(int descriptor, std::string name);

  File watched() &&;
  void fill(Index offset, std::span<std::byte> bytes) const;

  int descriptor_;
  std::string name_;
  std::unique_ptr<FileVersion> version_;
};

/// Throws "cannot ACTION NAME: CAUSE" for the `errno` value `code`, with the way out where one is known.
[[noreturn]] void throw_file_error(std::string_view action, std::string_view name, int code);

/// Throws that the input of this name was changed during the run.
[[noreturn]] void throw_changed(std::string_view name);

/// Returns once the file's bytes, or the folder's names, would outlast a loss of power.
void make_durable(const std::filesystem::path& path);

}  // namespace komet::detail
