#include <cmath>

#include <komet/metrics/detail/driver/shared_floors.hpp>

namespace komet::detail {
namespace {

constexpr Index bars_in_round = Index{1} << 16;

/// Going through so many records or bars is a small part of a tile's time.
constexpr Index looks_per_tile = 4096;

}  // namespace

SharedFloors::SharedFloors(const ProcessGrid& grid, Collector& collector)
    : grid_(grid),
      collector_(collector),
      is_needed_(grid.shape().vectors * grid.shape().replicas > 1 &&
                 (collector.ranking() != nullptr ||
                  (collector.neighborhoods() != nullptr && rounds_for_all_vectors() > 0))) {}

void SharedFloors::advance() {
  if (!is_needed_) return;
  if (round_ && round_->done()) end_round();
  if (--tiles_to_rest_ < 0 && !round_) start_round(true);
}

void SharedFloors::finish() {
  if (!is_needed_) return;
  // Rounds over all that was found leave little to be sent to rank 0 in vain.
  for (Index left = collector_.ranking() != nullptr ? 4 : rounds_for_all_vectors(); left > 0;) {
    if (!round_) start_round(false);
    grid_.world().wait([&] { return round_->done(); });
    if (!end_round()) --left;
  }
}

void SharedFloors::start_round(bool is_working) {
  const Ranking* const ranking = collector_.ranking();
  numbers_ = std::make_shared<std::vector<double>>();
  if (ranking != nullptr) {
    for (const Index count : ranking->count_between(edges())) numbers_->push_back(static_cast<double>(count));
  } else {
    const Range vectors = round_vectors();
    for (const Bar& bar : collector_.neighborhoods()->bars().subspan(vectors.begin, vectors.size()))
      numbers_->push_back(bar.value);
  }
  tiles_to_rest_ = (ranking != nullptr ? ranking->size() : std::ssize(*numbers_)) / looks_per_tile;
  numbers_->push_back(is_working ? 1 : 0);
  round_ = grid_.world().network().reduce(std::span(*numbers_),
                                          ranking != nullptr ? Reduction::sum : Reduction::most, numbers_);
}

bool SharedFloors::end_round() {
  const std::span<const double> found = std::span(*numbers_).first(numbers_->size() - 1);
  if (collector_.ranking() != nullptr) {
    take_counts(found);
  } else if (grid_.place().field == 0) {
    collector_.raise_bars(round_vectors().begin, found);
  }
  round_ = nullptr;
  ++rounds_;
  return numbers_->back() > 0;
}

std::vector<double> SharedFloors::edges() const {
  // Eight for each doubling of the distance from the floor, so a round leaves an eighth of the way at most.
  std::vector<double> values;
  for (int power = -27; power < 21; ++power) {
    for (int eighths = 8; eighths < 16; ++eighths) values.push_back(floor_ + std::ldexp(eighths, power));
  }
  return values;
}

void SharedFloors::take_counts(std::span<const double> counts) {
  // The runner-up must stay too, since it tells whether the cut falls in a tie.
  double above = 0;
  for (Index edge = std::ssize(counts) - 1; edge >= 0; --edge) {
    above += counts[edge];
    if (above <= static_cast<double>(collector_.ranking()->wanted())) continue;
    floor_ = edges()[edge];
    collector_.raise_floor(floor_);
    return;
  }
}

Range SharedFloors::round_vectors() const {
  return piece_of({0, std::ssize(collector_.neighborhoods()->bars())}, bars_in_round,
                  rounds_ % rounds_for_all_vectors());
}

Index SharedFloors::rounds_for_all_vectors() const {
  return divide_up(std::ssize(collector_.neighborhoods()->bars()), bars_in_round);
}

}  // namespace komet::detail
