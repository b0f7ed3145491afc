#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace komet::detail {

/// The form in which names are compared: Unicode's NFC, without invisible characters and without the spaces
/// around it. Bytes that are not UTF-8 only lose the blanks around them.
std::string comparable(std::string_view name);

/// The same without regard to case, or to the width of letters.
std::string caseless(std::string_view name);

/// Removes the first character from `text`, which is not empty; or the first byte, if that starts none.
std::optional<char32_t> take_character(std::string_view& text);

}  // namespace komet::detail
