#include <algorithm>
#include <any>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/table/header.hpp>
#include <komet/io/detail/table/numbers.hpp>
#include <komet/io/detail/table/parser.hpp>
#include <komet/io/detail/table/row_sieve.hpp>
#include <komet/io/detail/table/strays.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// Nothing writes a value as 007.
bool could_be_data(std::string_view label, const InputOptions& options) {
  const bool padded = label.size() > 1 && label[0] == '0' && is_digit(label[1]);
  return !padded && parse_value(label, options).has_value();
}

/// The cells of a row about which nothing is to be said.
struct PlainRow {
  std::vector<double> values;
  PointWatch points;
  Index missing_cells = 0;
};

class TableParser {
 public:
  TableParser(CsvReader& rows, const Preamble& preamble, const InputOptions& options, const CellRule& rule,
              Table& table)
      : rows_(rows),
        preamble_(preamble),
        options_(options),
        rule_(rule),
        table_(table),
        layout_(table.layout),
        sieve_(options, layout_.producer),
        points_(options, preamble.delimiter) {}

  void parse(Index comments, std::vector<InputNote>& notes) {
    for (Index left = preamble_.sizes ? preamble_.sizes->annotation_rows : 0; left > 0 && rows_.next();)
      --left;
    if (!fits(rows_.row()) && !sieve_.would_drop(label_of(rows_.row()), 0) && !ends_table(rows_.row()[0])) {
      refuse_width(rows_, layout_, stray(rows_.row()));
    }
    refuse_named_strays(rows_, layout_, options_);

    rows_.read_on_threads([this](const CsvRow& row) { return as_plain(row); });
    bool has_end = false;
    do {
      has_end = ends_table(rows_.row()[0]);
      if (is_comment(rows_.row(), layout_.width)) {
        ++comments;
      } else if (!has_end) {
        take(rows_.row());
      }
      last_line_ = rows_.row().line;
    } while (!has_end && rows_.next());

    store_waiting_rows();
    check_whole(has_end);
    check_cells();
    add_note(notes, "comment_lines", comments, "comment line", "skipped");
    add_notes(notes);
  }

 private:
  [[nodiscard]] bool fits(const CsvRow& row) const { return row.fits(layout_.width); }

  /// A short row has at least its first cell.
  std::string_view label_of(const CsvRow& row) {
    if (!layout_.label_column) return {};
    const Index column = *layout_.label_column;
    if (!fits(row) || row.filled_size() == 1) return row[0];
    if (!layout_.labels_are_places) return row[column];
    return made_label_ = fmt::format("{}:{}-{}", row[column], row[column + 1], row[column + 2]);
  }

  StrayRow stray(const CsvRow& row) {
    return {row, row_handle(label_of(row), record_), table_.records.empty()};
  }

  /// Text alone in a row is a remark if it stands below all the values, and apart from them or as a sentence.
  [[nodiscard]] bool could_be_remark(const CsvRow& row) const {
    if (row.filled_size() > 1 || layout_.width == 1 || table_.records.empty() || could_be_value(row[0]))
      return false;
    constexpr Index least_words = 5;
    const bool is_sentence =
        std::ranges::count(row[0], ' ') + 1 >= least_words || row[0].find(": ") != std::string_view::npos;
    return !remarks_.empty() || row.line > last_line_ + 1 || (fits(row) && is_sentence);
  }

  void take(const CsvRow& row) {
    if (could_be_remark(row) && !sieve_.would_drop(label_of(row), record_) &&
        !sieve_.is_vouched(label_of(row), record_)) {
      remarks_.push_back(row);
      return;
    }
    for (const CsvRow& earlier : std::exchange(remarks_, {})) read(earlier);
    read(row);
  }

  void read(const CsvRow& row) {
    // HTSeq leaves a counter's other attributes empty.
    const bool is_moved = layout_.label_column > 0 && is_counter(row[0], layout_.producer, false);
    const std::string_view label = is_moved ? row[0] : label_of(row);
    if (is_of_later_level(row)) {
      ++later_rows_;
    } else if (sieve_.keeps(label, record_)) {
      check_shape(row);
      waiting_rows_.push_back(values_of(row));
      if (std::ssize(waiting_rows_) >= rows_per_batch_) store_waiting_rows();
      table_.records.push_back(record_);
      table_.is_vouched_row.push_back(sieve_.is_vouched(label, record_));
      if (layout_.level_column) table_.levels.emplace_back(row[*layout_.level_column]);
      if (layout_.label_column) add_label(label, row);
    }
    table_.record_count = ++record_;
  }

