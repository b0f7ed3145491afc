#pragma once

// Lists of samples or vectors, as `--keep` and `--extract` take them.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/detail/names/roster.hpp>
#include <komet/io/detail/names/sample_columns.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

struct NameList {
  std::string file;
  std::vector<bool> listed;  ///< For each of the roster.
  Strays strays{};

  /// Counts and shows the strays, under the key `unmatched_FLAG`.
  void note_unmatched(std::string_view flag, std::vector<InputNote>& notes) const;
};

/// `--list-column`. Where there are several lists, with `more_lists` besides the filters', it is for those
/// that are unclear.
AskedColumn list_column_of(const InputOptions& options, int more_lists = 0);

/// A line is one sample.
NameList read_sample_list(const std::filesystem::path& path, const Roster& samples, const AskedColumn& asked);

/// As in PLINK, every field is a name, unless the file is a table with one column of them.
NameList read_vector_list(const std::filesystem::path& path, const Roster& vectors, const AskedColumn& asked);

}  // namespace komet::detail
