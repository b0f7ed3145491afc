#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

#include <komet/analysis/detail/call_products.hpp>
#include <komet/core/detail/widest_vectors.hpp>

namespace komet::detail {
namespace {

constexpr Index words_a_line = 8;

/// A tile's variants lie too far apart for the hardware to foresee the next.
[[gnu::always_inline]] inline void prefetch_variant(const CallTile& tile, Index variant) {
  if (variant >= tile.variants) return;
  const CallWord* const row = tile.first + variant * tile.stride;
  for (Index word = 0; word < tile.words; word += words_a_line) __builtin_prefetch(row + word);
  __builtin_prefetch(row + tile.words - 1);
}

/// The sum for every word of calls, as a table for each of its bytes.
class WordSums {
 public:
  /// `add_term(sum, place, code)` adds what the call with this code is worth at this place in the word.
  template <class AddTerm>
  void fill(const AddTerm& add_term) {
    for (Index byte = 0; byte < bytes; ++byte) {
      std::array<Octet, 16> lower;
      std::array<Octet, 16> upper;
      for (int codes = 0; codes < 16; ++codes) {
        add_term(lower[codes], 4 * byte, codes % 4);
        add_term(lower[codes], 4 * byte + 1, codes / 4);
        add_term(upper[codes], 4 * byte + 2, codes % 4);
        add_term(upper[codes], 4 * byte + 3, codes / 4);
      }
      Octet* entry = &tables_[byte * table_stride];
      for (const Octet& high : upper) {
        for (const Octet& low : lower) *entry++ = {high.front + low.front, high.back + low.back};
      }
    }
  }

  void add_to(Octet& sum, CallWord word) const {
    static_assert(sizeof(Octet) == 1 << 6);
    const Octet* const tables = tables_.data();
    Octet::Half front = sum.front;
    Octet::Half back = sum.back;
    for (Index byte = 0; byte < bytes; ++byte) {
      // An offset in bytes comes out of the word in two instructions, where an index takes five.
      const CallWord offset = std::rotr(word, static_cast<int>(8 * byte) - 6) & 255 * sizeof(Octet);
      const auto* const table = reinterpret_cast<const char*>(tables + byte * table_stride);
      const Octet& entry = *reinterpret_cast<const Octet*>(table + offset);
      front += entry.front;
      back += entry.back;
    }
    sum.front = front;
    sum.back = back;
  }

 private:
  static constexpr Index bytes = sizeof(CallWord);
  /// Padded, or the commonest entry of every table would fall in one set of the cache.
  static constexpr Index table_stride = 256 + 9;

  std::vector<Octet> tables_ = std::vector<Octet>(bytes * table_stride);
};

/// Squares of 32 by 32 calls, side by side.
using CallSquares = std::array<std::array<CallWord, words_a_line>, calls_per_word>;

/// Swaps the corners of each square, then those of its quarters, and so on.
template <Index side = calls_per_word / 2>
void transpose_squares(CallSquares& squares) {
  constexpr CallWord lower = ~CallWord{0} / ((CallWord{1} << 2 * side) + 1);
  for (Index first = 0; first < calls_per_word; first += 2 * side) {
    for (Index row = first; row < first + side; ++row) {
      for (Index square = 0; square < words_a_line; ++square) {
        const CallWord change = (squares[row][square] >> 2 * side ^ squares[row + side][square]) & lower;
        squares[row][square] ^= change << 2 * side;
        squares[row + side][square] ^= change;
      }
    }
  }
  if constexpr (side > 1) transpose_squares<side / 2>(squares);
}

/// Gives each sample of these words a word of its calls in these variants, which are at most 32.
void gather_by_sample(const CallTile& tile, Range variants, Range words, std::span<CallWord> by_sample) {
  CallSquares squares{};
  for (Index row = 0; row < variants.size(); ++row) {
    const CallWord* const line = tile.first + (variants.begin + row) * tile.stride + words.begin;
    // A copy of a known length needs no call.
    if (words.size() == words_a_line) {
      for (Index word = 0; word < words_a_line; ++word) squares[row][word] = line[word];
    } else {
      std::copy_n(line, words.size(), squares[row].begin());
    }
  }
  transpose_squares(squares);
  for (Index word = 0; word < words.size(); ++word) {
    for (Index place = 0; place < calls_per_word; ++place)
      by_sample[(words.begin + word) * calls_per_word + place] = squares[place][word];
  }
}

}  // namespace

void add_over_samples(const CallTile& tile, std::span<const Octet> samples, std::span<Octet> sums) {
  static constexpr CallValues copies{0, 1, 0, 2};
  WordSums table;
  const Index stride = round_up_to_odd(tile.variants, words_a_line);
  const auto by_word = std::make_unique_for_overwrite<CallWord[]>(tile.words * stride);
  with_widest_vectors([&, tile, sums, stride, columns = by_word.get()] {
    for (Index variant = 0; variant < tile.variants; ++variant) {
      prefetch_variant(tile, variant + 8);
      for (Index word = 0; word < tile.words; ++word)
        columns[word * stride + variant] = tile.first[variant * tile.stride + word];
    }
    for (Index word = 0; word < tile.words; ++word) {
      const Octet* const own = &samples[word * calls_per_word];
      table.fill([&](Octet& sum, Index place, int code) { sum.add(copies[code], own[place]); });
      for (Index variant = 0; variant < tile.variants; ++variant)
        table.add_to(sums[variant], columns[word * stride + variant]);
    }
  });
}

void add_over_variants(const CallTile& tile, std::span<const CallValues> values,
                       std::span<const Octet> variants, std::span<Octet> sums) {
  WordSums table;
  std::vector<CallWord> by_sample(tile.words * calls_per_word);
  with_widest_vectors([&, tile, sums] {
    for (Index piece = 0; piece < divide_up(tile.variants, calls_per_word); ++piece) {
      const Range some = piece_of({0, tile.variants}, calls_per_word, piece);
      for (Index line = 0; line < divide_up(tile.words, words_a_line); ++line)
        gather_by_sample(tile, some, piece_of({0, tile.words}, words_a_line, line), by_sample);
      table.fill([&](Octet& sum, Index place, int code) {
        if (place < some.size()) sum.add(values[some.begin + place][code], variants[some.begin + place]);
      });
      for (Index place = 0; place < calls_per_word; ++place) {
        prefetch_variant(tile, some.end + place);
        for (Index sample = place * tile.words; sample < (place + 1) * tile.words; ++sample)
          table.add_to(sums[sample], by_sample[sample]);
      }
    }
  });
}

}  // namespace komet::detail
