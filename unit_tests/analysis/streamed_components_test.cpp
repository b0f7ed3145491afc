#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <stdexcept>
#include <vector>

#include <gtest/gtest.h>

#include <komet/analysis/detail/streamed_components.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/io/detail/synthetic/random.hpp>

namespace komet::test {
namespace {

/// Genotypes, with the dense arithmetic to check their components by.
class DenseCohort {
 public:
  /// `copies_of(variant, sample)` is -1 for a missing call.
  template <class CopiesOf>
  DenseCohort(Index variants, Index samples, const CopiesOf& copies_of)
      : used(variants), samples_(samples), copies_(variants) {
    std::iota(used.begin(), used.end(), Index{0});
    const Index length = vector_length<CallWord>(samples);
    words_.assign(variants * length, missing_word);
    for (Index variant = 0; variant < variants; ++variant) {
      for (Index sample = 0; sample < samples; ++sample) {
        const int copies = copies_[variant].emplace_back(copies_of(variant, sample));
        if (copies >= 0) set_call(&words_[variant * length], sample, static_cast<Call>(copies + copies / 2));
      }
    }
  }

  /// Three populations.
  static DenseCohort drawn(Index variants, Index samples, double missing = 0) {
    detail::Random random(1, 0);
    return {variants, samples, [&](Index variant, Index sample) {
              const double frequency = detail::Random(variant, sample % 3).uniform(0.1, 0.6);
              if (random.uniform() < missing) return -1;
              const int first = random.uniform() < frequency ? 1 : 0;
              return first + (random.uniform() < frequency ? 1 : 0);
            }};
  }

  [[nodiscard]] detail::LeadingPairs stream(Index count, const std::function<void()>& heed = [] {}) const {
    return detail::stream_components(MemorySource<CallWord>(words_, std::ssize(copies_), samples_), used,
                                     founders, count, heed);
  }

  /// Checks that `found` orthonormal eigenvectors come, in order. Returns their values.
  std::vector<double> check(Index count, Index found) {
    const detail::LeadingPairs components = stream(count);
    EXPECT_EQ(std::ssize(components.values), found);
    EXPECT_EQ(components.scores.size(), components.values.size());
    EXPECT_TRUE(std::ranges::is_sorted(components.values, std::greater{}));
    standardize();
    for (std::size_t one = 0; one < components.scores.size(); ++one) {
      EXPECT_LE(components.residuals.at(one), detail::component_tolerance);
      EXPECT_NEAR(components.residuals.at(one), residual_of(components.values[one], components.scores[one]),
                  1e-10);
      for (std::size_t other = 0; other <= one; ++other)
        EXPECT_NEAR(dot(components.scores[one], components.scores[other]), one == other ? 1 : 0, 1e-12);
    }
    return components.values;
  }

  /// The sum of all the eigenvalues, after `check`.
  [[nodiscard]] double trace() const {
    double sum = 0;
    for (const auto& row : rows_) sum += dot(row, row);
    return sum / static_cast<double>(rows_.size());
  }

  std::vector<Index> used;
  std::vector<bool> founders;

 private:
  static double dot(const std::vector<double>& one, const std::vector<double>& other) {
    return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
  }

  void standardize() {
    rows_.clear();
    for (const Index variant : used) {
      double copies = 0;
      double alleles = 0;
      for (Index sample = 0; sample < samples_; ++sample) {
        if (copies_[variant][sample] < 0 || (!founders.empty() && !founders[sample])) continue;
        copies += copies_[variant][sample];
        alleles += 2;
      }
      const double p = alleles == 0 ? 0.5 : copies / alleles;
      std::vector<double>& row = rows_.emplace_back();
      for (const int own : copies_[variant])
        row.push_back(own < 0 || p == 0 || p == 1 ? 0 : (own - 2 * p) / std::sqrt(2 * p * (1 - p)));
    }
  }

  [[nodiscard]] double residual_of(double value, const std::vector<double>& score) const {
    std::vector<double> residual = score;
    for (const auto& row : rows_) {
      const double loading = dot(row, score) / (value * static_cast<double>(rows_.size()));
      for (Index sample = 0; sample < samples_; ++sample) residual[sample] -= loading * row[sample];
    }
    return std::sqrt(dot(residual, residual));
  }