  /// mothur's later cut-offs may have fewer OTUs than its header.
  [[nodiscard]] bool is_of_later_level(const CsvRow& row) const {
    if (fits(row) || layout_.producer == nullptr || layout_.producer->level != Level::first) return false;
    return layout_.level_column == 0 && row.size() > 3 && !table_.levels.empty() &&
           row[0] != table_.levels.front() && row[0] != options_.rank;
  }

  void check_shape(const CsvRow& row) {
    if (!fits(row)) refuse_width(rows_, layout_, stray(row));
    // pandas writes a wholly missing row so, and a spreadsheet a gap.
    if (row.empty_row_line > 0 && !layout_.label_column && !options_.transpose) {
      throw Error(
          fmt::format("{}: line {} has only empty cells, and rows without labels go by their numbers; "
                      "write NA in it if it is a row, or else remove it",
                      rows_.name(), row.empty_row_line));
    }
  }

  void add_label(std::string_view label, const CsvRow& row) {
    if (!layout_.labels_sure && could_be_data(label, options_)) ++numeric_labels_;
    if (label.starts_with('#')) ++marked_rows_;
    if (row.filled_size() == 1) bare_labels_.emplace_back(label);
    table_.labels.emplace_back(label);
  }

  /// A `PlainRow`, or nothing. Any thread may call it.
  [[nodiscard]] std::any as_plain(const CsvRow& row) const {
    if (!fits(row)) return {};
    PlainRow plain{{}, PointWatch(options_, preamble_.delimiter)};
    plain.values.reserve(layout_.value_columns.size());
    for (const Index column : layout_.value_columns) {
      const std::optional<double> cell = parse_value(row[column], options_);
      if (!cell) return {};
      const double value = rule_.normalize(*cell);
      if (!rule_.admits(value) || rule_.underflows(value)) return {};
      plain.missing_cells += Index{std::isnan(*cell)};
      plain.points.see(row[column], *cell, row.line);
      plain.values.push_back(value);
    }
    return plain;
  }

  std::vector<double> values_of(const CsvRow& row) {
    if (auto* const plain = std::any_cast<PlainRow>(&row.digest); plain && !table_.records.empty()) {
      missing_cells_ += plain->missing_cells;
      points_.add(plain->points);
      return std::move(plain->values);
    }
    std::vector<double> values(layout_.value_columns.size());
    std::ranges::transform(layout_.value_columns, values.begin(),
                           [&](Index column) { return value_at(row, column); });
    return values;
  }

  void store_waiting_rows() { table_.cells.append(std::exchange(waiting_rows_, {})); }

  double value_at(const CsvRow& row, Index column) {
    const std::optional<double> cell = parse_value(row[column], options_);
    if (!cell) refuse_text(rows_, layout_, options_, stray(row), column);
    if (std::isnan(*cell) && missing_cells_++ == 0) refuse_strays(row);
    points_.see(row[column], *cell, row.line);

    const double value = rule_.normalize(*cell);
    if (!rule_.admits(value)) refuse_value(row, column, value);
    if (rule_.underflows(value)) {
      if (!rule_.bears_underflow()) refuse_value(row, column, value);
      const Index place =
          std::ranges::lower_bound(layout_.value_columns, column) - layout_.value_columns.begin();
      underflows_.insert(options_.transpose ? place : std::ssize(table_.records));
    }
    return value;
  }

  /// Advice on missing cells would let a column of metadata pass for values.
  void refuse_strays(const CsvRow& row) {
    for (const Index column : layout_.value_columns) {
      if (!parse_value(row[column], options_)) refuse_text(rows_, layout_, options_, stray(row), column);
    }
    if (table_.records.empty()) refuse_text_ahead(rows_, layout_, options_);
  }

  [[noreturn]] void refuse_value(const CsvRow& row, Index column, double value) {
    refuse_strays(row);
    if (row.filled_size() == 1 && layout_.label_column) {
      throw Error(
          fmt::format("{}: line {}, row {} has no values; give {} if it is a heading or a remark, or "
                      "--na-as-zero if nothing was found",
                      rows_.name(), row.line, excerpt(row[0]), option_text("--drop-row", stray(row).handle)));
    }
    throw Error(
        fmt::format("{} {}", cell_text(rows_.name(), layout_, stray(row), column), rule_.objection(value)));
  }

