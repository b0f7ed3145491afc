#pragma once

// The pairs that are folded into the rows of tiles. They are listed in the execution space, once for all the
// tiles that two blocks give.

#include <array>
#include <cstdint>

#include <komet/core/detail/views.hpp>
#include <komet/metrics/detail/kernels/tile_shape.hpp>
#include <komet/metrics/detail/tiles/triple_places.hpp>

namespace komet::detail {

/// All the pairs of two blocks, by rising y and then rising x.
struct PairOrder {
  Index xs;
  Index ys;
  bool is_one_block;  ///< Then x is below y.

  [[nodiscard]] constexpr Index xs_with(Index y) const { return is_one_block ? y : xs; }
  [[nodiscard]] constexpr Index before(Index y) const { return is_one_block ? y * (y - 1) / 2 : y * xs; }
  [[nodiscard]] constexpr Index size() const { return before(ys); }

  [[nodiscard]] Index y_at(Index place) const;

  /// How many triples the pairs at these places make with those of `zs`, in y's block, that come after y.
  [[nodiscard]] Index triples(Range places, Range zs) const;
};

/// A list is in the execution space's memory, and valid for the work that is queued until the next. `strong`
/// has a row for each y.
class PairList {
 public:
  explicit PairList(const ExecutionSpace& space) : space_(space) {}

  const FoldedPair* list_all(const PairOrder& order);

  /// It waits for the count, and notes in one of three slots what `list_strong` needs.
  Index count_strong(int slot, const PairOrder& order, MatrixRef<const std::uint8_t> strong);
  const FoldedPair* list_strong(int slot, const PairOrder& order, MatrixRef<const std::uint8_t> strong,
                                Index count);

  /// Prepares `staircase` for tiles of all the pairs, whose columns are of y's block.
  void make_staircase(const PairOrder& order);

  /// The reach of the tile with this corner: each strip needs the pairs whose y is before its last column.
  [[nodiscard]] Reach staircase(Index first_place, Index first_z) const {
    return {&stairs_(first_z % Reach::strip_columns, first_z / Reach::strip_columns), first_place, 0};
  }

 private:
  ExecutionSpace space_;
  Workspace<FoldedPair> pairs_{"komet::triples::pairs"};
  std::array<Workspace<std::int32_t>, 3> strong_counts_{
      Workspace<std::int32_t>("komet::triples::strong_counts"),
      Workspace<std::int32_t>("komet::triples::strong_counts"),
      Workspace<std::int32_t>("komet::triples::strong_counts")};
  Workspace<Range> stair_space_{"komet::triples::reach"};
  MatrixRef<Range> stairs_;  ///< A row of strips for each column at which they can start.
};

}  // namespace komet::detail
