#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <komet/core/index.hpp>
#include <komet/io/detail/files/file.hpp>

namespace komet::detail {

inline constexpr Index max_line_bytes = Index{256} << 20;
inline constexpr Index max_line_cells = Index{1} << 24;

/// The lines of a text file, plain or gzipped. A line ends with LF, CRLF or CR.
class LineReader {
 public:
  /// Fills some of the buffer, and returns how much: 0 at the end.
  using Supply = std::function<Index(std::span<char>)>;

  /// Between two lines.
  struct Place {
    std::string_view text;
    Index lines_before;
  };

  explicit LineReader(File file);
  LineReader(std::string name, Supply supply);

  /// The next line without its ending, valid until the next call.
  std::optional<std::string_view> next();

  /// Takes many of the next lines at once, for threads to parse: as readers of a few each, which number them
  /// as this one would, and are valid until its next call. There are none at the end of the file.
  std::vector<LineReader> next_pieces();

  [[nodiscard]] Place place() const { return {unread_, line_number_}; }

  /// To the place of one of the last pieces, so that its lines come again.
  void go_back_to(const Place& earlier) {
    unread_ = {earlier.text.begin(), unread_.end()};
    line_number_ = earlier.lines_before;
  }

  /// For a file whose writer ends every line: `next` then refuses a last line that is not ended.
  void require_last_ending() { needs_last_ending_ = true; }

  /// Some of the text that comes next, which may stop in the middle of a line.
  [[nodiscard]] std::string_view preview() const { return unread_; }

  [[nodiscard]] const std::string& name() const { return name_; }

  /// That of the line last read, from 1.
  [[nodiscard]] Index line_number() const { return line_number_; }

  /// Refuses the line last read if it has more than `max_line_cells`.
  void check_cell_count(Index cells) const {
    if (cells > max_line_cells) refuse_length(line_number_, max_line_cells, "cells");
  }

 private:
  /// A piece of `whole`.
  LineReader(const LineReader& whole, std::string_view text);

  void start();
  void read_more(Index bytes);
  void make_room(Index bytes);
  [[nodiscard]] Index text_before_nul(std::string_view fresh);
  [[noreturn]] void refuse_length(Index line, Index limit, std::string_view unit) const;

  std::string name_;
  Supply supply_;
  std::unique_ptr<char[]> buffer_;  ///< A string would clear it, on one thread.
  Index capacity_ = 0;
  std::string_view unread_;
  std::exception_ptr failure_;  ///< Of reading on. It waits until the lines before it have been taken.
  Index line_bytes_ = 0;        ///< The mean of the last pieces.
  bool ended_ = false;
  bool needs_last_ending_ = false;
  Index line_number_ = 0;
};

}  // namespace komet::detail