  void check_whole(bool has_end) {
    if (has_end && rows_.next()) {
      throw Error(fmt::format("{}: line {} follows the line that ends GEO's table; give one table to a run",
                              rows_.name(), rows_.row().line));
    }
    if (preamble_.is_geo && !has_end) {
      throw Error(
          fmt::format("{}: the line that ends GEO's table is missing, so the file is cut short; fetch it "
                      "again, or end it with "
                      "the line !series_matrix_table_end if it was cut on purpose",
                      rows_.name()));
    }
    if (preamble_.sizes && preamble_.sizes->rows != record_) {
      throw Error(
          fmt::format("{}: line 2 promises {} rows, but there are {}; fetch the file again, or correct that "
                      "line if it was changed on purpose",
                      rows_.name(), preamble_.sizes->rows, record_));
    }
    if (options_.further_inputs.empty()) sieve_.check(rows_.name());
    if (table_.records.empty()) throw Error(fmt::format("{}: the table has no rows of values", rows_.name()));
  }

  void check_cells() const {
    points_.check(rows_.name());
    if (2 * numeric_labels_ > std::ssize(table_.records)) {
      throw Error(
          fmt::format("{}: the first column holds numbers; give --row-labels if they name the rows, or "
                      "--no-row-labels if they are data",
                      rows_.name()));
    }
    const Axis axis = options_.transpose ? Axis::columns : Axis::rows;
    for (const Index line : underflows_) {
      if (rule_.hides_underflow(table_.cells.folds(axis)[line].total())) continue;
      throw Error(
          fmt::format("{}: the values of {} are too small for single precision; give --precision double",
                      rows_.name(), table_.describe(axis, line)));
    }
  }

  void add_notes(std::vector<InputNote>& notes) const {
    sieve_.add_notes(notes);
    add_note(notes, "later_rows", later_rows_, "row", "of later cut-offs, with fewer columns, skipped");
    add_note(notes, "unended_table", Index{rows_.lacks_last_ending()}, "line",
             "at the end of the table has no line ending: check that the file was not cut short");
    std::vector<std::string> remarks;
    remarks.reserve(remarks_.size());
    for (const CsvRow& row : remarks_) remarks.emplace_back(row[0]);
    add_note(notes, "footer_lines", std::ssize(remarks), "remark",
             "below the table skipped: " + list_text(remarks));
    add_note(notes, "annotation_rows", preamble_.sizes ? preamble_.sizes->annotation_rows : 0, "row",
             "of annotations skipped");
    add_note(notes, "missing_cells", missing_cells_, "missing cell",
             rule_.na_as_zero ? "taken as 0" : "left out");
    add_note(notes, "bare_rows", std::ssize(bare_labels_), "row",
             "with a label and no value read as data: " + list_text(bare_labels_));
    add_note(notes, "marked_rows", marked_rows_, "row", "with a label that starts with # read as data");
  }

  CsvReader& rows_;
  const Preamble& preamble_;
  const InputOptions& options_;
  CellRule rule_;
  Table& table_;
  const TableLayout& layout_;
  RowSieve sieve_;
  PointWatch points_;
  std::vector<std::vector<double>> waiting_rows_;
  Index rows_per_batch_ = table_.cells.rows_per_batch();
  std::string made_label_;
  std::vector<CsvRow> remarks_;  ///< Rows that are remarks unless values follow them.
  std::vector<std::string> bare_labels_;
  std::set<Index> underflows_;  ///< The vectors that have a cell that underflows.
  Index record_ = 0;
  Index last_line_ = 0;
  Index numeric_labels_ = 0;
  Index later_rows_ = 0;
  Index marked_rows_ = 0;
  Index missing_cells_ = 0;
};

}  // namespace

Table parse_table(const std::filesystem::path& path, const InputOptions& options, const CellRule& rule,
                  const CellType& type, std::vector<InputNote>& notes) {
  LineReader lines(File::open_input(path));
  const Preamble preamble = read_preamble(lines, options, notes);
  CsvReader rows(std::move(lines), preamble.delimiter);
  const TableTop top = read_header(rows, options, notes);
  TableLayout layout = find_layout(rows.name(), top.header, rows.row(), preamble, options, notes);
  refuse_lookalikes(rows.name(), layout, rows.row(), options);

  Cells cells(std::ssize(layout.value_columns), type, options);
  Table table{rows.name(), std::move(layout), std::move(cells)};
  TableParser(rows, preamble, options, rule, table).parse(top.comments, notes);
  return table;
}

}  // namespace komet::detail
