#include <algorithm>
#include <cmath>
#include <cstdio>
#include <span>

#include <fmt/core.h>

#include <komet/analysis/detail/fdr_text.hpp>
#include <komet/analysis/detail/number_text.hpp>
#include <komet/apps/common/group_options.hpp>
#include <komet/apps/common/progress_bar.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/apps/similarity/fdr.hpp>
#include <komet/apps/similarity/run.hpp>

namespace komet::app {
namespace {

/// Only rank 0 has the samples' names. Those without a group are one more.
void share_groups(SimilarityRun& run, FdrOutcome& outcome) {
  std::vector<int>& groups = outcome.permutations.groups;
  groups.resize(run.data->samples);
  if (run.ranks.rank() == 0) {
    const detail::SampleGroups found =
        read_groups(run.request.fdr.sheet, run.data->sample_names, run.data->samples);
    groups = found.of_sample;
    outcome.groups = found.description;
    outcome.ungrouped = found.ungrouped;
  }
  run.ranks.reduce(std::span(groups), detail::Reduction::sum);
}

std::optional<FdrRow> best_row(const std::vector<FdrRow>& rows) {
  std::optional<FdrRow> best;
  for (const FdrRow& row : rows) {
    if (row.real > 0 && (!best || row.fdr < best->fdr)) best = row;
  }
  return best;
}

std::string row_text(const FdrRow& row) {
  return fmt::format("{} above {}, and {} in shuffled data: a false discovery rate of {}",
                     detail::counted(row.real, "row"), row.threshold, detail::mean_text(row.expected_false),
                     detail::statistic_text(row.fdr, 2));
}

std::string no_threshold_text(const FdrRequest& request, const FdrOutcome& outcome) {
  std::string text = fmt::format("no threshold reaches --fdr {}, so no row is kept", *request.target);
  if (outcome.best && outcome.best->fdr < 1) {
    text += "; at best, " + row_text(*outcome.best);
    if (outcome.best->expected_false == 0) text += ", which more --permutations may lower";
  }
  return text;
}

}  // namespace

void add_fdr_options(const Section& add, FdrRequest& request) {
  add.value("--fdr", "Q", "Use the lowest threshold at which at most this share of the rows is false",
            [&](Text text) {
              request.target = parse_number(text);
              if (*request.target <= 0 || *request.target >= 1) {
                throw UsageError(fmt::format("'{}' is not above 0 and below 1; for 5%, give 0.05", text));
              }
            });
  add.path("--fdr-table", "FILE", "Real and expected false rows at each threshold", request.table);
  add.value("--permutations", "N",
            fmt::format("Rounds of shuffling, each as long as a run. Default: {}", Permutations().rounds),
            [&](Text text) { request.rounds = parse_count(text, 1, 1'000'000); });
  add.value("--seed", "S", fmt::format("Gives other shuffles. Default: {}", Permutations().seed),
            [&](Text text) { request.seed = parse_count(text, 0); });
  add_group_options(add, "Shuffle only within the groups of this sample sheet", request.sheet);
}

void check_fdr_request(const SimilarityRequest& request) {
  const FdrRequest& fdr = request.fdr;
  if (fdr.sheet.path.empty() && !(fdr.sheet.group_column.empty() && fdr.sheet.sample_column.empty())) {
    throw UsageError("--group-column and --sample-column need --groups SHEET");
  }
  if (!fdr.is_wanted() && (fdr.seed || !fdr.sheet.path.empty())) {
    throw UsageError("--seed and --groups say how to shuffle; give --fdr, --fdr-table or --permutations too");
  }
  if (fdr.target && !request.selection.thresholds.empty()) {
    throw UsageError(
        "--fdr picks the threshold, so leave out --threshold; or, for the false discovery rate of your "
        "own, give --permutations 10 in place of --fdr");
  }
  if (fdr.is_wanted() && request.selection.thresholds.size() > 1) {
    throw UsageError(
        "the false discovery rate is that of one threshold for all classes; give --threshold one number");
  }
}

void estimate_false_edges(SimilarityRun& run, detail::OutputFile* table) {
  SimilarityRequest& request = run.request;
  const FdrRequest& fdr = request.fdr;
  if (!fdr.is_wanted()) return;
  FdrOutcome& outcome = run.outcome.fdr.emplace(FdrOutcome{});
  Permutations& permutations = outcome.permutations;
  permutations.rounds = fdr.rounds.value_or(permutations.rounds);
  permutations.seed = fdr.seed.value_or(permutations.seed);
  if (fdr.target) permutations.reach = std::max(permutations.reach, *fdr.target);
  if (!fdr.sheet.path.empty()) share_groups(run, outcome);

  ProgressBar bar(!request.quiet, "shuffling", "comparisons", run.data->samples * (permutations.rounds + 2));
  Tuning tuning = request.tuning;
  tuning.progress = [&](Index done, Index total) { bar.update(done, total); };
  const std::vector<FdrRow> rows =
      run.data->estimate_fdr(request.way, permutations, request.selection, tuning);

  std::vector<double>& thresholds = request.selection.thresholds;
  outcome.best = best_row(rows);
  if (fdr.target) {
    outcome.used = choose_threshold(rows, *fdr.target);
    // Nothing passes the last, and the run still writes all that was asked for.
    thresholds = {outcome.used.value_or(rows.back()).threshold};
  } else if (!thresholds.empty()) {
    const auto own = std::ranges::find(rows, thresholds.front(), &FdrRow::threshold);
    if (own != rows.end()) outcome.used = *own;
  }
  if (table != nullptr) write_fdr_table({{{Distance::any, rows, outcome.used}}}, detail::TextOutput(*table));
  // This is the answer, and an empty file does not give it.
  if (fdr.target && !outcome.used && request.quiet && run.ranks.rank() == 0) {
    std::fprintf(stderr, "komet: %s\n", no_threshold_text(fdr, outcome).c_str());
  }
}

void describe_fdr(const FdrRequest& request, const FdrOutcome& outcome,
                  const std::function<void(std::string_view name, std::string_view value)>& line) {
  line("shuffled",
       fmt::format("{} with seed {}, {}", detail::counted(outcome.permutations.rounds, "time"),
                   outcome.permutations.seed,
                   outcome.groups.empty() ? "across all samples" : "within the groups in " + outcome.groups));
  if (!outcome.ungrouped.empty()) line("note", outcome.ungrouped + "; they were shuffled among themselves");
  if (outcome.used) {
    line("fdr", row_text(*outcome.used));
  } else if (request.target) {
    line("fdr", no_threshold_text(request, outcome));
  } else if (outcome.best) {
    line("fdr", "at best, " + row_text(*outcome.best));
  }
}

}  // namespace komet::app
