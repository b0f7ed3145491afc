#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/settings.hpp>

namespace komet {

/// How to make data in which no vector has anything to do with another: each is shuffled on its own.
struct Permutations {
  Index rounds = 10;
  std::uint64_t seed = 1;
  /// Empty, or any number for each sample. Samples change places only with those of the same number.
  std::vector<int> groups{};
  /// The table goes down at least to where about this share of the edges is false.
  double reach = 0.5;
  /// False is `--groups none`. Otherwise counts are shuffled among samples of like depth, within any
  /// `groups`, and genotypes without `groups` among samples of like ancestry.
  bool stratify = true;
};

struct FdrRow {
  double threshold = 0;
  Index real = 0;             ///< The records with a value above it.
  double expected_false = 0;  ///< The same in shuffled data: the mean of the rounds.
  /// `(expected_false + 1 / rounds) / real`, at most 1; NaN if `real` is 0. Without the one record added to
  /// the rounds' total, pure noise would pass whenever its largest value beat theirs.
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

/// The false discovery rate of pairs (a `way` of 2) or triples (3) at rising thresholds, 0.001 apart for the
/// usual constants, up to one that nothing passes. A single threshold in `selection` gets a row too; its
/// `top` and `histogram` are ignored.
///
/// It takes what `find_pairs` takes, runs on Kokkos's default execution space, and costs about `rounds + 2`
/// runs. Every rank gets the table, which no `tuning` changes.
template <VectorElement Element, class Metric>
std::vector<FdrRow> estimate_fdr(int way, const BlockSource<Element>& source, const Metric& metric,
                                 const Permutations& permutations = {}, const Selection& selection = {},
                                 const Tuning& tuning = {});

/// The row of the lowest threshold whose rate is at most `fdr`, if there is one.
std::optional<FdrRow> choose_threshold(std::span<const FdrRow> table, double fdr);

}  // namespace komet
