// Whole runs of each metric, for pairs and triples, on every kernel and layout, against the reference.

#include <cmath>

#include <gtest/gtest.h>

#include "jobs.hpp"

namespace komet::test {
namespace {

template <class Job>
class Search : public testing::Test {
 protected:
  void expect_on_all_kernels(Index vectors, Index samples, const Selection& selection,
                             Index memory = Tuning().memory, int way = 2) {
    for (int kind = 0; kind < Job::kinds; ++kind) {
      SCOPED_TRACE(testing::Message() << vectors << " x " << samples << " of kind " << kind);
      const auto input = Job::input(random, vectors, samples, kind);
      const Result expected = reference(input, typename Job::Metric(), selection, way);
      for (const Tuning& tuning : all_tunings(Job::is_ps, memory)) {
        const Outcome outcome = run(input, typename Job::Metric(), selection, tuning, way);
        expect_same(outcome, expected);
        EXPECT_EQ(outcome.summary.compared, vectors * (vectors - 1) * (way == 2 ? 3 : vectors - 2) / 6);
        EXPECT_EQ(outcome.summary.blocks > 1, memory < Tuning().memory);
      }
    }
  }

  Random random{2};
};

TYPED_TEST_SUITE(Search, Jobs, );

TYPED_TEST(Search, AllValuesOnRaggedSizes) {
  for (const auto& [vectors, samples] : {std::pair(1, 5), {2, 1}, {63, 65}, {64, 64}, {65, 63}}) {
    this->expect_on_all_kernels(vectors, samples, {});
  }
}

TYPED_TEST(Search, Threshold) { this->expect_on_all_kernels(130, 300, {.thresholds = {0.75}}); }

TYPED_TEST(Search, Top) { this->expect_on_all_kernels(130, 100, {.top = 40}); }

TYPED_TEST(Search, HistogramBesideAThreshold) {
  this->expect_on_all_kernels(70, 300, {.thresholds = {0.6}, .histogram = true});
}

TYPED_TEST(Search, TinyMemory) {
  this->expect_on_all_kernels(19, 200, {.histogram = true}, 1);
  this->expect_on_all_kernels(31, 2100, {.thresholds = {0.6}, .top = 25}, 20'000);
}

TYPED_TEST(Search, AllTriplesOnRaggedSizes) {
  for (const auto& [vectors, samples] : {std::pair(2, 5), {3, 1}, {13, 65}}) {
    this->expect_on_all_kernels(vectors, samples, {.histogram = true}, Tuning().memory, 3);
  }
}

TYPED_TEST(Search, TriplesOfMoreThanAStripAndATile) {
  this->expect_on_all_kernels(70, 40, {.thresholds = {TypeParam::is_ps ? 0.8 : 0.5}}, Tuning().memory, 3);
}

TYPED_TEST(Search, TopTriplesInTinyMemory) { this->expect_on_all_kernels(20, 100, {.top = 25}, 1, 3); }

TYPED_TEST(Search, ThresholdsThatTouchAValue) {
  using Metric = TypeParam::Metric;
  for (int round = 0; round < 120; ++round) {
    const auto samples = static_cast<Index>(1 + this->random() % 700);
    const auto input = TypeParam::input(this->random, 24, samples, round % TypeParam::kinds);
    const Result best = reference(input, Metric(), {.top = static_cast<Index>(1 + this->random() % 30)});
    ASSERT_FALSE(best.records.empty());
    const double value = best.records.back().value;
    for (const double threshold : {value, std::nextafter(value, 0.0)}) {
      const Selection selection{.thresholds = {threshold}};
      expect_same(run(input, Metric(), selection), reference(input, Metric(), selection));
    }
  }
}

template <class Metric>
class TableSearch : public testing::Test {};
using TableMetrics = testing::Types<Ccc, Duo>;
TYPED_TEST_SUITE(TableSearch, TableMetrics, );

TYPED_TEST(TableSearch, AnyConstantsAndSelection) {
  Random random(3);
  Index records = 0;
  for (int round = 0; round < 400; ++round) {
    SCOPED_TRACE(round);
    const int way = round % 5 < 3 ? 2 : 3;
    const TypeParam metric{pick(random, {0, 0.5, 2.25, 4.5}), pick(random, {0, 0.45, 2.0 / 3, 1, 1.5, 3})};
    Selection selection{.histogram = metric.multiplier > 0 && random() % 4 == 0,
                        .undefined = random() % 2 == 0 ? Undefined::skip : Undefined::as_comet};
    selection.thresholds.resize(static_cast<std::size_t>(pick(random, {0, 1, way + 2.0, way + 2.0})));
    for (double& threshold : selection.thresholds)
      threshold = metric.multiplier * pick(random, {0, 0.1, 0.16, 0.22, 0.4, 3});
    if (random() % 3 == 0) selection.top = 1 + random() % 200;

    const Index vectors = way == 2 ? 30 : 13;
    const auto samples = static_cast<Index>(1 + random() % 150);
    add_random_filters(random, selection, vectors, samples);

    const auto input = TableJob<TypeParam>::input(random, vectors, samples, round % 6);
    const Result expected = reference(input, metric, selection, way);
    expect_same(run(input, metric, selection, {.memory = static_cast<Index>(pick(random, {1e4, 1e9}))}, way),
                expected);
    records += std::ssize(expected.records);
  }
  EXPECT_GT(records, 10'000);
}

TEST(LongVectors, CountsStayExactPastTheLastWholeFloat) {
  constexpr Index samples = (1 << 24) + 3;
  const std::vector<CallWord> all_high(2 * vector_length<CallWord>(samples), ~CallWord{0});
  const MemorySource<CallWord> source(all_high, 2, samples);
  for (const Tuning& tuning : all_tunings(false)) {
    if (tuning.layout == Layout::aos) continue;
    // A product that is off by one would lift one of the three empty cells above 0.
    expect_same(run(source, Ccc{.multiplier = 1, .param = 0}, {.thresholds = {0}}, tuning),
                {.records = {{0, 1, -1, 1.0, samples, 1, 1}}, .histogram = {}});
  }
}

template <class Real>
class PsSearch : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(PsSearch, Reals, );

TYPED_TEST(PsSearch, ValuesAtTheEdgesOfFloat) {
  const std::vector<double> scales = std::is_same_v<TypeParam, float>
                                         ? std::vector{1e-44, 1e-38, 1e-22, 1e6, 1e35, 2e37}
                                         : std::vector{1e-320, 1e-45, 1e-22, 1e35, 1e38, 1e300};
  Random random(4);
  for (const double scale : scales) {
    SCOPED_TRACE(scale);
    auto input = random_values<TypeParam>(random, 20, 300, scale > 1);
    for (auto& vector : input) {
      for (TypeParam& value : vector) value = static_cast<TypeParam>(value * scale);
    }
    for (const auto& [histogram, way] : {std::pair(false, 2), {true, 2}, {false, 3}, {true, 3}}) {
      const Selection selection{.thresholds = {way == 2 ? 0.45 : 0.7}, .histogram = histogram};
      const Result expected = reference(input, Ps(), selection, way);
      ASSERT_FALSE(expected.records.empty());
      for (const Tuning& tuning : all_tunings(true))
        expect_same(run(input, Ps(), selection, tuning, way), expected);
    }
  }
}

}  // namespace
}  // namespace komet::test
