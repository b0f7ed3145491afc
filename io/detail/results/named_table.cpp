#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/csv_reader.hpp>
#include <komet/io/detail/read/table_cell.hpp>
#include <komet/io/detail/results/named_table.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

constexpr Index most_title_rows = 100;

/// Labels and decimal commas can mislead about the delimiter, and the header cannot.
char delimiter_of_header(std::string_view top, const std::vector<std::string_view>& required) {
  for (std::string_view rest = top; !rest.empty();) {
    const std::string line = to_lower(rest.substr(0, rest.find_first_of("\r\n")));
    const auto has = [&](std::string_view name) { return line.find(name) != std::string::npos; };
    if (std::ranges::all_of(required, has)) return find_delimiter(line.substr(line.starts_with('#')), false);
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  return '\t';
}

/// Whether the header is as Komet writes it. Spreadsheets and editors may leave the last line open, and Komet
/// never does.
bool is_as_written(std::string_view top, const std::vector<std::string_view>& required,
                   std::string_view own_start) {
  const std::string cells = fmt::format("\t{}\t", top.substr(0, top.find('\n')));
  const auto has = [&](std::string_view name) {
    return cells.find(fmt::format("\t{}\t", name)) != std::string::npos;
  };
  return top.starts_with(own_start) && cells.find('\r') == std::string::npos &&
         std::ranges::all_of(required, has);
}

std::string column_name(std::string_view cell) { return to_lower(trim(cell.substr(cell.starts_with('#')))); }

}  // namespace

NamedTable::NamedTable(const std::filesystem::path& path, const std::vector<std::string_view>& required,
                       std::string_view kind, std::string_view own_start) {
  LineReader lines(File::open_input(path));
  const char delimiter = delimiter_of_header(lines.preview(), required);
  if (is_as_written(lines.preview(), required, own_start)) lines.require_last_ending();
  reader_ = std::make_unique<CsvReader>(std::move(lines), delimiter);
  for (Index titles = 0; titles <= most_title_rows && reader_->next(); ++titles) {
    const CsvRow& row = reader_->row();
    names_.clear();
    for (Index cell = 0; cell < row.filled_size(); ++cell) names_.push_back(column_name(row[cell]));
    if (std::ranges::all_of(required, [&](std::string_view name) { return find(name).has_value(); })) return;
  }
  throw Error(fmt::format("{}: no header names the columns {}, so it is not {}", reader_->name(),
                          fmt::join(required, ", "), kind));
}

NamedTable::~NamedTable() = default;

std::optional<Index> NamedTable::find(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  return found == names_.end() ? std::nullopt : std::optional(found - names_.begin());
}

Index NamedTable::column(std::string_view name) const {
  const std::optional<Index> found = find(name);
  if (!found)
    fail(fmt::format("the header lacks the column {}; keep all the columns that Komet wrote", name));
  return *found;
}

bool NamedTable::repeats_header() const {
  const CsvRow& row = reader_->row();
  if (row.size() < std::ssize(names_)) return false;
  for (Index cell = std::ssize(names_) - 1; cell >= 0; --cell) {
    if (column_name(row[cell]) != names_[cell]) return false;
  }
  return true;
}

bool NamedTable::next() {
  const CsvRow& row = reader_->row();
  const Index width = std::ssize(names_);
  while (reader_->next()) {
    if ((row[0].starts_with('#') && row.filled_size() != width) || repeats_header()) continue;
    if (!row_names_) row_names_ = row.filled_size() == width + 1 && parse_number<Index>(row[0]) ? 1 : 0;
    if (row.size() < width + *row_names_ || row.filled_size() > width + *row_names_) {
      fail(
          fmt::format("it has {}, and the header {}; the file was cut short or edited, so mend or "
                      "remove the line, or write the file again",
                      counted(row.filled_size() - *row_names_, "cell"), width));
    }
    return true;
  }
  return false;
}

Index NamedTable::line() const { return reader_->row().line; }

std::string_view NamedTable::text(Index column) const { return reader_->row()[column + *row_names_]; }

double NamedTable::number_or_nan(Index column) const {
  const std::string_view cell = text(column);
  const std::optional<double> number = parse_cell(cell, cell.find(',') != std::string_view::npos);
  if (!number) fail_in(column, "a number");
  return *number;
}

double NamedTable::number(Index column) const {
  const double number = number_or_nan(column);
  if (!std::isfinite(number)) fail_in(column, "a number");
  return number;
}

Index NamedTable::integer(Index column) const {
  const std::string_view cell = text(column);
  if (const auto plain = parse_number<Index>(cell)) return *plain;
  // R writes 100000 as 1e+05, and pandas 7 as 7.0. But 1.000 may be a thousand.
  const double number = parse_cell(cell, false).value_or(0.5);
  if (number != std::trunc(number) || std::abs(number) > 0x1p53 || cell.ends_with(".000")) {
    fail_in(column, "a whole number");
  }
  return static_cast<Index>(number);
}

void NamedTable::fail_at(Index line, std::string_view problem) const {
  throw Error(fmt::format("{}: line {}: {}", reader_->name(), line, problem));
}

void NamedTable::fail_in(Index column, std::string_view expected) const {
  fail(fmt::format(
      "{} in the column {} is not {}; save numbers plainly, without units or thousands separators",
      excerpt(text(column)), names_[column], expected));
}

}  // namespace komet::detail
