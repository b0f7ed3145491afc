// The streamed method against the exact one. Every rank runs every test.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include <komet/analysis/detail/pca/components.hpp>
#include <komet/core/error.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/io/detail/synthetic/random.hpp>

#include "checks.hpp"

namespace komet::test {
namespace {

/// Three populations of unequal sizes, which give two components. It counts the variants that are read.
class ThreePeoples final : public CallSource {
 public:
  using Chance = std::function<double(Index variant, Index sample)>;

  ThreePeoples(Index variants, Index samples, const Chance& missing = {})
      : variants_(variants),
        samples_(samples),
        words_(variants * vector_length<CallWord>(samples), missing_word) {
    detail::Random random(5, 0);
    for (Index variant = 0; variant < variants; ++variant) {
      const std::array frequencies{random.uniform(0.1, 0.9), random.uniform(0.2, 0.7),
                                   random.uniform(0.3, 0.6)};
      for (Index sample = 0; sample < samples; ++sample) {
        if (missing && random.uniform() < missing(variant, sample)) continue;
        const double frequency = frequencies[sample % 7 % 3];
        const int first = random.uniform() < frequency ? 1 : 0;
        const int copies = first + (random.uniform() < frequency ? 1 : 0);
        set_call(&words_[variant * vector_length<CallWord>(samples)], sample,
                 static_cast<Call>(copies + copies / 2));
      }
    }
  }

  [[nodiscard]] Index vector_count() const override { return variants_; }
  [[nodiscard]] Index sample_count() const override { return samples_; }
  void read(Range vectors, std::span<CallWord> block) const override {
    reads += vectors.size();
    MemorySource<CallWord>(words_, variants_, samples_).read(vectors, block);
  }

  [[nodiscard]] PrincipalComponents find(std::optional<PcaMethod> method) {
    settings.method = method;
    return detail::components_of(detail::eigen::Device(), *this, settings);
  }

  /// |Ax - vx| / v for the relationship matrix itself, on rank 0.
  [[nodiscard]] std::vector<double> true_residuals(const PrincipalComponents& found) const {
    detail::Triangle<double> matrix = detail::relationship_matrix(detail::eigen::Device(), *this, settings);
    std::vector<double> residuals;
    for (Index component = 0; component < std::ssize(found.scores) / samples_; ++component) {
      const double* const score = &found.scores[component * samples_];
      double squares = 0;
      for (Index row = 0; row < samples_; ++row) {
        double entry = -found.values[component] * score[row];
        for (Index column = 0; column < samples_; ++column)
          entry += matrix.column(std::min(row, column))[std::abs(row - column)] * score[column];
        squares += entry * entry;
      }
      residuals.push_back(std::sqrt(squares) / found.values[component]);
    }
    return residuals;
  }

  PcaSettings settings{.components = 3, .communicator = world()};
  mutable Index reads = 0;

