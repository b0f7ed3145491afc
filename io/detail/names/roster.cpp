#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include <komet/io/detail/names/roster.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/unicode.hpp>

namespace komet::detail {
namespace {

constexpr std::string_view no_family = "0";

std::size_t hash_of(const std::string& key) { return std::hash<std::string>()(key); }

std::string joined(std::string_view family, char between, std::string_view name) {
  return comparable(family) + between + comparable(name);
}

}  // namespace

NameIndex::NameIndex(std::span<const std::string> names) : names_(names) {
  // Sorting hashes takes a fraction of the time and memory of a hash table of millions of strings.
  std::vector<std::pair<std::size_t, Index>> order(names.size());
  for (Index place = 0; place < std::ssize(names); ++place) {
    order[place] = {hash_of(comparable(names[place])), place};
  }
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    return std::tie(names[a.second], a.second) < std::tie(names[b.second], b.second);
  });
  hashes_.reserve(order.size());
  places_.reserve(order.size());
  for (const auto& [hash, place] : order) {
    hashes_.push_back(hash);
    places_.push_back(place);
  }
}

std::span<const Index> NameIndex::find(std::string_view name) const {
  const std::string key = comparable(name);
  const auto hashes = std::ranges::equal_range(hashes_, hash_of(key));
  const auto alike = std::span(places_).subspan(hashes.begin() - hashes_.begin(), hashes.size());
  if (name.empty() || alike.empty()) return {};
  const auto spelling = [&](Index place) { return std::string_view(names_[place]); };
  const auto exact = std::ranges::equal_range(alike, name, {}, spelling);
  if (!exact.empty()) return {exact.begin(), exact.end()};
  const bool is_no_chance =
      comparable(spelling(alike.front())) == key && comparable(spelling(alike.back())) == key;
  return is_no_chance ? alike : std::span<const Index>();
}

NameShapes::NameShapes(std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (has_digit(name)) shapes_.insert(without_digits(name));
  }
}

bool NameShapes::fit(std::string_view name) const {
  return has_digit(name) && shapes_.contains(without_digits(name));
}

Roster::Roster(std::span<const std::string> names, std::span<const std::string> families)
    : names_(names), families_(families), by_name_(names) {
  if (std::ranges::all_of(families, [](const std::string& family) { return family == no_family; })) return;
  for (std::size_t place = 0; place < names.size(); ++place) {
    pairs_.push_back(joined(families[place], '\t', names[place]));
    joined_.push_back(joined(families[place], '_', names[place]));
  }
  by_family_.emplace(families);
  by_pair_.emplace(pairs_);
  by_joined_.emplace(joined_);
}

bool Roster::has_family(std::string_view family) const {
  return by_family_ && !by_family_->find(family).empty();
}

bool Roster::has_double_ids() const { return std::ranges::equal(names_, families_); }

bool Roster::uses(char letter) const {
  return std::ranges::any_of(names_, [&](const auto& name) { return name.find(letter) != name.npos; });
}

std::span<const Index> Roster::find(std::string_view name) const {
  const std::span<const Index> found = by_name_.find(name);
  return found.empty() && by_joined_ ? by_joined_->find(name) : found;
}

std::span<const Index> Roster::find_pair(std::string_view family, std::string_view name) const {
  return by_pair_ ? by_pair_->find(joined(family, '\t', name)) : by_name_.find(joined(family, '_', name));
}

std::span<const Index> Roster::find(std::string_view family, std::string_view name) const {
  if (const std::span<const Index> found = find_pair(family, name); !found.empty()) return found;
  return !has_families() || family.empty() || family == no_family ? find(name) : find_pair(no_family, name);
}

bool Roster::are_unrelated(std::span<const Index> places) const {
  return has_families() &&
         std::ranges::any_of(places, [&](Index place) { return families_[place] != families_[places[0]]; });
}

std::string Roster::full_name(Index place) const {
  const bool says_more = has_families() && families_[place] != names_[place];
  return says_more ? families_[place] + " " + names_[place] : names_[place];
}

void Strays::add(std::string_view name) {
  constexpr Index most_shown = 3;
  if (count_ <= most_shown) {
    examples_ += count_ > 0 ? ", " : "";
    examples_ += count_ < most_shown ? excerpt(name) : "...";
  }
  ++count_;
}

}  // namespace komet::detail
