#include <algorithm>
#include <cmath>
#include <limits>

#include <komet/io/detail/prepare/rank_finder.hpp>

namespace komet::detail {
namespace {

/// Below this, a sample costs more than it saves.
constexpr Index least_sampled = 256;

/// Moves the values that pass to the front, without a branch, and returns their number.
template <class Test>
Index move_to_front(std::span<double> values, const Test& passes) {
  Index front = 0;
  for (double& place : values) {
    const double value = place;
    place = values[front];
    values[front] = value;
    front += Index{passes(value)};
  }
  return front;
}

double select(std::span<double> values, Index rank) {
  // Values in an order that defeats these pivots are left to the library, which has a bound for them.
  constexpr int most_rounds = 24;
  for (int round = 0; round < most_rounds && values.size() > 3; ++round) {
    const auto [least, most] = std::minmax(values.front(), values.back());
    const double pivot = std::clamp(values[values.size() / 2], least, most);
    Index cut = move_to_front(values, [=](double value) { return value < pivot; });
    if (cut == 0) {
      cut = move_to_front(values, [=](double value) { return value == pivot; });
      if (rank < cut) return pivot;
    }
    values = rank < cut ? values.first(cut) : values.subspan(cut);
    rank -= rank < cut ? 0 : cut;
  }
  std::ranges::nth_element(values, values.begin() + rank);
  return values[rank];
}

}  // namespace

Index RankFinder::assign(std::span<const double> values) {
  values_.resize(values.size());
  inside_.resize(values.size());
  Index count = 0;
  for (const double value : values) {
    values_[count] = value;
    count += Index{!std::isnan(value)};
  }
  values_.resize(count);

  sample_.resize(count < least_sampled ? 0 : static_cast<Index>(std::pow(count, 2.0 / 3) / 2));
  for (Index place = 0; place < std::ssize(sample_); ++place) {
    sample_[place] = values_[place * count / std::ssize(sample_)];
  }
  std::ranges::sort(sample_);
  return count;
}

double RankFinder::value_at(Index rank) {
  if (sample_.empty()) return select(values_, rank);

  // The margin is at least two standard deviations of the rank's place in the sample.
  const Index size = std::ssize(sample_);
  const Index place = rank * size / std::ssize(values_);
  const auto margin = static_cast<Index>(std::sqrt(size));
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const double lower = place >= margin ? sample_[place - margin] : -infinity;
  const double upper = place + margin < size ? sample_[place + margin] : infinity;

  Index below = 0;
  Index inside = 0;
  for (const double value : values_) {
    inside_[inside] = value;
    below += Index{value < lower};
    inside += Index{value <= upper} - Index{value < lower};
  }
  if (rank < below || rank >= below + inside) return select(values_, rank);
  return select(std::span(inside_).first(inside), rank - below);
}

}  // namespace komet::detail
