#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/names/header_finder.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/unicode.hpp>

namespace komet::detail {
namespace {

/// A name may start with # too.
bool is_comment(const NameRow& row, const Roster& roster) {
  return row[0].starts_with('#') && !roster.knows(row[0]) && !roster.has_family(row[0]);
}

bool is_remark(const NameRow& row) { return row[0] == "#" || row[0].starts_with("# "); }

/// pandas heads columns that have no titles with 0, 1 and so on, which also reads as a sample of no family.
bool starts_with_column_numbers(const NameTable& table, const Roster& roster) {
  const NameRow& top = table.rows.front();
  const auto rest = std::span(table.rows).subspan(1);
  if (top.size() < 2 || rest.empty()) return false;
  for (Index column = 0; column < top.size(); ++column) {
    if (top[column] != std::to_string(column)) return false;
  }
  if (std::ranges::any_of(rest, [](const NameRow& row) { return row[0] == "0"; })) return false;
  if (roster.has_families()) return roster.find_pair("0", "1").empty();
  if (!roster.knows("0") && roster.find("0", "1").empty()) return true;
  throw Error(
      fmt::format("{}: line {} could number the columns, as pandas does, or name a sample; delete it, or "
                  "if it names a sample, move it to the end",
                  table.file, top.line));
}

/// A header lies above the first row that names anything, or is that row.
class HeaderFinder {
 public:
  HeaderFinder(const NameTable& table, const Roster& roster, const std::vector<std::string>& titles)
      : table_(table), roster_(roster), titles_(titles) {
    for (const NameRow& row : table.rows) {
      const bool comment = is_comment(row, roster);
      if (!name_column_ && !comment && !is_title(row)) name_column_ = first_name_in(row);
      if (name_column_ && !comment) data_.push_back(&row);
      if (!name_column_ && !is_remark(row) && above_.size() < most_title_rows) above_.push_back(&row);
    }
  }

  [[nodiscard]] const NameRow* find() const {
    for (const auto is_header : {&HeaderFinder::has_asked_title, &HeaderFinder::has_known_title}) {
      for (const NameRow* row : above_) {
        if ((this->*is_header)(*row)) return row;
      }
    }
    if (const NameRow* row = header_of_data_frame()) return row;
    if (data_.empty()) return nullptr;
    // Numbered columns can make a header seem to name something.
    if (const NameRow& first = *data_.front(); above_.empty() && is_known_title(first[0])) return &first;
    return header_by_shape();
  }

  /// Such as "Wave 2 exclusions", above other names that are numbers.
  [[nodiscard]] bool is_title(const NameRow& row) const {
    const std::vector<NameRow>& rows = table_.rows;
    if (&row != rows.data() || rows.size() < 2 || row.size() < 2 || row.size() == rows[1].size())
      return false;
    const auto is_name = [&](const std::string& cell) {
      return !parse_number<Index>(cell) && roster_.knows(cell);
    };
    const auto is_lone = [](const NameRow& other) { return other.size() == 1; };
    return !row[0].empty() && !has_digit(row[0]) && !roster_.has_family(row[0]) &&
           std::ranges::none_of(row.cells, is_name) && first_name_in(row) &&
           (std::ranges::all_of(std::span(rows).subspan(1), is_lone) || is_known_title(rows[1][0]));
  }

 private:
  static constexpr std::size_t most_title_rows = 100;

