#pragma once

#include <filesystem>

#include <komet/io/detail/read/cell_rule.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// The files of a Matrix Market table. One that is not there is empty.
struct MtxFiles {
  std::filesystem::path matrix;
  std::filesystem::path features{};  ///< 10x's names of the rows, with their types.
  std::filesystem::path barcodes{};  ///< Its names of the columns.
};

/// `path` is the matrix, or a folder that has just one.
MtxFiles find_mtx_files(const std::filesystem::path& path);

template <class Real>
Input<Real> read_mtx(const std::filesystem::path& path, const InputOptions& options, const CellRule& rule);

}  // namespace komet::detail
