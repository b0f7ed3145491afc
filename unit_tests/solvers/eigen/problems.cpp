#include "problems.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <komet/io/detail/synthetic/random.hpp>

namespace komet::test {
namespace {

constexpr Index hard_order = 105;

Complex draw(detail::Random& random, bool is_complex) {
  const double real = random.uniform(-1, 1);
  return {real, is_complex ? random.uniform(-1, 1) : 0};
}

/// `entry` gives the lower triangle.
DenseMatrix hermitian(const std::string& name, Index order, bool is_complex,
                      const std::function<Complex(Index, Index)>& entry) {
  DenseMatrix matrix = detail::square_matrix(name, order, order, is_complex);
  for (Index column = 0; column < order; ++column) {
    matrix.set(column, column, entry(column, column).real());
    for (Index row = column + 1; row < order; ++row) {
      matrix.set(row, column, entry(row, column));
      matrix.set(column, row, std::conj(matrix(row, column)));
    }
  }
  return matrix;
}

/// A dense matrix with the same eigenvalues: `H A H`, for a random reflector H.
DenseMatrix mixed(const DenseMatrix& a) {
  detail::Random random(7, a.rows);
  std::vector<Complex> v(a.rows);
  double squares = 0;
  for (Complex& entry : v) squares += std::norm(entry = draw(random, a.is_complex));
  std::vector<Complex> w(a.rows);
  Complex overlap;
  for (Index row = 0; row < a.rows; ++row) {
    for (Index column = 0; column < a.rows; ++column) w[row] += a(row, column) * v[column] * (2 / squares);
    overlap += std::conj(v[row]) * w[row];
  }
  for (Index row = 0; row < a.rows; ++row) w[row] -= overlap / squares * v[row];
  return hermitian(a.name + ", dense", a.rows, a.is_complex, [&](Index row, Index column) {
    return a(row, column) - v[row] * std::conj(w[column]) - w[row] * std::conj(v[column]);
  });
}

Problem with_spectrum(const std::string& name, bool is_complex, const std::function<double(double)>& value) {
  std::vector<double> values(hard_order);
  for (Index place = 0; place < hard_order; ++place) values[place] = value(static_cast<double>(place));
  const DenseMatrix diagonal = hermitian(
      name, hard_order, is_complex, [&](Index row, Index column) { return row == column ? values[row] : 0; });
  std::ranges::sort(values);
  return {mixed(diagonal), {}, values};
}

DenseMatrix glued_wilkinson(double glue, bool is_complex) {
  return hermitian("glued Wilkinson", hard_order, is_complex, [&](Index row, Index column) {
    if (row == column) return static_cast<double>(std::abs(row % 21 - 10));
    return row > column + 1 ? 0 : row % 21 == 0 ? glue : 1;
  });
}

}  // namespace

Problem random_problem(Index order, bool is_complex) {
  detail::Random random(1, order);
  return {hermitian("random", order, is_complex, [&](Index, Index) { return draw(random, is_complex); })};
}

Problem all_ones(Index order, bool is_complex) {
  return {hermitian("ones", order, is_complex, [](Index, Index) { return 1.0; })};
}

Problem generalized_problem(Index order, bool is_complex) {
  detail::Random random(2, order);
  const double shift = 2 * std::sqrt(order) + 1;
  return {random_problem(order, is_complex).a,
          hermitian("B", order, is_complex, [&](Index row, Index column) {
            return draw(random, is_complex) + (row == column ? shift : 0);
          })};
}

std::vector<Problem> hard_problems(bool is_complex) {
  const DenseMatrix noise = random_problem(hard_order, is_complex).a;
  const auto graded = [&](const std::string& name, Index largest_at) {
    return hermitian(name, hard_order, is_complex, [&](Index row, Index column) {
      return noise(row, column) * std::pow(0.8, std::abs(row + column - 2 * largest_at));
    });
  };
  const auto diagonal = [&](const std::string& name, double entry) {
    return hermitian(name, hard_order, is_complex,
                     [&](Index row, Index column) { return row == column ? entry : 0; });
  };
  return {
      {glued_wilkinson(1e-14, is_complex)},
      {glued_wilkinson(1e-8, is_complex)},
      {mixed(glued_wilkinson(1e-12, is_complex))},
      with_spectrum("clustered", is_complex,
                    [](double place) { return std::floor(place / 40) + place * 1e-15; }),
      with_spectrum("geometric", is_complex, [](double place) { return std::pow(-0.6, place); }),
      with_spectrum("rank one", is_complex, [](double place) { return place == 0 ? 3 : 0; }),
      {graded("graded downwards", 0)},
      {graded("graded upwards", hard_order)},
      all_ones(hard_order, is_complex),
      {diagonal("identity", 1), {}, std::vector<double>(hard_order, 1)},
      {diagonal("zero", 0), {}, std::vector<double>(hard_order, 0)},
  };
}

}  // namespace komet::test
