#pragma once

// How a table spells its numbers: the decimal mark, and the mark between thousands.

#include <optional>
#include <string>
#include <string_view>

#include <komet/io/input.hpp>

namespace komet::detail {

/// As `parse_cell`. Once the options name the decimal mark, the other mark may stand between thousands.
std::optional<double> parse_value(std::string_view cell, const InputOptions& options);

/// Whether the cell is a number under either decimal mark, or is missing.
bool could_be_value(std::string_view cell);

/// What to do about a cell that `parse_value` refused, if another decimal mark explains it; otherwise empty.
std::string_view mark_advice(std::string_view cell, const InputOptions& options);

/// Likewise if it only looks like a number.
std::string_view spelling_advice(std::string_view cell);

/// Watches for points that may stand between thousands, as in `1.250`.
class PointWatch {
 public:
  PointWatch(const InputOptions& options, char delimiter)
      : is_settled_(options.decimal_comma || options.decimal_point), has_semicolons_(delimiter == ';') {}

  void see(std::string_view cell, double value, Index line) {
    if (!is_settled_ && value != 0) weigh(cell, line);
  }

  /// As if it had seen the cells that another has, which come later.
  void add(const PointWatch& later);

  /// Refuses the table if its points could as well mark thousands.
  void check(const std::string& file) const;

 private:
  void weigh(std::string_view cell, Index line);

  bool is_settled_;
  bool has_semicolons_;
  Index whole_ = 0;
  Index pointed_ = 0;
  bool ends_in_zero_ = false;
  std::string example_;
  Index example_line_ = 0;
};

}  // namespace komet::detail
