// Every rank runs every test.

#include <cmath>

#include <gmock/gmock.h>

#include <komet/analysis/detail/pca/components.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/io/detail/synthetic/random.hpp>
#include <komet/metrics/detail/search.hpp>

#include "checks.hpp"

namespace komet::test {
namespace {

/// From the definition, a pair at a time. Copies of -1 are missing.
double relationship(const std::vector<std::vector<int>>& copies, const PcaSettings& choice, Index first,
                    Index second) {
  double sum = 0;
  double called = 0;
  for (std::size_t variant = 0; variant < copies.size(); ++variant) {
    const std::vector<int>& calls = copies[variant];
    if (!choice.variants[variant] || calls[first] < 0 || calls[second] < 0) continue;
    double alleles = 0;
    double founders = 0;
    for (std::size_t sample = 0; sample < calls.size(); ++sample) {
      if (!choice.founders[sample] || calls[sample] < 0) continue;
      alleles += calls[sample];
      ++founders;
    }
    const double p = alleles / (2 * founders);
    if (p > 0 && p < 1) sum += (calls[first] - 2 * p) * (calls[second] - 2 * p) / (2 * p * (1 - p));
    ++called;
  }
  return sum / called;
}

TEST(Relationships, FollowTheDefinition) {
  constexpr Index samples = 210;
  constexpr Index variants = 600;
  constexpr Index length = vector_length<CallWord>(samples);
  detail::Random random(3, 0);
  PcaSettings choice{.communicator = world()};
  for (Index sample = 0; sample < samples; ++sample) choice.founders.push_back(sample % 5 != 0);
  std::vector<std::vector<int>> copies(variants);
  std::vector<CallWord> words(variants * length, missing_word);
  for (Index variant = 0; variant < variants; ++variant) {
    choice.variants.push_back(variant % 7 != 0);
    const double frequency = variant == 1 ? 0 : random.uniform();
    for (Index sample = 0; sample < samples; ++sample) {
      // Only the last ranks meet missing calls.
      const bool missing = variant > 400 && random.uniform() < 0.1;
      const int count =
          static_cast<int>(random.uniform() < frequency) + static_cast<int>(random.uniform() < frequency);
      copies[variant].push_back(missing ? -1 : count);
      if (!missing)
        set_call(&words[variant * length], sample, std::array{Call::low, Call::middle, Call::high}[count]);
    }
  }
  detail::Triangle<double> matrix = detail::relationship_matrix(
      detail::eigen::Device(), MemorySource<CallWord>(words, variants, samples), choice);
  for (Index column = 0; column < samples; column += 39) {
    for (Index row = column; row < samples; row += 14) {
      EXPECT_NEAR(matrix.column(column)[row - column], relationship(copies, choice, row, column), 1e-13);
    }
  }
}

TEST(PrincipalCoordinates, RestoreDistancesAlongALine) {
  // Rows of equal sums, whose Bray-Curtis distances are those of 0, 0.1, 0.2 and 0.9.
  const std::vector<double> cells{0, 10, 1, 9, 2, 8, 9, 1};
  const auto search = [&](const ResultSink& sink, const Tuning& tuning) {
    detail::search(2, MemorySource<double>(cells, 4, 2), Ps(), {}, sink, tuning);
  };
  const PrincipalComponents found =
      detail::coordinates_of(detail::eigen::Device(), 4, search, {.components = 2, .communicator = world()});
  EXPECT_THAT(found.values, testing::Pointwise(testing::DoubleNear(1e-14), {0.5, 0.0}));
  EXPECT_NEAR(found.total, 0.5, 1e-14);
  if (world().rank() > 0) return;
  EXPECT_THAT(found.scores,
              testing::Pointwise(testing::DoubleNear(1e-7), {-0.3, -0.2, -0.1, 0.6, 0., 0., 0., 0.}));
}

}  // namespace
}  // namespace komet::test
