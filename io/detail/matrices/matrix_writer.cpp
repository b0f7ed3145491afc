#include <algorithm>
#include <span>

#include <fmt/format.h>

#include <komet/io/detail/matrices/dense_matrix.hpp>
#include <komet/io/detail/output/file_kind.hpp>
#include <komet/io/detail/output/text_output.hpp>
#include <komet/io/detail/write/npy_header.hpp>

namespace komet::detail {
namespace {

template <class Real>
void write_array(const DenseMatrix& matrix, TextOutput& output) {
  const std::string type =
      fmt::format("{}{}", matrix.is_complex ? 'c' : 'f', matrix.place(1, 0) * sizeof(Real));
  output << npy_header(type, matrix.rows, matrix.columns, true);
  std::vector<Real> cells(matrix.place(0, 1));
  for (Index column = 0; column < matrix.columns; ++column) {
    std::ranges::transform(std::span(&matrix.parts[matrix.place(0, column)], cells.size()), cells.begin(),
                           [](double part) { return static_cast<Real>(part); });
    output << std::string_view(reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(Real));
  }
}

template <class Real>
void write_market(const DenseMatrix& matrix, TextOutput& output) {
  output << fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                        matrix.is_complex ? "complex" : "real", matrix.rows, matrix.columns);
  for (std::size_t part = 0; part < matrix.parts.size(); ++part) {
    output << fmt::format("{}{}", static_cast<Real>(matrix.parts[part]),
                          matrix.is_complex && part % 2 == 0 ? ' ' : '\n');
  }
}

/// Complex entries are spelled as NumPy reads them.
template <class Real>
void write_rows(const DenseMatrix& matrix, TextOutput& output) {
  for (Index row = 0; row < matrix.rows; ++row) {
    for (Index column = 0; column < matrix.columns; ++column) {
      output << fmt::format("{}", static_cast<Real>(matrix(row, column).real()));
      if (matrix.is_complex) output << fmt::format("{:+}j", static_cast<Real>(matrix(row, column).imag()));
      output << (column + 1 < matrix.columns ? "\t" : "\n");
    }
  }
}

template <class Real>
void write_as(std::string_view kind, const DenseMatrix& matrix, TextOutput output) {
  if (kind == ".npy") {
    write_array<Real>(matrix, output);
  } else if (kind == ".mtx") {
    write_market<Real>(matrix, output);
  } else {
    write_rows<Real>(matrix, output);
  }
  output.flush();
}

}  // namespace

void write_matrix(const DenseMatrix& matrix, bool single, OutputFile& output) {
  (single ? write_as<float> : write_as<double>)(kind_of(output.destination().name), matrix,
                                                TextOutput(output));
}

}  // namespace komet::detail
