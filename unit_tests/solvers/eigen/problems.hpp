#pragma once

#include <complex>
#include <string>
#include <vector>

#include <komet/io/detail/matrices/dense_matrix.hpp>

namespace komet::test {

using Complex = std::complex<double>;
using detail::DenseMatrix;

struct Problem {
  DenseMatrix a;
  DenseMatrix b{};               ///< Of no rows, for a standard problem.
  std::vector<double> values{};  ///< Ascending, if they are known.
};

Problem random_problem(Index order, bool is_complex);

/// Of rank one, and with every rounding error alike.
Problem all_ones(Index order, bool is_complex);

/// With a random B that is well conditioned.
Problem generalized_problem(Index order, bool is_complex);

/// Glued Wilkinson, clustered, graded, rank one and the like, of orders near 100.
std::vector<Problem> hard_problems(bool is_complex);

}  // namespace komet::test
