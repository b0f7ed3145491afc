#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <komet/io/input.hpp>
#include <komet/io/text.hpp>

namespace komet::app {

/// Writes to standard error. The text may quote a file, whose control characters must not reach a terminal.
inline void print_message(std::string_view text) { std::fputs(printable(text).c_str(), stderr); }

/// A line of a closing summary.
inline std::string summary_line(std::string_view name, std::string_view value) {
  return fmt::format("  {:9}{}\n", name, value);
}

inline std::string note_lines(const std::vector<InputNote>& notes) {
  std::string text;
  for (const InputNote& note : notes) text += summary_line("note", note.text);
  return text;
}

}  // namespace komet::app
