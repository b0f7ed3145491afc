#pragma once

// What the functions of <komet/analysis/pca.hpp> take and give.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/core/index.hpp>

namespace komet {

enum class PcaMethod : std::uint8_t {
  exact,     ///< Forms the matrix of points by points.
  streamed,  ///< Genotypes only: multiplies the packed calls by a few vectors, pass after pass.
};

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
  /// Streaming counts its passes, against a guess at their number.
  std::function<void(Index done, Index total)> progress{};
  /// Default: the faster, unless streaming misses the matrix's components.
  std::optional<PcaMethod> method{};
};

/// What was measured of a streamed component x with the eigenvalue v.
struct ComponentAccuracy {
  double residual = 0;  ///< |Ax - vx| / v, for the matrix A that was streamed.
  /// An estimate of |Ex| / v, where E is the relationship matrix less A. It is 0 if no call is missing.
  double departure = 0;
  bool is_settled = false;    ///< The residual is at most 1e-6.
  bool stands_clear = false;  ///< No other eigenvalue is within 1% of v.
};

struct PrincipalComponents {
  std::vector<double> values;  ///< The eigenvalues, largest first.
  /// One component after another, each with its largest entry positive. On rank 0 only.
  std::vector<double> scores;
  double total = 0;  ///< The sum of all the eigenvalues.
  PcaMethod method = PcaMethod::exact;
  Index passes = 0;  ///< Of streaming, even if that then gave way to the exact method.
  std::vector<ComponentAccuracy> accuracy{};  ///< For each component, if they were streamed.

  /// A component's share of `total`.
  [[nodiscard]] double share(Index component) const { return total > 0 ? values[component] / total : 0; }
};

}  // namespace komet
