#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include <komet/io/detail/read/cell_rule.hpp>
#include <komet/io/detail/read/matrix_source.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// The real type that NumPy spells so: `<f4`, `|u1`, `i8`.
std::optional<CellType> numpy_type(std::string_view spelling);

struct NpyArray {
  Matrix matrix;
  bool is_complex = false;  ///< Each cell is then two numbers of the matrix's type.
};

NpyArray open_npy(const std::filesystem::path& path, bool may_be_complex);

/// A two-dimensional NumPy array, read in place. The format is described in `numpy.lib.format`.
template <class Real>
Input<Real> read_npy(const std::filesystem::path& path, const InputOptions& options, const CellRule& rule);

}  // namespace komet::detail
