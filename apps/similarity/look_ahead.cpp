#include <algorithm>
#include <cmath>
#include <cstdio>
#include <optional>
#include <random>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include <komet/apps/program/stopwatch.hpp>
#include <komet/apps/similarity/run.hpp>
#include <komet/io/output/defined_pairs.hpp>
#include <komet/io/output/quantities.hpp>

namespace komet::app {
namespace {

using detail::tuples_among;

/// A run that ends sooner than this needs no estimate.
constexpr double long_seconds = 30;
/// The trials stop once one has taken this long.
constexpr double trial_seconds = 0.15;
/// Fewer rows in a trial than this could be a few lucky vectors.
constexpr Index telling_rows = 2000;
/// An estimate must pass the limit by this factor to stop a run before it starts.
constexpr double refusal_margin = 2;

double rows_among(const SimilarityRequest& request, double tuples) {
  const double rows = std::holds_alternative<Ps>(request.metric) ? tuples : std::ldexp(tuples, request.way);
  return request.selection.top ? std::min(rows, static_cast<double>(*request.selection.top)) : rows;
}

/// Where nothing selects, the number of rows is known before any pair is compared.
bool keeps_all(const Selection& selection) {
  return (selection.thresholds.empty() || selection.thresholds.front() < 0) && !selection.cuts &&
         selection.places.empty() && selection.in_second_set.empty();
}

/// At the pace of a slow core, with the scoring of a pair taken as so many more samples.
bool may_be_long(const SimilarityRun& run, double tuples) {
  const double rate = std::holds_alternative<Ccc>(run.request.metric) ? 1e11 : 2e10;
  const double cores = static_cast<double>(run.outcome.threads) * run.ranks.size();
  return tuples * static_cast<double>(run.data->samples + 300) > long_seconds * rate * cores;
}

Selection selection_among(std::span<const Index> picks, Selection selection, double scale) {
  const auto keep_picked = [&](auto& list) {
    if (list.empty()) return;
    const auto all = std::exchange(list, {});
    for (const Index pick : picks) list.push_back(all[pick]);
  };
  keep_picked(selection.places);
  keep_picked(selection.in_second_set);
  if (selection.cuts) keep_picked(selection.cuts->places);
  // The cut then falls near the value where the whole job's will, and prunes as much.
  if (selection.top) selection.top = std::llround(static_cast<double>(*selection.top) / scale + 0.5);
  return selection;
}

struct Estimate {
  Index vectors = 0;  ///< Of the trial.
  Index found = 0;    ///< Its rows.
  double scale = 0;   ///< The run's pairs or triples for each of the trial's.
  double seconds = 0;

  [[nodiscard]] double rows() const { return static_cast<double>(found) * scale; }
};

/// Searches ever more random vectors, until a trial is long enough to time or shows the run to be short.
std::optional<Estimate> estimate_from_trials(const SimilarityRun& run, double tuples) {
  const SimilarityRequest& request = run.request;
  const Index vectors = run.data->vectors;
  Tuning alone = request.tuning;
  alone.communicator = {};
  alone.grid = {};

  std::mt19937_64 random(1);
  std::unordered_set<Index> picked;
  std::optional<Estimate> estimate;
  Selection whole = request.selection;
  const ResultSink raise_floor = [&](std::span<const Record> records) {
    // A long run soon has a ranking's floor to screen by, which a trial can only take from the one before.
    if (whole.top && whole.thresholds.size() <= 1) whole.thresholds = {records.back().value};
  };
  for (Index count = request.way == 2 ? 256 : 48; 4 * count <= vectors; count *= 2) {
    while (std::ssize(picked) < count) picked.insert(static_cast<Index>(random() % vectors));
    std::vector<Index> picks(picked.begin(), picked.end());
    std::ranges::sort(picks);
    const double scale = tuples / tuples_among(count, request.way);
    if (estimate && scale < 50) break;

    const Stopwatch trial;
    const Selection selection = selection_among(picks, whole, std::max(scale, 1.0));
    const Summary summary = run.data->search_among(picks, request.way, selection, raise_floor, alone);
    const double seconds = (summary.seconds.multiply + summary.seconds.select) * scale / run.ranks.size();
    const bool lacked_floor = whole.top && !estimate;
    estimate = {count, summary.records, scale, seconds};
    // The next trial would take four or eight times as long.
    if (seconds < long_seconds || (trial.seconds() > trial_seconds && !lacked_floor)) break;
    run.ranks.poll();
  }
  return estimate;
}

std::string rows_text(const SimilarityRequest& request, const Estimate& estimate, double row_bytes) {
  if (request.selection.top) return "at most " + detail::counted(*request.selection.top, "row");
  // Three is the most that a count of none leaves likely.
  const double rows = estimate.found == 0 ? 3 * estimate.scale : estimate.rows();
  const double step = std::pow(10, std::floor(std::log10(std::max(rows, 10.0))) - 1);
  return fmt::format("{} {} rows ({})", estimate.found == 0 ? "likely under" : "about",
                     detail::count_text(step * std::round(rows / step)), detail::size_text(rows * row_bytes));
}

}  // namespace

void look_ahead(const SimilarityRun& run, const Prospect& prospect) {
  const SimilarityRequest& request = run.request;
  const auto footprint_of = [&](double tuples) {
    return prospect.least_footprint(rows_among(request, prospect.share * tuples));
  };
  const auto too_many = [&](double tuples) { return !prospect.limit.allows(footprint_of(tuples)); };
  const double tuples = tuples_among(run.data->vectors, request.way);
  if (keeps_all(request.selection) && too_many(tuples) &&
      run.data->surely_has_defined(request.way, request.selection.least_shared, too_many)) {
    prospect.limit.check(footprint_of(tuples));
  }

  const bool may_overflow = !request.selection.top && too_many(tuples);
  if (!may_overflow && (request.quiet || !may_be_long(run, prospect.share * tuples))) return;
  const std::optional<Estimate> estimate = estimate_from_trials(run, prospect.share * tuples);
  if (!estimate) return;
  if (may_overflow && estimate->found >= telling_rows &&
      !prospect.limit.allows(prospect.least_footprint(estimate->rows() / refusal_margin))) {
    detail::Footprint footprint = prospect.least_footprint(estimate->rows());
    footprint.estimated = true;
    prospect.limit.check(footprint);
  }
  if (request.quiet || estimate->seconds < long_seconds) return;
  std::fputs(
      fmt::format("estimate: about {} to compare, and {}, from a trial on {} random vectors\n",
                  detail::duration_text(estimate->seconds), rows_text(request, *estimate, prospect.row_bytes),
                  detail::count_text(estimate->vectors))
          .c_str(),
      stderr);
}

}  // namespace komet::app
