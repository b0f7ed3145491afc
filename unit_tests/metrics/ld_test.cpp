#include <numeric>

#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/metrics/detail/ld/bounds.hpp>

#include "statistics.hpp"

namespace komet::test {
namespace {

TEST(Linkage, AWorkedExample) {
  // Over the first five samples, the centred copies are (-1, -1, 0, 1, 1) and (1.2, 0.2, 0.2, -0.8, -0.8).
  const Outcome outcome = run(spell({"001222", "21100.", "111110"}), Ld(), {});
  ASSERT_EQ(outcome.records.size(), 2);
  EXPECT_EQ(
      outcome.records[0],
      (Record{.i = 0, .j = 1, .value = static_cast<float>(9 / 11.2), .shared = 5, .is_negative = true}));
  // The last variant varies only where the second is missing.
  EXPECT_EQ(outcome.summary.undefined, 1);
}

TEST(Linkage, AgreesWithThePlainFormulas) {
  Random random(31);
  for (int number = 0; number < 36 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const Index samples = 20 + static_cast<Index>(random() % 150);
    const double missing = std::array{0.0, 0.02, 0.5}[number % 3];
    const Vectors<Call> input = number % 2 == 0 ? random_calls(random, 12, samples, missing)
                                                : rare_calls(random, 12, samples, missing);
    expect_plain_tests(input, random_covariates(random, input, std::array{0, 1, 0, 11}[number / 6 % 4]),
                       2e-7);
  }
}

TEST(Linkage, BoundsAndScreensLoseNothing) {
  Random random(32);
  struct Shape {
    int cases;
    Index vectors;
    Range samples;
    Index memory;
    int least_skipping;
  };
  // The screens on many small blocks, bounds on the strips of a tile, and stops part-way.
  for (const Shape& shape : {Shape{120, 32, {8, 300}, 9000, 0},
                             {16, 400, {400, 900}, 1 << 24, 3},
                             {24, 150, {1024, 1300}, 1 << 24, 3}}) {
    int skipping = 0;
    for (int number = 0; number < shape.cases && !HasFailure(); ++number) {
      SCOPED_TRACE(testing::Message() << shape.vectors << " vectors, case " << number);
      const Index samples = shape.samples.begin + static_cast<Index>(random() % shape.samples.size());
      const double missing = number % 8 > 3 ? 0 : pick(random, {0, 0.001, 0.03, 0.4});
      Vectors<Call> input = (number % 2 == 0 ? random_calls(random, shape.vectors, samples, missing)
                                             : rare_calls(random, shape.vectors, samples, missing));
      // Any group with a variant that does not vary must be searched for its undefined pairs.
      for (auto& variant : input) {
        if (number % 8 > 1)
          std::ranges::copy(std::array{Call::middle, Call::low, Call::high},
                            &variant[random() % (samples - 2)]);
      }
      skipping += expect_exact_selection(
          random, input, random_covariates(random, input, number % 3 == 0 ? 2 : 0), {.memory = shape.memory});
    }
    EXPECT_GE(skipping, shape.least_skipping);
  }
}

detail::LdEnvelope envelope_of(const std::vector<Call>& calls) {
  const auto count = [&](Call call) { return std::ranges::count(calls, call); };
  detail::Moments own{std::ssize(calls) - count(Call::missing), count(Call::high) - count(Call::low),
                      count(Call::high) + count(Call::low)};
  own.spread = static_cast<double>(own.squares) - static_cast<double>(own.sum) * own.mean();
  return detail::LdEnvelope::of(own, 0, std::ssize(calls));
}

TEST(Linkage, TheBoundHoldsWhereCopiesLineUpOrAvoidEachOther) {
  Random random(35);
  constexpr Index samples = 60;
  for (int number = 0; number < 4000 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    Vectors<Call> pair = rare_calls(random, 2, samples, 0);
    for (auto& variant : pair) std::ranges::sort(variant);
    const auto square = [&] {
      return std::pow(plain_test(pair[0], pair[1], Ld()).value_or(PlainTest{1}).value, 2);
    };
    const auto may_reach = [&](double least) {
      return detail::LdBound{least, samples, 1, false}(envelope_of(pair[0]), envelope_of(pair[1]));
    };
    const double aligned = square();
    std::ranges::reverse(pair[1]);
    const double most = std::max(aligned, square());
    EXPECT_TRUE(may_reach(most * (1 - 1e-6)));
    EXPECT_EQ(may_reach(most * (1 + 1e-6)), !plain_test(pair[0], pair[1], Ld()));

    // Missing calls matter most where the two differ, which is at the ends.
    if (random() % 2 == 0) std::ranges::reverse(pair[1]);
    for (Index hidden = 0, count = static_cast<Index>(random() % 5); hidden < count; ++hidden)
      pair[random() % 2][random() % 2 == 0 ? random() % 8 : samples - 1 - random() % 8] = Call::missing;
    EXPECT_TRUE(may_reach(square() * (1 - 1e-6)));
  }
}

TEST(Linkage, EveryKernelGivesTheSameRecords) {
  Random random(33);
  for (const Tuning& tuning : all_tunings(false)) {
    for (const double missing : {0.0, 0.1}) {
      const Vectors<Call> input = rare_calls(random, 70, 1100, missing);
      expect_exact_selection(random, input, random_covariates(random, input, static_cast<int>(random() % 2)),
                             tuning);
    }
  }
}

TEST(Linkage, TheHistogramCountsEveryDefinedPair) {
  Random random(34);
  const Outcome outcome =
      run(rare_calls(random, 50, 90, 0.1), Ld(), {.thresholds = {0.9}, .histogram = true});
  const std::vector<Index>& counts = outcome.summary.histogram.counts;
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), outcome.summary.undefined), 50 * 49 / 2);
  EXPECT_GT(outcome.summary.undefined, 0);
}

