#include <algorithm>
#include <array>
#include <functional>
#include <limits>

#include <fmt/format.h>

#include <komet/io/detail/names/name_list.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/prepare/place_line.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {
namespace {

/// With `inter_chr`, a chromosome is one place.
Index least_distance(const PairFilters& filters) { return filters.inter_chr ? 1 : filters.min_distance; }

std::string flag_of(const PairFilters& filters) {
  return filters.inter_chr ? "--inter-chr" : "--min-distance";
}

std::vector<Index> find_places(const PairFilters& filters, const OpenDataset& data) {
  const Labels& labels = data.labels;
  if (labels.chromosomes.empty()) {
    throw UsageError(fmt::format("{} has no chromosomes or positions for --min-distance or --inter-chr",
                                 data.request.path.native()));
  }
  std::vector<Spot> spots = Atlas(labels).spots;
  if (filters.inter_chr) {
    for (Spot& spot : spots) spot = {spot.chromosome, 0, spot.has_chromosome()};
  }
  std::vector<Index> places = lay_out(spots, least_distance(filters));
  if (std::ranges::none_of(places, is_point) && count_spaced(places, least_distance(filters), 2) == 0) {
    throw UsageError(fmt::format(
        "{}: every variant is unplaced, such as {} on chromosome {} at position {}, so none is known to pass "
        "{}; leave that option out, or give the variants their places",
        data.request.path.native(), excerpt(labels.ids.front()), excerpt(labels.chromosomes.front()),
        labels.positions.front(), flag_of(filters)));
  }
  return places;
}

/// 1 for each vector that is listed, and 0 for the rest.
std::vector<Index> find_sets(const std::filesystem::path& path, const OpenDataset& data,
                             std::vector<InputNote>& notes) {
  const Labels& labels = data.labels;
  const NameList list = read_vector_list(path, Roster(labels.ids), list_column_of(data.request.reading, 1));
  std::vector<Index> sets(list.listed.begin(), list.listed.end());
  if (std::ranges::min(sets) == std::ranges::max(sets)) {
    throw Error(fmt::format(
        "{} lists {} of the vectors, and --between needs two sets; list some by label, such as {}",
        path.native(), sets.front() == 0 ? "none" : "all", excerpt(labels.ids.front())));
  }
  list.note_unmatched("between", notes);
  return sets;
}

/// Rank 0's list, on every rank.
std::vector<Index> list_of_first(std::vector<Index> list, Index size, Ranks& ranks) {
  list.resize(size);
  ranks.broadcast(0, std::as_writable_bytes(std::span(list)));
  return list;
}

void note_ruled_out(const PairFilters& filters, int way, Index vectors, const Selection& selection,
                    std::vector<InputNote>& notes) {
  const auto note = [&](const std::string& key, long double count, const std::string& flag) {
    constexpr Index most = std::numeric_limits<Index>::max();
    add_note(notes, key, count < static_cast<long double>(most) ? static_cast<Index>(count) : most,
             way == 2 ? "pair" : "triple", "ruled out by " + flag);
  };

  std::vector<Index> places = selection.places;
  places.resize(vectors);
  std::vector<Index> known = places;
  std::erase_if(known, std::not_fn(is_point));
  const auto ruled_out = [&](const std::vector<Index>& among) {
    return count_spaced(among, 0, way) - count_spaced(among, selection.least_distance, way);
  };
  const long double too_near = ruled_out(known);
  const std::string flag = flag_of(filters);
  note("too_near", too_near, flag);
  note("with_unplaced", ruled_out(places) - too_near, flag + ", for an unplaced variant");

  std::array<std::vector<Index>, 2> sets;
  for (Index vector = 0; vector < std::ssize(selection.in_second_set); ++vector) {
    sets[selection.in_second_set[vector] ? 1 : 0].push_back(places[vector]);
  }
  note("within_one_set",
       count_spaced(sets[0], selection.least_distance, way) +
           count_spaced(sets[1], selection.least_distance, way),
       "--between");
}

}  // namespace

void apply_pair_filters(const PairFilters& filters, int way, const OpenDataset& data, Selection& selection,
                        std::vector<InputNote>& notes) {
  if (least_distance(filters) == 0 && filters.between.empty()) return;
  Ranks& ranks = data.request.ranks.ranks();
  const bool first = ranks.rank() == 0;
  std::vector<Index> list;
  if (least_distance(filters) > 0) {
    if (first) list = find_places(filters, data);
    selection.places = list_of_first(list, data.vectors, ranks);
    selection.least_distance = least_distance(filters);
  }
  if (!filters.between.empty()) {
    if (first) list = find_sets(filters.between, data, notes);
    list = list_of_first(list, data.vectors, ranks);
    selection.in_second_set.assign(list.begin(), list.end());
  }
  if (first) note_ruled_out(filters, way, data.vectors, selection, notes);
}

}  // namespace komet::detail
