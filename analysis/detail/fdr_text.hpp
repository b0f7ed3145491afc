#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include <komet/analysis/fdr.hpp>
#include <komet/io/detail/output/text_output.hpp>

namespace komet::detail {

struct FdrTable {
  std::vector<FdrClass> classes;
  bool on_score = false;  ///< Whether the thresholds are of `score`, or of `value`.
};

/// As the column `class` spells it.
std::string_view name_of(Distance distance);

/// The columns `class` and `measure` are left out of a table of one class, `any`, by value.
void write_fdr_table(const FdrTable& table, TextOutput out);

/// The classes come in the order of `Distance`, and each has rows.
FdrTable read_fdr_table(const std::filesystem::path& path);

}  // namespace komet::detail
