#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include <komet/io/detail/files/pieces.hpp>
#include <komet/io/detail/read/packed_calls.hpp>

namespace komet::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "packed bytes are copied straight into words");

constexpr Index word_bytes = sizeof(CallWord);

void swap_low_and_high(std::span<CallWord> words) {
  for (CallWord& word : words) word ^= 3 * (~(word ^ word >> 1) & call_bits);
}

class PackedCalls final : public CallSource {
 public:
  PackedCalls(std::unique_ptr<ByteSource> bytes, PackedLayout layout)
      : bytes_(std::move(bytes)), layout_(std::move(layout)) {}

  [[nodiscard]] Index vector_count() const override { return layout_.vectors; }
  [[nodiscard]] Index sample_count() const override { return layout_.samples; }

  void read(Range vectors, std::span<CallWord> block) const override {
    read_part(vectors, {0, vector_length<CallWord>(layout_.samples)}, block);
  }

  void read_part(Range vectors, Range elements, std::span<CallWord> block) const override {
    if (elements.size() == 0) return;
    run_in_pieces(
        "komet::read_calls", vectors, elements.size() * word_bytes, [&](Range piece, int /*worker*/) {
          read_piece(
              piece, elements,
              block.subspan((piece.begin - vectors.begin) * elements.size(), piece.size() * elements.size()));
        });
  }

  void read_listed(std::span<const Index> numbers, std::span<CallWord> block) const override {
    const Index length = vector_length<CallWord>(layout_.samples);
    for_each_on_host("komet::read_calls", std::ssize(numbers), [&](Index place) {
      read_piece({numbers[place], numbers[place] + 1}, {0, length}, block.subspan(place * length, length));
    });
  }

 private:
  void read_piece(Range piece, Range elements, std::span<CallWord> own) const {
    const Index whole = packed_size(layout_.samples);
    const Range part = overlap_of({elements.begin * word_bytes, elements.end * word_bytes}, {0, whole});
    const auto packed = std::as_writable_bytes(own).first(piece.size() * part.size());
    bytes_->read_rows(layout_.offset + piece.begin * whole + part.begin, whole, part.size(), packed);
    // Vectors that do not fill their last word move apart in place, and so the last moves first.
    for (Index vector = piece.end - 1; vector >= piece.begin; --vector) {
      const auto words = own.subspan((vector - piece.begin) * elements.size(), elements.size());
      if (part.size() % word_bytes != 0) {
        const auto bytes = std::as_writable_bytes(words);
        std::memmove(bytes.data(), &packed[(vector - piece.begin) * part.size()], part.size());
        std::ranges::fill(bytes.subspan(part.size()), std::byte{0});
      }
      if (layout_.recode != nullptr) layout_.recode(words);
      if (!layout_.swapped.empty() && layout_.swapped[vector]) swap_low_and_high(words);
      if (part.end == whole) pad(words.back(), layout_.samples);
    }
  }

  std::unique_ptr<ByteSource> bytes_;
  PackedLayout layout_;
};

}  // namespace

std::unique_ptr<CallSource> read_packed_calls(std::unique_ptr<ByteSource> bytes, PackedLayout layout) {
  return std::make_unique<PackedCalls>(std::move(bytes), std::move(layout));
}

}  // namespace komet::detail
