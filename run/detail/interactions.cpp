// What a run of epistasis adds to a search: its cut, and the inflation of its statistic.

#include <algorithm>
#include <cmath>
#include <set>

#include <komet/core/p_values.hpp>
#include <komet/io/detail/prepare/described_source.hpp>
#include <komet/io/detail/prepare/place_line.hpp>
#include <komet/io/detail/prepare/some_vectors.hpp>
#include <komet/io/detail/synthetic/random.hpp>
#include <komet/io/text.hpp>
#include <komet/metrics/detail/search.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {
namespace {

constexpr double family_wise_rate = 0.05;

/// Their 32,640 pairs give the median to about half a percent.
std::vector<Index> sampled_variants(Index vectors) {
  Random random(0, 0);
  std::set<Index> picks;
  while (std::ssize(picks) < std::min<Index>(vectors, 256))
    picks.insert(static_cast<Index>(random.bits() % vectors));
  return {picks.begin(), picks.end()};
}

/// Among the samples that have one.
Epistasis with_shuffled_status(Epistasis metric) {
  Random random(0, 1);
  std::vector<Status*> known;
  for (Status& status : metric.status) {
    if (status == Status::unknown) continue;
    known.push_back(&status);
    std::swap(status, *known[random.bits() % known.size()]);
  }
  return metric;
}

std::vector<Record> test_all_pairs(const SearchRun& run, const CallSource& variants,
                                   const Epistasis& metric) {
  Tuning alone = run.tuning;
  alone.communicator = {};
  alone.grid = {};
  std::vector<Record> all;
  search(
      2, variants, metric,
      {.least_shared = run.selection.least_shared, .interactions = {.keeps_linked = true}},
      [&](std::span<const Record> some) { all.insert(all.end(), some.begin(), some.end()); }, alone);
  run.ranks.poll();
  return all;
}

std::optional<double> inflation_of(const std::vector<Record>& tests) {
  if (tests.empty()) return std::nullopt;
  constexpr std::array medians{0.0, 0.454936, 1.386294, 2.365974, 3.356694};
  std::vector<double> ratios(tests.size());
  std::ranges::transform(tests, ratios.begin(),
                         [&](const Record& test) { return test.value / medians[test.df]; });
  const auto middle = ratios.begin() + std::ssize(ratios) / 2;
  std::ranges::nth_element(ratios, middle);
  return *middle;
}

/// Evenly spaced in -log10 p, as far as the sample has five tests beyond.
std::vector<std::array<double, 2>> quantiles_of(const std::vector<Record>& tests) {
  std::vector<double> p(tests.size());
  std::ranges::transform(tests, p.begin(),
                         [](const Record& test) { return std::max(p_value_of(test), 1e-307); });
  std::ranges::sort(p);
  std::vector<std::array<double, 2>> quantiles;
  for (Index rank = std::ssize(p); rank >= 5; rank = rank * 7 / 8) {
    const double share = (static_cast<double>(rank) - 0.5) / static_cast<double>(p.size());
    quantiles.push_back({std::log10(1 / share), std::log10(1 / p[rank - 1])});
  }
  return quantiles;
}

}  // namespace

void plan_interactions(SearchRun& run) {
  const OpenDataset& data = run.data;
  const bool is_first = run.ranks.rank() == 0;
  InteractionOutcome& outcome = run.outcome.interactions.emplace(InteractionOutcome{});
  std::vector<Status>& status = std::get<Epistasis>(run.metric).status;
  if (status.empty() || !run.search.status.path.empty()) {
    if (is_first) status = read_status(run.search.status, data, outcome.status, run.outcome.input.notes);
    status = list_of_first(status, data.samples, run.ranks);
  }
  outcome.cases = std::ranges::count(status, Status::affected);
  outcome.controls = std::ranges::count(status, Status::control);
  if (outcome.status.empty())
    outcome.status = counted(outcome.cases, "case") + " and " + counted(outcome.controls, "control");

  Selection& selection = run.selection;
  if (run.search.least_shared == 0)
    selection.least_shared = std::min(selection.least_shared, half_of(outcome.cases + outcome.controls));
  const std::vector<Index> places = lay_out(data.atlas().spots, near_bases + 1);
  selection.linkage_places =
      list_of_first(places, run.ranks.reduced(std::ssize(places), Reduction::most), run.ranks);

  outcome.tests = static_cast<Index>(count_admitted(2, data.vectors, selection));
  outcome.is_bonferroni = selection.thresholds.empty() && !selection.top && !selection.interactions.max_p;
  if (outcome.is_bonferroni)
    selection.interactions.max_p = family_wise_rate / static_cast<double>(std::max<Index>(outcome.tests, 1));
  outcome.max_p = selection.interactions.max_p;
}

void measure_inflation(SearchRun& run) {
  const std::vector<Index> picks = sampled_variants(run.data.vectors);
  const PickedVectors<CallWord> variants(*std::get<std::unique_ptr<CallSource>>(run.data.source), picks);
  const Epistasis& metric = std::get<Epistasis>(run.metric);
  const std::vector<Record> tests = test_all_pairs(run, variants, metric);
  InteractionOutcome& outcome = *run.outcome.interactions;
  outcome.sampled_pairs = std::ssize(tests);
  outcome.inflation = inflation_of(tests);
  outcome.quantiles = quantiles_of(tests);
  outcome.shuffled_inflation = inflation_of(test_all_pairs(run, variants, with_shuffled_status(metric)));
}

}  // namespace komet::detail
