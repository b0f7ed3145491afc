#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/matrices/dense_matrix.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {

DenseMatrix claimed_matrix(const std::string& name, Index rows, Index columns, bool is_complex,
                           Index most_bytes) {
  if (rows != columns) {
    throw Error(
        fmt::format("{}: the matrix is {} x {}, and only a square one has eigenvalues; for a table of "
                    "data, use komet pca",
                    name, rows, columns));
  }
  const Index parts = is_complex ? 2 : 1;
  const double bytes =
      static_cast<double>(parts * sizeof(double)) * static_cast<double>(rows) * static_cast<double>(rows);
  if (bytes > static_cast<double>(most_bytes)) {
    throw Error(
        fmt::format("{}: a dense matrix of order {} takes {}, and the solver's copies leave room for {}; use "
                    "fewer ranks a node, more memory, or a sparse solver",
                    name, count_text(rows), size_text(bytes), size_text(static_cast<double>(most_bytes))));
  }
  return {name, rows, columns, is_complex};
}

DenseMatrix square_matrix(const std::string& name, Index rows, Index columns, bool is_complex,
                          Index most_bytes) {
  DenseMatrix matrix = claimed_matrix(name, rows, columns, is_complex, most_bytes);
  matrix.parts.resize(matrix.place(0, columns));
  return matrix;
}

}  // namespace komet::detail
