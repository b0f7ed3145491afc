#pragma once

// What a similarity command line asks for.

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <komet/apps/similarity/fdr.hpp>
#include <komet/comm/detail/launch.hpp>
#include <komet/io/input.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::app {

using Metric = std::variant<Ccc, Duo, Ps>;

inline std::string_view name_of(const Metric& metric) {
  return std::array{"ccc", "duo", "ps"}[metric.index()];
}

/// Once a run has settled `Middle::by_format`.
inline std::string_view name_of(Middle middle) { return middle == Middle::missing ? "missing" : "neutral"; }

/// With no more than this, the number of work units is far from overflow.
inline constexpr Index most_blocks = 1'000'000;

/// One of the equal parts of a job, counted from 1.
struct Phase {
  Index number = 1;
  Index count = 1;
};

/// What rules pairs and triples out by the labels of their vectors.
struct PairFilters {
  Index min_distance = 0;
  bool inter_chr = false;
  std::filesystem::path between{};

  friend bool operator==(const PairFilters&, const PairFilters&) = default;
};

enum class MatrixOf : std::uint8_t { similarity, distance };

/// `komet ccc`, `komet duo` and `komet ps`.
struct SimilarityRequest {
  Metric metric;
  int way = 2;
  std::filesystem::path input{};
  InputOptions reading{};
  Quantiles quantiles{};
  bool double_precision = false;

  Selection selection{};
  FdrRequest fdr{};
  Tuning tuning{};
  std::optional<int> threads{};
  std::optional<Index> memory{};

  std::filesystem::path output = "-";
  std::filesystem::path histogram{};  ///< Empty for none.
  std::filesystem::path report{};     ///< Likewise.
  std::optional<Index> max_output{};
  bool quiet = false;

  bool resume = false;
  std::optional<Phase> phase{};
  std::optional<Index> blocks{};

  PairFilters pair_filters{};
  std::optional<MatrixOf> matrix{};
};

/// Collective.
void run(const SimilarityRequest& asked, const detail::Launch& launch);

}  // namespace komet::app