  Index samples_;
  std::vector<std::vector<int>> copies_;
  std::vector<CallWord> words_;
  std::vector<std::vector<double>> rows_;
};

TEST(StreamedComponents, AreTheLeadingOnesOfAllThatMakeUpTheTrace) {
  DenseCohort cohort = DenseCohort::drawn(300, 101);
  const std::vector<double> all = cohort.check(100, 100);
  EXPECT_NEAR(std::accumulate(all.begin(), all.end(), 0.0), cohort.trace(), 1e-9);
  const std::vector<double> leading = cohort.check(10, 10);
  for (std::size_t one = 0; one < leading.size(); ++one) EXPECT_NEAR(leading[one], all.at(one), 1e-9);
}

TEST(StreamedComponents, HeedMissingCallsFoundersAndTheChoiceOfVariants) {
  DenseCohort cohort = DenseCohort::drawn(400, 150, 0.1);
  std::erase_if(cohort.used, [](Index variant) { return variant % 7 == 2 || variant % 5 == 0; });
  for (Index sample = 0; sample < 150; ++sample) cohort.founders.push_back(sample % 4 != 0);
  cohort.check(5, 5);
}

TEST(StreamedComponents, SpanSeveralTiles) {
  DenseCohort::drawn(2100, 70, 0.01).check(2, 2);
  DenseCohort wide = DenseCohort::drawn(150, 2100, 0.01);
  // A gap that is too long to read through.
  wide.used.erase(wide.used.begin() + 30, wide.used.begin() + 110);
  wide.check(2, 2);
}

TEST(StreamedComponents, AreNoMoreThanTheRank) {
  DenseCohort::drawn(200, 5).check(10, 4);
  DenseCohort::drawn(3, 200).check(10, 3);
  DenseCohort::drawn(0, 200).check(10, 0);
  DenseCohort::drawn(50, 1).check(10, 0);
  DenseCohort(200, 120, [](Index variant, Index sample) {
    return static_cast<int>(detail::Random(variant, sample % 12).bits() % 3);
  }).check(20, 11);
  DenseCohort(40, 50, [](Index variant, Index) { return static_cast<int>(variant % 4) - 1; }).check(3, 0);
}

TEST(StreamedComponents, HaveEveryCopyOfARepeatedValue) {
  // Each of 30 equal families has a variant of its own.
  DenseCohort cohort(30, 90, [](Index variant, Index sample) { return sample / 3 == variant ? 2 : 0; });
  const std::vector<double> values = cohort.check(20, 20);
  EXPECT_NEAR(values.at(0), values.at(19), 1e-9);
}

TEST(Lanczos, WaitsOnlyForThePairsThatStandClearOnceOutOfPatience) {
  // A diagonal: two values stand above a thousand that are evenly spread up to 1.
  constexpr Index order = 1002;
  const auto multiply = [](std::span<const detail::SampleVector> vectors) {
    std::vector<detail::SampleVector> products(vectors.begin(), vectors.end());
    for (detail::SampleVector& product : products) {
      product[0] *= 3;
      product[1] *= 1.05;
      for (Index row = 2; row < order; ++row) product[row] *= static_cast<double>(row - 1) / 1000;
    }
    return products;
  };
  const detail::LeadingPairs hasty = detail::leading_eigenpairs({order, 8, multiply}, 4, 16);
  EXPECT_EQ(hasty.stand_clear, (std::vector{true, true, false, false}));
  EXPECT_LE(hasty.residuals.at(1), detail::component_tolerance);
  EXPECT_NEAR(hasty.scores.at(1).at(1), 1, 1e-9);
  EXPECT_GT(hasty.residuals.at(3), detail::component_tolerance);
  const detail::LeadingPairs patient = detail::leading_eigenpairs({order, 8, multiply}, 4);
  EXPECT_LE(std::ranges::max(patient.residuals), detail::component_tolerance);
  EXPECT_NEAR(patient.values.at(3), 0.999, 1e-9);
}

TEST(StreamedComponents, StopWhenTheCallerThrows) {
  EXPECT_THROW((void)DenseCohort::drawn(50, 50).stream(2, [] { throw std::runtime_error("stop"); }),
               std::runtime_error);
}

}  // namespace
}  // namespace komet::test
