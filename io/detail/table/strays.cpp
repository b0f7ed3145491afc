#include <algorithm>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/table/column_advice.hpp>
#include <komet/io/detail/table/header.hpp>
#include <komet/io/detail/table/numbers.hpp>
#include <komet/io/detail/table/strays.hpp>
#include <komet/io/detail/table/words.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

constexpr Index most_rows_ahead = 100;

/// The whole rows that come next, from the `first`, up to about a million cells.
std::vector<const CsvRow*> rows_ahead(CsvReader& rows, Index first, Index width) {
  std::vector<const CsvRow*> found;
  const Index most = std::clamp<Index>((Index{1} << 20) / width, 2, most_rows_ahead);
  for (Index count = first; count < first + most && rows.ahead(count) != nullptr; ++count) {
    if (rows.ahead(count)->fits(width) && !is_comment(*rows.ahead(count), width))
      found.push_back(rows.ahead(count));
  }
  return found;
}

/// A header below the one that was taken for it, or null.
const CsvRow* find_later_header(CsvReader& rows) {
  for (Index count = 1; count < most_rows_ahead && rows.ahead(count) != nullptr; ++count) {
    const CsvRow& above = *rows.ahead(count - 1);
    const CsvRow& row = *rows.ahead(count);
    const bool is_named = is_mostly_text(above) || names_labels(above[0]);
    const bool is_below = row.fits(above.filled_size()) || is_one_short(above, row);
    if (is_named && is_below && row.filled_size() > 2 && !is_mostly_text(row)) return &above;
  }
  return nullptr;
}

std::string skip_advice(const CsvRow& header) {
  return fmt::format("--skip-lines {} if line {} names the columns", header.line - 1, header.line);
}

std::string advice_for_row(const TableLayout& layout, const StrayRow& stray, const CsvRow* header) {
  std::string drop = "the row holds text; give " + option_text("--drop-row", stray.handle);
  if (header == nullptr || layout.header_line == 0) return drop;
  return fmt::format("{} if line {} names the columns, or {}", drop, layout.header_line,
                     skip_advice(*header));
}

}  // namespace

std::string cell_text(const std::string& file, const TableLayout& layout, const StrayRow& stray,
                      Index column) {
  return fmt::format("{}: line {}, row {}, column {}: {}", file, stray.row.line, excerpt(stray.handle),
                     excerpt(layout.name_of(column)),
                     stray.row[column].empty() ? "the empty cell" : excerpt(stray.row[column]));
}

void refuse_lookalikes(const std::string& file, const TableLayout& layout, const CsvRow& first,
                       const InputOptions& options) {
  if (first.size() < 3 || !options.as_data.empty()) return;
  if (layout.names.empty()) {
    if (first.size() == 4 && first[0] == "N_unmapped" && first[1] == first[2] && first[2] == first[3]) {
      throw Error(file +
                  " is a file of STAR's: its columns count one sample by strand; join the same column of "
                  "every sample's file into one table");
    }
    if (first.size() == 6 && (first[5] == "unclassified" || first[5] == "root") && first[3].size() == 1)
      throw Error(fmt::format("{} is Kraken's report of one sample: {}", file, kraken_advice));
    return;
  }
  if (key_of(layout.names[0]) == "representativesequence" && first[2].find(',') != std::string_view::npos)
    throw Error(
        file +
        " is mothur's compressed count table; write it in full with count.seqs(count=FILE, compress=f)");
  const bool is_second_header = layout.names[0].empty() && layout.label_column == 0 &&
                                names_labels(first[0]) && !has_digit(first[0]) &&
                                std::ranges::count(options.drop_rows, first[0]) == 0;
  if (is_second_header) {
    throw Error(fmt::format("{}: line {} starts with {}, as a header does; give {}, or {} if it holds values",
                            file, first.line, excerpt(first[0]), skip_advice(first),
                            option_text("--as-data", first[0])));
  }
}

