#pragma once

// Numbers and text as people read and type them, the same in every locale.

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include <komet/core/index.hpp>

namespace komet {

/// `1,249,975,000`.
std::string count_text(double count);
inline std::string count_text(Index count) { return count_text(static_cast<double>(count)); }

/// `1 row`, `1,024 rows`.
std::string counted(Index count, std::string_view noun);

/// `18.6 GiB`.
std::string size_text(double bytes);

/// `0.42 s`, `3 min 05 s`, `2 h 10 min`, `41 days`.
std::string duration_text(double seconds);

/// With `\xHH` for each byte that is not UTF-8, or that a terminal would act on, but for tabs and line feeds.
std::string printable(std::string_view text);

/// Of ASCII's letters only.
inline std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

/// Without the spaces and tabs around it.
constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) text.remove_prefix(1);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  return text;
}

/// The number that is the whole of `text`.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace komet
