#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <komet/core/index.hpp>

namespace komet {

/// What is unset keeps each workload's own value.
struct GenerateRequest {
  std::vector<std::string> names{};
  std::filesystem::path folder = ".";  ///< It is made if need be.
  std::optional<Index> vectors{};
  std::optional<Index> samples{};
  std::optional<Index> seed{};
  std::optional<double> missing{};  ///< The share of missing calls or cells.
};

struct GeneratedInput {
  std::filesystem::path path;
  bool holds_genotypes = false;
  Index vectors = 0;
  Index samples = 0;
};

std::vector<std::string> workload_names();

/// `komet generate`: writes synthetic inputs with planted similar pairs.
std::vector<GeneratedInput> generate_inputs(const GenerateRequest& request);

}  // namespace komet
