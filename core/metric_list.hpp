#pragma once

// What the command, the store, the reports and the tests know of each metric. docs/metrics.md has the
// formulas.

#include <array>
#include <cstdint>
#include <string_view>

namespace komet {

/// What a metric makes of an input. It decides the reader, the filters on offer, and how samples are
/// shuffled.
enum class VectorKind : std::uint8_t {
  genotypes,   ///< Calls, from `open_genotypes`.
  ranks,       ///< Calls of low and high, from `open_ranked`.
  abundances,  ///< Real values, from `open_abundances`.
};

/// What a metric's value is, if it is that of a test. Such a metric has only pairs, and its rows have a `p`.
enum class Statistic : std::uint8_t {
  none,
  correlation,  ///< r squared, which may be adjusted for covariates.
  interaction,  ///< G, which needs cases and controls.
};

struct MetricInfo {
  std::string_view name;   ///< Of its subcommand, and in a store's manifest.
  std::string_view title;  ///< In a sentence.
  VectorKind vectors;
  /// A pair or triple has a table, with a record for each cell and a threshold for each class of cells.
  bool has_cells = false;
  /// A false discovery rate keeps its pairs by their score, and not by their value.
  bool has_score = false;
  /// 1 minus its value is a distance, so it can fill a square matrix.
  bool has_distance = false;
  Statistic statistic = Statistic::none;
  /// Comparisons a second on one slow core. It only decides whether a run may be long enough to estimate.
  double slow_rate = 0;
  std::string_view description;  ///< One line of help.
  std::string_view examples;     ///< Command lines, each after a line break.

  /// Whether its product is that of calls. The other is the sum of minima.
  [[nodiscard]] constexpr bool reads_calls() const { return vectors != VectorKind::abundances; }
  [[nodiscard]] constexpr bool has_triples() const { return statistic == Statistic::none; }
  /// Whether shuffled vectors tell which of its values are findings.
  [[nodiscard]] constexpr bool has_shuffles() const { return statistic != Statistic::interaction; }
  /// Whether a higher value says that two vectors are more alike.
  [[nodiscard]] constexpr bool has_neighbors() const { return statistic != Statistic::interaction; }
};

inline constexpr std::array metric_list{
    MetricInfo{.name = "ccc",
               .title = "CCC",
               .vectors = VectorKind::genotypes,
               .has_cells = true,
               .has_score = true,
               .slow_rate = 1e11,
               .description = "Custom Correlation Coefficient: pairs of alleles that occur together",
               .examples = R"(
  komet ccc cohort.bed --fdr 0.05 -o edges.tsv
  komet ccc cohort.bed --threshold 0.7 -o edges.tsv
  komet ccc chr22.vcf.gz --top 100 --histogram values.tsv
  komet ccc cohort.bed --threshold 0.7,0.9,0.7,1.4 -o edges.tsv.gz --report run.json
  komet ccc cohort.bed --way 3 --threshold 0.35 -o triples.tsv
  mpiexec -n 64 komet ccc cohort.bed --threshold 0.7 -o run.komet --resume)"},
    MetricInfo{.name = "duo",
               .title = "DUO",
               .vectors = VectorKind::ranks,
               .has_cells = true,
               .has_score = true,
               .slow_rate = 2e10,
               .description = "DUO: pairs of vectors that are high or low together",
               .examples = R"(
  komet duo counts.tsv --fdr 0.05 -o edges.tsv
  komet duo expression.npy --quantile 1/3 --top 1000
  komet duo expression.tsv --middle missing --threshold 0.7 -o edges.tsv)"},
    MetricInfo{.name = "ps",
               .title = "PS",
               .vectors = VectorKind::abundances,
               .has_distance = true,
               .slow_rate = 2e10,
               .description = "Proportional Similarity: pairs of vectors with like abundances",
               .examples = R"(
  komet ps plots.csv -o similar.tsv
  komet ps otu_table.tsv --transpose --top 20
  komet ps cells.h5ad --neighbors 15 -o graph.tsv
  komet ps counts.npy --threshold 0.8 --precision double -o similar.tsv.gz)"},
    MetricInfo{.name = "ld",
               .title = "LD",
               .vectors = VectorKind::genotypes,
               .statistic = Statistic::correlation,
               .slow_rate = 1e11,
               .description = "Linkage disequilibrium: r squared of pairs of variants",
               .examples = R"(
  komet ld cohort.bed --threshold 0.2 --window 1000000 -o ld.tsv
  komet ld cohort.bed --threshold 0.5 --inter-chr --pcs 10 -o distant.tsv
  komet ld chr22.vcf.gz --covariates study.eigenvec --top 100)"},
    MetricInfo{.name = "epistasis",
               .title = "Epistasis",
               .vectors = VectorKind::genotypes,
               .statistic = Statistic::interaction,
               .slow_rate = 3e10,
               .description = "BOOST's test: pairs of variants that act together on being a case",
               .examples = R"(
  komet epistasis study.bed -o interactions.tsv
  komet epistasis study.vcf.gz --groups status.tsv --max-p 1e-8 -o interactions.tsv
  komet epistasis study.bed --maf 0.05 --top 100 --report run.json)"}};

/// Null if there is none of this name.
constexpr const MetricInfo* find_metric(std::string_view name) {
  for (const MetricInfo& metric : metric_list) {
    if (metric.name == name) return &metric;
  }
  return nullptr;
}

}  // namespace komet
