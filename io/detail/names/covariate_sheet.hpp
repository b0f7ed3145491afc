#pragma once

// The numeric columns of a sample sheet.

#include <filesystem>
#include <string>
#include <vector>

#include <komet/io/detail/names/roster.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

struct SheetColumns {
  std::vector<std::string> titles;          ///< As they are to be typed.
  std::vector<std::vector<double>> values;  ///< For each title, one for each of the input's samples.
  std::vector<InputNote> notes;             ///< Of the sheet's names that the input lacks.
};

/// Those `asked` for, or else all that do not name the samples. It is an `Error` unless each has a finite
/// number for every sample.
SheetColumns read_covariates(const std::filesystem::path& path, const Roster& samples,
                             const std::string& sample_column, const std::vector<std::string>& asked);

}  // namespace komet::detail
