#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/matrices/dense_matrix.hpp>
#include <komet/io/detail/read/npy.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

DenseMatrix read_square_array(const std::filesystem::path& path, Index most_bytes) {
  const NpyArray array = open_npy(path, true);
  const Matrix& stored = array.matrix;
  DenseMatrix matrix = square_matrix(stored.name, stored.rows, stored.columns, array.is_complex, most_bytes);
  if (stored.type.floating && stored.type.size < 8) matrix.ulp = std::numeric_limits<float>::epsilon();

  std::vector<double> line(matrix.place(0, 1));
  std::vector<std::byte> bytes(line.size() * stored.type.size);
  for (Index major = 0; major < matrix.rows; ++major) {
    stored.bytes->read_at(stored.offset + major * std::ssize(bytes), bytes);
    stored.type.read(bytes, line);
    for (Index minor = 0; minor < matrix.rows; ++minor) {
      std::copy_n(
          &line[matrix.place(minor, 0)], matrix.place(1, 0),
          &matrix.parts[stored.column_major ? matrix.place(minor, major) : matrix.place(major, minor)]);
    }
  }
  return matrix;
}

std::string entry_text(const DenseMatrix& matrix, Index row, Index column) {
  const std::complex<double> entry = matrix(row, column);
  return fmt::format("row {}, column {} is {}{}", row + 1, column + 1, entry.real(),
                     matrix.is_complex ? fmt::format("{:+}i", entry.imag()) : "");
}

/// Returns the largest part.
double check_finite(const DenseMatrix& matrix) {
  double largest = 0;
  for (Index part = 0; part < std::ssize(matrix.parts); ++part) {
    largest = std::max(largest, std::abs(matrix.parts[part]));
    if (std::isfinite(matrix.parts[part])) continue;
    const Index entry = part / matrix.place(1, 0);
    throw Error(fmt::format("{} is not finite: {}; correct that entry", matrix.name,
                            entry_text(matrix, entry % matrix.rows, entry / matrix.rows)));
  }
  return largest;
}

}  // namespace

DenseMatrix read_hermitian(const std::filesystem::path& path, Index most_bytes) {
  DenseMatrix matrix = to_lower(path.extension().native()) == ".npy" ? read_square_array(path, most_bytes)
                                                                     : read_matrix_market(path, most_bytes);
  // A product such as Q D Q^H is Hermitian only to within its rounding errors.
  const double tolerance = 100 * matrix.ulp * check_finite(matrix);
  for (Index column = 0; column < matrix.columns; ++column) {
    for (Index row = column; row < matrix.rows; ++row) {
      const std::complex<double> gap = matrix(row, column) - std::conj(matrix(column, row));
      if (std::max(std::abs(gap.real()), std::abs(gap.imag())) <= tolerance) continue;
      throw Error(fmt::format("{} is not {}: {}, {}; if that is only noise, average it with its {}transpose",
                              matrix.name, matrix.is_complex ? "Hermitian" : "symmetric (Hermitian)",
                              entry_text(matrix, row, column),
                              row == column ? "which is not real" : "but " + entry_text(matrix, column, row),
                              matrix.is_complex ? "conjugate " : ""));
    }
  }
  return matrix;
}

}  // namespace komet::detail
