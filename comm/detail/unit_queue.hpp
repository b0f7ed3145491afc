#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include <komet/comm/detail/process_grid.hpp>
#include <komet/comm/detail/schedule.hpp>

namespace komet::detail {

/// The work units that fall to one rank. Each part of the vectors takes an equal stretch of the list, which
/// is that of its own blocks if the list is whole, and its replicas take the units of that stretch in turn.
class UnitShare {
 public:
  UnitShare(std::span<const Range> units, const Grid& grid, const GridPlace& place);

  [[nodiscard]] Index size() const { return divide_up(stretch_.size(), replicas_); }
  /// A unit's number in the schedule.
  [[nodiscard]] Index operator[](Index position) const;

 private:
  std::vector<Range> units_;
  std::vector<Index> units_before_;
  Range stretch_;
  Index replicas_;
};

/// As much of a work unit as a rank holds at once.
struct Step {
  Index unit;
  WorkUnit part;
  bool ends_unit;
  Index tuples;  ///< Those of `part` that are to be compared.
};

/// A rank's work, a step at a time. A unit whose blocks are too large is cut into smaller ones. Its steps use
/// up the first pieces before they need another, so that there is work to do while that one is read.
class StepQueue {
 public:
  /// Where `largest_block` allows, a block is cut at multiples of `grain` from its start.
  StepQueue(const Schedule& schedule, UnitShare share, Index largest_block, Index grain = 1);

  /// The pairs or triples of all the steps.
  [[nodiscard]] Index tuples() const;

  std::optional<Step> next();

  [[nodiscard]] const UnitShare& share() const { return share_; }

 private:
  [[nodiscard]] Index pieces(int place) const {
    return divide_up(unit_.blocks[place].size(), largest_block_);
  }
  bool advance_pieces();

  Schedule schedule_;
  UnitShare share_;
  Index largest_block_;
  Index grain_;
  Index position_ = 0;
  WorkUnit unit_;
  std::array<Index, 3> piece_{};
};

}  // namespace komet::detail
