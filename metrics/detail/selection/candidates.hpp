#pragma once

#include <optional>
#include <span>
#include <utility>

#include <komet/metrics/detail/kernels/fused_kernel.hpp>
#include <komet/metrics/detail/kernels/tile_shape.hpp>

namespace komet::detail {

/// The memory behind one `CandidateList` after another.
class Candidates {
 public:
  /// A list usually has room for one sum in this many. Scoring from a list keeps a device's threads all busy,
  /// so that many cost about as much as the route through a stored tile.
  static constexpr Index sums_per_candidate = 64;

  explicit Candidates(const ExecutionSpace& space) : found_(space, "komet::candidates::found") {}

  /// Queues an empty list for a tile, with room for one sum in `rarity`.
  template <class Screen>
  CandidateList<Screen> restart(const TileShape& shape, const Screen& screen,
                                Index rarity = sums_per_candidate) {
    // A row of triples also meets its own two vectors, which are likely to pass.
    capacity_ = shape.rows * shape.columns / rarity + 2 * shape.rows + shape.columns;
    return {screen, shape.lead, memory_.reserve(capacity_), capacity_, found_.restart(), shape.reach};
  }

  /// Waits for the list, which is in the execution space's memory. Unset if it overflowed.
  [[nodiscard]] std::optional<std::span<const Candidate>> finish() {
    const Index found = found_.read();
    if (found > capacity_) return std::nullopt;
    return std::span<const Candidate>(memory_.reserve(found), found);
  }

 private:
  Workspace<Candidate> memory_{"komet::candidates"};
  Counter found_;
  Index capacity_ = 0;
};

/// After one tile's list has overflowed, the next one's is likely to. So some tiles go without, and twice as
/// many each time that it happens again.
class Pause {
 public:
  /// To be asked once for each tile.
  bool may_try() {
    if (tiles_left_ == 0) return true;
    --tiles_left_;
    return false;
  }

  void note_success() { next_ = first; }
  void note_failure() { tiles_left_ = std::exchange(next_, 2 * next_); }

 private:
  static constexpr Index first = 4;

  Index next_ = first;
  Index tiles_left_ = 0;
};

}  // namespace komet::detail
