#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <tuple>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/read/unique_ids.hpp>

namespace komet::detail {
namespace {

/// The places of each ID that occurs more than once, rising.
std::vector<std::vector<Index>> find_repeats(const std::vector<std::string>& ids) {
  // Sorting hashes takes a fraction of the time and memory of a hash table of millions of strings.
  std::vector<std::pair<std::size_t, Index>> order(ids.size());
  for (Index place = 0; place < std::ssize(ids); ++place) {
    order[place] = {std::hash<std::string>()(ids[place]), place};
  }
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    return std::tie(ids[a.second], a.second) < std::tie(ids[b.second], b.second);
  });

  std::vector<std::vector<Index>> repeats;
  for (auto first = order.begin(); first != order.end();) {
    const auto last = std::find_if(first + 1, order.end(), [&](const auto& next) {
      return next.first != first->first || ids[next.second] != ids[first->second];
    });
    if (last - first > 1) {
      std::vector<Index>& places = repeats.emplace_back();
      for (auto entry = first; entry != last; ++entry) places.push_back(entry->second);
    }
    first = last;
  }
  return repeats;
}

/// An ID stands in every row of its variant, and PLINK refuses one of more than 16,000 letters.
std::string abridged(const std::string& allele) {
  constexpr std::size_t longest = 1000;
  constexpr std::size_t shown = 20;
  if (allele.size() <= longest) return allele;
  return fmt::format("{}+{}", std::string_view(allele).substr(0, shown), allele.size() - shown);
}

void make_variant_ids_unique(Labels& labels, std::vector<InputNote>& notes) {
  for (const std::vector<Index>& places : find_repeats(labels.ids)) {
    for (const Index place : places) labels.ids[place].clear();
  }

  Index renamed = 0;
  for (Index variant = 0; variant < std::ssize(labels.ids); ++variant) {
    if (labels.ids[variant] != "." && !labels.ids[variant].empty()) continue;
    labels.ids[variant] = id_by_place(labels, variant);
    ++renamed;
  }
  if (renamed > 0) number_repeats(labels.ids);
  add_note(notes, "renamed_ids", renamed, "missing or repeated ID", "replaced by position and alleles");
}

void make_names_unique(Index count, Labels& labels, std::vector<InputNote>& notes) {
  const bool named = !labels.ids.empty();
  labels.ids.resize(count);

  Index renamed = 0;
  for (Index vector = 0; vector < count; ++vector) {
    if (!labels.ids[vector].empty()) continue;
    labels.ids[vector] = std::to_string(labels.records[vector]);
    ++renamed;
  }
  if (named) {
    add_note(notes, "renamed_ids", renamed + number_repeats(labels.ids), "empty or repeated label",
             "made unique");
  }
}

}  // namespace

std::string id_by_place(const Labels& labels, Index variant) {
  std::string id = fmt::format("{}:{}", labels.chromosomes[variant], labels.positions[variant]);
  if (!labels.alleles.empty())
    id += fmt::format(":{}:{}", abridged(labels.alleles[variant][0]), abridged(labels.alleles[variant][1]));
  return id;
}

Index number_repeats(std::vector<std::string>& ids) {
  const std::vector<std::vector<Index>> repeats = find_repeats(ids);
  if (repeats.empty()) return 0;

  // Two different stems never give the same STEM_NUMBER, so only the input's own IDs can be in the way.
  const std::unordered_set<std::string> taken(ids.begin(), ids.end());
  Index changed = 0;
  for (const std::vector<Index>& places : repeats) {
    Index suffix = 1;
    for (const Index place : std::span(places).subspan(1)) {
      do {
        ids[place] = fmt::format("{}_{}", ids[places.front()], ++suffix);
      } while (taken.contains(ids[place]));
      ++changed;
    }
  }
  return changed;
}

void complete_labels(Index count, Labels& labels, std::vector<InputNote>& notes) {
  if (labels.records.empty()) {
    labels.records.resize(count);
    std::iota(labels.records.begin(), labels.records.end(), 0);
  }
  if (labels.positions.empty()) {
    make_names_unique(count, labels, notes);
  } else {
    make_variant_ids_unique(labels, notes);
  }
}

}  // namespace komet::detail
