#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/files/file_version.hpp>
#include <komet/io/detail/output/destination.hpp>

namespace komet::detail {

/// The files that a command reads, as they were before it opened any of them.
class InputFiles {
 public:
  /// `-` is standard input, and a folder is a store. A name that leads to neither a regular file nor a folder
  /// is passed over.
  explicit InputFiles(const std::vector<std::filesystem::path>& names);

  /// Throws a `UsageError` if writing there would spoil one of them.
  void check_spared_by(const Destination& output) const;

  /// Throws if one has been written to, or its name now leads to another file. A store has its own checksums.
  void check_unchanged() const;

 private:
  /// One of too many to hold open.
  struct Closed {
    std::string name;
    struct stat status;
    std::unique_ptr<FileVersion> version;
  };

  std::vector<std::filesystem::path> paths_;
  std::vector<File> held_;  ///< Open, so that no new file can take the number of one that is removed.
  std::vector<Closed> closed_;
  std::vector<std::filesystem::path> stores_;
};

}  // namespace komet::detail
