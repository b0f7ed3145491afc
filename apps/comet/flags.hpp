#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <komet/io/output/comet_records.hpp>
#include <komet/io/synthetic/comet_problem.hpp>
#include <komet/metrics/metrics.hpp>

namespace komet::app::comet {

using Words = std::span<const std::string>;

enum class MetricType : std::uint8_t { czekanowski, ccc, duo };

/// The phases, or the stages: how many there are, and which to run.
struct Split {
  Index count = 1;
  Range wanted{0, 1};
};

/// What the flags of CoMet's `genomics_metric` ask for.
struct Flags {
  MetricType metric = MetricType::czekanowski;
  int way = 2;
  Index vectors = 0;
  Index fields = 0;
  bool sparse = false;
  Ccc ccc;
  Duo duo;
  std::vector<double> thresholds;
  bool all_to_all = false;
  bool double_precision = false;

  std::filesystem::path input;
  detail::CometProblem::Kind problem_kind = detail::CometProblem::Kind::analytic;
  std::string output_stub;
  std::filesystem::path histograms;
  bool checksum = true;
  int verbosity = 1;

  Split phases;
  Split stages;
  int vector_blocks = 1;
  int field_blocks = 1;
  int replicas = 1;
  bool automatic_tc = false;

  std::optional<int> threads;
  std::optional<Index> memory;
  std::string kernel;

  [[nodiscard]] int ranks() const { return vector_blocks * field_blocks * replicas; }
  [[nodiscard]] bool is_ps() const { return metric == MetricType::czekanowski; }
  [[nodiscard]] detail::CometRecords record_format() const { return {way, !is_ps()}; }

  [[nodiscard]] detail::CometProblem problem() const {
    return {problem_kind, vectors, fields, way, double_precision ? 53 : 24};
  }

  [[nodiscard]] CometCoding coding() const {
    if (metric == MetricType::duo) return CometCoding::duo;
    return sparse ? CometCoding::ccc_sparse : CometCoding::ccc_dense;
  }
};

/// Throws `UsageError` unless the words make a run that `launched` ranks can do.
Flags parse_flags(Words words, int launched);

/// Throws `UsageError` for any other name than CoMet's three.
MetricType parse_metric_type(const std::string& name);

}  // namespace komet::app::comet
