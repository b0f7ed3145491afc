#pragma once

#include <filesystem>

#include <komet/io/detail/read/cell_rule.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// `format` is `h5`, `biom` or `h5ad`.
template <class Real>
Input<Real> read_hdf5(const std::filesystem::path& path, Format format, const InputOptions& options,
                      const CellRule& rule);

}  // namespace komet::detail
