// A search against shuffled data.

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <komet/analysis/detail/distances.hpp>
#include <komet/analysis/detail/fdr_text.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/prepare/depths.hpp>
#include <komet/run/detail/fdr_words.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {
namespace {

/// Only rank 0 has the samples' names. Those without a group are one more.
void share_groups(const SampleSheet& sheet, const OpenDataset& data, FdrOutcome& outcome,
                  std::vector<InputNote>& notes) {
  std::vector<int>& groups = outcome.permutations.groups;
  groups.resize(data.samples);
  if (data.request.ranks.rank() == 0) {
    const SampleGroups found = read_groups(sheet, data.sample_names, data.families, data.samples);
    groups = found.of_sample;
    outcome.groups = found.description;
    outcome.ungrouped = found.ungrouped;
    notes.insert(notes.end(), found.notes.begin(), found.notes.end());
  }
  data.request.ranks.ranks().reduce(std::span(groups), Reduction::sum);
}

void choose_thresholds(SearchRun& run, const Permutations& permutations, const Tuning& tuning) {
  const double target = *run.search.fdr.target;
  Calibration& calibration = run.outcome.fdr->calibration;
  calibration = run.data.with_source([&](const auto& source) {
    return calibrate(run.search.way, source, run.metric, run.data.labels, target, permutations, run.selection,
                     tuning);
  });
  run.selection = calibration.select(std::move(run.selection));
  if (!calibration.cuts.places.empty()) {
    add_note(run.outcome.input.notes, "at_unknown_distance",
             spots_for_classes(Atlas(run.data.labels)).in_doubt, "variant",
             "with pairs of unknown distance, which --fdr counts as further on one chromosome");
  }
  // This is the answer, and an empty file does not give it.
  run.outcome.warning = why_no_findings(target, calibration);
}

void rate_own_threshold(SearchRun& run, const Permutations& permutations, const Tuning& tuning) {
  FdrClass rates{.rows = run.data.with_source([&](const auto& source) {
    return estimate_fdr(run.search.way, source, run.metric, permutations, run.selection, tuning);
  })};
  for (const double own : run.selection.thresholds) {
    const auto row = std::ranges::find(rates.rows, own, &FdrRow::threshold);
    if (row != rates.rows.end()) rates.used = *row;
  }
  run.outcome.fdr->calibration.classes = {std::move(rates)};
}

}  // namespace

void check_shuffling(const Search& search, bool shuffles, const MetricInfo& metric) {
  if (shuffles && !metric.has_shuffles()) {
    throw UsageError(fmt::format(
        "komet {} judges each pair by its p; give --max-p in place of --fdr, --fdr-table or --permutations",
        metric.name));
  }
  const Shuffling& fdr = search.fdr;
  const bool has_sheet = !fdr.groups.path.empty();
  if (fdr.target &&
      !(*fdr.target > 0 && *fdr.target < 1))  // NOLINT(readability-simplify-boolean-expr): NaN too.
    throw UsageError(fmt::format("--fdr {}: give a share above 0 and below 1", *fdr.target));
  if (fdr.rounds.value_or(1) < 1)
    throw UsageError(fmt::format("--permutations {}: give 1 or more", *fdr.rounds));
  if (has_sheet && fdr.across_all)
    throw UsageError("shuffle within a sheet's groups or across all samples, not both");
  if (!has_sheet && !(fdr.groups.group_column.empty() && fdr.groups.sample_column.empty())) {
    throw UsageError("--group-column and --sample-column need --groups SHEET");
  }
  if (!shuffles && (fdr.seed || has_sheet)) {
    throw UsageError("--seed and --groups say how to shuffle; give --fdr, --fdr-table or --permutations too");
  }
  if (fdr.target && !search.thresholds.empty()) {
    throw UsageError(
        "--fdr picks the threshold, so leave out --threshold; or, for the false discovery rate of your "
        "own, give --permutations 10 in place of --fdr");
  }
  if (shuffles && search.thresholds.size() > 1) {
    throw UsageError(
        "the false discovery rate is that of one threshold for all classes; give --threshold one number");
  }
}

void plan_shuffles(SearchRun& run) {
  if (!run.shuffles()) return;
  const Shuffling& fdr = run.search.fdr;
  const OpenDataset& data = run.data;
  FdrOutcome& outcome = run.outcome.fdr.emplace(FdrOutcome{});
  Permutations& permutations = outcome.permutations;
  permutations.rounds = fdr.rounds.value_or(permutations.rounds);
  permutations.seed = fdr.seed.value_or(permutations.seed);
  if (!fdr.groups.path.empty()) share_groups(fdr.groups, data, outcome, run.outcome.input.notes);

  run.watcher.during(Stage::stratifying, [&] {
    outcome.strata = data.with_source([&](const auto& source) {
      return fdr.across_all ? strata_of_groups({}, data.samples)
                            : choose_strata(source, run.metric, permutations.groups, run.tuning);
    });
  });
  permutations.groups = outcome.strata.of_sample;
  permutations.stratify = false;
  outcome.shuffled = strata_text(outcome, data.metric().vectors == VectorKind::genotypes, fdr.across_all,
                                 data.vectors < least_counted_vectors);
}

void estimate_false_edges(SearchRun& run, OutputFile* table, const RoundLog& log) {
  if (!run.outcome.fdr) return;
  FdrOutcome& outcome = *run.outcome.fdr;
  Permutations permutations = outcome.permutations;
  permutations.log = log;
  Tuning tuning = run.tuning;
  tuning.progress = run.watcher.steps();
  const bool has_target = run.search.fdr.target.has_value();
  run.watcher.during(
      Stage::shuffling,
      [&] { (has_target ? choose_thresholds : rate_own_threshold)(run, permutations, tuning); },
      run.data.samples * (permutations.rounds + 1));

  const Calibration& calibration = outcome.calibration;
  outcome.rates =
      run.outcome.warning.empty() ? rates_text(calibration, has_target) : std::vector{run.outcome.warning};
  if (table != nullptr) write_fdr_table({calibration.classes, calibration.on_score()}, TextOutput(*table));
}

}  // namespace komet::detail
