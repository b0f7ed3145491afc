#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/core/labels.hpp>
#include <komet/core/record.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/settings.hpp>

namespace komet {

/// Keeps the counts of finished searches, numbered from 0, so that a run that is killed need not repeat them.
/// Only rank 0's is called. It must belong to one input with one set of settings.
struct RoundLog {
  std::function<std::optional<std::string>(Index search)> recall{};
  std::function<void(Index search, const std::string& bytes)> keep{};
};

/// How to make data in which no vector has anything to do with another: each is shuffled on its own.
struct Permutations {
  Index rounds = 10;
  std::uint64_t seed = 1;
  /// Empty, or any number for each sample. Samples change places only with those of the same number.
  std::vector<int> groups{};
  /// The table goes down at least to where about this share of the edges is false.
  double reach = 0.5;
  /// Shuffle within the strata that `choose_strata` makes of depth or ancestry. False goes by `groups` alone.
  bool stratify = true;
  RoundLog log{};
};

struct FdrRow {
  double threshold = 0;
  Index real = 0;             ///< The records with a value, or a score, above it.
  double expected_false = 0;  ///< The same in shuffled data: the mean of the rounds.
  /// `(expected_false + a / rounds) / real`, at most 1; NaN if `real` is 0. Without `a` records added to the
  /// rounds' total, pure noise would pass whenever its largest value beat theirs. By value, `a` is 1. By
  /// score it is the total's standard error and 6 more, which fade above the highest shuffled score.
  double fdr = 0;
};

/// How far apart the two nearest vectors of a pair or triple are.
enum class Distance : std::uint8_t {
  any,      ///< The input has no positions.
  near,     ///< Within 1 Mb.
  far,      ///< Further, on one chromosome.
  between,  ///< On different chromosomes.
};

/// The rates of the records at one distance.
struct FdrClass {
  Distance distance = Distance::any;
  std::vector<FdrRow> rows{};    ///< By rising threshold.
  std::optional<FdrRow> used{};  ///< That of the run's threshold. Unset if the class keeps nothing.
};

/// What shuffled data says of a search: which records are findings, and how sure each is.
struct Calibration {
  std::vector<FdrClass> classes{};  ///< Those that the search has pairs or triples in.
  Cuts cuts{};

  /// Whether the thresholds are on the score, as for pairs of CCC and DUO, or on the value.
  [[nodiscard]] bool on_score() const { return !cuts.strata.empty(); }

  /// `selection`, narrowed to the findings.
  [[nodiscard]] Selection select(Selection selection = {}) const;

  /// A sink for that search, which fills in each record's `q` and passes it on. This must outlive it.
  [[nodiscard]] ResultSink with_q(ResultSink sink) const;
};

/// What `--fdr` does: the lowest threshold, for each class of distance, at which at most the share `fdr` of
/// the records of pairs (a `way` of 2) or triples (3) is false. Only rank 0's `labels` are read, for their
/// positions.
///
/// It takes what `find_pairs` takes, but no threshold, runs on Kokkos's default execution space, and costs
/// about `rounds + 1` runs. Every rank gets the result, which no `tuning` changes.
template <VectorElement Element>
Calibration calibrate(int way, const BlockSource<Element>& source, const Metric& metric, const Labels& labels,
                      double fdr, const Permutations& permutations = {}, const Selection& selection = {},
                      const Tuning& tuning = {});

/// The false discovery rate of one threshold on the value, for all distances together, at rising thresholds
/// 0.001 apart for the usual constants, up to one that nothing passes. A single threshold in `selection` gets
/// a row too; its `top` and `histogram` are ignored. The rest is as for `calibrate`.
template <VectorElement Element>
std::vector<FdrRow> estimate_fdr(int way, const BlockSource<Element>& source, const Metric& metric,
                                 const Permutations& permutations = {}, const Selection& selection = {},
                                 const Tuning& tuning = {});

/// The row of the lowest threshold whose rate is at most `fdr`, if there is one.
std::optional<FdrRow> choose_threshold(std::span<const FdrRow> table, double fdr);

}  // namespace komet
