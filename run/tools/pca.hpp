#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <komet/analysis/pca_settings.hpp>
#include <komet/run/dataset.hpp>

namespace komet {

struct PcaRequest {
  std::filesystem::path input{};
  std::filesystem::path stem{};       ///< Of the files `.eigenvec`, `.eigenval` and `.svg`.
  std::optional<Index> components{};  ///< Default: 10.
  bool genotypes = false;             ///< A table's cells are 0, 1 or 2 copies of an allele.
  bool all_chromosomes = false;       ///< Keep X, Y and MT.
  SampleSheet sheet{};                ///< Its groups colour the plot.
  InputOptions reading{};
  bool writes_files = true;  ///< False needs no `stem`: the outcome is then all that there is.
  std::optional<PcaMethod> method{};
  std::optional<Index> memory{};  ///< Bytes for each rank. Default: its share of what it may use.
};

struct PcaOutcome {
  InputSummary input{};
  std::string matrix{};  ///< In words, what the components are of.
  GroupSummary groups{};
  PrincipalComponents components{};
  std::vector<std::string> names{};     ///< Of the points, in the order of each component's scores.
  std::vector<std::string> families{};  ///< Likewise, where the input has them.
  std::string method{};                 ///< In words, how they were found, and how well.
};

/// `komet pca`: the components of genotypes, or the coordinates of a table. Every rank makes the call, and
/// rank 0 writes.
PcaOutcome run_pca(const PcaRequest& request, const Communicator& ranks = {}, const Observer& observer = {});

}  // namespace komet
