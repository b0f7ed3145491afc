#pragma once

#include <filesystem>
#include <vector>

#include <komet/io/detail/read/cell_rule.hpp>
#include <komet/io/detail/table/table.hpp>

namespace komet::detail {

/// Turns the rows of data into numbers of `type`, and passes over counters, comments and remarks.
Table parse_table(const std::filesystem::path& path, const InputOptions& options, const CellRule& rule,
                  const CellType& type, std::vector<InputNote>& notes);

}  // namespace komet::detail
