#pragma once

// The rows and the header of a file that names samples or vectors.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/detail/names/roster.hpp>

namespace komet::detail {

struct NameRow {
  Index line = 0;
  std::vector<std::string> cells{};

  [[nodiscard]] Index size() const { return std::ssize(cells); }

  /// Empty past the row's end.
  [[nodiscard]] std::string_view operator[](Index column) const {
    return column < size() ? cells[column] : std::string_view();
  }
};

/// A list only names some, and may name none. A sheet says something more of each.
enum class NameFile : std::uint8_t { list, sheet };

struct NameTable {
  std::string file;
  std::string extension;  ///< In lower case, and without `.gz`.
  NameFile kind = NameFile::list;
  NameRow header{};             ///< It has no cells if there is none.
  std::vector<NameRow> rows{};  ///< Without titles, comments and empty lines.
  Index width = 0;

  [[nodiscard]] bool is_list() const { return kind == NameFile::list; }
  [[nodiscard]] bool has_header() const { return !header.cells.empty(); }

  /// The first column whose title has this `title_key`.
  [[nodiscard]] std::optional<Index> titled(std::string_view key) const;

  /// The column that the user means by a title, or by a number from 1. The refusal names `option`.
  [[nodiscard]] Index column(const std::string& name, std::string_view option) const;

  /// What to type for a column: its title, quoted for a shell, or its number.
  [[nodiscard]] std::string title_of(Index column) const;
  [[nodiscard]] std::string titles_of(const std::vector<Index>& columns) const;
  [[nodiscard]] std::vector<Index> all_columns() const;
};

/// `titles` are those that the user asked for, which show the header. A label that Komet wrote as guarded
/// text comes back as it was.
NameTable read_name_table(const std::filesystem::path& path, NameFile kind, const Roster& roster,
                          const std::vector<std::string>& titles);

/// Whether PLINK or QIIME 2 reserves this title for samples, or it is just `sample`.
bool is_title_of_samples(std::string_view title);

/// Whether it is `FID`, `family`, `FamilyID` or the like.
bool is_title_of_families(std::string_view title);

/// The parts of `text` between any of the `separators`, but for empty ones.
std::vector<std::string> split_at(std::string_view text, std::string_view separators);

}  // namespace komet::detail