 private:
  Index variants_;
  Index samples_;
  std::vector<CallWord> words_;
};

/// Every other sample lacks the same third of the variants.
double missing_by_batch(Index variant, Index sample) { return variant % 3 == 0 && sample % 2 == 0 ? 1 : 0; }

TEST(StreamedPca, MatchesTheExactMethod) {
  ThreePeoples cohort(700, 150);
  for (Index variant = 0; variant < 700; ++variant)
    cohort.settings.variants.push_back(variant % 7 != 0 && variant > 90);
  for (Index sample = 0; sample < 150; ++sample) cohort.settings.founders.push_back(sample % 5 != 0);
  cohort.settings.components = 10;
  const PrincipalComponents exact = cohort.find(std::nullopt);
  const PrincipalComponents streamed = cohort.find(PcaMethod::streamed);
  EXPECT_EQ(exact.method, PcaMethod::exact);
  EXPECT_EQ(streamed.method, PcaMethod::streamed);
  EXPECT_THAT(streamed.values, testing::Pointwise(testing::DoubleNear(1e-9), exact.values));
  EXPECT_NEAR(streamed.total, exact.total, 1e-10);
  EXPECT_THAT(streamed.scores, testing::Pointwise(testing::DoubleNear(1e-4), exact.scores));
  const std::vector<double> residuals = cohort.true_residuals(streamed);
  for (std::size_t one = 0; one < residuals.size(); ++one) {
    const ComponentAccuracy& accuracy = streamed.accuracy.at(one);
    EXPECT_NEAR(accuracy.residual, residuals[one], 1e-12);
    EXPECT_TRUE(accuracy.is_settled);
    EXPECT_EQ(accuracy.departure, 0);
    if (one == 0 || one + 1 == residuals.size()) continue;
    const double gap =
        std::min(exact.values[one - 1] - exact.values[one], exact.values[one] - exact.values[one + 1]);
    EXPECT_EQ(accuracy.stands_clear, gap >= 0.01 * exact.values[one]) << one;
  }
}

TEST(StreamedPca, MeasuresWhatMissingCallsChange) {
  const auto departures = [](const ThreePeoples::Chance& missing) {
    ThreePeoples cohort(900, 200, missing);
    const PrincipalComponents found = cohort.find(PcaMethod::streamed);
    EXPECT_NEAR(found.total, cohort.find(PcaMethod::exact).total, 1e-10);
    const std::vector<double> residuals = cohort.true_residuals(found);
    for (std::size_t one = 0; one < residuals.size(); ++one)
      EXPECT_NEAR(std::log2(found.accuracy.at(one).departure / residuals[one]), 0, 1) << one;
    return found.accuracy.at(0).departure;
  };
  EXPECT_LT(departures([](Index, Index) { return 0.01; }), 1e-4);
  EXPECT_LT(departures([](Index, Index sample) { return sample % 10 == 0 ? 0.3 : 0.01; }), 1e-3);
  EXPECT_GT(departures(missing_by_batch), 1e-2);
}

TEST(StreamedPca, IsTheDefaultWhereItIsFasterAndRight) {
  if (world().size() > 2 || detail::eigen::Device().is_card()) GTEST_SKIP();
  ThreePeoples whole(30, 1500);
  ThreePeoples batches(30, 1500, missing_by_batch);
  whole.settings.components = batches.settings.components = 1;
  EXPECT_EQ(whole.find(std::nullopt).method, PcaMethod::streamed);
  const PrincipalComponents found = batches.find(std::nullopt);
  EXPECT_EQ(found.method, PcaMethod::exact);
  EXPECT_GT(found.passes, 0);
}

TEST(StreamedPca, ReadsItsOwnShareAndGivesTheSameBitsInAnyMemory) {
  constexpr Index share = 2100;
  ThreePeoples cohort(share * world().size(), 70, [](Index, Index) { return 0.02; });
  cohort.settings.components = 2;
  const PrincipalComponents held = cohort.find(PcaMethod::streamed);
  EXPECT_EQ(std::exchange(cohort.reads, 0), share);
  cohort.settings.memory = 400'000;
  const PrincipalComponents read = cohort.find(PcaMethod::streamed);
  EXPECT_EQ(cohort.reads, share * read.passes);
  EXPECT_EQ(read.values, held.values);
  EXPECT_EQ(read.scores, held.scores);
}

TEST(StreamedPca, AllowsRanksWithoutAVariant) {
  ThreePeoples cohort(2, 40);
  cohort.settings.components = 2;
  const std::vector<double> values = cohort.find(PcaMethod::streamed).values;
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-9), cohort.find(PcaMethod::exact).values));
}

TEST(StreamedPca, RefusesWhatItCannotDo) {
  // Ranks that have failed can do nothing more.
  const auto refusal = [](ThreePeoples cohort, std::optional<PcaMethod> method, Index memory) -> std::string {
    cohort.settings.communicator = {};
    cohort.settings.memory = memory;
    try {
      (void)cohort.find(method);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  constexpr Index memory = 1'000'000;
  const ThreePeoples batches(100, 400, missing_by_batch);
  EXPECT_THAT(refusal(batches, std::nullopt, memory), testing::HasSubstr("could be false"));
  EXPECT_EQ(refusal(batches, PcaMethod::streamed, memory), "");
  EXPECT_THAT(refusal(batches, PcaMethod::exact, memory), testing::HasSubstr("give --method streamed"));
  EXPECT_THAT(refusal(batches, std::nullopt, 1000), testing::HasSubstr("give more --memory"));
  EXPECT_THAT(refusal({2, 40}, PcaMethod::streamed, memory), testing::HasSubstr("give --components 2"));
  EXPECT_THAT(
      refusal({50, 40, [](Index, Index sample) { return sample == 7 ? 1 : 0; }}, PcaMethod::streamed, memory),
      testing::HasSubstr("the samples 0 and 7"));
}

}  // namespace
}  // namespace komet::test
