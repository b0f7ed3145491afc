#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/csv_reader.hpp>
#include <komet/io/detail/names/header_finder.hpp>
#include <komet/io/detail/names/name_table.hpp>
#include <komet/io/detail/output/tsv_cell.hpp>
#include <komet/io/detail/shell_word.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/unicode.hpp>

namespace komet::detail {
namespace {

/// A list of one name a line need not quote the commas and spaces in its names.
char choose_delimiter(std::string_view text, const Roster& roster, bool has_columns) {
  const auto has = [&](const std::string& part) { return text.find(part) != std::string_view::npos; };
  const auto divides = [&](char letter) {
    return letter == '\t' || !roster.uses(letter) || has({'"', letter, '"'}) ||
           (letter != ' ' && (has({'"', letter}) || has({letter, '"'})));
  };
  const char found = find_delimiter(text, false);
  if (divides(found)) return found;
  for (const char other : {'\t', ';', ','}) {
    if (has({other}) && divides(other)) return other;
  }
  if (has_columns) return found;
  return divides(' ') ? ' ' : '\t';
}

/// PLINK takes spaces and tabs alike, so a file may mix them.
void split_first_cell(NameRow& row, const Roster& roster) {
  if (row[0].find_first_of(" \t") == std::string_view::npos || roster.knows(row[0])) return;
  const std::vector<std::string> words = split_at(row[0], " \t");
  if (words.size() < 2) return;
  // A number may be part of a title.
  const bool is_iid = parse_number<Index>(words[1]) ? roster.has_family(words[0]) : roster.knows(words[1]);
  if (!is_iid && !roster.knows(words[0]) && words[1] != "IID") return;
  row.cells.insert(row.cells.erase(row.cells.begin()), words.begin(), words.end());
}

std::string unguarded(std::string_view cell, const Roster& roster) {
  std::string label = label_in(cell);
  const bool is_own = label != cell && !roster.knows(label) && roster.knows(cell);
  return is_own ? std::string(cell) : label;
}

std::vector<NameRow> read_rows(CsvReader& reader, char delimiter, const Roster& roster) {
  const bool blanks_divide = delimiter != ' ' && !roster.uses(' ');
  std::vector<NameRow> rows;
  while (reader.next()) {
    NameRow& row = rows.emplace_back(NameRow{reader.row().line});
    for (Index cell = 0, size = reader.row().filled_size(); cell < size; ++cell) {
      const std::string_view text = reader.row()[cell];
      if (delimiter != ' ' || !text.empty()) row.cells.push_back(unguarded(text, roster));
    }
    if (blanks_divide) split_first_cell(row, roster);
  }
  return rows;
}

}  // namespace

NameTable read_name_table(const std::filesystem::path& path, NameFile kind, const Roster& roster,
                          const std::vector<std::string>& titles) {
  NameTable table{path.native(),
                  to_lower((path.extension() == ".gz" ? path.stem() : path).extension().native()), kind};
  if (table.extension == ".xlsx" || table.extension == ".xls" || table.extension == ".ods") {
    throw Error(fmt::format("{}: a workbook cannot be read; save the sheet as CSV", table.file));
  }
  LineReader lines(File::open(path));
  const char delimiter = choose_delimiter(lines.preview(), roster, !table.is_list());
  CsvReader reader(std::move(lines), delimiter);
  table.rows = read_rows(reader, delimiter, roster);
  take_header(table, roster, titles);

  const bool may_be_aligned = table.is_list() && !table.has_header() && delimiter == '\t';
  for (std::string& title : table.header.cells) title = comparable(title);
  table.width = table.is_list() ? 0 : table.header.size();
  for (NameRow& row : table.rows) {
    if (may_be_aligned) std::erase(row.cells, "");
    table.width = std::max(table.width, row.size());
  }
  return table;
}

std::optional<Index> NameTable::titled(std::string_view key) const {
  const auto found = std::ranges::find(header.cells, key, key_of);
  return found == header.cells.end() ? std::nullopt : std::optional(found - header.cells.begin());
}

Index NameTable::column(const std::string& name, std::string_view option) const {
  auto found = std::ranges::find(header.cells, comparable(name));
  if (found == header.cells.end()) found = std::ranges::find(header.cells, caseless(name), caseless);
  if (found == header.cells.end()) found = std::ranges::find(header.cells, caseless("#" + name), caseless);
  if (found != header.cells.end()) return found - header.cells.begin();
  if (const Index number = parse_number<Index>(name).value_or(0); number >= 1 && number <= width) {
    return number - 1;
  }
  throw Error(fmt::format("{}: it has no column {}; give {} one of {}", file, excerpt(name), option,
                          titles_of(all_columns())));
}

std::string NameTable::title_of(Index column) const {
  const std::string_view title = header[column];
  const bool is_its_own = !title.empty() && std::ranges::count(header.cells, title) == 1;
  return is_its_own ? shell_word(title) : std::to_string(column + 1);
}

std::string NameTable::titles_of(const std::vector<Index>& columns) const {
  constexpr std::size_t most_shown = 50;
  std::string titles;
  for (std::size_t place = 0; place < std::min(columns.size(), most_shown); ++place) {
    titles += (place > 0 ? ", " : "") + title_of(columns[place]);
  }
  return columns.size() > most_shown ? titles + ", ..." : titles;
}

std::vector<Index> NameTable::all_columns() const {
  std::vector<Index> columns(width);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

bool is_title_of_samples(std::string_view title) {
  const std::string key = key_of(title);
  return key == "iid" || key == "sample" || key == "sampleid" || key == "samplename";
}

bool is_title_of_families(std::string_view title) {
  std::string key = key_of(title);
  if (key.ends_with("id")) key.resize(key.size() - 2);
  return key_of(title) == "fid" || key == "fam" || key == "family";
}

std::vector<std::string> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find_first_of(separators), text.size());
    if (const std::string_view part = trim(text.substr(0, length)); !part.empty()) parts.emplace_back(part);
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return parts;
}

}  // namespace komet::detail
