#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/io/store/encoding.hpp>

namespace komet::detail {

/// A sum of a hash of each of these vectors, so that the fingerprints of an input's parts add up to its own.
template <VectorElement Element>
std::uint64_t fingerprint_of(const BlockSource<Element>& source, Range vectors) {
  constexpr Index block_bytes = Index{1} << 22;
  const Index length = vector_length<Element>(source.sample_count());
  const Index vector_bytes = length * Index{sizeof(Element)};
  const Index step = divide_up(block_bytes, std::max<Index>(vector_bytes, 1));

  std::uint64_t sum = 0;
  std::vector<Element> block;
  std::vector<std::uint64_t> hashes;
  for (Index piece = 0; piece < divide_up(vectors.size(), step); ++piece) {
    const Range some = piece_of(vectors, step, piece);
    block.resize(some.size() * length);
    hashes.resize(some.size());
    source.read(some, block);
    for_each_on_host("komet::fingerprint", some.size(), [&](Index vector) {
      const char* bytes = reinterpret_cast<const char*>(block.data() + vector * length);
      std::uint64_t hash = static_cast<std::uint64_t>(some.begin + vector) << 32 |
                           checksum_of({bytes, static_cast<std::size_t>(vector_bytes)});
      // SplitMix64's mixer. Without it, vectors could change places and leave the sum as it was.
      hash = (hash ^ hash >> 30) * 0xBF58'476D'1CE4'E5B9;
      hash = (hash ^ hash >> 27) * 0x94D0'49BB'1331'11EB;
      hashes[vector] = hash ^ hash >> 31;
    });
    sum = std::accumulate(hashes.begin(), hashes.end(), sum);
  }
  return sum;
}

}  // namespace komet::detail
