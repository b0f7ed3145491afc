#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <random>
#include <unordered_set>
#include <utility>

#include <komet/core/stopwatch.hpp>
#include <komet/io/detail/output/defined_pairs.hpp>
#include <komet/io/detail/prepare/some_vectors.hpp>
#include <komet/metrics/detail/search.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {
namespace {

/// A run that ends sooner than this needs no estimate.
constexpr double long_seconds = 30;
/// The trials stop once one has taken this long.
constexpr double trial_seconds = 0.15;
/// Fewer rows in a trial than this could be a few lucky vectors.
constexpr Index telling_rows = 2000;
/// An estimate must pass the limit by this factor to stop a run before it starts.
constexpr double refusal_margin = 2;

/// At most.
double rows_among(const SearchRun& run, double tuples) {
  if (const std::optional<Index>& neighbors = run.selection.neighbors)
    return std::min(tuples, static_cast<double>(run.data.vectors) * static_cast<double>(*neighbors));
  const double rows = run.data.metric().has_cells ? std::ldexp(tuples, run.search.way) : tuples;
  return run.selection.top ? std::min(rows, static_cast<double>(*run.selection.top)) : rows;
}

/// Where nothing selects, the number of rows is known before any pair is compared.
bool keeps_all(const SearchRun& run) {
  const Selection& selection = run.selection;
  // A test is undefined for a variant that does not vary, which the missing calls do not show.
  return run.data.metric().statistic == Statistic::none &&
         (selection.thresholds.empty() || selection.thresholds.front() < 0) && !selection.cuts &&
         !selection.neighbors && selection.places.empty() && selection.in_second_set.empty();
}

/// At the pace of a slow core, with the scoring of a pair taken as so many more samples.
bool may_be_long(const SearchRun& run, double tuples) {
  const double rate = run.data.metric().slow_rate;
  const double cores = static_cast<double>(run.outcome.threads) * run.ranks.size();
  return tuples * static_cast<double>(run.data.samples + 300) > long_seconds * rate * cores;
}

/// A search of some of the vectors.
struct Trial {
  Index vectors = 0;
  Index found = 0;         ///< Its rows.
  double scale = 0;        ///< The run's pairs or triples for each of the trial's.
  double seconds = 0;      ///< Of the run, by this trial.
  bool is_enough = false;  ///< The next trial would take four or eight times as long.

  [[nodiscard]] double rows() const { return static_cast<double>(found) * scale; }
};

Estimate estimate_from(const Trial& trial, const SearchRun& run, double row_bytes) {
  // A trial that ranks is given floors and sizes of its own, so it says nothing of the rows.
  if (run.selection.top || run.selection.neighbors) {
    const double most = rows_among(run, count_compared(run.search.way, run.data.vectors, run.selection));
    return {trial.seconds, most, true, most * row_bytes, trial.vectors};
  }
  // Three is the most that a count of none leaves likely.
  const bool is_at_most = trial.found == 0 && trial.scale > 1;
  const double likely = is_at_most ? 3 * trial.scale : trial.rows();
  return {trial.seconds, likely, is_at_most, likely * row_bytes, trial.vectors};
}

/// Searches of ever more random vectors, on this rank alone.
class Trials {
 public:
  /// They stand for so many of the run's pairs or triples.
  Trials(const SearchRun& run, double tuples)
      : run_(run), tuples_(tuples), whole_(run.selection), alone_(run.tuning) {
    alone_.communicator = {};
    alone_.grid = {};
  }

  /// For a threshold that is not known yet.
  void keep_and_prune_nothing() {
    whole_.thresholds = {std::numeric_limits<float>::max()};
    alone_.prune = false;
  }

  [[nodiscard]] Index first_count() const { return run_.search.way == 2 ? 256 : 48; }
  /// By how much the next trial has more pairs or triples.
  [[nodiscard]] double growth() const { return run_.search.way == 2 ? 4 : 8; }

  Trial on(Index count) {
    const bool lacks_floor = whole_.top && picked_.empty();
    const Range stretch = stretch_for(count);
    while (std::ssize(picked_) < count)
      picked_.insert(stretch.begin + static_cast<Index>(random_() % stretch.size()));
    std::vector<Index> picks(picked_.begin(), picked_.end());
    std::ranges::sort(picks);
    const double compared = count_compared(run_.search.way, count, selection_among(picks, whole_, 1));
    const double scale = tuples_ / std::max(compared, 1.0);

    const Stopwatch trial;
    const Selection selection = selection_among(picks, whole_, std::max(scale, 1.0));
    const ResultSink raise_floor = [&](std::span<const Record> records) {
      // A long run soon has a ranking's floor to screen by, which a trial can only take from the one before.
      if (whole_.top && whole_.thresholds.size() <= 1 && !records.empty())
        whole_.thresholds = {records.back().value};
    };
    const Summary summary = run_.data.with_source([&]<class Element>(const BlockSource<Element>& source) {
      return search<Element>(run_.search.way, PickedVectors<Element>(source, picks), run_.data.request.metric,
                             selection, raise_floor, alone_);
    });
    run_.ranks.poll();
    return {count, summary.records, scale,
            (summary.seconds.multiply + summary.seconds.select) * scale / run_.ranks.size(),
            trial.seconds() > trial_seconds && !lacks_floor};
  }

