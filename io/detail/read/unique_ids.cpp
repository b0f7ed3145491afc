#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/read/unique_ids.hpp>
#include <komet/io/detail/tasks.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// For each ID, whether it occurs more than once.
std::vector<char> mark_repeats(const std::vector<std::string>& ids) {
  std::vector<char> is_repeat;
  lengthen(is_repeat, ids.size());
  const auto mark = [&](Index place) {
    const std::atomic_ref flag(is_repeat[place]);
    if (flag.load(std::memory_order_relaxed) == 0) flag.store(1, std::memory_order_relaxed);
  };

  // A hash table of places, counted from 1. Whichever of two equal IDs comes second meets the other.
  std::vector<Index> slots;
  lengthen(slots, std::bit_ceil(ids.size() + ids.size() / 2 + 1));
  for_each_number("komet::mark_repeats", std::ssize(ids), [&](Index place) {
    for (std::size_t hash = std::hash<std::string>()(ids[place]);; ++hash) {
      const std::atomic_ref slot(slots[hash & (slots.size() - 1)]);
      Index other = slot.load(std::memory_order_relaxed);
      if (other == 0 && slot.compare_exchange_strong(other, place + 1, std::memory_order_relaxed)) return;
      if (ids[other - 1] != ids[place]) continue;
      mark(other - 1);
      mark(place);
      return;
    }
  });
  return is_repeat;
}

/// An ID stands in every row of its variant, and PLINK refuses one of more than 16,000 letters.
std::string abridged(const std::string& allele) {
  constexpr std::size_t longest = 1000;
  constexpr std::size_t shown = 20;
  if (allele.size() <= longest) return allele;
  return fmt::format("{}+{}", std::string_view(allele).substr(0, shown), allele.size() - shown);
}

void make_variant_ids_unique(Labels& labels, std::vector<InputNote>& notes) {
  std::vector<char> is_renamed = mark_repeats(labels.ids);
  for_each_number("komet::rename_variants", std::ssize(labels.ids), [&](Index variant) {
    std::string& id = labels.ids[variant];
    if (id.empty() || id == ".") is_renamed[variant] = 1;
    if (is_renamed[variant] != 0) id = id_by_place(labels, variant);
  });
  const Index renamed = std::ranges::count(is_renamed, 1);
  if (renamed > 0) number_repeats(labels.ids);
  add_note(notes, "renamed_ids", renamed, "missing or repeated ID", "replaced by position and alleles");
}

void make_names_unique(Index count, Labels& labels, std::vector<InputNote>& notes) {
  const bool named = !labels.ids.empty();
  lengthen(labels.ids, count);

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
  const std::vector<char> is_repeat = mark_repeats(ids);
  if (std::ranges::count(is_repeat, 1) == 0) return 0;

  // Two different stems never give the same STEM_NUMBER, so only the input's own IDs can be in the way.
  std::unordered_set<std::string> taken;
  for (const std::string& id : ids) {
    const auto before_number = std::find_if_not(id.rbegin(), id.rend(), is_digit);
    if (before_number != id.rend() && *before_number == '_') taken.insert(id);
  }
  std::unordered_map<std::string, Index> suffixes;
  Index changed = 0;
  for (Index place = 0; place < std::ssize(ids); ++place) {
    if (is_repeat[place] == 0) continue;
    const auto [stem, is_first] = suffixes.try_emplace(ids[place], 1);
    if (is_first) continue;
    do {
      ids[place] = fmt::format("{}_{}", stem->first, ++stem->second);
    } while (taken.contains(ids[place]));
    ++changed;
  }
  return changed;
}

void complete_labels(Index count, Labels& labels, std::vector<InputNote>& notes) {
  if (labels.records.empty()) {
    lengthen(labels.records, count);
    std::iota(labels.records.begin(), labels.records.end(), 0);
  }
  if (labels.positions.empty()) {
    make_names_unique(count, labels, notes);
  } else {
    make_variant_ids_unique(labels, notes);
  }
}

}  // namespace komet::detail
