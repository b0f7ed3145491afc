#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <komet/analysis/detail/distances.hpp>
#include <komet/analysis/detail/rate_tables.hpp>
#include <komet/analysis/detail/shuffled_source.hpp>
#include <komet/analysis/fdr.hpp>
#include <komet/analysis/strata.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/check_settings.hpp>
#include <komet/metrics/detail/selection/cut_rule.hpp>

namespace komet {
namespace {

using detail::ByDistance;

/// No value or score is above it.
constexpr double never = std::numeric_limits<float>::max();

int number_of(Distance distance) { return std::max(static_cast<int>(distance) - 1, 0); }

template <VectorElement Element>
std::vector<int> checked_strata(int way, const BlockSource<Element>& source, const Metric& metric,
                                const Permutations& permutations, const Selection& selection,
                                const Tuning& tuning) {
  if (!info_of(metric).has_shuffles())
    throw UsageError(
        fmt::format("the rows of komet {} are judged by their p, and not by shuffles", info_of(metric).name));
  if (permutations.rounds < 1)
    throw UsageError(fmt::format("--permutations {}: give 1 or more", permutations.rounds));
  if (selection.thresholds.size() > 1)
    throw UsageError("the false discovery rate is that of one threshold for all classes; give one number");
  check_settings(metric, {.thresholds = selection.thresholds}, tuning, way);
  return (permutations.stratify ? choose_strata(source, metric, permutations.groups, tuning)
                                : strata_of_groups(permutations.groups, source.sample_count()))
      .of_sample;
}

/// `selection` has cuts.
template <VectorElement Element>
ByDistance<std::vector<FdrRow>> shuffle_and_count(int way, const BlockSource<Element>& source,
                                                  const Metric& metric, const std::vector<int>& strata,
                                                  const Permutations& permutations,
                                                  const Selection& selection, const Tuning& tuning,
                                                  const ByDistance<double>& tuples) {
  double largest = 1;
  if (const auto constants = detail::constants_of(metric))
    largest = constants->multiplier * std::pow(std::max(constants->param - 1, 1.0), way);
  // Unless the middle of ranks is neutral, their missing calls are mostly middle values, which are data.
  const bool missing_calls_stay =
      info_of(metric).vectors == VectorKind::genotypes || source.traits().outer_share > 0;

  const detail::RoundSearch search = [&](Index round, const Selection& wanted, const ResultSink& sink,
                                         const Tuning& how, const detail::UnitList* list) {
    if (round == detail::real_data) {
      detail::search(way, source, metric, wanted, sink, how, list);
      return;
    }
    const detail::ShuffledSource<Element> shuffled(source,
                                                   {permutations.seed, round, strata, missing_calls_stay});
    detail::search(way, shuffled, metric, wanted, sink, how, list);
  };
  return detail::tabulate_rates({search, permutations, selection, tuning, tuples, largest});
}

/// Of the thresholds that keep as much as `fdr` allows, the highest. Its rate is the truest, and it lets the
/// search skip the most.
std::optional<FdrRow> tightest_threshold(const std::vector<FdrRow>& rows, double fdr) {
  const std::optional<FdrRow> lowest = choose_threshold(rows, fdr);
  if (!lowest) return std::nullopt;
  return *(std::ranges::find_if(rows, [&](const FdrRow& row) { return row.real < lowest->real; }) - 1);
}

}  // namespace

template <VectorElement Element>
Calibration calibrate(int way, const BlockSource<Element>& source, const Metric& metric, const Labels& labels,
                      double fdr, const Permutations& permutations, const Selection& selection,
                      const Tuning& tuning) {
  if (std::isnan(fdr) || fdr <= 0 || fdr >= 1)
    throw UsageError(fmt::format("--fdr {}: give a share above 0 and below 1", fdr));
  if (!selection.thresholds.empty()) throw UsageError("--fdr picks the threshold, so leave out --threshold");
  const std::vector<int> strata = checked_strata(way, source, metric, permutations, selection, tuning);

  Selection counted = selection;
  Cuts& cuts = counted.cuts.emplace(
      detail::cuts_by_distance(labels, source.vector_count(), tuning.communicator.ranks()));
  if (way == 2 && info_of(metric).has_score) cuts.strata = strata;
  Permutations far_enough = permutations;
  far_enough.reach = std::max(permutations.reach, fdr);
  ByDistance<std::vector<FdrRow>> tables =
      shuffle_and_count(way, source, metric, strata, far_enough, counted, tuning,
                        detail::count_by_distance(way, source.vector_count(), cuts, selection));

  Calibration calibration{.cuts = std::move(cuts)};
  calibration.cuts.thresholds.fill(never);
  for (int kind = 0; kind < detail::class_count; ++kind) {
    if (tables[kind].empty()) continue;
    FdrClass rates{calibration.cuts.places.empty() ? Distance::any : static_cast<Distance>(kind + 1),
                   std::move(tables[kind])};
    rates.used = tightest_threshold(rates.rows, fdr);
    if (rates.used) calibration.cuts.thresholds[kind] = rates.used->threshold;
    calibration.classes.push_back(std::move(rates));
  }
  return calibration;
}

Selection Calibration::select(Selection selection) const {
  selection.cuts = cuts;
  // The screens and the pruning of values go by this.
  if (!on_score()) selection.thresholds = {std::ranges::min(cuts.thresholds)};
  return selection;
}

ResultSink Calibration::with_q(ResultSink sink) const {
  // Each row takes the lowest rate of the thresholds up to its own, all of which keep what it keeps.
  ByDistance<std::vector<FdrRow>> lowest;
  for (const FdrClass& rates : classes) {
    double least = 1;
    for (FdrRow& row : lowest[number_of(rates.distance)] = rates.rows)
      row.fdr = least = std::fmin(least, row.fdr);
  }
  return [rule = detail::CutRule(cuts, cuts.places.data()), lowest = std::move(lowest),
          sink = std::move(sink), batch = std::vector<Record>()](std::span<const Record> records) mutable {
    batch.assign(records.begin(), records.end());
    for (Record& record : batch) {
      const std::vector<FdrRow>& rows = lowest[rule.class_of(record)];
      const auto above = std::ranges::lower_bound(rows, rule.measure_of(record), {}, &FdrRow::threshold);
      record.q = above == rows.begin() ? 1 : static_cast<float>((above - 1)->fdr);
    }
    sink(batch);
  };
}

template <VectorElement Element>
std::vector<FdrRow> estimate_fdr(int way, const BlockSource<Element>& source, const Metric& metric,
                                 const Permutations& permutations, const Selection& selection,
                                 const Tuning& tuning) {
  const std::vector<int> strata = checked_strata(way, source, metric, permutations, selection, tuning);
  Selection counted = selection;
  counted.cuts = Cuts();
  return shuffle_and_count(way, source, metric, strata, permutations, counted, tuning, {1, 0, 0})[0];
}

std::optional<FdrRow> choose_threshold(std::span<const FdrRow> table, double fdr) {
  const auto found = std::ranges::find_if(table, [&](const FdrRow& row) { return row.fdr <= fdr; });
  return found == table.end() ? std::nullopt : std::optional(*found);
}

template Calibration calibrate(int, const BlockSource<CallWord>&, const Metric&, const Labels&, double,
                               const Permutations&, const Selection&, const Tuning&);
template Calibration calibrate(int, const BlockSource<float>&, const Metric&, const Labels&, double,
                               const Permutations&, const Selection&, const Tuning&);
template Calibration calibrate(int, const BlockSource<double>&, const Metric&, const Labels&, double,
                               const Permutations&, const Selection&, const Tuning&);

template std::vector<FdrRow> estimate_fdr(int, const BlockSource<CallWord>&, const Metric&,
                                          const Permutations&, const Selection&, const Tuning&);
template std::vector<FdrRow> estimate_fdr(int, const BlockSource<float>&, const Metric&, const Permutations&,
                                          const Selection&, const Tuning&);
template std::vector<FdrRow> estimate_fdr(int, const BlockSource<double>&, const Metric&, const Permutations&,
                                          const Selection&, const Tuning&);

}  // namespace komet
