#include <algorithm>

#include <komet/comm/detail/schedule.hpp>

namespace komet::detail {
namespace {

/// The last number below `end` whose `rising` value is at most `limit`.
template <class Rising>
Index last_within(Index end, Index limit, const Rising& rising) {
  Index begin = 0;
  while (end - begin > 1) {
    const Index middle = begin + (end - begin) / 2;
    (rising(middle) <= limit ? begin : end) = middle;
  }
  return begin;
}

/// Three blocks cut the ring into gaps d, e and f, read from the one for which d <= e and d < f. That leaves
/// `blocks` - 3 d choices of e. This counts them for all d below `gap`.
constexpr Index triples_before_gap(Index blocks, Index gap) { return gap * blocks - 3 * gap * (gap - 1) / 2; }

/// The units that every block owns. Those of evenly spaced blocks, which each could claim, are not among
/// them.
constexpr Index usual_units(int way, Index blocks) {
  return way == 2 ? divide_up(blocks, 2) : triples_before_gap(blocks, divide_up(blocks, 3));
}

}  // namespace

Index WorkUnit::tuples() const {
  Index count = 1;
  Index repeats = 0;
  for (int place = 0; place < way; ++place) {
    repeats = place > 0 && blocks[place] == blocks[place - 1] ? repeats + 1 : 0;
    count = count * (blocks[place].size() - repeats) / (repeats + 1);
  }
  return count;
}

Schedule::Schedule(int way, Index vectors, Index blocks)
    : way_(way), vectors_(vectors), blocks_(std::min(blocks, vectors)) {}

Index Schedule::units_before(Index owner) const {
  Index units = owner * usual_units(way_, blocks_);
  if (blocks_ % way_ != 0) return units;
  // Evenly spaced blocks lie at the same place in each arc of the ring, and the arcs take turns to own them.
  const Index arc_blocks = blocks_ / way_;
  for (Index arc = 0; arc < way_; ++arc) {
    units += (clamp_to(owner - arc * arc_blocks, arc_blocks) + way_ - 1 - arc) / way_;
  }
  return units;
}

WorkUnit Schedule::unit(Index number) const {
  const Index owner = last_within(blocks_, number, [&](Index block) { return units_before(block); });
  const Index position = number - units_before(owner);

  std::array<Index, 3> steps{0, position, 0};
  if (position == usual_units(way_, blocks_)) {
    steps = {0, blocks_ / way_, 2 * blocks_ / way_};
  } else if (way_ == 3) {
    const auto before = [&](Index gap) { return triples_before_gap(blocks_, gap); };
    const Index gap = last_within(divide_up(blocks_, 3), position, before);
    steps = {0, gap, 2 * gap + position - before(gap)};
  }

  WorkUnit unit{.way = way_};
  for (int place = 0; place < way_; ++place) unit.blocks[place] = block((owner + steps[place]) % blocks_);
  const auto order = [&](int first) {
    if (unit.blocks[first + 1].begin < unit.blocks[first].begin) {
      std::swap(unit.blocks[first], unit.blocks[first + 1]);
    }
  };
  order(0);
  if (way_ == 3) {
    order(1);
    order(0);
  }
  return unit;
}

}  // namespace komet::detail
