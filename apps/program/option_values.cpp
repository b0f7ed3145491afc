#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include <komet/apps/program/option_values.hpp>
#include <komet/core/error.hpp>
#include <komet/io/text.hpp>

namespace komet::app {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
  throw UsageError(fmt::format("'{}' is not {}", text, expected));
}

/// The bytes in one of a unit, or 0 if it is none.
double bytes_in(std::string_view text) {
  const std::string unit = to_lower(text);
  if (unit.empty() || unit == "b") return 1;
  const auto power = std::string_view("kmgtp").find(unit.front());
  const std::string rest = unit.substr(1);
  if (power == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib")) return 0;
  return std::pow(1024.0, power + 1);
}

}  // namespace

double parse_number(std::string_view text) {
  const auto slash = text.find('/');
  const auto above = komet::parse_number<double>(text.substr(0, slash));
  const auto below =
      slash == std::string_view::npos ? 1.0 : komet::parse_number<double>(text.substr(slash + 1));
  if (!above || !below || !std::isfinite(*below) || !std::isfinite(*above / *below)) {
    refuse(text, "a number such as 0.7 or 2/3");
  }
  return *above / *below;
}

std::vector<double> parse_numbers(std::string_view text) {
  std::vector<double> numbers;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    numbers.push_back(parse_number(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return numbers;
}

Index parse_count(std::string_view text, Index least, Index most) {
  const auto count = komet::parse_number<Index>(text);
  if (count && *count >= least && *count <= most) return *count;
  refuse(text, most == std::numeric_limits<Index>::max()
                   ? fmt::format("a whole number of {} or more", least)
                   : fmt::format("a whole number from {} to {}", least, most));
}

Index parse_size(std::string_view text) {
  const std::size_t unit = text.find_last_of("0123456789") + 1;
  const double bytes =
      komet::parse_number<double>(text.substr(0, unit)).value_or(0) * bytes_in(text.substr(unit));
  if (std::isnan(bytes) || bytes < 1 || bytes > 0x1p62) refuse(text, "a size such as 64K, 500M or 1.5G");
  return static_cast<Index>(bytes);
}

Grid parse_grid(std::string_view text) {
  if (std::ranges::count(text, ',') != 2) refuse(text, "three numbers of ranks such as 4,1,2");
  const auto count = [&](std::size_t begin, std::size_t end) {
    return static_cast<int>(parse_count(text.substr(begin, end - begin), 1, std::numeric_limits<int>::max()));
  };
  const std::size_t first = text.find(',');
  const std::size_t last = text.rfind(',');
  return {count(0, first), count(first + 1, last), count(last + 1, text.size())};
}

Index parse_position(std::string_view text) {
  std::string digits(text);
  // A comma anywhere else could be a decimal mark.
  for (Index place = std::ssize(digits) - 4; place > 0 && digits[place] == ','; place -= 4)
    digits.erase(place, 1);
  const double position = komet::parse_number<double>(digits).value_or(-1);
  if (position < 0 || position > 0x1p53 || position != std::trunc(position))
    refuse(text, "a whole number of base pairs");
  return static_cast<Index>(position);
}

char parse_delimiter(std::string_view text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (text.size() != 1) refuse(text, "one character, tab or space");
  return text.front();
}

}  // namespace komet::app
