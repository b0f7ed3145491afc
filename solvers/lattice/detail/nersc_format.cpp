#include <bit>
#include <charconv>
#include <cmath>
#include <istream>
#include <limits>
#include <map>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/lattice/detail/nersc_format.hpp>

namespace komet::detail::lattice {
namespace {

constexpr std::string_view two_rows = "4D_SU3_GAUGE";
constexpr std::string_view three_rows = "4D_SU3_GAUGE_3x3";

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

/// A header's `KEY = value` lines. Of a key that repeats, the first value that is not empty counts.
class Entries {
 public:
  Entries(std::istream& file, const std::string& name) : name_(name) {
    // The limit keeps a file of another kind from being read whole.
    std::string start(std::size_t{1} << 20, '\0');
    file.read(start.data(), std::ssize(start));
    start.resize(file.gcount());
    file.clear();
    if (!start.starts_with("BEGIN_HEADER")) {
      throw Error(fmt::format("{} is no NERSC gauge file: it does not start with BEGIN_HEADER", name));
    }
    for (std::size_t begin = 0, end = 0; (end = start.find('\n', begin)) != std::string::npos;
         begin = end + 1) {
      const std::string_view line = trimmed(std::string_view(start).substr(begin, end - begin));
      if (line == "END_HEADER") {
        file.seekg(static_cast<std::streamoff>(end + 1));
        return;
      }
      const std::size_t sign = line.find('=');
      if (sign != std::string_view::npos && sign + 1 < line.size()) {
        values_.emplace(trimmed(line.substr(0, sign)), trimmed(line.substr(sign + 1)));
      }
    }
    throw Error(fmt::format("{}: the header has no END_HEADER; the file is cut short or damaged", name));
  }

  [[nodiscard]] bool has(const std::string& key) const { return values_.contains(key); }

  [[nodiscard]] const std::string& text(const std::string& key) const {
    if (!has(key))
      throw Error(fmt::format(
          "{}: the header lacks {}, which the format requires; have the program that wrote the file add it",
          name_, key));
    return values_.at(key);
  }

  template <class T>
  [[nodiscard]] T number(const std::string& key, std::string_view expected, auto... base) const {
    std::string digits = text(key);
    if (digits.starts_with('+')) digits.erase(0, 1);
    if (sizeof...(base) > 0 && digits.starts_with("0x")) digits.erase(0, 2);
    const char* const last = digits.data() + digits.size();
    T value{};
    const auto [end, failure] = std::from_chars(digits.data(), last, value, base...);
    if (failure != std::errc() || end != last) refuse(key, expected);
    return value;
  }

  [[noreturn]] void refuse(const std::string& key, std::string_view expected) const {
    throw Error(
        fmt::format("{}: the header's {} is '{:.40}', and must be {}", name_, key, text(key), expected));
  }

