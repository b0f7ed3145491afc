#include <algorithm>
#include <bit>
#include <limits>
#include <string_view>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/io/detail/prepare/rank_finder.hpp>

namespace komet::detail {
namespace {

constexpr std::int32_t ordinal_of_nan = std::numeric_limits<std::int32_t>::max();
constexpr std::int16_t key_of_nan = std::numeric_limits<std::int16_t>::max();

/// The place of the nearest float among all floats. It is made of the bits, which compilers vectorize.
std::int32_t ordinal_of(double value) {
  constexpr auto infinity = std::bit_cast<std::int32_t>(std::numeric_limits<float>::infinity());
  const auto bits = std::bit_cast<std::int32_t>(static_cast<float>(value));
  const std::int32_t size = bits & ordinal_of_nan;
  const std::int32_t ordinal = bits < 0 ? -size : size;
  return size > infinity ? ordinal_of_nan : ordinal;
}

/// Spreads the ordinals evenly over the keys, and returns how many keys that takes. If all the values are
/// NaN, that is 0 and no key is written.
Index make_keys(std::span<const double> values, std::span<std::int32_t> ordinals,
                std::span<std::int16_t> keys) {
  for (std::size_t place = 0; place < values.size(); ++place) ordinals[place] = ordinal_of(values[place]);
  std::int32_t least = ordinal_of_nan;
  std::int32_t after_most = std::numeric_limits<std::int32_t>::min();
  for (const std::int32_t ordinal : ordinals) {
    least = lesser(least, ordinal);
    // That of NaN wraps around to the lowest.
    after_most = greater(after_most, static_cast<std::int32_t>(static_cast<std::uint32_t>(ordinal) + 1));
  }
  if (least == ordinal_of_nan) return 0;
  const auto distance_of = [least](std::int32_t ordinal) {
    return static_cast<std::uint32_t>(ordinal) - static_cast<std::uint32_t>(least);
  };
  const std::uint32_t farthest = distance_of(after_most - 1);
  const auto shift = std::bit_width(farthest / key_of_nan);
  for (std::size_t place = 0; place < ordinals.size(); ++place) {
    const auto key = static_cast<std::int16_t>(distance_of(ordinals[place]) >> shift);
    keys[place] = ordinals[place] == ordinal_of_nan ? key_of_nan : key;
  }
  return Index{farthest >> shift} + 1;
}

void mark_keys(std::span<const std::int16_t> keys, Range wanted, std::span<char> marks) {
  const auto first = static_cast<std::uint16_t>(wanted.begin);
  const auto size = static_cast<std::uint16_t>(wanted.size());
  for (std::size_t place = 0; place < keys.size(); ++place)
    marks[place] = static_cast<char>(static_cast<std::uint16_t>(keys[place] - first) < size);
}

Index count_below(std::span<const std::int16_t> keys, std::int16_t bound) {
  return with_widest_vectors([=] {
    constexpr Index step = std::numeric_limits<std::int16_t>::max() + 1;
    Index count = 0;
    for (Index start = 0; start < std::ssize(keys); start += step) {
      std::uint16_t some = 0;
      for (const std::int16_t key : keys.subspan(start, std::min(step, std::ssize(keys) - start)))
        some = static_cast<std::uint16_t>(some + (key < bound ? 1 : 0));
      count += some;
    }
    return count;
  });
}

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
  values_ = values;
  ordinals_.resize(values.size());
  keys_.resize(values.size());
  key_count_ = with_widest_vectors([&] { return make_keys(values, ordinals_, keys_); });
  return present_ = key_count_ == 0 ? 0 : count_below(keys_, key_of_nan);
}

double RankFinder::value_at(Index rank) {
  constexpr Index few = 8;
  Range keys{0, key_count_};
  Range ranks{0, present_};
  while (keys.size() > 1 && ranks.size() > few) {
    const Index middle = keys.begin + keys.size() / 2;
    const Index below = count_below(keys_, static_cast<std::int16_t>(middle));
    (rank < below ? keys.end : keys.begin) = middle;
    (rank < below ? ranks.end : ranks.begin) = below;
  }
  choose(keys, ranks.size());
  return select(chosen_, std::min(rank - ranks.begin, std::ssize(chosen_) - 1));
}

void RankFinder::choose(Range keys, Index count) {
  is_chosen_.resize(keys_.size());
  with_widest_vectors([&] { mark_keys(keys_, keys, is_chosen_); });
  const std::string_view flags(is_chosen_.data(), is_chosen_.size());
  std::size_t place = flags.find(1);
  chosen_.assign(1, values_[place]);

  // One stands for all if they are equal, as the zeros and small counts of a table are.
  constexpr Index many = 64;
  const auto count_equal = [all = values_, first = chosen_.front()] {
    return std::ranges::count(all, first);
  };
  if (count > many && with_widest_vectors(count_equal) == count) return;
  while (std::ssize(chosen_) < count) {
    place = flags.find(1, place + 1);
    chosen_.push_back(values_[place]);
  }
}

}  // namespace komet::detail
