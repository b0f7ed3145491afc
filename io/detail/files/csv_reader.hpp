#pragma once

#include <any>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <csv.h>

#include <komet/io/detail/files/line_reader.hpp>

namespace komet::detail {

/// The cells of one row, without their quotes and the spaces around them.
struct CsvRow {
  Index line = 0;            ///< Where it starts.
  Index empty_row_line = 0;  ///< Of a row of empty cells that was passed over just above, or 0.
  std::string text;
  std::vector<std::size_t> bounds{0};
  mutable std::any digest{};  ///< What a thread has made of it, if it was read ahead, for the taking.

  [[nodiscard]] Index size() const { return std::ssize(bounds) - 1; }
  [[nodiscard]] std::string_view operator[](Index cell) const {
    return {text.data() + bounds[cell], bounds[cell + 1] - bounds[cell]};
  }

  /// The size without the empty cells at the end, which spreadsheets add.
  [[nodiscard]] Index filled_size() const {
    Index count = size();
    while (count > 0 && bounds[count - 1] == bounds[count]) --count;
    return count;
  }

  /// Whether it has `width` cells, and only empty ones after them.
  [[nodiscard]] bool fits(Index width) const { return size() >= width && filled_size() <= width; }
};

/// Splits delimited text into rows and cells, as RFC 4180 describes.
class CsvReader {
 public:
  CsvReader(LineReader lines, char delimiter);
  ~CsvReader() { csv_free(&parser_); }
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;

  /// Moves to the next row that has anything in it; false at the end of the file.
  bool next();

  using Digest = std::function<std::any(const CsvRow&)>;

  /// From here on, all threads split the rows ahead of `next`, and call `digest` for each. They leave off at
  /// anything unusual, such as a fault or a quoted line break.
  void read_on_threads(Digest digest) { digest_ = std::move(digest); }

  /// The row that `count` calls of `next` would give, or null. It is valid until `next` is called.
  const CsvRow* ahead(Index count);

  /// Whether the last line that was read has no line ending.
  [[nodiscard]] bool lacks_last_ending() const { return lacks_ending_; }

  [[nodiscard]] const CsvRow& row() const { return row_; }
  [[nodiscard]] const std::string& name() const { return lines_.name(); }

 private:
  void read_ahead();
  std::optional<std::vector<CsvRow>> read_piece(const Digest& digest);
  bool read_filled_row();
  bool read_row();
  void parse(std::string_view text);

  LineReader lines_;
  char delimiter_;
  csv_parser parser_{};
  CsvRow row_;
  std::deque<CsvRow> ahead_;
  Digest digest_;
  bool row_ended_ = false;
  bool lacks_ending_ = false;
};

/// Of tab, comma and semicolon, the one that is on the most lines of `text`; a space if there is none. A tie
/// goes to tab, then to comma unless that is the decimal mark.
char find_delimiter(std::string_view text, bool decimal_comma);

}  // namespace komet::detail
