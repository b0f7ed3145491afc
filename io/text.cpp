#include <array>
#include <cmath>
#include <cstddef>

#include <fmt/format.h>

#include <komet/io/text.hpp>

namespace komet {

std::string count_text(double count) {
  std::string text = fmt::format("{:.0f}", count);
  for (auto place = std::ssize(text) - 3; place > 0; place -= 3) text.insert(place, 1, ',');
  return text;
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string size_text(double bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, units[unit]);
}

std::string duration_text(double seconds) {
  constexpr double day = 86'400;
  if (seconds >= 10 * day) return count_text(seconds / day) + " days";
  const long whole = std::lround(seconds);
  if (whole < 10) return fmt::format("{:.2f} s", seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace komet
