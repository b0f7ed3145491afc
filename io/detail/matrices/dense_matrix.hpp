#pragma once

// Real and complex matrices in files, for the eigensolver.

#include <complex>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include <komet/core/index.hpp>
#include <komet/io/detail/output/output_files.hpp>

namespace komet::detail {

struct DenseMatrix {
  std::string name;  ///< For messages.
  Index rows = 0;
  Index columns = 0;
  bool is_complex = false;
  std::vector<double> parts{};                          ///< Column after column; a complex entry is two.
  double ulp = std::numeric_limits<double>::epsilon();  ///< Of the numbers in the file.

  [[nodiscard]] Index place(Index row, Index column) const {
    return (column * rows + row) * (is_complex ? 2 : 1);
  }

  [[nodiscard]] std::complex<double> operator()(Index row, Index column) const {
    return {parts[place(row, column)], is_complex ? parts[place(row, column) + 1] : 0};
  }

  void set(Index row, Index column, std::complex<double> entry) {
    parts[place(row, column)] = entry.real();
    if (is_complex) parts[place(row, column) + 1] = entry.imag();
  }
};

inline constexpr Index unlimited_bytes = std::numeric_limits<Index>::max();

/// With no `parts` yet. Refuses a file's shape that is not square, or takes more than `most_bytes`.
DenseMatrix claimed_matrix(const std::string& name, Index rows, Index columns, bool is_complex,
                           Index most_bytes);

/// The same, of zeros.
DenseMatrix square_matrix(const std::string& name, Index rows, Index columns, bool is_complex,
                          Index most_bytes = unlimited_bytes);

/// A square matrix in NIST's Matrix Market format, coordinate or array, plain or gzipped.
DenseMatrix read_matrix_market(const std::filesystem::path& path, Index most_bytes = unlimited_bytes);

/// From `.npy`, or else Matrix Market. Refuses one that is not finite, or not Hermitian to within rounding.
DenseMatrix read_hermitian(const std::filesystem::path& path, Index most_bytes = unlimited_bytes);

/// By the output's name: `.npy`, `.mtx`, or else tab-separated rows. With `single`, as floats.
void write_matrix(const DenseMatrix& matrix, bool single, OutputFile& output);

}  // namespace komet::detail
