#include "products.hpp"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include <komet/core/block_source.hpp>
#include <komet/core/detail/mirrored_array.hpp>

namespace komet::test {
namespace {

using detail::ExecutionSpace;
using detail::KernelEntry;
using detail::MatrixRef;
using detail::MirroredArray;
using detail::Plane;

template <class Element>
struct DeviceVectors {
  MirroredArray<Element> array;
  MatrixRef<const Element> matrix;

  template <class Sample>
  explicit DeviceVectors(const Vectors<Sample>& vectors)
      : array("vectors", std::ssize(vectors) * vector_length<Element>(std::ssize(vectors[0]))) {
    const std::vector<Element> elements = flatten(vectors);
    std::copy(elements.begin(), elements.end(), array.host().begin());
    array.upload(ExecutionSpace());
    const Index length = vector_length<Element>(std::ssize(vectors[0]));
    matrix = {array.device(), std::ssize(vectors), length, length};
  }
};

/// Multiplies into the middle of a larger matrix. The wanted sums must match `expected`, row after row, to
/// within `error` for each addition, or exceed them by the share `excess`. The margin around the tile must be
/// untouched.
template <class Product>
void expect_products(const std::vector<KernelEntry>& kernels, Layout layout,
                     const typename Product::Operand& rows, const typename Product::Operand& columns,
                     Index lead, const std::vector<double>& expected, double error = 0, double excess = 0) {
  using Sum = Product::Sum;
  constexpr Sum untouched = 1'929'012;
  const Index height = rows.vectors.rows;
  const Index width = columns.vectors.rows;
  const MirroredArray<Sum> memory("sums", (height + 2) * (width + 2));

  for (const KernelEntry& entry : kernels) {
    if (!entry.factory<Product>()) continue;
    const ExecutionSpace space;
    std::ranges::fill(memory.host(), untouched);
    memory.upload(space);
    const auto kernel = entry.factory<Product>()(space, layout);
    kernel->multiply(rows, columns,
                     {.sums = {memory.device() + width + 3, height, width, width + 2}, .lead = lead});

    const std::span<Sum> sums = memory.download(space, std::ssize(memory.host()));
    const double tolerance = error * static_cast<double>(kernel->additions(rows.vectors.columns));
    for (Index slot = 0; slot < std::ssize(sums); ++slot) {
      const Index row = slot / (width + 2) - 1;
      const Index column = slot % (width + 2) - 1;
      const bool inside = row >= 0 && row < height && column >= 0 && column < width;
      if (inside && row + lead >= column) continue;
      const double wanted = inside ? expected[row * width + column] : untouched;
      if (inside && wanted > 0 && sums[slot] > wanted && sums[slot] <= wanted * (1 + excess)) continue;
      ASSERT_NEAR(sums[slot], wanted, inside ? std::abs(wanted) * tolerance : 0)
          << entry.name << " at " << row << ", " << column << " of " << height << " x " << width << " x "
          << rows.vectors.columns;
    }
  }
}

template <class Sample, class Term>
std::vector<double> sum_terms(const Vectors<Sample>& rows, const Vectors<Sample>& columns, const Term& term) {
  std::vector<double> sums;
  for (const auto& row : rows) {
    for (const auto& column : columns) {
      double& sum = sums.emplace_back();
      for (std::size_t sample = 0; sample < row.size(); ++sample) sum += term(row[sample], column[sample]);
    }
  }
  return sums;
}

std::vector<double> sum_minima(const Vectors<float>& rows, const Vectors<float>& columns) {
  return sum_terms(rows, columns, [](float a, float b) { return std::min(a, b); });
}

int value_of(Call call, Plane plane) {
  if (call == Call::missing) return 0;
  if (call == Call::middle) return plane == Plane::present ? 1 : 0;
  if (plane == (call == Call::low ? Plane::high : Plane::low)) return 0;
  return call == Call::low && plane == Plane::sign ? -1 : 1;
}

}  // namespace

void ProductCheck::expect_dots(const Vectors<Call>& rows, const Vectors<Call>& columns, Index lead,
                               Plane row_plane, Plane column_plane) const {
  const auto term = [&](Call a, Call b) { return value_of(a, row_plane) * value_of(b, column_plane); };
  expect_products<detail::CallProduct>(kernels, layout, {DeviceVectors<CallWord>(rows).matrix, row_plane},
                                       {DeviceVectors<CallWord>(columns).matrix, column_plane}, lead,
                                       sum_terms(rows, columns, term));
}

void ProductCheck::expect_minima(const Vectors<float>& rows, const Vectors<float>& columns, Index lead,
                                 double error) const {
  expect_products<detail::MinimumProduct>(kernels, layout, {DeviceVectors<float>(rows).matrix},
                                          {DeviceVectors<float>(columns).matrix}, lead,
                                          sum_minima(rows, columns), error);
}

void ProductCheck::expect_bounds(const Vectors<float>& rows, const Vectors<float>& columns, double excess,
                                 float level_step) const {
  expect_products<detail::MinimumProduct>(kernels, layout,
                                          {DeviceVectors<float>(rows).matrix, true, level_step},
                                          {DeviceVectors<float>(columns).matrix, true, level_step},
                                          all_wanted, sum_minima(rows, columns), 0x1p-24, excess);
}

void ProductCheck::expect_both(Index rows, Index columns, Index samples, Index lead) {
  expect_dots(random_calls(random, rows, samples, 0.1), random_calls(random, columns, samples, 0.1), lead);
  expect_minima(random_values<float>(random, rows, samples, true),
                random_values<float>(random, columns, samples, true), lead, 0);
}

}  // namespace komet::test
