#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <string>

#include <komet/io/detail/read/table_cell.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

bool says_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 8> spellings{"", "na", "n/a", "#n/a", "<na>", "null", "none", "."};
  return cell.size() <= 4 && std::ranges::find(spellings, to_lower(cell)) != spellings.end();
}

std::optional<double> parse_with_decimal_comma(std::string_view cell) {
  // Beside a decimal comma, a point separates thousands.
  if (cell.find('.') != std::string_view::npos) return std::nullopt;
  std::string number(cell);
  std::ranges::replace(number, ',', '.');
  return parse_number<double>(number);
}

}  // namespace

std::optional<double> parse_cell(std::string_view cell, bool decimal_comma) {
  // Most cells of most tables are counts, which parse several times faster as integers.
  if (const auto count = parse_number<std::uint32_t>(cell)) return *count;

  cell = trim(cell);
  if (cell.size() > 1 && cell[0] == '+' && cell[1] != '-') cell.remove_prefix(1);
  if (const auto number = decimal_comma ? parse_with_decimal_comma(cell) : parse_number<double>(cell)) {
    return number;
  }
  if (says_missing(cell)) return std::numeric_limits<double>::quiet_NaN();
  return std::nullopt;
}

}  // namespace komet::detail
