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

#include <komet/io/input.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::app {

using Metric = std::variant<Ccc, Duo, Ps>;

inline std::string_view name_of(const Metric& metric) {
  return std::array{"ccc", "duo", "ps"}[metric.index()];
}

/// `komet ccc`, `komet duo` and `komet ps`.
struct SimilarityRequest {
  Metric metric;
  std::filesystem::path input{};
  InputOptions reading{};
  Quantiles quantiles{};
  bool double_precision = false;

  Selection selection{};
  Tuning tuning{};
  std::optional<int> threads{};
  std::optional<Index> memory{};

  std::filesystem::path output = "-";
  std::filesystem::path histogram{};  ///< Empty for none.
  std::filesystem::path report{};     ///< Likewise.
  std::optional<Index> max_output{};
  bool quiet = false;
};

void run(const SimilarityRequest& request);

}  // namespace komet::app
