#pragma once

#include <map>
#include <span>

#include <komet/io/detail/files/byte_store.hpp>
#include <komet/io/detail/read/matrix_source.hpp>

namespace komet::detail {

/// For a matrix whose bytes hold one sample after another. To read a few of its vectors takes a system call
/// or a cache miss for each sample, so a pass over long vectors would cost the square of their length. This
/// copies a strip of vectors into the other order once such reads of it have cost about as much as the copy
/// will.
class TurnedCopy {
 public:
  /// `matrix` must outlive it.
  TurnedCopy(const Matrix& matrix, Index vectors, Index samples);

  /// Takes note of a read, and says whether it should come from the copy.
  bool serves(Range vectors, Range samples);

  /// The cells as they are stored, one vector after another. Several threads may call it at once.
  void read(Range vectors, Range samples, std::span<std::byte> bytes) const;

 private:
  /// In the store, it is a series of panels of samples. A panel holds one vector after another.
  struct Strip {
    Index narrow_reads = 0;
    Index offset = -1;  ///< In the store, once it is there.
  };

  [[nodiscard]] Range vectors_of(Index strip) const { return piece_of({0, vectors_}, strip_vectors_, strip); }
  void copy(Range vectors);

  const Matrix& matrix_;
  Index vectors_;
  Index samples_;
  Index strip_vectors_;
  std::map<Index, Strip> strips_;
  ByteStore store_;
  Index stored_bytes_ = 0;
};

}  // namespace komet::detail
