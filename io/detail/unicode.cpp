#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include <fmt/format.h>
#include <utf8proc.h>

#include <komet/io/detail/text.hpp>
#include <komet/io/detail/unicode.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string normalized(std::string_view name, int more_options) {
  if (std::ranges::all_of(name, [](unsigned char letter) { return letter < 0x80; })) {
    return std::string(trim(name));
  }
  const auto plain_space = [](utf8proc_int32_t letter, void*) -> utf8proc_int32_t {
    return utf8proc_category(letter) == UTF8PROC_CATEGORY_ZS ? ' ' : letter;
  };
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map_custom(
      bytes_of(name), std::ssize(name), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_IGNORE | more_options),
      plain_space, nullptr);
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, std::free);
  if (size == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  return std::string(trim(size < 0 ? name : std::string_view(reinterpret_cast<const char*>(mapped), size)));
}

/// A control character, or one that turns the direction of what follows.
bool acts_on_terminal(char32_t letter) {
  const utf8proc_property_t* property = utf8proc_get_property(static_cast<utf8proc_int32_t>(letter));
  if (property->category == UTF8PROC_CATEGORY_CC) return letter != '\t' && letter != '\n';
  return (letter >= 0x202A && letter <= 0x202E) || (letter >= 0x2066 && letter <= 0x2069);
}

}  // namespace

std::string comparable(std::string_view name) { return normalized(name, 0); }

std::string caseless(std::string_view name) {
  return to_lower(normalized(name, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT));
}

std::optional<char32_t> take_character(std::string_view& text) {
  utf8proc_int32_t letter = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(bytes_of(text), std::ssize(text), &letter);
  text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  return length > 0 ? std::optional<char32_t>(letter) : std::nullopt;
}

}  // namespace komet::detail

namespace komet {

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::optional<char32_t> letter = detail::take_character(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    if (letter && !detail::acts_on_terminal(*letter)) {
      shown += bytes;
      continue;
    }
    for (const char byte : bytes) shown += fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
  }
  return shown;
}

}  // namespace komet
