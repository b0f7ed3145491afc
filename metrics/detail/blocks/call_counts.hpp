#pragma once

// The counts of a vector's calls, with which its summary starts.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

#include <komet/core/calls.hpp>
#include <komet/metrics/detail/blocks/job_facts.hpp>
#include <komet/metrics/detail/kernels/checkpoints.hpp>

namespace komet::detail {

/// The order of the counts of some samples.
struct CallCount {
  enum Kind : std::uint8_t { lows, highs, present, kinds };
};

inline Checkpoints call_checkpoints(const JobFacts& job) {
  const Index grain = std::max<Index>(job.step_words, 3);
  return {job.length, grain, std::max<Index>(Checkpoints::most * grain, 32), job.may_stop_part_way()};
}

/// Writes a count of each kind. Call it through `with_widest_vectors`: a CPU that has those also counts bits
/// in one instruction.
template <class Count>
void count_calls(std::span<const CallWord> words, Count* counts) {
  Index lower = 0;
  Index upper = 0;
  Index both = 0;
  // The like bits of two words fill one.
  const auto add_two = [&](CallWord one, CallWord other) {
    const CallWord lowers = (one & call_bits) | (other << 1 & ~call_bits);
    const CallWord uppers = (one >> 1 & call_bits) | (other & ~call_bits);
    lower += std::popcount(lowers);
    upper += std::popcount(uppers);
    both += std::popcount(lowers & uppers);
  };
  for (std::size_t word = 1; word < words.size(); word += 2) add_two(words[word - 1], words[word]);
  if (words.size() % 2 != 0) add_two(words.back(), 0);
  const Index calls = std::ssize(words) * calls_per_word;
  counts[CallCount::lows] = static_cast<Count>(calls - lower - upper + both);
  counts[CallCount::highs] = static_cast<Count>(both);
  counts[CallCount::present] = static_cast<Count>(calls - upper + both);
}

/// The same for each checkpoint, from the one before it to the end.
template <class Count>
void count_calls(const Checkpoints& stops, const CallWord* words, Count* counts) {
  // The words are read in rising order, which the CPU fetches ahead of.
  for (int stop = 1; stop <= stops.count; ++stop) {
    const Range part = stops.before(stop);
    count_calls({words + part.begin, words + part.end}, counts + Index{stop - 1} * CallCount::kinds);
  }
  for (int place = (stops.count - 1) * CallCount::kinds - 1; place >= 0; --place)
    counts[place] += counts[place + CallCount::kinds];
}

/// The lengths of some samples' signs along (1, 1, ...) and across it. By the Cauchy-Schwarz inequality, the
/// product of two vectors' signs is within the product of the second lengths of that of the first.
struct SignLengths {
  float along;
  float across;

  template <class Count>
  static SignLengths of(const Count* counts, Index samples) {
    const Index sum = counts[CallCount::highs] - counts[CallCount::lows];
    const Index spread = (counts[CallCount::highs] + counts[CallCount::lows]) * samples - sum * sum;
    return {static_cast<float>(static_cast<double>(sum) / std::sqrt(samples)),
            static_cast<float>(std::sqrt(spread) / std::sqrt(samples))};
  }
};

}  // namespace komet::detail
