#pragma once

#include <filesystem>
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
  void read_at(Index offset, std::span<std::byte> bytes) const override;

 private:
  /// Pages, since one growing array would hold the data twice each time it moved.
  std::vector<std::vector<std::byte>> pages_;
  Index page_size_;
  Index page_limit_;
  std::filesystem::path folder_;
  std::optional<File> overflow_;
  Index overflow_size_ = 0;
  std::vector<std::byte> open_page_;  ///< The last bytes, which follow the pages and the file.
};

}  // namespace komet::detail
