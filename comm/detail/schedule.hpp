#pragma once

#include <array>
#include <span>

#include <komet/core/index.hpp>

namespace komet::detail {

/// A work unit: all the pairs, or triples, that take one vector from each of two, or three, blocks.
struct WorkUnit {
  int way = 2;
  /// In rising order. A block that is named again gives that many distinct vectors.
  std::array<Range, 3> blocks{};

  [[nodiscard]] std::span<const Range> used_blocks() const { return std::span(blocks).first(way); }

  /// How many pairs or triples it has.
  [[nodiscard]] Index tuples() const;

  friend bool operator==(const WorkUnit&, const WorkUnit&) = default;
};

/// Cuts the vectors into blocks of near-equal size, and lists the work units that cover each pair, or triple,
/// once.
///
/// The list is block-circulant. Block b meets b + d, or b + d and b + d + e, round the ring, for the same
/// steps d and e as every other block. So each block's units are consecutive and alike, their number differs
/// between blocks by at most one, and equal stretches of the list are equal work. Stores number their units
/// by this list, so it must never change.
class Schedule {
 public:
  /// There are no more blocks than vectors.
  Schedule(int way, Index vectors, Index blocks);

  [[nodiscard]] Index block_count() const { return blocks_; }
  [[nodiscard]] Range block(Index number) const { return share_of({0, vectors_}, blocks_, number); }

  /// All the units as one.
  [[nodiscard]] WorkUnit whole() const { return {way_, {{{0, vectors_}, {0, vectors_}, {0, vectors_}}}}; }

  [[nodiscard]] Index unit_count() const { return units_before(blocks_); }
  [[nodiscard]] WorkUnit unit(Index number) const;

 private:
  [[nodiscard]] Index units_before(Index owner) const;

  int way_;
  Index vectors_;
  Index blocks_;
};

}  // namespace komet::detail
