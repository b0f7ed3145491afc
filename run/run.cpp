#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include <komet/core/detail/resources.hpp>
#include <komet/core/stopwatch.hpp>
#include <komet/io/detail/output/histogram_text.hpp>
#include <komet/io/detail/results/ranking_file.hpp>
#include <komet/io/detail/store/store_folder.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/search_run.hpp>
#include <komet/run/detail/shared_store.hpp>
#include <komet/run/run.hpp>

namespace komet {
namespace detail {
namespace {

void check_output(const Output& output) {
  if (output.path.empty() == !output.records)
    throw UsageError("give the output either a path or a sink of records");
  if (output.phase && (output.phase->number < 1 || output.phase->number > output.phase->count))
    throw UsageError(
        fmt::format("--phase {}/{}: count the parts from 1", output.phase->number, output.phase->count));
  if (output.blocks && (*output.blocks < 1 || *output.blocks > most_blocks))
    throw UsageError(fmt::format("--blocks {}: give a number from 1 to {}", *output.blocks, most_blocks));
  if (output.is_store()) return;
  compression_of(output.path);
  const char* option = output.resume   ? "--resume"
                       : output.phase  ? "--phase"
                       : output.blocks ? "--blocks"
                                       : "";
  if (*option != '\0') throw UsageError(std::string(option) + " needs a store; give -o NAME.komet");
}

/// All that the run reads, and its store if it has one.
std::vector<std::filesystem::path> files_to_spare(const SearchRun& run) {
  std::vector<std::filesystem::path> files = run.data.files();
  for (const std::filesystem::path& list : {run.search.pair_filters.between, run.search.fdr.groups.path,
                                            run.search.adjustment.sheet, run.search.status.path}) {
    if (!list.empty()) files.push_back(list);
  }
  if (!run.output.is_store()) return files;
  for (const std::filesystem::path& file : files) {
    if (!is_part_of_store(file, run.output.path)) continue;
    throw UsageError("the store would overwrite the input " + file.native() + "; give -o another name");
  }
  files.push_back(run.output.path);
  return files;
}

/// Collective.
void check_inputs(const SearchRun& run, const OutputFiles& outputs) {
  outputs.inputs().check_unchanged();
  run.data.files_as_opened->check_unchanged();
  run.ranks.barrier();
}

/// Unset but on rank 0 of a metric on ranks.
std::optional<RunRanking> find_ranking(const OpenDataset& data) {
  const DataRequest& request = data.request;
  if (request.ranks.rank() > 0 || data.metric().vectors != VectorKind::ranks) return std::nullopt;
  return ranking_of(request.path, request.reading, request.quantiles, data.sample_names);
}

/// Missing cells can put a threshold just within reach, so that it is not refused. Empty unless such a one
/// gave no row.
std::string why_middle_gives_no_rows(const SearchRun& run) {
  const Outcome& outcome = run.outcome;
  const std::vector<double>& thresholds = run.search.thresholds;
  if (run.data.metric().vectors != VectorKind::ranks || outcome.middle == Middle::missing ||
      thresholds.empty() || outcome.summary.records > 0 ||
      (outcome.store && outcome.store->done_now < outcome.store->units)) {
    return "";
  }
  const auto [multiplier, param] = *constants_of(run.data.request.metric);
  const double share = run.data.request.quantiles.share;
  const double identical = multiplier * share * std::pow(1 - param * share, run.search.way);
  const double least = std::ranges::min(thresholds);
  if (least < identical || least >= multiplier) return "";
  return fmt::format(
      "no value passed --threshold: with a neutral middle, identical vectors have {:.3f}; give a lower one, "
      "or --middle missing if it was chosen for that",
      identical);
}

/// Rows have the labels of any two vectors, and shuffles, `--between` and `--pcs` look through them all.
bool needs_all_labels(const SearchRun& run) {
  return !run.output.is_store() || run.shuffles() || !run.search.pair_filters.between.empty() ||
         run.search.adjustment.components > 0;
}

/// Collective. `open_data` is called once the outputs are open, with a folder on their disk or with none.
Outcome carry_out(SearchRun& run, const std::function<void(const std::filesystem::path&)>& open_data) {
  const Stopwatch whole_run;
  const Output& output = run.output;
  Outcome& outcome = run.outcome;
  check_matrix_request(run.data.metric(), run.search, output);
  check_output(output);
  // A rank with no work left still polls.
  const auto duty = run.ranks.attend_to([&] { run.watcher.heed(); });

  // Outputs are opened before the input, so that a bad name is heard of before a long read.
  std::optional<SharedStore> store;
  if (output.is_store()) store.emplace(output.path, output.resume || output.phase, run.data.request.ranks);
  OutputFiles outputs(files_to_spare(run));
  const auto open = [&](const std::filesystem::path& name) {
    return run.ranks.rank() > 0 || name.empty() ? nullptr : &outputs.add(name);
  };
  OutputFile* results = store ? nullptr : open(output.path);
  OutputFile* histogram = open(output.histogram);
  OutputFile* report = open(output.report);
  OutputFile* fdr_table = open(output.fdr_table);

  open_data(store ? output.path / ".." : results != nullptr ? scratch_folder_for(*results) : "");
  run.fit_to_data();
  const std::optional<RunRanking> ranking = find_ranking(run.data);
  outcome.has_own_ranking = ranking && !ranking->empty();
  RankingFile ranking_file(outputs, results, ranking.value_or(RunRanking()));
  // A store that has been begun is judged by its own settings.
  if (!store || !store->is_begun()) run.check_reach();
  plan_shuffles(run);
  if (outcome.interactions && run.ranks.rank() == 0) measure_inflation(run);
  // All is open now. A store must not be begun with the values of one version and the labels of another.
  check_inputs(run, outputs);

  if (store) {
    search_to_store(run, *store, fdr_table, ranking);
  } else {
    estimate_false_edges(run, fdr_table, {});
    if (output.records) {
      const RowKind kind = row_kind_of(run.data.metric(), run.data.request.double_precision);
      outcome.columns = result_columns(run.data.labels, kind, run.search.way, run.rate_columns());
      run.compare_all(output.records);
    } else if (output.matrix && results != nullptr) {
      search_to_matrix(run, *results, outputs);
    } else {
      search_to_text(run, results);
    }
  }

  if (histogram != nullptr && outcome.lacks_histogram()) {
    outputs.discard(*histogram);
  } else if (histogram != nullptr) {
    write_text(*histogram, histogram_text(outcome.summary.histogram));
  }
  check_inputs(run, outputs);
  if (!run.search.fdr.target) outcome.warning = why_middle_gives_no_rows(run);
  outcome.peak_memories = run.ranks.gather_all(peak_memory());
  outcome.total_seconds = output.seconds_before + whole_run.seconds();
  if (report != nullptr) write_text(*report, report_text(run));
  if (run.ranks.rank() == 0) ranking_file.commit();
  return std::move(outcome);
}

}  // namespace
}  // namespace detail

bool Output::is_store() const { return detail::is_store_name(path); }

Estimate estimate(const Dataset& data, const Search& search) {
  const Communicator& ranks = data.state().request.ranks;
  Estimate result;
  ranks.together([&] {
    const Output none;
    const Observer unseen;
    detail::SearchRun state(data.state(), search, none, unseen);
    data.state().files_as_opened->check_unchanged();
    state.fit_to_data();
    state.check_reach();
    if (ranks.rank() == 0) result = detail::estimate_search(state);
    ranks.ranks().broadcast(0, std::as_writable_bytes(std::span(&result, 1)));
  });
  return result;
}

Outcome run(const Dataset& data, const Search& search, const Output& output, const Observer& observer) {
  Outcome outcome;
  data.state().request.ranks.together([&] {
    detail::SearchRun state(data.state(), search, output, observer);
    outcome = detail::carry_out(state, [&](const std::filesystem::path& /*scratch_folder*/) {
      data.state().files_as_opened->check_unchanged();
    });
  });
  return outcome;
}

Outcome run(const DataRequest& data, const Search& search, const Output& output, const Observer& observer) {
  Outcome outcome;
  data.ranks.together([&] {
    detail::OpenDataset own(data);
    detail::SearchRun state(own, search, output, observer);
    state.release_labels = [&] { own.labels = {}; };
    outcome = detail::carry_out(state, [&](const std::filesystem::path& scratch_folder) {
      if (data.reading.scratch_folder.empty()) own.request.reading.scratch_folder = scratch_folder;
      check_memory_ahead(state);
      own.open(state.watcher, {output.is_store(), !detail::needs_all_labels(state)});
    });
  });
  return outcome;
}

}  // namespace komet
