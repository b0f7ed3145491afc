#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/names/name_list.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/prepare/places.hpp>
#include <komet/io/detail/prepare/sieve.hpp>
#include <komet/io/detail/read/unique_ids.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

std::string key_of_filter(std::string_view flag) {
  std::string key = fmt::format("dropped_by_{}", flag);
  std::ranges::replace(key, '-', '_');
  return key;
}

std::string advice_on_names(const std::string& example) {
  return fmt::format("check the list against the input's names, such as {}", excerpt(example));
}

std::string advice_on_list(const NameList& list, const std::string& example) {
  const std::string advice = advice_on_names(example);
  return list.strays.count() == 0 ? advice
                                  : fmt::format("{}; the list has {}", advice, list.strays.examples());
}

/// A list may name a vector as the file spells it, and as Komet labels it.
void sift_by_lists(const InputOptions& options, std::vector<std::string> spelled,
                   const std::vector<std::string>& ids, Sieve& vectors, std::vector<InputNote>& notes) {
  std::vector<std::string> names = std::move(spelled);
  const Index spellings = std::ssize(names);
  std::vector<Index> renamed;
  for (Index vector = 0; vector < std::ssize(ids); ++vector) {
    if (vector < spellings && names[vector] == ids[vector]) continue;
    names.push_back(ids[vector]);
    renamed.push_back(vector);
  }
  const Roster roster(names);
  const auto apply = [&](std::string_view flag, const std::filesystem::path& path, bool wanted) {
    if (path.empty()) return;
    NameList list = read_vector_list(path, roster, list_column_of(options));
    for (Index place = 0; place < std::ssize(renamed); ++place) {
      if (list.listed[spellings + place]) list.listed[renamed[place]] = true;
    }
    vectors.keep(
        flag, [&](Index vector) { return list.listed[vector] == wanted; }, advice_on_list(list, ids.front()));
    list.note_unmatched(flag, notes);
  };
  apply("extract", options.filters.extract, true);
  apply("exclude", options.filters.exclude, false);
}

/// Those of all the crew's labels. On the first, the input's first comes first.
std::vector<std::string> chromosome_names(const Labels& labels, const Crew& crew) {
  const std::vector<std::string>& all = labels.chromosomes;
  const Subset starts(std::ssize(all), {0, std::ssize(all)},
                      [&](Index vector) { return vector == 0 || all[vector] != all[vector - 1]; });
  std::set<std::string_view> seen;
  std::vector<std::string> own;
  starts.for_each({0, starts.size()}, [&](Index /*place*/, Index vector) {
    if (seen.insert(all[vector]).second) own.push_back(all[vector]);
  });
  std::vector<std::string> names = own;
  crew.show_names(own, [&](int /*member*/, std::span<const std::string_view> others) {
    if (crew.is_first()) names.insert(names.end(), others.begin(), others.end());
  });
  return names;
}

/// The first of the crew chooses among `names` for all.
std::set<std::string> chosen_chromosomes(const Filters& filters, const std::string& file,
                                         const std::vector<std::string>& names, const Crew& crew) {
  if (crew.is_first() && names.empty()) {
    throw UsageError(
        fmt::format("{} has no chromosomes or positions for --chr or --region; use --extract", file));
  }
  std::set<std::string> chosen;
  if (crew.is_first()) chosen = choose_chromosomes(names, filters.chromosomes);
  if ((filters.from_bp || filters.to_bp) && chosen.size() > 1 &&
      choose_chromosomes(names, {*chosen.begin()}) != chosen)
    throw UsageError("--from-bp and --to-bp need a --chr that names one chromosome");
  crew.show_names(std::vector(chosen.begin(), chosen.end()),
                  [&](int /*member*/, std::span<const std::string_view> others) {
                    for (const std::string_view name : others) chosen.emplace(name);
                  });
  return chosen;
}

}  // namespace

Sieve::Sieve(Index count, std::string noun, std::string file, std::vector<InputNote>& notes)
    : noun_(std::move(noun)), file_(std::move(file)), notes_(notes), left_(count) {}

void Sieve::keep(std::string_view flag, const std::function<bool(Index)>& passes, std::string_view advice) {
  const auto fails = [&](Index number) { return left_.contains(number) && !passes(number); };
  drop(flag, Subset(left_.bound(), {0, left_.bound()}, fails), advice);
}

