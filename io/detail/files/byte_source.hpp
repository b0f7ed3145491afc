#pragma once

#include <cstddef>
#include <span>

#include <komet/core/index.hpp>

namespace komet::detail {

/// Bytes that several threads may read at once, in any order.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// Fills all of `bytes`, or throws.
  virtual void read_at(Index offset, std::span<std::byte> bytes) const = 0;

  /// Fills `bytes` with rows of `width` bytes that start `stride` apart, and reads nothing between them.
  virtual void read_rows(Index offset, Index stride, Index width, std::span<std::byte> bytes) const {
    const Index step = width == stride ? std::ssize(bytes) : width;
    for (; !bytes.empty(); bytes = bytes.subspan(step), offset += stride) read_at(offset, bytes.first(step));
  }
};

}  // namespace komet::detail
