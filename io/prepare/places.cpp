#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <utility>

#include <komet/core/error.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/prepare/places.hpp>

namespace komet::detail {
namespace {

std::string plain_name(std::string_view chromosome) {
  std::string name = to_lower(chromosome);
  if (name.starts_with("chr")) name.erase(0, 3);
  return name == "m" ? "mt" : name;
}

std::string other_name(const std::string& name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> codes{
      {{"x", "23"}, {"y", "24"}, {"xy", "25"}, {"mt", "26"}}};
  for (const auto& [letters, number] : codes) {
    if (name == letters) return std::string(number);
    if (name == number) return std::string(letters);
  }
  return name;
}

bool covers(std::string_view wanted, const std::string& name) {
  if (plain_name(wanted) == name) return true;
  const std::size_t dash = wanted.find('-');
  if (dash == std::string_view::npos) return false;
  const auto first = parse_number<Index>(plain_name(wanted.substr(0, dash)));
  const auto last = parse_number<Index>(plain_name(wanted.substr(dash + 1)));
  const auto number = parse_number<Index>(name);
  return first && last && number && *first <= *number && *number <= *last;
}

}  // namespace

bool is_same_chromosome(const std::string& one, const std::string& other) {
  return one == other || plain_name(one) == plain_name(other);
}

std::set<std::string> choose_chromosomes(const std::vector<std::string>& chromosomes,
                                         const std::vector<std::string>& wanted) {
  std::set<std::string> chosen(chromosomes.begin(), chromosomes.end());
  std::set<std::string> present;
  for (const std::string& chromosome : chosen) present.insert(plain_name(chromosome));

  std::erase_if(chosen, [&](const std::string& chromosome) {
    const std::string name = plain_name(chromosome);
    const std::string other = other_name(name);
    return std::ranges::none_of(wanted, [&](const std::string& one) {
      return covers(one, name) || (!present.contains(other) && covers(one, other));
    });
  });
  return chosen;
}

std::vector<Index> lay_out(const std::vector<std::string>& chromosomes, const std::vector<Index>& positions,
                           Index gap) {
  struct Extent {
    Index least = std::numeric_limits<Index>::max();
    Index most = std::numeric_limits<Index>::min();
    Index start = 0;
  };
  std::vector<Index> places = positions;
  places.resize(chromosomes.size());
  std::map<std::string, Extent> extents;
  for (std::size_t vector = 0; vector < places.size(); ++vector) {
    Extent& extent = extents[plain_name(chromosomes[vector])];
    extent.least = std::min(extent.least, places[vector]);
    extent.most = std::max(extent.most, places[vector]);
  }

  Index start = 0;
  for (auto& [name, extent] : extents) {
    if (static_cast<double>(start) + static_cast<double>(gap) + static_cast<double>(extent.most) -
            static_cast<double>(extent.least) >
        0x1p61) {
      throw Error(
          "the positions and --min-distance are too large to add up in 64 bits; give a smaller distance");
    }
    extent.start = start;
    start += extent.most - extent.least + gap;
  }
  for (std::size_t vector = 0; vector < places.size(); ++vector) {
    const Extent& extent = extents[plain_name(chromosomes[vector])];
    places[vector] = extent.start + (places[vector] - extent.least);
  }
  return places;
}

long double count_spaced(std::vector<Index> places, Index least_distance, int way) {
  std::ranges::sort(places);
  long double count = 0;
  for (auto middle = places.begin(); middle != places.end(); ++middle) {
    const Index before = std::upper_bound(places.begin(), middle, *middle - least_distance) - places.begin();
    const Index after = places.end() - std::lower_bound(middle + 1, places.end(), *middle + least_distance);
    count += static_cast<long double>(before) * static_cast<long double>(way == 3 ? after : 1);
  }
  return count;
}

}  // namespace komet::detail
