#include <algorithm>
#include <array>
#include <iterator>
#include <new>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/csv_reader.hpp>
#include <komet/io/detail/files/line_ending.hpp>
#include <komet/io/detail/files/line_pieces.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

constexpr std::size_t short_line = 4096;

void split_plainly(std::string_view line, char delimiter, CsvRow& row) {
  row.text.resize(line.size());
  char* const text = row.text.data();
  std::size_t size = 0;
  for (std::size_t begin = 0, end = 0; begin <= line.size(); begin = ++end) {
    while (end < line.size() && line[end] != delimiter) ++end;
    for (const char letter : trim(line.substr(begin, end - begin))) text[size++] = letter;
    row.bounds.push_back(size);
  }
  row.text.resize(size);
}

}  // namespace

CsvReader::CsvReader(LineReader lines, char delimiter) : lines_(std::move(lines)), delimiter_(delimiter) {
  csv_init(&parser_, 0);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  // libcsv grows its buffer by this much at a time, and an unclosed quote makes a cell of the whole file.
  csv_set_blk_size(&parser_, std::size_t{1} << 20);
}

bool CsvReader::next() {
  if (ahead_.empty() && digest_) read_ahead();
  if (ahead_.empty()) return read_filled_row();
  row_ = std::move(ahead_.front());
  ahead_.pop_front();
  return true;
}

const CsvRow* CsvReader::ahead(Index count) {
  while (std::ssize(ahead_) < count) {
    CsvRow other = std::exchange(row_, {});
    const bool found = read_filled_row();
    std::swap(other, row_);
    if (!found) return nullptr;
    ahead_.push_back(std::move(other));
  }
  return count == 0 ? &row_ : &ahead_[count - 1];
}

void CsvReader::read_ahead() {
  auto parts = parse_ahead<std::vector<CsvRow>>(
      lines_, [&](LineReader piece) { return CsvReader(std::move(piece), delimiter_).read_piece(digest_); });
  for (std::vector<CsvRow>& rows : parts) std::ranges::move(rows, std::back_inserter(ahead_));
  if (ahead_.empty()) digest_ = nullptr;
}

/// Unset if it ends with what bears on the rows of another piece, or on a message about its own.
std::optional<std::vector<CsvRow>> CsvReader::read_piece(const Digest& digest) {
  std::vector<CsvRow> rows;
  while (read_filled_row()) rows.emplace_back(row_).digest = digest(row_);
  if (lacks_ending_ || row_.empty_row_line > 0) return std::nullopt;
  return rows;
}

bool CsvReader::read_filled_row() {
  row_.digest.reset();
  row_.empty_row_line = 0;
  while (read_row()) {
    if (row_.filled_size() > 0) return true;
    if (row_.size() > 1) row_.empty_row_line = row_.line;
  }
  return false;
}

bool CsvReader::read_row() {
  std::optional<std::string_view> line = lines_.next();
  if (!line) return false;
  lacks_ending_ = lacks_ending(*line, lines_);
  row_.line = lines_.line_number();
  row_.text.clear();
  row_.bounds.resize(1);
  row_ended_ = false;
  // libcsv takes a byte at a time, which is most of the cost of reading millions of short rows.
  if (line->size() < short_line && line->find('"') == std::string_view::npos) {
    split_plainly(*line, delimiter_, row_);
    return true;
  }

  // Strictness keeps an unclosed quote from swallowing rows, but would refuse a bare label such as 3" pot.
  const bool quoted =
      line->starts_with('"') || (line->find('"') != std::string_view::npos &&
                                 line->find(std::string{delimiter_, '"'}) != std::string_view::npos);
  csv_set_opts(&parser_, CSV_REPALL_NL | (quoted ? CSV_STRICT : 0));

  for (Index bytes = 0; line && bytes <= max_line_bytes; line = lines_.next()) {
    bytes += std::ssize(*line) + 1;
    // In pieces, so that a row past the limits is refused before all its cells are held.
    constexpr std::size_t piece = std::size_t{1} << 20;
    for (std::size_t begin = 0; begin < line->size(); begin += piece) {
      parse(line->substr(begin, piece));
      lines_.check_cell_count(row_.size());
    }
    parse("\n");
    if (row_ended_) return true;
    csv_set_opts(&parser_, CSV_REPALL_NL | CSV_STRICT);
  }
  throw Error(fmt::format("{}: line {}: a quote is never closed; close or remove it", name(), row_.line));
}

void CsvReader::parse(std::string_view text) {
  const auto end_cell = [](void* cell, std::size_t size, void* reader) {
    CsvRow& row = static_cast<CsvReader*>(reader)->row_;
    row.text.append(static_cast<const char*>(cell), size);
    row.bounds.push_back(row.text.size());
  };
  const auto end_row = [](int, void* reader) { static_cast<CsvReader*>(reader)->row_ended_ = true; };

  if (csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this) == text.size()) return;
  if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
  throw Error(
      fmt::format("{}: line {}, cell {}: a quote is out of place; quote the whole cell, and double the "
                  "quotes inside it",
                  name(), row_.line, row_.size() + 1));
}

char find_delimiter(std::string_view text, bool decimal_comma) {
  const std::string_view candidates = decimal_comma ? "\t;," : "\t,;";
  std::array<Index, 3> lines{};
  std::array<bool, 3> seen{};
  bool quoted = false;
  bool comment = text.starts_with('#');

  for (std::size_t place = 0; place < text.size(); ++place) {
    const char letter = text[place];
    if (letter == '\n' || letter == '\r') {
      seen = {};
      quoted = false;
      comment = text.substr(place + 1).starts_with('#');
    } else if (letter == '"') {
      quoted = !quoted;
    } else if (const std::size_t found = candidates.find(letter); found != std::string_view::npos) {
      if (!quoted && !comment && !std::exchange(seen[found], true)) ++lines[found];
    }
  }
  return std::ranges::max(lines) == 0 ? ' ' : candidates[std::ranges::max_element(lines) - lines.begin()];
}

}  // namespace komet::detail
