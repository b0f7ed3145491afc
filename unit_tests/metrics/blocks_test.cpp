// How often a vector is read, summarised and uploaded.

#include <gmock/gmock.h>

#include <komet/comm/detail/schedule.hpp>

#include "counted_job.hpp"
#include "jobs.hpp"

namespace komet::test {
namespace {

template <class Job>
class Blocks : public testing::Test {
 protected:
  CountedOutcome expect_reference(Index vectors, Index samples, const Selection& selection,
                                  const JobForm& form, Index memory = Tuning().memory) {
    const auto input = Job::input(random, vectors, samples, static_cast<int>(random() % Job::kinds));
    CountedOutcome counted = run_counted(input, typename Job::Metric(), selection, {.memory = memory}, form);
    expect_same(counted.outcome, reference(input, typename Job::Metric(), selection, form.way));
    return counted;
  }

  static void expect_each_once(const CountedOutcome& counted) {
    EXPECT_THAT(counted.times_read, testing::Each(1));
    EXPECT_EQ(counted.summarised, std::ssize(counted.times_read));
    EXPECT_EQ(counted.uploaded, std::ssize(counted.times_read));
  }

  Random random{16};
};

TYPED_TEST_SUITE(Blocks, Jobs, );

TYPED_TEST(Blocks, OfPairsThatFitAreLoadedOnce) {
  this->expect_each_once(this->expect_reference(150, 70, {.thresholds = {0.7}}, {}));
}

TYPED_TEST(Blocks, OnACardAreWholeTilesAndAreLoadedOnce) {
  for (const Selection& selection : {Selection{.thresholds = {0.7}}, Selection{.top = 40}}) {
    const CountedOutcome counted = this->expect_reference(600, 40, selection, {.as_on_card = true});
    this->expect_each_once(counted);
    EXPECT_THAT(counted.reads, testing::ElementsAre(Range{0, 128}, Range{128, 256}, Range{256, 384},
                                                    Range{384, 512}, Range{512, 600}));
  }
}

TYPED_TEST(Blocks, OfAUnitListThatFitAreLoadedOnce) {
  for (const auto& [way, vectors] : {std::pair(2, 150), {3, 40}}) {
    const std::vector<Range> units{{0, detail::Schedule(way, vectors, 9).unit_count()}};
    const detail::UnitList list{9, units, [](Index /*unit*/, const detail::UnitCounts& /*counts*/) {}};
    this->expect_each_once(this->expect_reference(vectors, 70, {.thresholds = {0.7}}, {way, &list}));
  }
}

TYPED_TEST(Blocks, ThatDoNotFitAreStillSummarisedOnce) {
  const Index samples = TypeParam::is_ps ? 600 : 16'000;
  const CountedOutcome counted = this->expect_reference(60, samples, {.thresholds = {0.7}}, {}, 200'000);
  EXPECT_GT(counted.uploaded, 60);
  EXPECT_EQ(counted.summarised, 60);
}

TYPED_TEST(Blocks, OfTriplesOnACardHaveTilesAtWholeStrips) {
  // A threshold would list only the strong pairs, which have no staircase.
  this->expect_each_once(this->expect_reference(
      135, 9, {.thresholds = {TypeParam::is_ps ? 0.95 : 0.9}, .histogram = true}, {3, nullptr, true}));
}

TEST(BlocksOfTriples, ThatFitAreLoadedOnce) {
  Random random(17);
  // The memory has room for all the vectors, and for the pairs of only a few.
  const CountedOutcome counted =
      run_counted(random_calls(random, 700, 30, 0), Ccc(), {.thresholds = {2}}, {.memory = 1 << 22}, {3});
  EXPECT_GT(counted.outcome.summary.blocks, 4);
  EXPECT_THAT(counted.times_read, testing::Each(1));
  EXPECT_EQ(counted.summarised, 700);
  EXPECT_EQ(counted.uploaded, 700);
}

TEST(BlocksOfAUnitList, AreReadLessOftenTheMoreOfThemFit) {
  Random random(18);
  const Vectors<float> input = random_values<float>(random, 1024, 250, false);
  const std::vector<Range> units{{0, detail::Schedule(2, std::ssize(input), 16).unit_count()}};
  const detail::UnitList list{16, units, [](Index /*unit*/, const detail::UnitCounts& /*counts*/) {}};
  const auto uploaded = [&](Index memory) {
    return run_counted(input, Ps(), {.thresholds = {2}}, {.memory = memory}, {2, &list, true}).uploaded;
  };
  const Index with_few = uploaded(700'000);
  const Index with_most = uploaded(1'300'000);
  EXPECT_GT(with_few, 2 * with_most);
  EXPECT_GT(with_most, std::ssize(input));
}

}  // namespace
}  // namespace komet::test
