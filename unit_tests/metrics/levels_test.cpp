// PS through the screen on small integers.

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include <komet/metrics/detail/driver/job.hpp>
#include <komet/metrics/detail/driver/kernel_list.hpp>
#include <komet/metrics/detail/ps/levels.hpp>

#include "run.hpp"

namespace komet::test {
namespace {

using detail::ExecutionSpace;
using detail::Levels;

TEST(Levels, RoundToTheNearestAndKeepWhatIsLeft) {
  const Levels levels{2, 4};
  EXPECT_EQ(std::pair(levels.of(0.75), levels.excess(0.75)), std::pair(0, 0.75));
  EXPECT_EQ(std::pair(levels.of(3.5), levels.excess(3.5)), std::pair(2, 0.0));
  EXPECT_EQ(std::pair(levels.of(1e300), levels.excess(11)), std::pair(4, 1.5));
  // A PS of 0.5 takes a quarter of each sum: (25 - 4) / 2 steps.
  EXPECT_EQ(levels.need(0.5, 100, 4), 10);
  EXPECT_EQ(levels.need(0.5, 100, 30), -3);
}

TEST(Levels, NeverRuleOutAPairAtItsOwnValue) {
  Random random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    const double scale = std::ldexp(1.0, static_cast<int>(random() % 600) - 300);
    Vectors<double> pair =
        random_values<double>(random, 2, 1 + static_cast<Index>(random() % 20), trial % 2 == 0);
    const Levels levels{scale * std::ldexp(1.0, static_cast<int>(random() % (trial % 5 == 0 ? 90 : 6)) -
                                                    (trial % 5 == 0 ? 45 : 3)),
                        2 << random() % 5};
    std::array<double, 2> sums{};
    std::array<double, 2> excesses{};
    double overlap = 0;
    int level_minima = 0;
    for (std::size_t sample = 0; sample < pair[0].size(); ++sample) {
      for (int side = 0; side < 2; ++side) {
        sums[side] += pair[side][sample] *= scale;
        excesses[side] += levels.excess(pair[side][sample]);
      }
      overlap += std::min(pair[0][sample], pair[1][sample]);
      level_minima += std::min(levels.of(pair[0][sample]), levels.of(pair[1][sample]));
    }
    const double value = overlap == 0 ? 0 : 2 * overlap / (sums[0] + sums[1]);
    const std::array needs{levels.need(value, sums[0], excesses[0]),
                           levels.need(value, sums[1], excesses[1])};
    ASSERT_TRUE((detail::LevelScreen{needs.data(), needs.data()}.passes(0, 1, level_minima))) << trial;
  }
}

/// Counts the tiles that were left to the sums of minima.
class CountingMinima final : public detail::Kernel<detail::MinimumProduct> {
 public:
  CountingMinima(const ExecutionSpace& space, Layout layout, int& calls)
      : kernel_(detail::portable_kernel().minima(space, layout)), calls_(calls) {}

  [[nodiscard]] detail::KernelShape shape() const override { return kernel_->shape(); }
  void accumulate(const Operand& rows, const Operand& columns, const detail::Tile<Sum>& tile) override {
    ++calls_;
    kernel_->accumulate(rows, columns, tile);
  }

 private:
  std::unique_ptr<Kernel> kernel_;
  int& calls_;
};

template <class Real>
class LevelSearch : public testing::Test {
 protected:
  /// With the kernel of calls that this machine prefers. Returns whether the levels did for every tile.
  bool expect_run(const Vectors<Real>& input, const Selection& selection, const Tuning& tuning = {}) {
    int calls = 0;
    detail::KernelEntry kernel = detail::kernel_list().front();
    kernel.bits_per_minimum = 300;
    kernel.overlap_patches.reset();  // They would pass the counted kernel by.
    kernel.minima = [&](const ExecutionSpace& space, Layout layout) {
      return std::make_unique<CountingMinima>(space, layout, calls);
    };
    const std::vector<Real> elements = flatten(input);
    const MemorySource<Real> source(elements, std::ssize(input), std::ssize(input[0]));
    detail::Job job(ExecutionSpace(), 2, source, Ps(), selection, tuning, kernel);
    calls = 0;
    expect_same(gather(selection, [&](const ResultSink& sink) { return job.run(sink); }),
                reference(input, Ps(), selection));
    return calls == 0;
  }

  /// Few pairs of these are alike, or undefined.
  Vectors<Real> draw(Index vectors, Index samples, bool counts, double scale = 1) {
    Vectors<Real> input(vectors, std::vector<Real>(samples));
    std::lognormal_distribution<double> skewed(0, 1);
    for (Index vector = 2; vector < vectors; ++vector) {
      for (Index sample = 0; sample < samples; ++sample) {
        const double value = counts ? std::floor(skewed(random)) : skewed(random) * scale;
        const bool copies = vector % 20 == 19 && random() % 10 != 0;
        input[vector][sample] = copies ? input[vector - 1][sample] : static_cast<Real>(value);
      }
    }
    return input;
  }

  Random random{2};
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(LevelSearch, Reals, );

TYPED_TEST(LevelSearch, TakesThePlaceOfTheMinimaAtAnyScale) {
  for (const double scale : {1e-25, 1.0, 1e25}) {
    EXPECT_TRUE(this->expect_run(this->draw(150, 701, false, scale), {.thresholds = {0.87}})) << scale;
  }
  EXPECT_TRUE(this->expect_run(this->draw(600, 301, true), {.thresholds = {0.85}}));
}

TYPED_TEST(LevelSearch, GivesWayWhereItRulesOutTooLittle) {
  const auto input = this->draw(100, 300, false);
  EXPECT_FALSE(this->expect_run(input, {.thresholds = {0.5}}));
  EXPECT_FALSE(this->expect_run(input, {.thresholds = {0.9}, .histogram = true}));
  EXPECT_FALSE(this->expect_run(input, {}));
}

TYPED_TEST(LevelSearch, KeepsWhatLiesJustAboveTheThreshold) {
  int screened = 0;
  for (int trial = 0; trial < 12; ++trial) {
    auto input = this->draw(100, 128 + static_cast<Index>(this->random() % 300), trial % 2 == 0);
    input[5][7] = static_cast<TypeParam>(trial % 3 == 0 ? 1e6 : 1);
    const std::vector<Record> best = reference(input, Ps(), {.top = 4}).records;
    const Selection selection{.thresholds = {std::nextafter(best[trial % 4].value, 0.0)},
                              .top = trial % 5 == 0 ? std::optional<Index>(2) : std::nullopt};
    screened += this->expect_run(input, selection,
                                 {.memory = trial % 4 == 3 ? 1'500'000 : 1 << 28, .prune = trial % 8 < 4});
  }
  EXPECT_GE(screened, 4);
}

}  // namespace
}  // namespace komet::test
