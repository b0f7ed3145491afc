#pragma once

// How a label becomes a cell of a table, and comes back.
//
// A label that a spreadsheet would run, or a terminal act on, is guarded: it gets an apostrophe before it, as
// OWASP advises, and `\xHH` for each byte of a control character. So is a label that only looks guarded, and
// therefore no two labels give the same cell.

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include <komet/io/detail/text.hpp>

namespace komet::detail {

/// A lone sign and a negative number are no formulas.
inline bool is_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  if (text.empty() || text == "-" || text == "+") return false;
  if (text[0] == '-') return (!is_digit(text[1]) && text[1] != '.') || !parse_number<double>(text);
  return text[0] == '=' || text[0] == '+' || text[0] == '@' || text[0] == '\t' || text[0] == '\r';
}

/// The bytes of the control character at the start of `text`, or 0. Quotes take care of tabs and line feeds.
inline std::size_t control_length(std::string_view text) {
  const auto first = static_cast<std::uint8_t>(text[0]);
  if (first < ' ' || first == 0x7F) return first != '\t' && first != '\n' ? 1 : 0;
  return first == 0xC2 && text.size() > 1 && (static_cast<std::uint8_t>(text[1]) & 0xE0) == 0x80 ? 2 : 0;
}

inline bool needs_guard(std::string_view label) {
  for (std::size_t place = 0; place < label.size(); ++place) {
    if (control_length(label.substr(place)) > 0) return true;
  }
  const std::size_t apostrophes = std::min(label.find_first_not_of('\''), label.size());
  return is_formula(label.substr(apostrophes)) || (apostrophes > 0 && label.find("\\x") != label.npos);
}

inline std::string guarded(std::string_view label) {
  if (!needs_guard(label)) return std::string(label);
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string cell = "'";
  while (!label.empty()) {
    const std::size_t length = label.starts_with("\\x") ? 1 : control_length(label);
    if (length == 0) cell += label[0];
    for (const char letter : label.substr(0, length)) {
      const auto byte = static_cast<std::uint8_t>(letter);
      cell += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
    label.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return cell;
}

/// Undoes `guarded`, and leaves any other text as it is.
inline void unguard(std::string& cell) {
  if (!cell.starts_with('\'')) return;
  std::string label;
  for (std::string_view rest = std::string_view(cell).substr(1); !rest.empty();) {
    std::uint8_t byte = 0;
    const bool is_escape = rest.starts_with("\\x") && rest.size() >= 4 &&
                           std::from_chars(rest.data() + 2, rest.data() + 4, byte, 16).ptr == rest.data() + 4;
    label += is_escape ? static_cast<char>(byte) : rest[0];
    rest.remove_prefix(is_escape ? 4 : 1);
  }
  if (guarded(label) == cell) cell = label;
}

inline std::string label_in(std::string_view cell) {
  std::string label(cell);
  unguard(label);
  return label;
}

/// As spreadsheets, R and pandas expect.
inline std::string quoted_cell(std::string_view text) {
  std::string cell = "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

/// A label as a cell of tab-separated text, in quotes only if it would not read back whole without.
inline std::string tsv_cell(std::string_view label) {
  std::string text = guarded(label);
  const auto ends_cell = [](char letter) { return letter == '\t' || letter == '\n' || letter == '"'; };
  if (trim(text) == text && std::ranges::none_of(text, ends_cell)) return text;
  return quoted_cell(text);
}

}  // namespace komet::detail
