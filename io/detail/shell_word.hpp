#pragma once

#include <string>
#include <string_view>

#include <komet/io/text.hpp>

namespace komet::detail {

/// Any bytes in quotes, so that a shell takes them as one argument and runs none of them. Unlike an
/// `excerpt`, it can be pasted into a command.
inline std::string shell_word(std::string_view text) {
  const bool is_plain = text.find_first_of("\t\n") == std::string_view::npos && printable(text) == text;
  std::string word = is_plain ? "'" : "$'";
  for (const char letter : text) {
    if (letter == '\'') {
      word += is_plain ? R"('\'')" : R"(\x27)";
    } else if (!is_plain && (letter == '\\' || letter == '\t' || letter == '\n')) {
      word += letter == '\\' ? R"(\\)" : letter == '\t' ? R"(\t)" : R"(\n)";
    } else {
      word += letter;
    }
  }
  return printable(word + "'");
}

}  // namespace komet::detail
