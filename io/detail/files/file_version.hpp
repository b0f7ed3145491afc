#pragma once

#include <atomic>
#include <cstdint>

#include <komet/core/index.hpp>

namespace komet::detail {

class File;

/// The CRC-32 of a regular file. Of one that is longer than `count` stretches of `length` bytes, it is that
/// of so many, evenly spread from the first byte to the last. `count` is 2 or more.
std::uint32_t spread_checksum(const File& file, Index count, Index length);

/// What a regular file was like when it was opened.
class FileVersion {
 public:
  explicit FileVersion(const File& file);

  /// Whether nothing has been written to it since. A writer sets the file's time before it changes a byte, so
  /// whatever was read before an answer of true is of this version. Any thread may ask.
  [[nodiscard]] bool still_holds(const File& file) const;

 private:
  Index size_;
  Index written_at_;
  mutable std::atomic<Index> touched_at_;
  std::uint32_t sample_;
};

}  // namespace komet::detail
