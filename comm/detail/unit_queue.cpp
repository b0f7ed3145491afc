#include <algorithm>
#include <utility>

#include <komet/comm/detail/unit_queue.hpp>

namespace komet::detail {

UnitShare::UnitShare(std::span<const Range> units, const Grid& grid, const GridPlace& place)
    : units_(units.begin(), units.end()), replicas_(grid.replicas) {
  Index count = 0;
  for (const Range some : units) units_before_.push_back(std::exchange(count, count + some.size()));
  // Rounding each end, unlike putting the longer stretches first, keeps a stretch near its own blocks.
  const auto edge = [&](Index part) {
    return count / grid.vectors * part + count % grid.vectors * part / grid.vectors;
  };
  stretch_ = overlap_of({edge(place.vector) + place.replica, count}, {0, edge(place.vector + 1)});
}

Index UnitShare::operator[](Index position) const {
  const Index listed = stretch_.begin + position * replicas_;
  const Index range = std::ranges::upper_bound(units_before_, listed) - units_before_.begin() - 1;
  return units_[range].begin + listed - units_before_[range];
}

StepQueue::StepQueue(const Schedule& schedule, UnitShare share, Index largest_block, Index grain)
    : schedule_(schedule), share_(std::move(share)), largest_block_(largest_block), grain_(grain) {}

Index StepQueue::tuples() const {
  if (share_.size() == schedule_.unit_count()) return schedule_.whole().tuples();
  Index tuples = 0;
  for (Index position = 0; position < share_.size(); ++position) {
    tuples += schedule_.unit(share_[position]).tuples();
  }
  return tuples;
}

std::optional<Step> StepQueue::next() {
  if (position_ == share_.size()) return std::nullopt;
  unit_ = schedule_.unit(share_[position_]);
  Step step{share_[position_], unit_, false, 0};
  for (int place = 0; place < unit_.way; ++place) {
    const Range block = unit_.blocks[place];
    const Index length = std::min(round_up(divide_up(block.size(), pieces(place)), grain_), largest_block_);
    step.part.blocks[place] = piece_of(block, length, piece_[place]);
  }
  step.tuples = step.part.tuples();
  if (!advance_pieces()) {
    step.ends_unit = true;
    ++position_;
  }
  return step;
}

/// Counts as an odometer does, the first place fastest, except that the pieces of one block never fall.
bool StepQueue::advance_pieces() {
  for (int place = 0; place < unit_.way; ++place) {
    const bool repeats = place + 1 < unit_.way && unit_.blocks[place] == unit_.blocks[place + 1];
    if (piece_[place] < (repeats ? piece_[place + 1] : pieces(place) - 1)) {
      ++piece_[place];
      return true;
    }
    piece_[place] = 0;
  }
  return false;
}

}  // namespace komet::detail
