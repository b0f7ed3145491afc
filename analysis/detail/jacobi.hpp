#pragma once

#include <vector>

namespace komet::detail {

struct SmallEigenpairs {
  std::vector<double> values;                ///< Largest first.
  std::vector<std::vector<double>> vectors;  ///< A unit vector for each.
};

/// All the eigenpairs of a symmetric matrix of up to a few hundred rows, by Jacobi's rotations. Unlike
/// LAPACK's, they have the same bits on every machine.
SmallEigenpairs jacobi_eigenpairs(std::vector<std::vector<double>> matrix);

}  // namespace komet::detail
