#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <functional>
#include <span>
#include <vector>

#include <komet/core/block_source.hpp>

namespace komet::detail {

/// Pairs for a `way` of 2, and triples for 3.
constexpr double tuples_among(Index vectors, int way) {
  double tuples = 1;
  for (int taken = 0; taken < way; ++taken) {
    tuples = tuples * static_cast<double>(std::max<Index>(vectors - taken, 0)) / (taken + 1);
  }
  return tuples;
}

/// Whether the source is sure to have `enough` pairs or triples with a value in every cell, and so with all
/// their rows. It reads only until it is. Vectors have a CCC and a DUO with each other if they lack few
/// samples or, where one shared sample will do, are all called in the same. A vector that is not all zeros
/// has a PS with every other.
template <VectorElement Element>
bool surely_has_defined_pairs(const BlockSource<Element>& source, const std::function<bool(double)>& enough,
                              int way = 2, Index least_shared = 1) {
  constexpr Index block_bytes = Index{1} << 22;
  const Range all{0, source.vector_count()};
  const Index length = vector_length<Element>(source.sample_count());
  if (length == 0) return false;
  const Index step = divide_up(block_bytes, length * Index{sizeof(Element)});

  const std::vector<bool> often_absent = source.traits().often_absent;
  std::vector<Element> block;
  std::array<Index, calls_per_word> present{};
  for (Index piece = 0; piece < divide_up(all.size(), step); ++piece) {
    const Range vectors = piece_of(all, step, piece);
    block.resize(vectors.size() * length);
    source.read(vectors, block);
    for (Index vector = 0; vector < vectors.size(); ++vector) {
      const auto elements = std::span(block).subspan(vector * length, length);
      if constexpr (std::same_as<Element, CallWord>) {
        if (!often_absent.empty() && often_absent[vectors.begin + vector]) continue;
        if (least_shared > 1) {
          Index missing = source.sample_count() - length * calls_per_word;
          for (const CallWord word : elements) missing += std::popcount(word >> 1 & ~word & call_bits);
          present[0] += way * missing <= source.sample_count() - least_shared;
          continue;
        }
        for (Index sample = 0; sample < calls_per_word; ++sample) {
          present[sample] += get_call(elements.data(), sample) != Call::missing;
        }
      } else {
        present[0] += std::ranges::any_of(elements, [](Element value) { return value > 0; });
      }
    }
    const Index most = std::ranges::max(present);
    if (enough(std::same_as<Element, CallWord>
                   ? tuples_among(most, way)
                   : tuples_among(all.size(), way) - tuples_among(all.size() - most, way))) {
      return true;
    }
  }
  return false;
}

}  // namespace komet::detail
