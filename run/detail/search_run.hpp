#pragma once

// The state of one search, and the steps that run.cpp takes it through.

#include <functional>
#include <optional>
#include <string>

#include <komet/comm/detail/ranks.hpp>
#include <komet/comm/detail/unit_list.hpp>
#include <komet/io/detail/output/output_files.hpp>
#include <komet/io/detail/output/output_limit.hpp>
#include <komet/io/detail/output/row_format.hpp>
#include <komet/io/detail/results/ranking.hpp>
#include <komet/run/detail/open_dataset.hpp>
#include <komet/run/run.hpp>

namespace komet::detail {

class SharedStore;

/// One rank's part in a `run`.
struct SearchRun {
  /// Throws `UsageError` for settings that no input could run with. The data need not be open yet.
  SearchRun(const OpenDataset& dataset, const Search& asked, const Output& wanted, const Observer& observer);

  /// Collective, once the data is open: the defaults that it decides, the memory, the filters on pairs, and
  /// what sheets give.
  void fit_to_data();

  /// Refuses a threshold that no value can pass. That may take some reading, so it is left to rank 0.
  void check_reach() const;

  /// Collective, inside the stage `comparing`.
  void compare(const ResultSink& sink, const UnitList* list = nullptr);
  /// The same, as the whole of that stage.
  void compare_all(const ResultSink& sink);

  [[nodiscard]] bool shuffles() const {
    return search.fdr.target || search.fdr.rounds || !output.fdr_table.empty();
  }
  [[nodiscard]] RateColumns rate_columns() const;

  const OpenDataset& data;
  const Search& search;
  const Output& output;
  Ranks& ranks;
  Watcher watcher;
  Metric metric;        ///< The dataset's, with the covariates or the status.
  Selection selection;  ///< The search's, with the filters on pairs, and then a false discovery rate's cuts.
  Tuning tuning;
  /// For the output to call once it has all that it needs of the labels.
  std::function<void()> release_labels = [] {};
  Outcome outcome{};
};

// memory_needs.cpp. A search cuts the vectors into blocks that fit its budget, but it cannot cut a vector, a
// ranking or a matrix. Both refuse a run whose budget cannot hold those, and name one that can.

/// Before the input is opened, as far as its header tells the sizes.
void check_memory_ahead(const SearchRun& run);

/// Once it is open. It returns the search's share, less what the reader holds for each sample.
Index memory_for_search(const SearchRun& run);

// pair_filters.cpp

void check_pair_filters(const PairFilters& filters);

/// Collective. Turns rank 0's labels into the lists of every rank's selection, and notes how many pairs or
/// triples they rule out.
void apply_pair_filters(const PairFilters& filters, int way, const OpenDataset& data, Selection& selection,
                        std::vector<InputNote>& notes);

/// How many pairs or triples of so many vectors the selection's filters leave.
long double count_admitted(int way, Index vectors, const Selection& selection);

/// Those that the search compares, which only a window makes fewer than all.
double count_compared(int way, Index vectors, const Selection& selection);

// adjustment.cpp

void check_adjustment(const Adjustment& adjustment, const MetricInfo& metric);

/// Collective. Adds to the run's `Ld`.
void find_covariates(SearchRun& run);

// case_status.cpp

void check_status_sheet(const SampleSheet& sheet, const MetricInfo& metric);

/// For rank 0. It has both cases and controls. `description` says where they came from.
std::vector<Status> read_status(const SampleSheet& sheet, const OpenDataset& data, std::string& description,
                                std::vector<InputNote>& notes);

// interactions.cpp

/// Collective. Gives the run's `Epistasis` its status, and its selection the cut and the places.
void plan_interactions(SearchRun& run);

/// For rank 0.
void measure_inflation(SearchRun& run);

// shuffles.cpp

void check_shuffling(const Search& search, bool shuffles, const MetricInfo& metric);

/// Collective. Settles how to shuffle, if the run is to.
void plan_shuffles(SearchRun& run);

/// Collective. Does the shuffles, if any are wanted, and with a target narrows the run's selection.
void estimate_false_edges(SearchRun& run, OutputFile* table, const RoundLog& log);

// look_ahead.cpp

/// What is known of an output before it has a row.
struct Prospect {
  const OutputLimit& limit;
  std::function<Footprint(double rows)> least_footprint;
  double row_bytes = 0;  ///< Of a usual one.
  double share = 1;      ///< Of the whole job, what this run is to do.
};

/// The selection of a search of only these vectors, which has one of the job's pairs or triples in `scale`.
Selection selection_among(std::span<const Index> picks, Selection selection, double scale);

/// For rank 0. Refuses a run whose rows will not fit, and says what a long one will take.
void look_ahead(const SearchRun& run, const Prospect& prospect);

/// For rank 0.
Estimate estimate_search(const SearchRun& run);

// text_run.cpp, matrix_run.cpp, store_run.cpp and json_report.cpp: one for each kind of output.

/// Collective. Only rank 0 has `results`.
void search_to_text(SearchRun& run, OutputFile* results);

/// Refuses the options that would leave holes in a matrix, and a matrix's file name without `--matrix`.
void check_matrix_request(const MetricInfo& metric, const Search& search, const Output& output);

/// Rank 0's part. The other ranks search as they do for text.
void search_to_matrix(SearchRun& run, OutputFile& results, OutputFiles& outputs);

/// Collective. It does the shuffles too, since a store keeps those that are done.
void search_to_store(SearchRun& run, SharedStore& store, OutputFile* fdr_table,
                     const std::optional<RunRanking>& ranking);

/// What `--report` writes.
std::string report_text(const SearchRun& run);

}  // namespace komet::detail
