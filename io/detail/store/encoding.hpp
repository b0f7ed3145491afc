#pragma once

// The bytes of a store, as docs/store.md lays them down. Stores outlive programs, so none of this may change.

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include <komet/core/error.hpp>
#include <komet/core/index.hpp>
#include <komet/core/labels.hpp>

namespace komet::detail {

static_assert(std::endian::native == std::endian::little, "stores are little-endian");

/// CRC-32, as in gzip. It goes on from that of any `earlier` bytes.
std::uint32_t checksum_of(std::string_view bytes, std::uint32_t earlier = 0);

inline void put_number(std::string& bytes, Index number) {
  auto rest = static_cast<std::uint64_t>(number);
  for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
  bytes += static_cast<char>(rest);
}

inline void put_text(std::string& bytes, std::string_view text) {
  put_number(bytes, std::ssize(text));
  bytes += text;
}

template <class Fixed>
void put_fixed(std::string& bytes, const Fixed& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Takes back, in order, what was put.
class Decoder {
 public:
  /// `name` is that of the file, for messages. Both must outlive the decoder.
  Decoder(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name) {}

  Index number() {
    std::uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      require(shift < 64);
      const auto byte = fixed<std::uint8_t>();
      number |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return static_cast<Index>(number);
    }
  }

  Index number_below(Index end) {
    const Index value = number();
    require(value >= 0 && value < end);
    return value;
  }

  /// The length of a list whose items follow.
  Index length() { return number_below(std::ssize(rest_)); }

  std::string_view text() { return take(length()); }

  template <class Fixed>
  Fixed fixed() {
    Fixed value;
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  void require(bool holds) const {
    if (!holds) refuse();
  }

 private:
  [[noreturn]] void refuse() const;

  std::string_view take(Index count) {
    require(count <= std::ssize(rest_));
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view rest_;
  std::string_view name_;
};

/// Four letters each: `KMT1`, `RECS` and `UNIT`.
enum class EntryKind : std::uint32_t { start = 0x3154'4D4B, chunk = 0x5343'4552, commit = 0x5449'4E55 };

/// What comes before each entry of a chunk file.
struct EntryHeader {
  EntryKind kind;
  std::uint32_t length;
  std::uint32_t body_checksum;
  std::uint32_t own_checksum;

  /// It has one of its own, since a damaged length would otherwise look like a file that was cut short.
  [[nodiscard]] std::uint32_t due_checksum() const {
    return checksum_of({reinterpret_cast<const char*>(this), sizeof *this - sizeof own_checksum});
  }
};

/// One list of a store's labels, which has the number of its entries and then those.
struct EncodedList {
  Index count = 0;
  std::string entries{};
};

/// In the store's order.
std::array<EncodedList, 5> encode_labels(const Labels& labels);
Labels decode_labels(Decoder bytes, Index vectors);

}  // namespace komet::detail
