#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <komet/analysis/fdr.hpp>
#include <komet/analysis/strata.hpp>
#include <komet/metrics/summary.hpp>
#include <komet/run/dataset.hpp>

namespace komet {

/// How far a run took its store, in work units.
struct StoreProgress {
  Index units = 0;        ///< Of the whole job.
  Index done_before = 0;  ///< Of this phase.
  Index done_now = 0;
  bool is_one_folder = true;
};

/// What the shuffled data showed.
struct FdrOutcome {
  Permutations permutations{};
  Strata strata{};
  /// Without a target it has one class, whose `used` is the search's own threshold.
  Calibration calibration{};

  // The rest is in words, for people.

  std::string groups{};              ///< Those of the sample sheet, if there is one.
  std::string ungrouped{};           ///< The samples that it lacks, if any.
  std::string shuffled{};            ///< Among which samples.
  std::vector<std::string> rates{};  ///< The real and the false rows, for each class of distance.
};

/// The tests of a run of epistasis.
struct InteractionOutcome {
  std::string status{};  ///< In words: where it came from, and the two groups.
  Index cases = 0;
  Index controls = 0;
  Index tests = 0;  ///< The pairs that the filters leave.
  std::optional<double> max_p{};
  bool is_bonferroni = false;  ///< `max_p` is 0.05 over the tests, since nothing else selects.

  // The rest is of the defined pairs among up to 256 random variants.

  Index sampled_pairs = 0;
  /// The median of G over that of chi-squared. Above `shuffled_inflation`, it shows structure in the samples.
  std::optional<double> inflation{};
  std::optional<double> shuffled_inflation{};      ///< With the status shuffled. Sparse tables move it off 1.
  std::vector<std::array<double, 2>> quantiles{};  ///< Of -log10 p: expected, and observed.
};

/// What a run did, from its first read to its last write. Only rank 0's has the names and the notes.
struct Outcome {
  Format format = Format::bed;
  InputSummary input;
  /// The defaults that the input decided.
  Middle middle = Middle::missing;
  Index least_shared = 0;

  /// Its `records` are the rows of this run. In a store with `Search::top`, they are candidates for the
  /// ranking.
  Summary summary;
  std::optional<StoreProgress> store;
  std::optional<FdrOutcome> fdr;
  std::optional<InteractionOutcome> interactions;
  Index covariates = 0;  ///< How many LD was adjusted for, which `p_value_of` needs.
  std::string adjusted;  ///< Which, in words.
  /// Why there is no row, where that is the answer or the threshold is to blame. Show it even in a quiet run.
  std::string warning;
  bool has_own_ranking = false;  ///< Low and high are not those of the default options.

  int threads = 0;
  Index memory = 0;  ///< The budget.
  Index bytes_written = 0;
  std::vector<Index> peak_memories;  ///< One a rank.
  double open_seconds = 0;           ///< Parsing the input, or its labels alone if it is read in place.
  double write_seconds = 0;          ///< Sorting, formatting and writing after the last pair.
  double total_seconds = 0;

  std::vector<std::string> columns;  ///< With `Output::records`: the names that text would have had.

  [[nodiscard]] double comparisons() const {
    return static_cast<double>(summary.compared) * static_cast<double>(input.samples.count);
  }
  [[nodiscard]] double comparisons_per_second() const { return comparisons() / total_seconds; }
  [[nodiscard]] double pruned_share() const {
    return summary.multiplied < comparisons() ? 1 - summary.multiplied / comparisons() : 0;
  }
  [[nodiscard]] Index ranks() const { return std::ssize(peak_memories); }
  /// A store has none to give before all its units are in one folder.
  [[nodiscard]] bool lacks_histogram() const { return store && summary.histogram.columns.empty(); }
};

}  // namespace komet
