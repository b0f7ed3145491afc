#pragma once

// A sample sheet, with each row matched to one of the input's samples. Whatever is read from a sheet starts
// here.

#include <filesystem>
#include <string>
#include <vector>

#include <komet/io/detail/names/sample_columns.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

struct MatchedSheet {
  NameTable table;  ///< Its cells are in their `comparable` form.
  SampleColumns columns;
  std::vector<Index> sample_of_row{};  ///< -1 where the input lacks it. A sample may have several rows.
  std::vector<InputNote> notes{};      ///< Of the names that the input lacks.
};

/// `sample_column` may be empty. `titles` are other columns that the user asked for. It is an `Error` if no
/// row matches, or if one could be of several samples.
MatchedSheet match_sheet(const std::filesystem::path& path, const Roster& samples,
                         const std::string& sample_column, std::vector<std::string> titles = {});

}  // namespace komet::detail
