#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/split_mix.hpp>
#include <komet/io/detail/prepare/scan.hpp>
#include <komet/io/detail/store/encoding.hpp>

namespace komet::detail {

template <VectorElement Element>
std::uint32_t checksum_of_vector(std::span<const Element> elements) {
  return checksum_of({reinterpret_cast<const char*>(elements.data()), elements.size_bytes()});
}

/// Unmixed, vectors could change places and leave the sum as it was.
constexpr std::uint64_t fingerprint_term(Index vector, std::uint32_t checksum) {
  return split_mix(static_cast<std::uint64_t>(vector) << 32 | checksum);
}

/// A sum of a hash of each of these vectors, so that the fingerprints of an input's parts add up to its own.
template <VectorElement Element>
std::uint64_t fingerprint_of(const BlockSource<Element>& source, Range vectors, Index memory = ample_memory) {
  std::vector<std::uint64_t> sums(host_worker_count());
  for_each_vector(source, vectors, memory, [&](Index vector, std::span<const Element> elements, int worker) {
    sums[worker] += fingerprint_term(vector, checksum_of_vector(elements));
  });
  return std::accumulate(sums.begin(), sums.end(), std::uint64_t{0});
}

}  // namespace komet::detail
