#include <array>
#include <cstdint>

#include <komet/analysis/detail/markup.hpp>
#include <komet/io/detail/unicode.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {

std::string escaped(std::string_view text) {
  const std::string valid = printable(text);
  std::string result;
  for (std::string_view rest = valid; !rest.empty();) {
    const char32_t code = take_character(rest).value_or(U'?');
    // Some readers of GML know only these four by name, and none by number.
    if (const std::size_t named = std::u32string_view(U"&<>\"").find(code); named != std::string::npos) {
      result += std::array{"&amp;", "&lt;", "&gt;", "&quot;"}[named];
    } else if (code == 0xFFFE || code == 0xFFFF) {
      result += code == 0xFFFE ? R"(\xEF\xBF\xBE)" : R"(\xEF\xBF\xBF)";
    } else if (code < ' ' || code > '~') {
      result.append("&#").append(std::to_string(std::uint32_t{code})).append(";");
    } else {
      result += static_cast<char>(code);
    }
  }
  return result;
}

std::string shortened(std::string_view text, std::size_t characters) {
  std::string_view rest = text;
  for (std::size_t count = 1; count < characters && !rest.empty(); ++count) take_character(rest);
  const std::string_view kept = text.substr(0, text.size() - rest.size());
  if (!rest.empty()) take_character(rest);
  return rest.empty() ? std::string(text) : std::string(kept) + "…";
}

}  // namespace komet::detail
