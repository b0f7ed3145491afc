#include <algorithm>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/read/table_cell.hpp>
#include <komet/io/detail/table/numbers.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// The number if its digits before the decimal mark stand in threes, as in `1,250,000.5`.
std::optional<double> parse_grouped(std::string_view cell, bool decimal_comma) {
  const char separator = decimal_comma ? '.' : ',';
  const std::string_view digits = cell.substr(cell.starts_with('-') ? 1 : 0);
  const std::string_view whole = digits.substr(0, digits.find(decimal_comma ? ',' : '.'));
  if (whole.size() < 5 || whole[0] == '0' || whole.size() % 4 == 0) return std::nullopt;

  std::string plain(cell.substr(0, cell.size() - digits.size()));
  for (std::size_t place = 0; place < whole.size(); ++place) {
    const bool is_gap = (whole.size() - place) % 4 == 0;
    if (is_gap ? whole[place] != separator : !is_digit(whole[place])) return std::nullopt;
    if (!is_gap) plain += whole[place];
  }
  return parse_cell(plain.append(digits.substr(whole.size())), decimal_comma);
}

std::optional<double> parse_with(std::string_view cell, bool decimal_comma) {
  const std::optional<double> value = parse_cell(cell, decimal_comma);
  return value ? value : parse_grouped(cell, decimal_comma);
}

}  // namespace

std::optional<double> parse_value(std::string_view cell, const InputOptions& options) {
  return options.decimal_comma || options.decimal_point ? parse_with(cell, options.decimal_comma)
                                                        : parse_cell(cell, false);
}

bool could_be_value(std::string_view cell) { return parse_with(cell, false) || parse_with(cell, true); }

std::string_view mark_advice(std::string_view cell, const InputOptions& options) {
  const bool fits_comma = parse_with(cell, true).has_value();
  const bool fits_point = parse_with(cell, false).has_value();
  if (!fits_comma && !fits_point) return {};
  if (options.decimal_comma || options.decimal_point) {
    return "its decimal mark is not the one that was named; save all the numbers with one mark, and name "
           "that";
  }
  if (fits_comma && fits_point) {
    return "give --decimal-point if its comma marks thousands, or --decimal-comma if it marks decimals";
  }
  return fits_comma ? "give --decimal-comma, which also lets points mark thousands"
                    : "give --decimal-point, which lets commas mark thousands";
}

std::string_view spelling_advice(std::string_view cell) {
  if (std::ranges::count_if(cell, is_digit) * 2 < std::ssize(cell)) return {};
  if (cell.find(';') != std::string_view::npos) return "give --delimiter ';' if that is between the cells";
  return "save numbers plainly, within the range of a double and without units or thousands separators";
}

void PointWatch::weigh(std::string_view cell, Index line) {
  if (cell.size() <= 3 && std::ranges::all_of(cell, is_digit)) {
    ++whole_;
  } else if (parse_grouped(cell, true)) {
    ends_in_zero_ = ends_in_zero_ || cell.ends_with('0');
    if (pointed_++ > 0) return;
    example_ = cell;
    example_line_ = line;
  } else {
    // A program that marks thousands writes neither 1250 nor 0.25.
    is_settled_ = std::ranges::any_of(cell, is_digit) && (cell.size() > 4 || cell[0] != '-');
  }
}

void PointWatch::add(const PointWatch& later) {
  if (pointed_ == 0) {
    example_ = later.example_;
    example_line_ = later.example_line_;
  }
  is_settled_ = is_settled_ || later.is_settled_;
  ends_in_zero_ = ends_in_zero_ || later.ends_in_zero_;
  whole_ += later.whole_;
  pointed_ += later.pointed_;
}

void PointWatch::check(const std::string& file) const {
  if (is_settled_ || pointed_ == 0) return;
  // Whoever writes three decimals writes 40.000, and whoever trims zeros writes 1.25 before long.
  constexpr Index few = 3;
  constexpr Index many = 30;
  const bool is_odd =
      whole_ > 0 && (ends_in_zero_ || pointed_ >= many || (pointed_ >= few && whole_ >= pointed_));
  if (!has_semicolons_ && !is_odd) return;
  throw Error(
      fmt::format("{}: line {}: every point in the table has three digits after it, so the one in {} could "
                  "mark thousands; give "
                  "--decimal-comma if it does, or --decimal-point if it marks decimals",
                  file, example_line_, excerpt(example_)));
}

}  // namespace komet::detail
