#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <komet/analysis/detail/distances.hpp>
#include <komet/io/detail/names/name_list.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/output/defined_pairs.hpp>
#include <komet/io/detail/prepare/place_line.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {
namespace {

/// With `inter_chr`, a chromosome is one place.
Index least_distance(const PairFilters& filters) { return filters.inter_chr ? 1 : filters.min_distance; }

std::string flag_of(const PairFilters& filters) {
  return filters.window ? "--window" : filters.inter_chr ? "--inter-chr" : "--min-distance";
}

/// A sorted input then runs along the line, whatever the order of its chromosomes.
void number_as_they_come(std::vector<Spot>& spots, Index chromosomes) {
  std::vector<Index> numbers(chromosomes, -1);
  Index seen = 0;
  for (Spot& spot : spots) {
    if (!spot.has_chromosome()) continue;
    if (numbers[spot.chromosome] < 0) numbers[spot.chromosome] = seen++;
    spot.chromosome = numbers[spot.chromosome];
  }
}

/// Collective. Only rank 0 gets them.
std::vector<Index> find_places(const PairFilters& filters, const OpenDataset& data) {
  const std::string example = data.say_of_end(false, [](const Labels& labels, Index vector) {
    if (labels.chromosomes.empty() || labels.positions.empty()) return std::string();
    return fmt::format("{} on chromosome {} at position {}", excerpt(labels.ids[vector]),
                       excerpt(labels.chromosomes[vector]), labels.positions[vector]);
  });
  Atlas atlas = data.atlas();
  if (data.request.ranks.rank() > 0) return {};
  if (atlas.spots.empty()) {
    throw UsageError(fmt::format("{} has no chromosomes or positions for {}", data.name(),
                                 filters.window ? "--window" : "--min-distance or --inter-chr"));
  }
  std::vector<Spot>& spots = atlas.spots;
  if (filters.window) number_as_they_come(spots, atlas.chromosomes);
  if (filters.inter_chr) {
    for (Spot& spot : spots) spot = {spot.chromosome, 0, spot.has_chromosome()};
  }
  std::vector<Index> places = lay_out(spots, filters.window ? *filters.window + 1 : least_distance(filters));
  if (std::ranges::none_of(places, is_point) &&
      (filters.window || count_spaced(places, least_distance(filters), 2) == 0)) {
    throw UsageError(
        fmt::format("{}: every variant is unplaced, such as {}, so none is known to pass "
                    "{}; leave that option out, or give the variants their places",
                    data.name(), example, flag_of(filters)));
  }
  return places;
}

/// 1 for each vector that is listed, and 0 for the rest.
std::vector<std::uint8_t> find_sets(const std::filesystem::path& path, const OpenDataset& data,
                                    std::vector<InputNote>& notes) {
  const Labels& labels = data.labels;
  const NameList list = read_vector_list(path, Roster(labels.ids), list_column_of(data.request.reading, 1));
  std::vector<std::uint8_t> sets(list.listed.begin(), list.listed.end());
  if (std::ranges::min(sets) == std::ranges::max(sets)) {
    throw Error(fmt::format(
        "{} lists {} of the vectors, and --between needs two sets; list some by label, such as {}",
        path.native(), sets.front() == 0 ? "none" : "all", excerpt(labels.ids.front())));
  }
  list.note_unmatched("between", notes);
  return sets;
}

long double count_within_one_set(int way, Index vectors, const Selection& selection) {
  if (selection.in_second_set.empty()) return 0;
  std::array<std::vector<Index>, 2> sets;
  for (Index vector = 0; vector < vectors; ++vector)
    sets[selection.in_second_set[vector] ? 1 : 0].push_back(
        selection.places.empty() ? 0 : selection.places[vector]);
  return count_left(way, sets[0], selection) + count_left(way, sets[1], selection);
}

void note_ruled_out(const PairFilters& filters, int way, Index vectors, const Selection& selection,
                    std::vector<InputNote>& notes) {
  const auto note = [&](const std::string& key, long double count, const std::string& flag) {
    constexpr Index most = std::numeric_limits<Index>::max();
    add_note(notes, key, count < static_cast<long double>(most) ? static_cast<Index>(count) : most,
             way == 2 ? "pair" : "triple", "ruled out by " + flag);
  };

  const std::vector<Index>& places = selection.places;
  std::vector<Index> known = places;
  std::erase_if(known, std::not_fn(is_point));
  const auto ruled_out = [&](const std::vector<Index>& among) {
    return count_spaced(among, 0, way) - count_spaced(among, selection.least_distance, way);
  };
  const long double too_near = ruled_out(known);
  note("too_near", too_near, filters.inter_chr ? "--inter-chr" : "--min-distance");
  if (filters.window) note("outside_window", count_spaced(known, *filters.window + 1, way), "--window");
  note("with_unplaced",
       filters.window ? count_spaced(places, 0, way) - count_spaced(known, 0, way)
                      : ruled_out(places) - too_near,
       flag_of(filters) + ", for an unplaced variant");
  note("within_one_set", count_within_one_set(way, vectors, selection), "--between");
}

}  // namespace

void check_pair_filters(const PairFilters& filters) {
  if (!filters.window) return;
  if (filters.inter_chr)
    throw UsageError(
        "--window keeps only pairs on one chromosome, and --inter-chr drops those; leave one out");
  if (*filters.window >= 0 && filters.min_distance > *filters.window) {
    throw UsageError(
        fmt::format("no pair is both {} or more apart and within {}; lower --min-distance, or raise --window",
                    filters.min_distance, *filters.window));
  }
}

long double count_admitted(int way, Index vectors, const Selection& selection) {
  std::vector<Index> places = selection.places;
  places.resize(vectors);
  return count_left(way, std::move(places), selection) - count_within_one_set(way, vectors, selection);
}

double count_compared(int way, Index vectors, const Selection& selection) {
  if (!selection.window) return tuples_among(vectors, way);
  return static_cast<double>(count_left(way, selection.places, {.window = selection.window}));
}

void apply_pair_filters(const PairFilters& filters, int way, const OpenDataset& data, Selection& selection,
                        std::vector<InputNote>& notes) {
  if (filters == PairFilters()) return;
  Ranks& ranks = data.request.ranks.ranks();
  const bool first = ranks.rank() == 0;
  if (least_distance(filters) > 0 || filters.window) {
    selection.places = list_of_first(find_places(filters, data), data.vectors, ranks);
    selection.least_distance = least_distance(filters);
  }
  if (!filters.between.empty()) {
    const std::vector<std::uint8_t> sets = list_of_first(
        first ? find_sets(filters.between, data, notes) : std::vector<std::uint8_t>(), data.vectors, ranks);
    selection.in_second_set.assign(sets.begin(), sets.end());
  }
  if (first) note_ruled_out(filters, way, data.vectors, selection, notes);
}

}  // namespace komet::detail
