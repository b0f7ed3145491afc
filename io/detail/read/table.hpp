#pragma once

#include <filesystem>

#include <komet/io/detail/read/cell_rule.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// Parses a CSV or TSV table once, into a store that keeps to `options.memory`.
template <class Real>
Input<Real> read_table(const std::filesystem::path& path, const InputOptions& options, const CellRule& rule);

}  // namespace komet::detail