 private:
  /// Picks from all the vectors would leave next to no pair in a window. Those from a stretch of several
  /// windows have the run's mix of distances.
  [[nodiscard]] Range stretch_for(Index count) const {
    const Index vectors = run_.data.vectors;
    const double in_window = run_.selection.window ? compared_ / static_cast<double>(vectors) : 1e18;
    const Index size =
        std::max(static_cast<Index>(std::min(16 * in_window, static_cast<double>(vectors))), count);
    return {(vectors - size) / 2, (vectors - size) / 2 + size};
  }

  const SearchRun& run_;
  double tuples_;
  double compared_ = count_compared(run_.search.way, run_.data.vectors, run_.selection);
  Selection whole_;
  Tuning alone_;
  std::mt19937_64 random_{1};
  std::unordered_set<Index> picked_;
};

/// Until a trial is long enough to time, shows the run to be short, or would be a notable part of it.
std::optional<Trial> try_briefly(const SearchRun& run, double tuples) {
  Trials trials(run, tuples);
  std::optional<Trial> last;
  for (Index count = trials.first_count(); 4 * count <= run.data.vectors; count *= 2) {
    if (last && last->scale < 50 * trials.growth()) break;
    // The other ranks wait meanwhile, and read only their shares. All the trials read under twice the last.
    if (last && run.ranks.size() > 1 && 24 * count > run.data.vectors) break;
    last = trials.on(count);
    if (last->seconds < long_seconds || last->is_enough) break;
  }
  return last;
}

}  // namespace

Selection selection_among(std::span<const Index> picks, Selection selection, double scale) {
  const auto keep_picked = [&](auto& list) {
    if (list.empty()) return;
    const auto all = std::exchange(list, {});
    for (const Index pick : picks) list.push_back(all[pick]);
  };
  keep_picked(selection.places);
  keep_picked(selection.in_second_set);
  keep_picked(selection.linkage_places);
  if (selection.cuts) keep_picked(selection.cuts->places);
  // The cut then falls near the value where the whole job's will, and prunes as much.
  if (selection.top) selection.top = std::llround(static_cast<double>(*selection.top) / scale + 0.5);
  if (selection.neighbors) {
    const double most = static_cast<double>(std::min(*selection.neighbors, max_vectors(2)));
    selection.neighbors = std::llround(most / std::sqrt(scale) + 0.5);
  }
  return selection;
}

void look_ahead(const SearchRun& run, const Prospect& prospect) {
  const auto footprint_of = [&](double tuples) {
    return prospect.least_footprint(rows_among(run, prospect.share * tuples));
  };
  const auto too_many = [&](double tuples) { return !prospect.limit.allows(footprint_of(tuples)); };
  const double tuples = count_compared(run.search.way, run.data.vectors, run.selection);
  if (keeps_all(run) && too_many(tuples) && run.data.with_source([&](const auto& source) {
        return surely_has_defined_pairs(source, too_many, run.search.way, run.selection.least_shared);
      })) {
    prospect.limit.check(footprint_of(tuples));
  }

  const bool may_overflow = !run.selection.top && !run.selection.neighbors && too_many(tuples);
  const auto& forecast = run.watcher.observer().forecast;
  if (!may_overflow && (!forecast || !may_be_long(run, prospect.share * tuples))) return;
  const std::optional<Trial> trial = try_briefly(run, prospect.share * tuples);
  if (!trial) return;
  if (may_overflow && trial->found >= telling_rows &&
      !prospect.limit.allows(prospect.least_footprint(trial->rows() / refusal_margin))) {
    Footprint footprint = prospect.least_footprint(trial->rows());
    footprint.estimated = true;
    prospect.limit.check(footprint);
  }
  if (forecast && trial->seconds >= long_seconds) forecast(estimate_from(*trial, run, prospect.row_bytes));
}

Estimate estimate_search(const SearchRun& run) {
  const Index vectors = run.data.vectors;
  if (vectors < run.search.way) return {.trial_vectors = vectors};
  const double tuples = count_compared(run.search.way, vectors, run.selection);
  Trials trials(run, tuples);
  if (run.search.fdr.target) trials.keep_and_prune_nothing();
  Trial trial = trials.on(std::min(trials.first_count(), vectors));
  while (!trial.is_enough && trial.vectors < vectors) trial = trials.on(std::min(2 * trial.vectors, vectors));

  Estimate estimate = estimate_from(trial, run, 0);
  // The real data is searched once to be counted, and once for its rows.
  if (run.shuffles())
    estimate.seconds *= static_cast<double>(run.search.fdr.rounds.value_or(Permutations().rounds) + 2);
  if (run.search.fdr.target) {
    estimate.rows = std::numeric_limits<double>::quiet_NaN();
    estimate.is_at_most = false;
  }
  return estimate;
}

}  // namespace komet::detail
