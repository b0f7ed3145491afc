#pragma once

#include <memory>
#include <span>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/io/detail/files/byte_source.hpp>

namespace komet::detail {

/// The genotype with 0, 1 or 2 copies of allele 1.
constexpr Call call_with_copies(Index copies) { return static_cast<Call>(copies | copies >> 1); }

/// Makes the calls past the last sample missing, in a vector's last word.
constexpr void pad(CallWord& last, Index samples) {
  const Index used = samples % calls_per_word;
  const CallWord padding = used == 0 ? 0 : ~CallWord{0} << 2 * used;
  last = (last & ~padding) | (missing_word & padding);
}

/// Fills one vector's `words` with `call_of(sample)`, in the order of the samples, and pads the last.
template <class CallOf>
void pack_calls(Index samples, std::span<CallWord> words, const CallOf& call_of) {
  for (Index word = 0; word < std::ssize(words); ++word) {
    const Range piece = piece_of({0, samples}, calls_per_word, word);
    CallWord calls = piece.size() < calls_per_word ? missing_word << 2 * piece.size() : 0;
    for (Index place = 0; place < piece.size(); ++place) {
      calls |= static_cast<CallWord>(call_of(piece.begin + place)) << 2 * place;
    }
    words[word] = calls;
  }
}

/// Turns a format's 2-bit codes into those of `Call`, in place.
using Recode = void (*)(std::span<CallWord>);

/// Vectors of 2-bit codes, four to a byte from its lowest bits up, each starting on a new byte.
struct PackedLayout {
  Index offset = 0;
  Index vectors = 0;
  Index samples = 0;
  Recode recode = nullptr;      ///< Null if the codes are already those of `Call`.
  std::vector<bool> swapped{};  ///< Empty, or for each vector whether low and high change places.
};

constexpr Index packed_size(Index samples) { return divide_up(samples, 4); }

std::unique_ptr<CallSource> read_packed_calls(std::unique_ptr<ByteSource> bytes, PackedLayout layout);

}  // namespace komet::detail
