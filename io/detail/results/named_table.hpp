#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

class CsvReader;

/// One of Komet's own tables, read by column name, also after a spreadsheet, R or pandas has saved it again.
class NamedTable {
 public:
  /// The header is the first row with all the `required` names. `kind` completes "it is not ...". A
  /// table that starts with `own_start` is not a user's own.
  NamedTable(const std::filesystem::path& path, const std::vector<std::string_view>& required,
             std::string_view kind, std::string_view own_start = {});
  ~NamedTable();

  [[nodiscard]] std::optional<Index> find(std::string_view name) const;

  /// Throws if there is none.
  [[nodiscard]] Index column(std::string_view name) const;

  /// Moves to the next row; false at the end of the file.
  bool next();

  [[nodiscard]] Index line() const;
  [[nodiscard]] std::string_view text(Index column) const;
  [[nodiscard]] double number(Index column) const;
  [[nodiscard]] double number_or_nan(Index column) const;
  [[nodiscard]] Index integer(Index column) const;

  /// Throws `problem`, with the file and the line before it.
  [[noreturn]] void fail(std::string_view problem) const { fail_at(line(), problem); }
  [[noreturn]] void fail_at(Index line, std::string_view problem) const;

 private:
  [[nodiscard]] bool repeats_header() const;
  [[noreturn]] void fail_in(Index column, std::string_view expected) const;

  std::unique_ptr<CsvReader> reader_;
  std::vector<std::string> names_;
  std::optional<Index> row_names_;  ///< R puts a cell before each row and none before the header: 0 or 1.
};

}  // namespace komet::detail