TEST(Linkage, AVariantThatTheCovariatesExplainIsUndefined) {
  const Outcome outcome =
      run(spell({"0012221", "0102121", "2110012"}), Ld{{{"dose", {3, 3, 5, 7, 7, 7, 5}}}}, {});
  EXPECT_EQ(outcome.summary.undefined, 2);
  EXPECT_EQ(outcome.summary.records, 1);
}

TEST(Linkage, RefusesCovariatesThatCannotBeUsed) {
  const auto refuses = [](const std::vector<Covariate>& covariates, const char* words) {
    EXPECT_THAT([&] { run(spell({"00122", "01021"}), Ld{covariates}, {}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(words)));
  };
  const Covariate age{"age", {1, 2, 3, 5, 8}};
  refuses({{"site", {4, 4, 4, 4, 4}}}, "site is 4 in every sample");
  refuses({age, {"born", {99, 98, 97, 95, 92}}}, "born is collinear");
  refuses({{"short", {1, 2}}}, "each of the 5 samples");
  refuses({{"gap", {1, 2, NAN, 4, 5}}}, "a finite value");
  refuses({age, age, age}, "at most 2 covariates");
}

// The expected values are SciPy's.
TEST(PValues, OfACorrelation) {
  const auto p = [](double squared, int samples, Index covariates) {
    return p_value_of({.value = squared, .shared = samples}, covariates);
  };
  EXPECT_NEAR(p(0.25, 3, 0) / 0.6666666667, 1, 1e-7);
  EXPECT_NEAR(p(0.9, 12, 4) / 0.0003249746793, 1, 1e-7);
  EXPECT_NEAR(p(0.01, 100, 0) / 0.322217363, 1, 1e-7);
  EXPECT_NEAR(p(0.5, 379, 10) / 3.385734135e-57, 1, 1e-7);
  EXPECT_NEAR(p(1e-06, 1000000, 0) / 0.3173109918, 1, 1e-7);
  EXPECT_NEAR(p(4e-06, 1000000, 0) / 0.04550031789, 1, 1e-7);
  EXPECT_NEAR(p(0.001, 1000000, 20) / 1.413853985e-219, 1, 1e-7);
  EXPECT_EQ(p(0, 100, 0), 1);
  EXPECT_EQ(p(1, 100, 0), 0);
  EXPECT_EQ(p(0.9, 100'000, 0), 0);
  EXPECT_EQ(p(1, 2, 0), 1);
}

TEST(PValues, OfChiSquared) {
  EXPECT_NEAR(detail::chi_squared_tail(3.5, 1) / 0.06136882914, 1, 1e-8);
  EXPECT_NEAR(detail::chi_squared_tail(40, 2) / 2.061153622e-09, 1, 1e-8);
  EXPECT_NEAR(detail::chi_squared_tail(12, 3) / 0.007383160505, 1, 1e-8);
  EXPECT_NEAR(detail::chi_squared_tail(900, 4) / 1.665941264e-193, 1, 1e-8);
  for (int df = 1; df <= 4; ++df) {
    const auto cut = static_cast<float>(detail::chi_squared_cut(1e-9, df));
    EXPECT_GT(detail::chi_squared_tail(cut, df), 1e-9);
    EXPECT_LE(detail::chi_squared_tail(std::nextafter(cut, 99.0F), df), 1e-9);
  }
}

}  // namespace
}  // namespace komet::test
