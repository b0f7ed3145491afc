#include <fmt/format.h>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/check_settings.hpp>
#include <komet/metrics/detail/search.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {

SearchRun::SearchRun(const OpenDataset& dataset, const Search& asked, const Output& wanted,
                     const Observer& observer)
    : data(dataset),
      search(asked),
      output(wanted),
      ranks(data.request.ranks.ranks()),
      watcher(observer),
      metric(data.request.metric),
      selection{.thresholds = search.thresholds,
                .top = search.top,
                .histogram = search.histogram || !output.histogram.empty(),
                .least_shared = search.least_shared,
                .window = search.pair_filters.window,
                .interactions = search.interactions,
                .neighbors = search.neighbors},
      tuning{.kernel = search.kernel,
             .layout = search.layout,
             .memory = data.budget.search,
             .prune = search.prune,
             .communicator = data.request.ranks,
             .grid = search.grid,
             .overlap = search.overlap} {
  check_shuffling(search, shuffles(), data.metric());
  if (search.neighbors && shuffles())
    throw UsageError("shuffles give no error rate for --neighbors; leave out it, or --fdr and its options");
  check_pair_filters(search.pair_filters);
  check_adjustment(search.adjustment, data.metric());
  check_status_sheet(search.status, data.metric());
  check_settings(metric, selection, tuning, search.way);
  if (search.least_shared < 0 || search.pair_filters.min_distance < 0)
    throw UsageError("--min-shared and --min-distance cannot be negative");
  if (search.least_shared > 0 && !data.metric().reads_calls())
    throw UsageError(fmt::format("{} has no missing cells; leave out --min-shared", data.metric().title));
  outcome.format = data.format;
  outcome.middle = data.request.quantiles.middle == Middle::missing ? Middle::missing : Middle::neutral;
  outcome.threads = host_worker_count();
  outcome.memory = data.budget.total;
}

void SearchRun::fit_to_data() {
  if (selection.least_shared == 0) selection.least_shared = data.traits.least_shared;
  outcome.input = data.summary;
  outcome.open_seconds = data.open_seconds;
  apply_pair_filters(search.pair_filters, search.way, data, selection, outcome.input.notes);
  if (std::holds_alternative<Ld>(metric)) find_covariates(*this);
  if (std::holds_alternative<Epistasis>(metric)) plan_interactions(*this);
  outcome.least_shared = selection.least_shared;
  tuning.memory = memory_for_search(*this);
}

void SearchRun::check_reach() const {
  if (ranks.rank() > 0) return;
  data.with_source([&](const auto& source) { komet::check_reach(search.way, source, metric, selection); });
}

void SearchRun::compare(const ResultSink& sink, const UnitList* list) {
  Tuning watched = tuning;
  watched.progress = watcher.steps();
  const ResultSink rated = search.fdr.target ? outcome.fdr->calibration.with_q(sink) : sink;
  outcome.summary = data.with_source([&](const auto& source) {
    return detail::search(search.way, source, metric, selection, rated, watched, list);
  });
}

void SearchRun::compare_all(const ResultSink& sink) {
  watcher.during(Stage::comparing, [&] { compare(sink); }, data.samples);
}

RateColumns SearchRun::rate_columns() const {
  if (!search.fdr.target) return RateColumns::none;
  return outcome.fdr->calibration.on_score() ? RateColumns::score_and_q : RateColumns::q;
}

}  // namespace komet::detail