void refuse_named_strays(CsvReader& rows, const TableLayout& layout, const InputOptions& options) {
  const auto stray = std::ranges::find_if(
      layout.value_columns, [&](Index column) { return is_named_stray(layout, column, options); });
  if (stray == layout.value_columns.end()) return;
  throw Error(fmt::format("{}: column {}, {}, looks like {} and not values; {}", rows.name(), *stray + 1,
                          excerpt(layout.names[*stray]),
                          names_labels(layout.names[*stray]) ? "labels" : "an annotation",
                          column_advice(layout, rows_ahead(rows, 0, layout.width), *stray, options)));
}

void refuse_text_ahead(CsvReader& rows, const TableLayout& layout, const InputOptions& options) {
  const std::vector<const CsvRow*> next = rows_ahead(rows, 0, layout.width);
  const auto stray = std::ranges::find_if(layout.value_columns,
                                          [&](Index column) { return holds_text(next, column, options); });
  if (stray == layout.value_columns.end()) return;
  throw Error(fmt::format("{}: column {}, {}, holds text; {}", rows.name(), *stray + 1,
                          excerpt(layout.name_of(*stray)), column_advice(layout, next, *stray, options)));
}

void refuse_text(CsvReader& rows, const TableLayout& layout, const InputOptions& options,
                 const StrayRow& stray, Index column) {
  const auto refuse = [&](std::string_view advice) {
    return Error(
        fmt::format("{} is not a number; {}", cell_text(rows.name(), layout, stray, column), advice));
  };
  const std::string_view cell = stray.row[column];
  if (const std::string_view advice = mark_advice(cell, options); !advice.empty()) throw refuse(advice);

  const CsvRow* header = stray.is_first && is_mostly_text(stray.row) ? find_later_header(rows) : nullptr;
  if (header != nullptr && header->filled_size() > layout.width) throw refuse("give " + skip_advice(*header));

  std::vector<const CsvRow*> later = rows_ahead(rows, 1, layout.width);
  if (later.empty() && stray.is_first) later.push_back(&stray.row);
  const auto is_text_here = [&](Index other) { return !could_be_value(stray.row[other]); };
  const Index texts = std::ranges::count_if(layout.value_columns, is_text_here);
  const Index odd_texts = std::ranges::count_if(layout.value_columns, [&](Index other) {
    return is_text_here(other) && !holds_text(later, other, options);
  });
  const Index half = std::ssize(layout.value_columns) / 2;
  const std::string_view spelling = spelling_advice(cell);

  if (odd_texts > half && (odd_texts > 1 || stray.is_first) && spelling.empty())
    throw refuse(advice_for_row(layout, stray, header));
  if (holds_text(later, column, options) && (spelling.empty() || texts <= half)) {
    throw refuse(column_advice(layout, rows_ahead(rows, 0, layout.width), column, options));
  }
  throw refuse(spelling.empty() ? "correct it, or write NA if it is missing" : spelling);
}

void refuse_width(CsvReader& rows, const TableLayout& layout, const StrayRow& stray) {
  const CsvRow& row = stray.row;
  const Index size = row.size() < layout.width ? row.size() : row.filled_size();
  const CsvRow* header = stray.is_first ? find_later_header(rows) : nullptr;
  std::string advice = "give each row the same number, with NA for a missing value";
  if (header != nullptr) {
    advice = "give " + skip_advice(*header);
  } else if (size == 1 || is_mostly_text(row) || row[0].find(' ') != std::string_view::npos) {
    advice = fmt::format("give {} if it is a remark, and otherwise {}",
                         option_text("--drop-row", stray.handle), advice);
  }
  throw Error(fmt::format("{}: line {}, row {}: {} cell{}, but line {} has {}; {}", rows.name(), row.line,
                          excerpt(row[0]), size, size == 1 ? "" : "s", layout.width_line, layout.width,
                          advice));
}

}  // namespace komet::detail