 private:
  std::string name_;
  std::map<std::string, std::string> values_;
};

/// Grid takes a bare IEEE32 as little-endian, and MILC writes big-endian with no word of it. A row of a link
/// has length 1, and with its bytes reversed any other. The checksum and the plaquette then confirm the
/// choice.
NerscFormat with_order_of_first_link(NerscFormat format, std::istream& file) {
  std::vector<char> bytes(format.link_bytes());
  const std::streampos start = file.tellg();
  file.read(bytes.data(), std::ssize(bytes));
  file.clear();
  file.seekg(start);
  const auto error_with = [&](bool big_endian) {
    format.big_endian = big_endian;
    Link link{};
    format.decode(bytes, std::span(&link, 1));
    double squares = 0;
    for (const Complex& entry : link[0]) squares += std::norm(entry);
    return std::isnan(squares) ? std::numeric_limits<double>::infinity() : std::abs(std::log(squares));
  };
  const bool is_big = error_with(true) <= error_with(false);
  format.big_endian = is_big;
  return format;
}

NerscFormat format_of(const Entries& entries, std::istream& file) {
  const std::string& type = entries.text("DATATYPE");
  if (type != two_rows && type != three_rows) {
    entries.refuse("DATATYPE", fmt::format("{} or {}", two_rows, three_rows));
  }
  const std::string numbers = entries.has("FLOATING_POINT") ? entries.text("FLOATING_POINT") : "IEEE32";
  for (const int bytes : {4, 8}) {
    for (const std::string_view order : {"", "BIG", "LITTLE"}) {
      if (numbers != fmt::format("IEEE{}{}", 8 * bytes, order)) continue;
      const NerscFormat format{
          .rows = type == two_rows ? 2 : 3, .number_bytes = bytes, .big_endian = order == "BIG"};
      return order.empty() ? with_order_of_first_link(format, file) : format;
    }
  }
  entries.refuse("FLOATING_POINT", "IEEE32BIG, IEEE64BIG, IEEE32LITTLE or IEEE64LITTLE");
}

int shift_of(const NerscFormat& format, int byte) {
  return 8 * (format.big_endian ? format.number_bytes - 1 - byte : byte);
}

std::uint32_t sum_of_words(std::uint64_t bits) { return static_cast<std::uint32_t>(bits + (bits >> 32)); }

}  // namespace

std::uint32_t NerscFormat::decode(std::span<const char> bytes, std::span<Link> links) const {
  std::uint32_t checksum = 0;
  auto next = bytes.begin();
  const auto take = [&]() -> double {
    std::uint64_t bits = 0;
    for (int byte = 0; byte < number_bytes; ++byte) {
      bits |= std::uint64_t{static_cast<unsigned char>(*next++)} << shift_of(*this, byte);
    }
    checksum += sum_of_words(bits);
    if (number_bytes == 8) return std::bit_cast<double>(bits);
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  };
  for (Link& link : links) {
    for (ColourVector& row : std::span(link).first(rows)) {
      for (Complex& entry : row) entry = Complex{take(), take()};
    }
    if (rows == 2) link[2] = third_row(link[0], link[1]);
  }
  return checksum;
}

std::uint32_t NerscFormat::encode(std::span<const Link> links, std::span<char> bytes) const {
  std::uint32_t checksum = 0;
  auto next = bytes.begin();
  const auto put = [&](double number) {
    const std::uint64_t bits = number_bytes == 8 ? std::bit_cast<std::uint64_t>(number)
                                                 : std::bit_cast<std::uint32_t>(static_cast<float>(number));
    for (int byte = 0; byte < number_bytes; ++byte)
      *next++ = static_cast<char>(bits >> shift_of(*this, byte));
    checksum += sum_of_words(bits);
  };
  for (const Link& link : links) {
    for (const ColourVector& row : std::span(link).first(rows)) {
      for (const Complex& entry : row) {
        put(entry.real());
        put(entry.imag());
      }
    }
  }
  return checksum;
}

NerscHeader read_nersc_header(std::istream& file, const std::string& name) {
  const Entries entries(file, name);
  NerscHeader header{.format = format_of(entries, file),
                     .checksum = entries.number<std::uint32_t>("CHECKSUM", "up to 8 hexadecimal digits", 16),
                     .plaquette = entries.number<double>("PLAQUETTE", "a number"),
                     .link_trace = entries.number<double>("LINK_TRACE", "a number")};
  const std::string expected = fmt::format("even, from 2 to {}", largest_extent);
  for (int axis = 0; axis < axes; ++axis) {
    const std::string key = fmt::format("DIMENSION_{}", axis + 1);
    header.extents[axis] = entries.number<Index>(key, expected);
    if (!is_valid_extent(header.extents[axis])) entries.refuse(key, expected);
  }
  return header;
}

std::string text_of(const NerscHeader& header) {
  const NerscFormat& format = header.format;
  std::string text = fmt::format("BEGIN_HEADER\nHDR_VERSION = 1.0\nDATATYPE = {}\nSTORAGE_FORMAT = 1.0\n",
                                 format.rows == 2 ? two_rows : three_rows);
  for (int axis = 0; axis < axes; ++axis) {
    text += fmt::format("DIMENSION_{} = {}\n", axis + 1, header.extents[axis]);
  }
  for (int axis = 0; axis < axes; ++axis) text += fmt::format("BOUNDARY_{} = PERIODIC\n", axis + 1);
  return text + fmt::format(
                    "CHECKSUM = {:08x}\nLINK_TRACE = {:.12f}\nPLAQUETTE = {:.12f}\nSEQUENCE_NUMBER = 1\n"
                    "CREATOR = Komet\nFLOATING_POINT = IEEE{}{}\nEND_HEADER\n",
                    header.checksum, header.link_trace, header.plaquette, 8 * format.number_bytes,
                    format.big_endian ? "BIG" : "LITTLE");
}

}  // namespace komet::detail::lattice
