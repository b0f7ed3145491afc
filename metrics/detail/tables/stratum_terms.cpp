#include <algorithm>
#include <cmath>
#include <numeric>

#include <komet/metrics/detail/tables/stratum_terms.hpp>

namespace komet::detail {
namespace {

using ByCall = std::array<double, counts_per_stratum>;

ByCall weights_of(int weight, int weights, double centre) {
  if (weights == 1) return {-1 - centre, -centre, 0, 1 - centre};
  return weight == 0 ? ByCall{1, 0, 0, 0} : ByCall{0, 0, 0, 1};
}

}  // namespace

void count_by_stratum(const CallWord* calls, std::span<const int> strata, std::span<std::int32_t> counts) {
  std::ranges::fill(counts, 0);
  const Index whole_words = std::ssize(strata) / calls_per_word;
  for (Index word = 0; word < whole_words; ++word) {
    const int* const own = &strata[word * calls_per_word];
    const CallWord packed = calls[word];
    // One counter after another would each wait for the last.
    if (std::ssize(counts) == counts_per_stratum) {
      for (CallWord call = 0; call < counts_per_stratum; ++call) {
        const CallWord unlike = packed ^ (call * call_bits);
        counts[call] += static_cast<std::int32_t>(sum_fields(~(unlike | unlike >> 1) & call_bits));
      }
      continue;
    }
    KOMET_UNROLL_FULLY
    for (int call = 0; call < calls_per_word; ++call)
      ++counts[own[call] * counts_per_stratum + (packed >> 2 * call & 3)];
  }
  for (Index sample = whole_words * calls_per_word; sample < std::ssize(strata); ++sample)
    ++counts[strata[sample] * counts_per_stratum + static_cast<Index>(get_call(calls, sample))];
}

void write_stratum_terms(const StratumTerms& layout, const VectorSums& sums, const std::int32_t* counts,
                         float* terms) {
  const auto write = [&](Index term, double value) {
    terms[term * StratumTerms::panel] = static_cast<float>(value);
  };
  const double centre = mean_sign(sums);
  write(StratumTerms::centre, centre);
  for (int weight = 0; weight < layout.weights; ++weight) {
    const ByCall weights = weights_of(weight, layout.weights, centre);
    double length = 0;
    for (Index stratum = 0; stratum < layout.strata; ++stratum) {
      const std::span own(counts + stratum * counts_per_stratum, counts_per_stratum);
      const double size = std::accumulate(own.begin(), own.end(), 0.0);
      double sum = 0;
      // Over the pairs of samples, which makes it exactly 0 for a constant vector.
      double squared_differences = 0;
      for (std::size_t call = 0; call < own.size(); ++call) {
        sum += own[call] * weights[call];
        for (std::size_t other = 0; other < call; ++other) {
          const double difference = weights[call] - weights[other];
          squared_differences += difference * difference * own[call] * own[other];
        }
      }
      const double root = std::sqrt(std::max(size, 1.0));
      write(StratumTerms::presence + stratum, (size - own[static_cast<int>(Call::missing)]) / root);
      write(layout.means(weight) + stratum, sum / root);
      write(layout.variances(weight) + stratum,
            size > 1 ? squared_differences / (size * std::sqrt(size - 1)) : 0);
      length += sum / root * (sum / root);
    }
    write(layout.length(weight), std::sqrt(length));
  }
}

}  // namespace komet::detail
