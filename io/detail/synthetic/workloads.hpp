#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include <komet/core/index.hpp>
#include <komet/io/detail/output/output_files.hpp>

namespace komet::detail {

enum class Distribution : std::uint8_t {
  common_variants,  ///< Genotypes, with allele frequencies uniform in [0.05, 0.5].
  rare_variants,    ///< Genotypes, with a density of 1/f, as under neutral evolution.
  real_values,      ///< A log-normal table, like gene expression.
  sparse_counts,    ///< A table with about four cells in five zero, like one of OTUs.
};

/// A synthetic input. Its bytes follow from these fields alone.
struct Workload {
  std::string_view name;
  Distribution distribution = Distribution::common_variants;
  Index vectors = 0;
  Index samples = 0;
  double missing = 0;  ///< The chance that a call or cell is missing; below 1.
  std::uint64_t seed = 0;

  [[nodiscard]] bool holds_genotypes() const {
    return distribution == Distribution::common_variants || distribution == Distribution::rare_variants;
  }
};

/// The standard benchmark inputs, and a small example.
std::span<const Workload> standard_workloads();

/// Adds NAME.bed, .bim and .fam, or NAME.npy, in `folder` to `outputs`. Returns the path to give as input.
std::filesystem::path write_workload(const Workload& workload, const std::filesystem::path& folder,
                                     OutputFiles& outputs);

}  // namespace komet::detail
