#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <string>

#include <komet/core/error.hpp>
#include <komet/eigen/detail/lapack.hpp>
#include <komet/eigen/detail/tridiagonal.hpp>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dsterf_(const int&, double*, double*, int&);
void dstedc_(const char*, const int&, double*, double*, double*, const int&, double*, const int&, int*,
             const int&, int&, std::size_t);
void dstebz_(const char*, const char*, const int&, const double&, const double&, const int&, const int&,
             const double&, const double*, const double*, int&, int&, double*, int*, int*, double*, int*,
             int&, std::size_t, std::size_t);
void dstein_(const int&, const double*, const double*, const int&, const double*, const int*, const int*,
             double*, const int&, double*, int*, int*, int&);
}
// NOLINTEND(readability-identifier-naming)

namespace komet::detail::eigen {
namespace {

constexpr double ulp = std::numeric_limits<double>::epsilon();

/// Bisection squares the entries, so it needs the largest to be about 1. Returns the power of 2 taken out.
int normalize(Tridiagonal& matrix) {
  double largest = 0;
  for (const auto* entries : {&matrix.diagonal, &matrix.beside}) {
    for (const double entry : *entries) largest = std::max(largest, std::abs(entry));
  }
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  for (auto* entries : {&matrix.diagonal, &matrix.beside}) {
    for (double& entry : *entries) entry = std::ldexp(entry, -exponent);
  }
  return exponent;
}

/// By the QR algorithm, or with vectors by divide and conquer.
Eigenpairs<double> from_all_pairs(Tridiagonal& matrix, Range indices, bool vectors) {
  const Index order = std::ssize(matrix.diagonal);
  const auto n = static_cast<int>(order);
  Eigenpairs<double> pairs;
  int status = 0;
  if (vectors) {
    const Index room = 1 + 4 * order + order * order;
    if (room > std::numeric_limits<int>::max()) {
      throw Error("LAPACK's integers are too small for so many eigenvectors of order " +
                  std::to_string(order) + "; ask for at most a tenth of them, and outside tight clusters");
    }
    const auto work = std::make_unique_for_overwrite<double[]>(room);
    std::vector<int> integers(3 + 5 * order);
    pairs.vectors.resize(order * order);
    dstedc_("I", n, matrix.diagonal.data(), matrix.beside.data(), pairs.vectors.data(), n, work.get(),
            static_cast<int>(room), integers.data(), static_cast<int>(integers.size()), status, 1);
    pairs.vectors.resize(indices.end * order);
    pairs.vectors.erase(pairs.vectors.begin(), pairs.vectors.begin() + indices.begin * order);
  } else {
    dsterf_(n, matrix.diagonal.data(), matrix.beside.data(), status);
  }
  if (status != 0) throw Error("LAPACK did not converge on the tridiagonal matrix; try the other route");
  pairs.values.assign(matrix.diagonal.begin() + indices.begin, matrix.diagonal.begin() + indices.end);
  return pairs;
}

/// Whether the residuals and the loss of orthogonality, in 1-norms, are within `order` ulps.
bool are_accurate(const Tridiagonal& matrix, const std::vector<double>& values, const Dense<double>& z) {
  const Stored<double> gram = host_matrix<double>(z.columns, z.columns);
  Lapack<double>::multiply(Adjoint::first, 1, z, z, 0, gram);
  const double limit = static_cast<double>(z.rows) * ulp;
  for (Index pair = 0; pair < z.columns; ++pair) {
    double residual = 0;
    for (Index row = 0; row < z.rows; ++row) {
      const double above = row > 0 ? matrix.beside[row - 1] * z(row - 1, pair) : 0;
      const double below = row + 1 < z.rows ? matrix.beside[row] * z(row + 1, pair) : 0;
      residual += std::abs(above + (matrix.diagonal[row] - values[pair]) * z(row, pair) + below);
    }
    double loss = 0;
    gram(pair, pair) -= 1;
    for (Index other = 0; other < z.columns; ++other) loss += std::abs(gram(other, pair));
    if (std::isnan(residual + loss) || std::max(residual, loss) > limit) return false;
  }
  return true;
}

/// By bisection and inverse iteration. Both can fail on tight clusters, and the second without saying so.
std::optional<Eigenpairs<double>> few_pairs(const Tridiagonal& matrix, Range indices, bool vectors) {
  const Index order = std::ssize(matrix.diagonal);
  const auto n = static_cast<int>(order);
  std::vector<double> values(order);
  std::vector<double> work(5 * order);
  std::vector<int> blocks(order);
  std::vector<int> splits(order);
  std::vector<int> integers(3 * order);
  int found = 0;
  int block_count = 0;
  int status = 0;
  dstebz_("I", "B", n, 0, 0, static_cast<int>(indices.begin + 1), static_cast<int>(indices.end),
          2 * std::numeric_limits<double>::min(), matrix.diagonal.data(), matrix.beside.data(), found,
          block_count, values.data(), blocks.data(), splits.data(), work.data(), integers.data(), status, 1,
          1);
  if (status != 0 || found != indices.size()) return std::nullopt;

  const Stored<double> z = host_matrix<double>(vectors ? order : 0, found);
  if (vectors) {
    std::vector<int> failures(found);
    dstein_(n, matrix.diagonal.data(), matrix.beside.data(), found, values.data(), blocks.data(),
            splits.data(), z.data, n, work.data(), integers.data(), failures.data(), status);
    if (status != 0 || !are_accurate(matrix, values, z)) return std::nullopt;
  }

  // They come block by block.
  std::vector<Index> ascending(found);
  std::iota(ascending.begin(), ascending.end(), 0);
  std::ranges::sort(ascending, {}, [&](Index pair) { return values[pair]; });
  Eigenpairs<double> pairs;
  for (const Index pair : ascending) {
    pairs.values.push_back(values[pair]);
    pairs.vectors.insert(pairs.vectors.end(), z.column(pair), z.column(pair + 1));
  }
  return pairs;
}

}  // namespace

Eigenpairs<double> solve_tridiagonal(Tridiagonal matrix, Range indices, bool vectors) {
  const int exponent = normalize(matrix);
  // Bisecting for one value costs as much as the QR algorithm spends on some twenty.
  const bool few = indices.size() * (vectors ? 10 : 20) <= std::ssize(matrix.diagonal);
  std::optional<Eigenpairs<double>> pairs = few ? few_pairs(matrix, indices, vectors) : std::nullopt;
  if (!pairs) pairs = from_all_pairs(matrix, indices, vectors);
  for (double& value : pairs->values) value = std::ldexp(value, exponent);
  return std::move(*pairs);
}

}  // namespace komet::detail::eigen
