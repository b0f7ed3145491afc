#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/names/covariate_sheet.hpp>
#include <komet/io/detail/names/matched_sheet.hpp>
#include <komet/io/detail/read/table_cell.hpp>
#include <komet/io/detail/shell_word.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

void require_every_sample(const MatchedSheet& sheet, const Roster& samples) {
  std::vector<bool> is_listed(samples.size());
  for (const Index sample : sheet.sample_of_row) {
    if (sample >= 0) is_listed[sample] = true;
  }
  Strays absent;
  for (Index sample = 0; sample < samples.size(); ++sample) {
    if (!is_listed[sample]) absent.add(samples.full_name(sample));
  }
  if (absent.count() == 0) return;
  throw Error(fmt::format(
      "{}: it has no row for {} of the input's samples ({}); add their rows, or leave them out with --keep "
      "{}",
      sheet.table.file, count_text(absent.count()), absent.examples(), shell_word(sheet.table.file)));
}

std::vector<Index> covariate_columns(const MatchedSheet& sheet, const std::vector<std::string>& asked) {
  const NameTable& table = sheet.table;
  std::vector<Index> columns(asked.size());
  std::ranges::transform(asked, columns.begin(),
                         [&](const std::string& name) { return table.column(name, "--covariate"); });
  if (!asked.empty()) return columns;

  columns = table.all_columns();
  std::erase_if(columns, [&](Index column) {
    const auto is_blank = [&](const NameRow& row) { return row[column].empty(); };
    // Before the names, PLINK writes the families, and R and pandas the rows' numbers.
    const std::string key = key_of(table.header[column]);
    const bool numbers_rows =
        column < sheet.columns.name && (key.empty() || key == "x" || key.starts_with("unnamed"));
    return column == sheet.columns.name || column == sheet.columns.family || column == table.titled("sid") ||
           is_title_of_families(table.header[column]) || numbers_rows ||
           std::ranges::all_of(table.rows, is_blank);
  });
  if (columns.empty()) {
    throw Error(fmt::format(
        "{}: it has only names; add a column of numbers for each covariate, after a tab or a comma",
        table.file));
  }
  return columns;
}

/// Refuses a comma that may mark thousands.
bool has_decimal_commas(const NameTable& table, const std::vector<Index>& columns) {
  const NameRow* with_comma = nullptr;
  std::string_view example;
  bool has_points = false;
  bool may_be_thousands = true;
  for (const NameRow& row : table.rows) {
    for (const Index column : columns) {
      const std::string_view cell = row[column];
      const std::size_t comma = cell.find(',');
      has_points = has_points || (cell.find('.') != std::string_view::npos && has_digit(cell));
      if (comma == std::string_view::npos || !parse_cell(cell, true)) continue;
      may_be_thousands =
          may_be_thousands && cell.size() == comma + 4 && parse_cell(cell.substr(0, comma), false) != 0;
      if (with_comma != nullptr) continue;
      with_comma = &row;
      example = cell;
    }
  }
  if (with_comma == nullptr || !(has_points || may_be_thousands)) return with_comma != nullptr;
  throw Error(fmt::format(
      "{}: line {}: the comma in {} may mark thousands; write the numbers with a decimal point alone",
      table.file, with_comma->line, excerpt(example)));
}

/// PLINK's -9 is unknown, unless the column has other numbers below 0.
std::vector<double> covariate_values(const MatchedSheet& sheet, Index column, Index samples,
                                     bool decimal_comma) {
  const NameTable& table = sheet.table;
  const auto number_in = [&](const NameRow& row) { return parse_cell(row[column], decimal_comma); };
  const bool has_negatives = std::ranges::any_of(table.rows, [&](const NameRow& row) {
    const double number = number_in(row).value_or(0);
    return number < 0 && number != -9;
  });

  std::vector<double> values(samples, std::numeric_limits<double>::quiet_NaN());
  for (std::size_t place = 0; place < table.rows.size(); ++place) {
    if (sheet.sample_of_row[place] < 0) continue;
    const NameRow& row = table.rows[place];
    const auto refuse = [&](std::string_view problem, std::string_view way_out) {
      throw Error(fmt::format("{}: line {}: the covariate {} of {} is {}, which {}; {}", table.file, row.line,
                              table.title_of(column), excerpt(sheet.columns.full_name(row)),
                              row[column].empty() ? "empty" : excerpt(row[column]), problem, way_out));
    };
    const std::optional<double> number = number_in(row);
    if (!number || std::isinf(*number)) {
      refuse("is not numeric",
             "give each class but one a column of 0 and 1, or name the columns to use with --covariate");
    } else if (std::isnan(*number) || (*number == -9 && !has_negatives)) {
      refuse("stands for a missing value", "fill it in, or leave the sample out with --remove");
    }
    double& value = values[sheet.sample_of_row[place]];
    if (!std::isnan(value) && value != number)
      refuse("differs from its value above", "keep one of the lines");
    value = number.value_or(0);
  }
  return values;
}

}  // namespace

SheetColumns read_covariates(const std::filesystem::path& path, const Roster& samples,
                             const std::string& sample_column, const std::vector<std::string>& asked) {
  const MatchedSheet sheet = match_sheet(path, samples, sample_column, asked);
  require_every_sample(sheet, samples);
  SheetColumns found{{}, {}, sheet.notes};
  const std::vector<Index> columns = covariate_columns(sheet, asked);
  const bool decimal_comma = has_decimal_commas(sheet.table, columns);
  for (const Index column : columns) {
    found.titles.push_back(sheet.table.title_of(column));
    found.values.push_back(covariate_values(sheet, column, samples.size(), decimal_comma));
  }
  return found;
}

}  // namespace komet::detail