void Sieve::drop(std::string_view flag, const Subset& failing, std::string_view advice) {
  const Index before = left_.size();
  left_.remove(failing);
  const Index dropped = dropped_by(flag) + before - left_.size();
  const std::string key = key_of_filter(flag);
  std::erase_if(notes_, [&](const InputNote& note) { return note.key == key; });
  add_note(notes_, key, dropped, noun_, fmt::format("dropped by --{}", flag));
  if (left_.empty()) refuse_none(flag, advice);
}

Index Sieve::dropped_by(std::string_view flag) const {
  const std::string key = key_of_filter(flag);
  Index dropped = 0;
  for (const InputNote& note : notes_) dropped += note.key == key ? note.count : 0;
  return dropped;
}

void Sieve::refuse_none(std::string_view flag, std::string_view advice) const {
  const Index dropped = dropped_by(flag);
  throw Error(fmt::format("{}: --{} leaves none of {} {}{}; {}", file_, flag, dropped, noun_,
                          dropped == 1 ? "" : "s", advice));
}

void sift_by_labels(const InputOptions& options, const std::string& file, Labels& labels, Sieve& vectors,
                    std::vector<InputNote>& notes) {
  const Filters& filters = options.filters;
  const bool has_lists = !filters.extract.empty() || !filters.exclude.empty();
  std::vector<std::string> spelled = has_lists ? labels.ids : std::vector<std::string>();
  // A label must not depend on which other vectors are kept.
  complete_labels(vectors.left().size(), labels, notes);
  if (has_lists) sift_by_lists(options, std::move(spelled), labels.ids, vectors, notes);

  sift_variants(filters, file, labels, {0, vectors.left().bound()}, vectors, Crew());
}

void sift_variants(const Filters& filters, const std::string& file, const Labels& labels, Range own,
                   Sieve& vectors, const Crew& crew) {
  const auto keep = [&](std::string_view flag, const std::function<bool(Index)>& passes,
                        std::string_view advice) {
    Subset failing(vectors.left().bound(), own, [&](Index vector) { return !passes(vector - own.begin); });
    failing.unite(crew);
    if (crew.is_first()) vectors.drop(flag, failing, advice);
  };
  if (!filters.chromosomes.empty()) {
    // A reader that goes by an index may have left none.
    if (vectors.left().empty()) {
      if (vectors.dropped_by("region") > 0) vectors.refuse_none("region", Sieve::usual_advice);
      vectors.refuse_none("chr",
                          "check it against the input's chromosomes, which bcftools index --stats lists");
    }
    const std::vector<std::string> names = chromosome_names(labels, crew);
    const std::set<std::string> chosen = chosen_chromosomes(filters, file, names, crew);
    keep(
        "chr", [&](Index vector) { return chosen.contains(labels.chromosomes[vector]); },
        crew.is_first() ? advice_on_names(names.front()) : "");
  }
  if (!filters.chromosomes.empty() && (filters.from_bp || filters.to_bp)) {
    const auto is_in_region = [&](Index vector) {
      const Index position = labels.positions[vector];
      return has_position(labels, vector) && position >= filters.from_bp.value_or(position) &&
             position <= filters.to_bp.value_or(position);
    };
    keep("region", is_in_region, Sieve::usual_advice);
  }
  if (filters.snps_only && crew.total(std::ssize(labels.alleles)) > 0)
    keep("snps-only", [&](Index vector) { return is_snp(labels.alleles[vector]); }, "leave it out");
}

void sift_by_names(const InputOptions& options, std::vector<std::string>& names,
                   const std::vector<std::string>& families, Sieve& samples, std::vector<InputNote>& notes) {
  if (names.empty()) {
    for (Index sample = 0; sample < samples.left().bound(); ++sample) names.push_back(std::to_string(sample));
  }
  const Filters& filters = options.filters;
  if (filters.keep.empty() && filters.remove.empty()) return;
  const Roster roster(names, families);
  const auto apply = [&](std::string_view flag, const std::filesystem::path& path, bool wanted) {
    if (path.empty()) return;
    const NameList list = read_sample_list(path, roster, list_column_of(options));
    samples.keep(
        flag, [&](Index sample) { return list.listed[sample] == wanted; },
        advice_on_list(list, roster.full_name(0)));
    list.note_unmatched(flag, notes);
  };
  apply("keep", filters.keep, true);
  apply("remove", filters.remove, false);
}

}  // namespace komet::detail
