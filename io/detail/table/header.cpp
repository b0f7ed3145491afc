#include <array>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/read/table_cell.hpp>
#include <komet/io/detail/table/header.hpp>
#include <komet/io/detail/table/numbers.hpp>
#include <komet/io/detail/table/producers.hpp>
#include <komet/io/detail/table/words.hpp>

namespace komet::detail {
namespace {

bool is_marked(const CsvRow& row) { return row[0].starts_with('#') && row[0] != "#N/A"; }

bool starts_as_header(const CsvRow& row) { return row[0].empty() || names_labels(row[0]); }

bool looks_like_header(const CsvRow& row) {
  return starts_as_header(row) || is_mostly_text(row) || find_producer(row) != nullptr;
}

bool fits_above(const CsvRow& row, const CsvRow& next) {
  return row.filled_size() > 1 && row.filled_size() <= next.size() && row.size() >= next.filled_size();
}

/// A label may start with `#`, as a plot's number does. Then its row is like the one below it.
bool is_marked_data(CsvReader& rows, const InputOptions& options) {
  const CsvRow& row = rows.row();
  if (options.row_labels == false || row[0].starts_with("# ") || looks_like_header(row)) return false;
  const CsvRow* next = rows.ahead(1);
  return next != nullptr && fits_above(row, *next) && (options.header == false || !looks_like_header(*next));
}

/// R leaves out the name of the column of labels, so the names show as such even if they are numbers.
bool is_r_header_of(const CsvRow& header, const CsvRow& row) {
  return is_one_short(header, row) && parse_cell(header[0], false) && !parse_cell(row[0], false);
}

/// QIIME and NumPy write their header as the last comment.
bool is_header_of(const CsvRow& comment, const CsvRow& row, bool has_header) {
  if (!fits_above(comment, row) || comment.filled_size() < row.filled_size()) return false;
  if (starts_as_header(row) || find_producer(row) != nullptr) return false;
  return names_labels(comment[0]) || find_producer(comment) != nullptr ||
         ((has_header || is_mostly_text(comment)) && !is_mostly_text(row));
}

/// The likelier reading comes first: days and years that name columns rise.
[[noreturn]] void refuse_numbers(const std::string& file, const CsvRow& row) {
  bool rises = true;
  for (Index cell = 2; cell < row.filled_size(); ++cell)
    rises = rises && parse_cell(row[cell - 1], false) < parse_cell(row[cell], false);
  std::array<std::string_view, 2> readings{"--no-header if they are data",
                                           "--header if they name the columns"};
  if (rises && row.filled_size() > 3) std::swap(readings[0], readings[1]);
  throw Error(fmt::format(
      "{0}: line {1} holds numbers; give {2}, {3}, or --skip-lines {1} if they are part of a title", file,
      row.line, readings[0], readings[1]));
}

/// Returns the last comment.
std::optional<CsvRow> pass_titles(CsvReader& rows, const InputOptions& options, TableTop& top,
                                  std::vector<InputNote>& notes) {
  std::optional<CsvRow> comment;
  Index titles = 0;
  while (rows.next()) {
    if (is_marked(rows.row()) && !is_marked_data(rows, options)) {
      comment = rows.row();
      ++top.comments;
    } else if (rows.row().filled_size() == 1 && !options.header.has_value()) {
      ++titles;
    } else {
      add_note(notes, "title_lines", titles, "title line", "skipped");
      return comment;
    }
  }
  throw Error(fmt::format(
      "{}: {}", rows.name(),
      titles > 0 ? "no line has more than one cell; give the character between cells with --delimiter"
                 : "the table has no rows"));
}

}  // namespace

bool is_one_short(const CsvRow& header, const CsvRow& first) {
  return !header[0].empty() && header.size() == header.filled_size() &&
         first.filled_size() == header.size() + 1;
}

bool is_mostly_text(const CsvRow& row) {
  const Index size = row.filled_size();
  Index texts = 0;
  for (Index cell = 1; cell < size; ++cell) texts += Index{!could_be_value(row[cell])};
  return texts > 0 && 2 * texts >= size - 1;
}

TableTop read_header(CsvReader& rows, const InputOptions& options, std::vector<InputNote>& notes) {
  TableTop top;
  std::optional<CsvRow> comment = pass_titles(rows, options, top, notes);
  if (options.header == false) return top;
  if (comment && is_header_of(*comment, rows.row(), options.header.has_value())) {
    add_note(notes, "comment_header", 1, "comment",
             fmt::format("read as the header (line {})", comment->line));
    return {std::move(comment), top.comments - 1};
  }
  // STAR writes no header, and starts with its counters.
  if (!options.header.has_value() && is_counter(rows.row()[0], nullptr, false)) return top;

  const CsvRow& header = top.header.emplace(rows.row());
  bool has_rows = rows.next();
  for (; has_rows && is_comment(rows.row(), header.filled_size()); has_rows = rows.next()) ++top.comments;
  if (!options.header.has_value() && !looks_like_header(header) &&
      !(has_rows && is_r_header_of(header, rows.row()))) {
    refuse_numbers(rows.name(), header);
  }
  if (!has_rows) throw Error(fmt::format("{}: the table has a header but no rows", rows.name()));
  return top;
}

bool is_comment(const CsvRow& row, Index width) {
  if (!is_marked(row)) return false;
  return row.size() < width || row.filled_size() == 1 || is_mostly_text(row);
}

}  // namespace komet::detail
