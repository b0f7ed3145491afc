#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <komet/io/text.hpp>

// ASCII only, so that a file reads the same in every locale.

namespace komet::detail {

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

constexpr std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

/// A piece of a file, quoted and cut so that it fits a message of one line.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace komet::detail
