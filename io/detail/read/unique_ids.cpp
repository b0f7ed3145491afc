#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <numeric>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/read/unique_ids.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {
namespace {

/// For each ID, whether it occurs more than once.
std::vector<char> mark_repeats(const std::vector<std::string>& ids, const Crew& crew) {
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
  crew.show_names(ids, [&](int /*member*/, std::span<const std::string_view> others) {
    for_each_number("komet::mark_repeats", std::ssize(others), [&](Index other) {
      for (std::size_t hash = std::hash<std::string_view>()(others[other]);; ++hash) {
        const Index own = slots[hash & (slots.size() - 1)];
        if (own == 0) return;
        if (ids[own - 1] == others[other]) mark(own - 1);
      }
    });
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

struct Stem {
  Index seen = 0;
  Index suffix = 1;
};

/// Counts each stem in the crew's earlier shares, and returns the IDs that look like a numbered stem.
std::unordered_set<std::string> survey_ids(const std::vector<std::string>& ids,
                                           std::unordered_map<std::string, Stem>& stems, const Crew& crew) {
  // Two different stems never give the same STEM_NUMBER, so only the input's own IDs can be in the way.
  std::unordered_set<std::string> taken;
  const auto note_taken = [&](std::string_view id) {
    const std::size_t mark = id.rfind('_');
    if (mark != std::string_view::npos && stems.contains(std::string(id.substr(0, mark)))) taken.emplace(id);
  };
  std::ranges::for_each(ids, note_taken);
  crew.show_names(ids, [&](int member, std::span<const std::string_view> others) {
    for (const std::string_view id : others.first(stems.empty() ? 0 : others.size())) {
      note_taken(id);
      if (member > crew.number()) continue;
      if (const auto stem = stems.find(std::string(id)); stem != stems.end()) ++stem->second.seen;
    }
  });
  return taken;
}

Index number_repeats(std::vector<std::string>& ids, const Crew& crew) {
  const std::vector<char> is_repeat = mark_repeats(ids, crew);
  if (crew.total(std::ranges::count(is_repeat, 1)) == 0) return 0;

  std::unordered_map<std::string, Stem> stems;
  for (Index place = 0; place < std::ssize(ids); ++place) {
    if (is_repeat[place] != 0) stems.try_emplace(ids[place]);
  }
  const std::unordered_set<std::string> taken = survey_ids(ids, stems, crew);

  const auto next_id = [&](const std::string& name, Stem& stem) {
    for (;;) {
      if (std::string id = fmt::format("{}_{}", name, ++stem.suffix); !taken.contains(id)) return id;
    }
  };
  // Earlier members give out these.
  for (auto& [name, stem] : stems) {
    for (Index repeat = 1; repeat < stem.seen; ++repeat) next_id(name, stem);
  }
  Index changed = 0;
  for (Index place = 0; place < std::ssize(ids); ++place) {
    if (is_repeat[place] == 0) continue;
    auto& [name, stem] = *stems.find(ids[place]);
    if (stem.seen++ == 0) continue;
    ids[place] = next_id(name, stem);
    ++changed;
  }
  return crew.total(changed);
}

void make_variant_ids_unique(Labels& labels, std::vector<InputNote>& notes, const Crew& crew) {
  std::vector<char> is_renamed = mark_repeats(labels.ids, crew);
  for_each_number("komet::rename_variants", std::ssize(labels.ids), [&](Index variant) {
    std::string& id = labels.ids[variant];
    if (id.empty() || id == ".") is_renamed[variant] = 1;
    if (is_renamed[variant] != 0) id = id_by_place(labels, variant);
  });
  const Index renamed = crew.total(std::ranges::count(is_renamed, 1));
  if (renamed > 0) number_repeats(labels.ids, crew);
  add_note(notes, "renamed_ids", renamed, "missing or repeated ID", "replaced by position and alleles");
}

void complete_labels(Index count, Labels& labels, std::vector<InputNote>& notes) {
  if (labels.records.empty()) {
    lengthen(labels.records, count);
    std::iota(labels.records.begin(), labels.records.end(), 0);
  }
  if (labels.positions.empty()) {
    make_names_unique(count, labels, notes);
  } else {
    make_variant_ids_unique(labels, notes, Crew());
  }
}

}  // namespace komet::detail
