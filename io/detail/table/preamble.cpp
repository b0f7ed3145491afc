#include <algorithm>
#include <string>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/csv_reader.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/table/preamble.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// A spreadsheet that saves the file again may quote and pad any line.
constexpr std::string_view padding = "\t ,;\"";
constexpr std::string_view line_endings = "\r\n";

/// Takes the next word off `text`.
std::string_view take_word(std::string_view& text, std::string_view separators) {
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(word.size());
  return word;
}

bool starts_as_geo(std::string_view text) {
  std::string_view line = take_word(text, line_endings);
  const std::string_view word = take_word(line, padding);
  return word.starts_with("!Series_") || word.starts_with("!Sample_") ||
         word == "!series_matrix_table_begin" || word == "^DATABASE" || word == "^DATASET";
}

/// Returns the delimiter, which is a tab unless a spreadsheet has saved the file.
char pass_geo_remarks(LineReader& lines, std::vector<InputNote>& notes) {
  const Index first = lines.line_number();
  while (std::optional<std::string_view> line = lines.next()) {
    const std::string_view word = take_word(*line, padding);
    if (word != "!series_matrix_table_begin" && word != "!dataset_table_begin") continue;
    add_note(notes, "remark_lines", lines.line_number() - first, "line", "of GEO's remarks skipped");
    const char delimiter = find_delimiter(lines.preview(), false);
    return delimiter == ' ' ? '\t' : delimiter;
  }
  throw Error(fmt::format(
      "{}: it starts as GEO's files do, but has no line !series_matrix_table_begin; fetch the whole "
      "series matrix, or give --skip-lines with the number of lines above the header",
      lines.name()));
}

std::optional<Preamble::Sizes> find_gct_sizes(std::string_view text) {
  std::string_view first = take_word(text, line_endings);
  const std::string_view version = take_word(first, padding);
  if (version != "#1.2" && version != "#1.3") return std::nullopt;

  std::string_view second = take_word(text, line_endings);
  const auto take_count = [&] { return parse_number<Index>(take_word(second, padding)); };
  const std::optional<Index> rows = take_count();
  const std::optional<Index> columns = take_count();
  if (!rows || !columns) return std::nullopt;
  if (version == "#1.2") return Preamble::Sizes{*rows, *columns};
  return Preamble::Sizes{*rows, *columns, take_count().value_or(0), take_count().value_or(0)};
}

}  // namespace

Preamble read_preamble(LineReader& lines, const InputOptions& options, std::vector<InputNote>& notes) {
  for (Index line = 0; line < options.skip_lines; ++line) {
    if (!lines.next()) break;
  }
  Preamble preamble{.is_geo = starts_as_geo(lines.preview()), .sizes = find_gct_sizes(lines.preview())};
  for (Index left = preamble.sizes ? 2 : 0; left > 0;) {
    if (!lines.next().value_or("end").empty()) --left;
  }
  const char found = preamble.is_geo ? pass_geo_remarks(lines, notes)
                                     : find_delimiter(lines.preview(), options.decimal_comma);
  preamble.delimiter = options.delimiter.value_or(found);
  return preamble;
}

}  // namespace komet::detail
