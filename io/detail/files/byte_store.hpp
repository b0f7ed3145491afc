#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include <komet/io/detail/files/byte_source.hpp>
#include <komet/io/detail/files/file.hpp>

namespace komet::detail {

/// Holds a parsed input: the first `memory` bytes in memory, the rest in a temporary file in `folder`.
class ByteStore final : public ByteSource {
 public:
  ByteStore(Index memory, std::filesystem::path folder);

  void append(std::span<const std::byte> bytes);

  /// Appends so many bytes, which `write_at` must fill before they are read, and returns their offset.
  Index extend(Index bytes);

  /// Threads may write different places at once.
  void write_at(Index offset, std::span<const std::byte> bytes);

  void read_at(Index offset, std::span<std::byte> bytes) const override;

 private:
  void place_waiting();
  Index claim(Index bytes);

  /// Pages, since one growing array would hold the data twice each time it moved. They are not cleared, so
  /// that the thread that fills one is the first to touch it.
  std::vector<std::unique_ptr<std::byte[]>> pages_;
  Index page_size_;
  Index file_begin_;  ///< What the pages can hold.
  std::filesystem::path folder_;
  std::optional<File> overflow_;
  Index placed_ = 0;                ///< In the pages and the file.
  std::vector<std::byte> waiting_;  ///< The last bytes, which follow those.
};

}  // namespace komet::detail
