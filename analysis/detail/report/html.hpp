#pragma once

// The parts of a page. Each takes plain text and gives markup, so that nothing else need escape anything.

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <komet/analysis/detail/markup.hpp>
#include <komet/analysis/detail/report/figures.hpp>

namespace komet::detail::html {

inline std::string element(std::string_view tag, std::string_view text, std::string_view style = {}) {
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, style.empty() ? "" : fmt::format(" class=\"{}\"", style),
                     escaped(text));
}

/// This one takes markup.
inline std::string division(std::string_view style, std::string_view markup) {
  return fmt::format("<div class=\"{}\">\n{}</div>\n", style, markup);
}

/// The link holds the whole picture, which spares the page a script.
inline std::string figure(const Figure& figure) {
  std::string address = "data:image/svg+xml,";
  for (const char letter : figure.svg) {
    const bool reserved = std::string_view("\"#%&<>").find(letter) != std::string_view::npos;
    address += reserved ? fmt::format("%{:02X}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return fmt::format(
      "<figure>{}<figcaption>{} <a download=\"{}.svg\" href=\"{}\">Save as SVG</a></figcaption></figure>\n",
      figure.svg, escaped(figure.caption), figure.name, address);
}

using Row = std::vector<std::string>;

/// `kinds` has a letter for each column: `n` for numbers, `t` for text. The header may be empty.
inline std::string table(std::string_view kinds, const Row& header, const std::vector<Row>& rows) {
  std::string markup = "<table>\n";
  const auto add = [&](std::string_view tag, const Row& row) {
    markup += "<tr>";
    for (std::size_t cell = 0; cell < row.size(); ++cell)
      markup += element(tag, row[cell], kinds[cell] == 'n' ? "number" : "");
    markup += "</tr>\n";
  };
  if (!header.empty()) add("th", header);
  for (const Row& row : rows) add("td", row);
  return division("table", markup + "</table>\n");
}

}  // namespace komet::detail::html
