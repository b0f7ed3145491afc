#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

using SampleVector = std::vector<double>;

/// A symmetric matrix that is known by its products. Each call of `multiply` is a pass.
struct MatrixProducts {
  Index order;
  Index width;  ///< The most vectors that a pass takes.
  std::function<std::vector<SampleVector>(std::span<const SampleVector>)> multiply;
};

struct LeadingPairs {
  std::vector<double> values;  ///< Largest first.
  /// For each value, a unit vector whose entry of greatest magnitude is positive.
  std::vector<SampleVector> scores;
  std::vector<double> residuals;  ///< |Ax - vx| / v, by a product with the scores as they are returned.
  std::vector<bool> stand_clear;  ///< Whether `clear_gap` parts the value from both its neighbours.
};

/// The residual that is sought. A greater one means that the passes ran out.
inline constexpr double component_tolerance = 1e-6;

/// As a share of the value. A vector's error is at most its residual over its gap, and so 1e-4.
inline constexpr double clear_gap = 0.01;

/// The leading `count` eigenpairs, or fewer if the rest are negligible, by block Lanczos. After `patience`
/// passes it waits only for those that stand clear. The same products give the same bits, with any threads on
/// any CPU.
LeadingPairs leading_eigenpairs(const MatrixProducts& matrix, Index count,
                                std::optional<Index> patience = {});

/// The most vectors that it holds at once.
constexpr Index lanczos_vectors(Index count) { return 4 * count + 100; }

}  // namespace komet::detail