  [[nodiscard]] std::optional<Index> first_name_in(const NameRow& row) const {
    for (Index column = 0; column < row.size(); ++column) {
      if (roster_.knows(row[column])) return column;
      if (column > 0 && !roster_.find_pair(row[column - 1], row[column]).empty()) return column;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_known_title(std::string_view cell) const {
    return (is_title_of_samples(cell) || key_of(cell) == "id") && !roster_.knows(cell);
  }

  [[nodiscard]] bool has_asked_title(const NameRow& row) const {
    return std::ranges::any_of(titles_, [&](const std::string& title) {
      return !title.empty() && !parse_number<Index>(title) &&
             std::ranges::count(row.cells, caseless(title), caseless) > 0;
    });
  }

  [[nodiscard]] bool has_known_title(const NameRow& row) const {
    const auto is_plinks = [](const std::string& cell) { return key_of(cell) == "iid"; };
    if (std::ranges::any_of(row.cells, is_plinks)) return true;
    if (!data_.empty() && row.size() + 1 < data_.front()->size()) return false;
    for (Index column = 0; column < row.size(); ++column) {
      if (is_known_title(row[column]) && !recurs(row, column)) return true;
    }
    return false;
  }

  /// R and pandas leave the first title empty, or out, and by default number the rows under it.
  [[nodiscard]] const NameRow* header_of_data_frame() const {
    if (table_.rows.size() < 2) return nullptr;
    const NameRow& top = table_.rows.front();
    const Index width = top.size() + (top[0].empty() ? 0 : 1);
    const auto is_numbered = [&](const NameRow& row) {
      return parse_number<Index>(row[0]) && (top[0].empty() ? row.size() <= width : row.size() == width);
    };
    if (!top[0].empty() && (is_comment(top, roster_) || (first_name_in(top) && top[0] != "x")))
      return nullptr;
    return std::ranges::all_of(std::span(table_.rows).subspan(1), is_numbered) ? &top : nullptr;
  }

  [[nodiscard]] bool recurs(const NameRow& row, Index column) const {
    return !row[column].empty() && std::ranges::any_of(data_, [&](const NameRow* other) {
      return row[column] == (*other)[column] && other->cells != row.cells;
    });
  }

  /// As does the row of a sample that the input lacks.
  [[nodiscard]] bool looks_like_data(const NameRow& row) const {
    for (Index column = 0; column < row.size(); ++column) {
      if (recurs(row, column)) return true;
    }
    const std::string_view name = row[*name_column_];
    return parse_number<double>(name) ||
           (has_digit(name) && without_digits(name) == without_digits((*data_.front())[*name_column_]));
  }

  /// Whether a title without a digit stands over cells that all have one.
  [[nodiscard]] bool is_unlike_data(const NameRow& row) const {
    const auto stands_out = [&](Index title, Index column) {
      return !has_digit(row[title]) && !(*data_.front())[column].empty() &&
             std::ranges::all_of(data_, [&](const NameRow* other) {
               return (*other)[column].empty() || has_digit((*other)[column]);
             });
    };
    if (stands_out(std::min(*name_column_, row.size() - 1), *name_column_)) return true;
    if (std::ranges::any_of(row.cells, has_digit)) return false;
    for (Index column = 0; column < row.size(); ++column) {
      if (stands_out(column, column)) return true;
    }
    return false;
  }

  [[nodiscard]] const NameRow* header_by_shape() const {
    const Index width = data_.front()->size();
    const auto could_be = [&](const NameRow& row) {
      if (is_comment(row, roster_)) return row.size() > 1 && !first_name_in(row) && !looks_like_data(row);
      // In a list, a mistake would hide a name that the input lacks.
      const bool is_likely =
          table_.is_list() ? row.size() > 1 && is_unlike_data(row) : row.size() > 1 || is_unlike_data(row);
      return is_likely && !looks_like_data(row);
    };
    for (const NameRow* row : above_) {
      if (row->size() == width && !is_comment(*row, roster_) && could_be(*row)) return row;
    }
    for (const NameRow* row : above_) {
      const bool fits = row->size() == width || (!table_.is_list() && row->size() + 1 >= width);
      if (fits && could_be(*row)) return row;
    }
    return nullptr;
  }

  const NameTable& table_;
  const Roster& roster_;
  const std::vector<std::string>& titles_;
  std::vector<const NameRow*> above_;
  std::vector<const NameRow*> data_;
  std::optional<Index> name_column_;  ///< Where the first of the data names something.
};

}  // namespace

void take_header(NameTable& table, const Roster& roster, const std::vector<std::string>& titles) {
  if (table.rows.empty()) return;
  if (starts_with_column_numbers(table, roster)) table.rows.erase(table.rows.begin());
  const HeaderFinder finder(table, roster, titles);
  if (const NameRow* header = finder.find()) table.header = *header;
  const Index last_above =
      std::max(table.header.line, finder.is_title(table.rows[0]) ? table.rows[0].line : 0);
  // Joined files repeat their header.
  std::erase_if(table.rows, [&](const NameRow& row) {
    return row.line <= last_above || is_comment(row, roster) ||
           (row.cells == table.header.cells && !roster.knows(row[0]));
  });
  if (!table.has_header() || table.rows.empty()) return;

  // R gives its row names no title.
  const auto is_longer = [&](const NameRow& row) { return row.size() == table.header.size() + 1; };
  const bool starts_with_names = is_title_of_samples(table.header[0]) || key_of(table.header[0]) == "fid";
  const auto is_numbered = [](const NameRow& row) { return parse_number<Index>(row[0]).has_value(); };
  if (std::ranges::all_of(table.rows, is_longer) &&
      (!starts_with_names || std::ranges::all_of(table.rows, is_numbered))) {
    table.header.cells.emplace(table.header.cells.begin());
  }
}

}  // namespace komet::detail
