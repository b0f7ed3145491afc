#pragma once

// What the functions of <komet/analysis/pca.hpp> take and give.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/core/index.hpp>

namespace komet {

struct PcaSettings {
  Index components = 10;
  /// Genotypes only: for each variant, whether it goes into the matrix. Empty means all.
  std::vector<bool> variants{};
  /// Genotypes only: for each sample, whether it counts in the allele frequencies. Empty means all.
  std::vector<bool> founders{};
  std::vector<std::string> names{};  ///< Of the points, for messages.
  /// A problem that needs more bytes on this rank is refused. Default: all that the process may use.
  std::optional<Index> memory{};
  /// Each of its ranks must make the same call, with a source of all the vectors.
  Communicator communicator{};
  /// Called now and then with this rank's work done, and its work in all, until the matrix is complete.
  std::function<void(Index done, Index total)> progress{};
};

struct PrincipalComponents {
  std::vector<double> values;  ///< The eigenvalues, largest first.
  /// One component after another, each with its largest entry positive. On rank 0 only.
  std::vector<double> scores;
  double total = 0;  ///< The sum of all the eigenvalues.

  /// A component's share of that.
  [[nodiscard]] double share(Index component) const { return total > 0 ? values[component] / total : 0; }
};

}  // namespace komet
