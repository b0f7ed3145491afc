#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/io/detail/synthetic/random.hpp>

namespace komet::detail {

struct Shuffle {
  std::uint64_t seed = 0;
  Index round = 0;
  std::span<const int> groups{};  ///< Empty, or one for each sample.
  /// Vectors that lack the same samples share fewer, and score wilder, than they would with their gaps moved.
  bool missing_calls_stay = false;
};

/// Another source with each vector shuffled. How depends on the seed, the round and the vector's number
/// alone, and so not on threads, ranks or blocks.
template <VectorElement Element>
class ShuffledSource final : public BlockSource<Element> {
 public:
  ShuffledSource(const BlockSource<Element>& source, const Shuffle& shuffle)
      : source_(source),
        seed_(Random(shuffle.seed, shuffle.round).bits()),
        missing_calls_stay_(shuffle.missing_calls_stay) {
    for (std::int32_t sample = 0; sample < source.sample_count(); ++sample) {
      groups_[shuffle.groups.empty() ? 0 : shuffle.groups[sample]].push_back(sample);
    }
  }

  [[nodiscard]] Index vector_count() const override { return source_.vector_count(); }
  [[nodiscard]] Index sample_count() const override { return source_.sample_count(); }

  void read(Range vectors, std::span<Element> block) const override {
    source_.read(vectors, block);
    const Index length = vector_length<Element>(sample_count());
    for_each_on_host("komet::shuffle", vectors.size(), [&](Index number) {
      Random random(seed_, vectors.begin + number);
      shuffle_vector(block.subspan(number * length, length), random);
    });
  }

  [[nodiscard]] CallTraits traits() const override { return source_.traits(); }

 private:
  /// Fisher and Yates's. `std::shuffle` differs between standard libraries.
  template <class Cell>
  static void shuffle_among(std::span<const std::int32_t> samples, Cell* cells, Random& shared) {
    // A copy stays in a register.
    Random random = shared;
    for (Index left = std::ssize(samples); left > 1; --left) {
      const auto chosen = static_cast<Index>(random.uniform() * static_cast<double>(left));
      std::swap(cells[samples[left - 1]], cells[samples[chosen]]);
    }
    shared = random;
  }

  void shuffle_vector(std::span<Element> vector, Random& random) const {
    if constexpr (std::same_as<Element, CallWord>) {
      std::vector<Call> calls(vector.size() * calls_per_word);
      // A byte at a time, which a CPU vectorizes.
      const std::span bytes(reinterpret_cast<std::uint8_t*>(vector.data()), vector.size_bytes());
      Call* const each = calls.data();
      for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        const std::uint8_t four = bytes[byte];
        for (int call = 0; call < 4; ++call) each[4 * byte + call] = static_cast<Call>(four >> 2 * call & 3);
      }
      shuffle_calls(calls, random);
      for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        int four = 0;
        for (int call = 0; call < 4; ++call) four |= static_cast<int>(each[4 * byte + call]) << 2 * call;
        bytes[byte] = static_cast<std::uint8_t>(four);
      }
    } else {
      for (const auto& group : groups_) shuffle_among(group.second, vector.data(), random);
    }
  }

  void shuffle_calls(std::span<Call> calls, Random& random) const {
    const bool has_fixed = missing_calls_stay_ && std::memchr(calls.data(), static_cast<int>(Call::missing),
                                                              sample_count()) != nullptr;
    std::vector<std::int32_t> called;
    for (const auto& group : groups_) {
      if (has_fixed) {
        called = group.second;
        std::erase_if(called, [&](std::int32_t sample) { return calls[sample] == Call::missing; });
      }
      shuffle_among(has_fixed ? called : group.second, calls.data(), random);
    }
  }

  const BlockSource<Element>& source_;
  std::uint64_t seed_;
  bool missing_calls_stay_;
  std::map<int, std::vector<std::int32_t>> groups_;
};

}  // namespace komet::detail
