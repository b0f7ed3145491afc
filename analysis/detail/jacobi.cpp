#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <komet/analysis/detail/jacobi.hpp>
#include <komet/core/detail/widest_vectors.hpp>

namespace komet::detail {
namespace {

using JacobiRows = std::vector<std::vector<double>>;

void rotate_rows(std::vector<double>& one, std::vector<double>& other, double cosine, double sine) {
  with_widest_vectors([first = one.data(), second = other.data(), size = one.size(), cosine, sine] {
    for (std::size_t entry = 0; entry < size; ++entry) {
      const double x = first[entry];
      const double y = second[entry];
      first[entry] = cosine * x - sine * y;
      second[entry] = sine * x + cosine * y;
    }
  });
}

/// Clears the entries at (one, other) and (other, one), by the lesser of the two angles that do so.
void rotate_away(JacobiRows& matrix, JacobiRows& vectors, std::size_t one, std::size_t other) {
  const double entry = matrix[one][other];
  const double first = matrix[one][one];
  const double second = matrix[other][other];
  const double ratio = (second - first) / (2 * entry);
  const double tangent = (ratio < 0 ? -1 : 1) / (std::abs(ratio) + std::sqrt(1 + ratio * ratio));
  const double cosine = 1 / std::sqrt(1 + tangent * tangent);
  rotate_rows(vectors[one], vectors[other], cosine, tangent * cosine);
  rotate_rows(matrix[one], matrix[other], cosine, tangent * cosine);
  matrix[one][one] = first - tangent * entry;
  matrix[other][other] = second + tangent * entry;
  matrix[one][other] = matrix[other][one] = 0;
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    matrix[row][one] = matrix[one][row];
    matrix[row][other] = matrix[other][row];
  }
}

}  // namespace

SmallEigenpairs jacobi_eigenpairs(std::vector<std::vector<double>> matrix) {
  const std::size_t order = matrix.size();
  JacobiRows vectors(order, std::vector<double>(order));
  double largest = 0;
  for (std::size_t row = 0; row < order; ++row) {
    vectors[row][row] = 1;
    for (const double entry : matrix[row]) largest = std::max(largest, std::abs(entry));
  }

  // Convergence is quadratic, and takes about ten sweeps.
  constexpr int most_sweeps = 60;
  bool has_rotated = true;
  for (int sweep = 0; sweep < most_sweeps && std::exchange(has_rotated, false); ++sweep) {
    for (std::size_t one = 0; one < order; ++one) {
      for (std::size_t other = one + 1; other < order; ++other) {
        if (std::abs(matrix[one][other]) <= 1e-16 * largest) continue;
        rotate_away(matrix, vectors, one, other);
        has_rotated = true;
      }
    }
  }

  std::vector<std::size_t> rows(order);
  std::iota(rows.begin(), rows.end(), std::size_t{0});
  std::ranges::sort(rows, {}, [&](std::size_t row) { return std::pair(-matrix[row][row], row); });
  SmallEigenpairs pairs;
  for (const std::size_t row : rows) {
    pairs.values.push_back(matrix[row][row]);
    pairs.vectors.push_back(std::move(vectors[row]));
  }
  return pairs;
}

}  // namespace komet::detail
