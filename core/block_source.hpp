#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <komet/core/calls.hpp>
#include <komet/core/index.hpp>

namespace komet {

/// What a vector is made of: packed calls (CCC, DUO) or real values (PS).
template <class T>
concept VectorElement = std::same_as<T, CallWord> || std::same_as<T, float> || std::same_as<T, double>;

/// The longest vector: products of calls are summed in 32 bits.
inline constexpr Index max_samples = std::numeric_limits<std::int32_t>::max();

/// Beyond this, the number of pairs (`way` 2) or triples overflows an `Index`.
constexpr Index max_vectors(int way) { return way == 2 ? 3'000'000'000 : 2'600'000; }

/// How many elements hold a vector of `samples` samples.
template <VectorElement Element>
constexpr Index vector_length(Index samples) {
  return std::same_as<Element, CallWord> ? detail::divide_up(samples, calls_per_word) : samples;
}

/// What a reader knows of its calls, and CCC and DUO heed.
struct CallTraits {
  /// The default of `Selection::least_shared`.
  Index least_shared = 1;
  /// DUO: the share of a vector that was made low, and high, if its middle is neutral. Otherwise 0.
  double outer_share = 0;
  /// DUO: empty, or for each vector whether over a quarter of its cells are zeros. Shared absence is no link,
  /// so a cell in which two such vectors are low has no value.
  std::vector<bool> often_absent{};
};

/// A set of equally long vectors, numbered from 0, that can be read a block at a time, in any order and
/// more than once.
template <VectorElement Element>
class BlockSource {
 public:
  virtual ~BlockSource() = default;

  [[nodiscard]] virtual Index vector_count() const = 0;
  [[nodiscard]] virtual Index sample_count() const = 0;

  /// Fills `block` with these vectors, one after another, each `vector_length<Element>(sample_count())` long.
  virtual void read(Range vectors, std::span<Element> block) const = 0;

  /// The same for only these elements of each vector, which is what a rank needs when ranks divide the
  /// samples. Override it if they can be had without reading the rest.
  virtual void read_part(Range vectors, Range elements, std::span<Element> block) const {
    const Index length = vector_length<Element>(sample_count());
    const Index step = detail::divide_up(Index{1} << 20, length);
    std::vector<Element> whole;
    for (Index piece = 0; piece < detail::divide_up(vectors.size(), step); ++piece) {
      const Range some = detail::piece_of(vectors, step, piece);
      whole.resize(some.size() * length);
      read(some, whole);
      for (Index vector = 0; vector < some.size(); ++vector) {
        std::copy_n(&whole[vector * length + elements.begin], elements.size(),
                    &block[(piece * step + vector) * elements.size()]);
      }
    }
  }

  /// Like `read`, for the vectors with these numbers. Override it if several can be fetched at once.
  virtual void read_listed(std::span<const Index> numbers, std::span<Element> block) const {
    const Index length = vector_length<Element>(sample_count());
    for (Index place = 0; place < std::ssize(numbers); ++place)
      read({numbers[place], numbers[place] + 1}, block.subspan(place * length, length));
  }

  [[nodiscard]] virtual CallTraits traits() const { return {}; }

  /// Empty, or each sample's sequencing depth in any unit. Shuffles stay among samples of like depth. It may
  /// read the whole input.
  [[nodiscard]] virtual std::vector<double> depths() const { return {}; }

  /// The same samples in all the input's vectors, of which filters may have left too few to show their
  /// ancestry.
  [[nodiscard]] virtual const BlockSource& unfiltered() const { return *this; }
};

using CallSource = BlockSource<CallWord>;

}  // namespace komet
