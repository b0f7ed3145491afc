// Whole searches through the Tensor Core kernels, on models of the card: which route each takes, and that the
// records are the reference's.

#include <gtest/gtest.h>

#include <komet/metrics/detail/driver/job.hpp>
#include <komet/metrics/detail/driver/kernel_list.hpp>
#include <komet/metrics/detail/kernels/tensor/bit_tile.hpp>
#include <komet/metrics/detail/kernels/tensor/half_tile.hpp>
#include <komet/metrics/detail/kernels/tensor/warpgroup_kernel.hpp>

#include "../run.hpp"
#include "model_card.hpp"
#include "model_hopper.hpp"

namespace komet::test {
namespace {

using detail::ExecutionSpace;
using Bits = detail::TensorKernel<detail::BitTile<1, 1, 2>, ModelLauncher>;
using Halves = detail::TensorKernel<detail::HalfTile, ModelLauncher>;
using Warpgroups = detail::WarpgroupKernel<HopperModelLauncher<>>;

struct Route {
  int fused = 0;
  int stored = 0;
  int kept = 0;  ///< The launches for which a block's kept forms could serve both operands.
  double multiplied = 0;

  [[nodiscard]] std::pair<int, int> launches() const { return {fused, stored}; }
};

template <class Tensor>
class CountingKernel : public detail::Kernel<detail::CallProduct> {
 public:
  CountingKernel(const ExecutionSpace& space, Layout layout, Index tile, Route& route)
      : kernel_(space, layout, tile), route_(route) {}

  [[nodiscard]] detail::KernelShape shape() const override { return kernel_.shape(); }

  void accumulate(const Operand& rows, const Operand& columns, const detail::Tile<Sum>& tile) override {
    ++route_.stored;
    kernel_.accumulate(rows, columns, tile);
    count_kept(rows, columns);
  }

  template <class List>
  void launch(const Operand& rows, const Operand& columns, const List& list) {
    ++route_.fused;
    kernel_.launch(rows, columns, list);
    count_kept(rows, columns);
  }

 private:
  void count_kept(const Operand& rows, const Operand& columns) {
    const auto is_kept = [](const Operand& operand) {
      return operand.kept != nullptr && operand.kept->size() > 0;
    };
    route_.kept += is_kept(rows) && is_kept(columns) ? 1 : 0;
  }

  Tensor kernel_;
  Route& route_;
};

struct Setting {
  Index tile = 8192;
  bool prune = false;
  int way = 2;
  Layout layout = Layout::soa;
};

template <class Tensor, class Sample, class Metric = Ccc>
Route expect_run(const Vectors<Sample>& input, const Selection& selection, const Setting& setting,
                 const Metric& metric = {}) {
  Route route;
  detail::KernelEntry kernel = detail::portable_kernel();
  kernel.calls = [&](const ExecutionSpace& space, Layout layout) {
    return std::make_unique<detail::WithScreens<CountingKernel<Tensor>>>(space, layout, setting.tile, route);
  };
  kernel.step_words = Tensor::step_words;
  kernel.bits_per_minimum = 300;

  const auto elements = flatten(input);
  const MemorySource<typename decltype(elements)::value_type> source(elements, std::ssize(input),
                                                                     std::ssize(input[0]));
  const Tuning tuning{.layout = setting.layout, .prune = setting.prune};
  detail::Job job(ExecutionSpace(), setting.way, source, metric, selection, tuning, kernel);
  const Result expected = reference(input, metric, selection, setting.way);
  EXPECT_FALSE(expected.records.empty());
  const Outcome outcome = gather(selection, [&](const ResultSink& sink) { return job.run(sink); });
  expect_same(outcome, expected);
  route.multiplied =
      outcome.summary.multiplied / static_cast<double>(outcome.summary.compared * source.sample_count());
  return route;
}

/// Alike in frequency, so that no bound on whole vectors rules anything out. Every tenth is a near copy.
Vectors<Call> common_variants(Random& random, Index vectors, Index samples, double missing) {
  Vectors<Call> input(vectors, std::vector<Call>(samples));
  std::bernoulli_distribution is_missing(missing);
  for (Index vector = 0; vector < vectors; ++vector) {
    for (Index sample = 0; sample < samples; ++sample) {
      const bool copies = vector % 10 == 9 && random() % 50 != 0;
      input[vector][sample] = is_missing(random) ? Call::missing
                              : copies           ? input[vector - 1][sample]
                                                 : std::array{Call::low, Call::high}[random() % 2];
    }
  }
  return input;
}

template <class Tensor>
class FusedScreen : public testing::Test {
 protected:
  Random random{6};
};
using FusingKernels = testing::Types<Bits, Warpgroups>;
TYPED_TEST_SUITE(FusedScreen, FusingKernels, );

TYPED_TEST(FusedScreen, FewCandidatesNeedNoStoredTile) {
  for (const double missing : {0.0, 0.005}) {
    const Vectors<Call> input = random_calls(this->random, 60, 200, missing, false);
    EXPECT_EQ(expect_run<TypeParam>(input, {.thresholds = {0.8}}, {}).launches(), std::pair(1, 0));
  }
}

TYPED_TEST(FusedScreen, SkipsWhatTheBoundsRuleOut) {
  Random own(10);
  const Route route = expect_run<TypeParam>(random_calls(own, 256, 64, 0, false), {.thresholds = {0.95}},
                                            {.tile = 128, .prune = true});
  EXPECT_GT(route.fused, 0);
  EXPECT_LT(route.fused, 3);
}

TYPED_TEST(FusedScreen, AnOverflowLosesNothingAndIsSeldomRepeated) {
  const Route route =
      expect_run<TypeParam>(random_calls(this->random, 96, 100, 0), {.thresholds = {0.3}}, {.tile = 32});
  // The first tile, which is on the diagonal, and the first that is not.
  EXPECT_EQ(route.launches(), std::pair(2, 6));
  // Of 21 tiles, it tries again after 4, on the diagonal and beside it, and then after 8.
  const Vectors<Call> more = random_calls(this->random, 192, 40, 0);
  EXPECT_EQ(expect_run<TypeParam>(more, {.thresholds = {0.3}}, {.tile = 32}).launches(), std::pair(5, 21));
}

TYPED_TEST(FusedScreen, IsNotTriedWhereMuchIsMissing) {
  const Vectors<Call> input = random_calls(this->random, 30, 100, 0.5);
  EXPECT_EQ(expect_run<TypeParam>(input, {.thresholds = {0.5}}, {}).launches(), std::pair(0, 4));
  EXPECT_EQ(expect_run<TypeParam>(input, {.thresholds = {0.5}}, {}, Duo()).launches(), std::pair(0, 5));
}

TYPED_TEST(FusedScreen, ARankingFusesOnceItHasAFloor) {
  Random own(8);
  EXPECT_EQ(expect_run<TypeParam>(random_calls(own, 64, 100, 0), {.top = 5}, {.tile = 32}).launches(),
            std::pair(2, 1));
}

TYPED_TEST(FusedScreen, ServesTriples) {
  for (const double missing : {0.0, 0.005}) {
    for (const bool prune : {false, true}) {
      Vectors<Call> input = common_variants(this->random, 20, 250, missing);
      input[3] = input[9];
      const Setting setting{.prune = prune, .way = 3};
      // The stored one is that of the pairs.
      EXPECT_EQ(expect_run<TypeParam>(input, {.thresholds = {0.5}}, setting).launches(), std::pair(1, 1));
      EXPECT_EQ(expect_run<TypeParam>(input, {.thresholds = {0.45}}, setting, Duo()).launches(),
                std::pair(1, 1));
    }
  }
}

TYPED_TEST(FusedScreen, ReadsEachTileFromTheBlocksKeptForms) {
  const Vectors<Call> input = common_variants(this->random, 150, 1100, 0.002);
  for (const Layout layout : {Layout::soa, Layout::aos}) {
    const Route route = expect_run<TypeParam>(input, {.thresholds = {0.8}}, {.tile = 64, .layout = layout});
    EXPECT_EQ(route.launches(), std::pair(6, 0));
    EXPECT_EQ(route.kept, 6);
  }
}

TYPED_TEST(FusedScreen, PacksABlockOnce) {
  constexpr Index vectors = 70;
  constexpr Index words = 34;
  std::vector<CallWord> calls = flatten(random_calls(this->random, vectors, words * calls_per_word, 0.1));
  const detail::MatrixRef<const CallWord> block{calls.data(), vectors, words, words};
  detail::KeptForms kept(block);
  TypeParam kernel(ExecutionSpace(), Layout::soa, 8192);
  const auto multiply = [&](detail::KeptForms* forms, Range rows, Range part) {
    const auto all =
        detail::some_elements(detail::CallProduct::Operand{block, detail::Plane::sign, forms}, part);
    std::vector<std::int32_t> sums(rows.size() * vectors);
    kernel.multiply(detail::some_vectors(all, rows), all,
                    {{sums.data(), rows.size(), vectors, vectors}, -vectors});
    return sums;
  };
  const auto expected = multiply(nullptr, {64, 70}, {32, 34});
  EXPECT_EQ(multiply(&kept, {3, 5}, {1, 33}), multiply(nullptr, {3, 5}, {1, 33}));
  multiply(&kept, {0, 1}, {0, 32});
  // Only the kept forms still have them.
  std::ranges::fill(calls, missing_word);
  EXPECT_EQ(multiply(&kept, {64, 70}, {32, 34}), expected);
  EXPECT_NE(multiply(nullptr, {64, 70}, {32, 34}), expected);
}

TYPED_TEST(FusedScreen, ScreensPsOnLevels) {
  Vectors<float> input(40, std::vector<float>(130));
  std::exponential_distribution<float> skewed;
  for (auto& vector : input) std::ranges::generate(vector, [&] { return skewed(this->random); });
  input[31] = input[2];
  EXPECT_EQ(expect_run<TypeParam>(input, {.thresholds = {0.9}}, {}, Ps()).fused, 1);
}

TEST(FusedScreenOnHalves, FewCandidatesNeedNoStoredTile) {
  Random random(6);
  EXPECT_EQ(
      expect_run<Halves>(random_calls(random, 140, 150, 0), {.thresholds = {0.8}}, {.tile = 128}).launches(),
      std::pair(3, 0));
}

TEST(FusedScreenOnWarpgroups, ListsFromEveryRegister) {
  Random random(4);
  const Vectors<Call> input = random_calls(random, 400, 100, 0, false);
  EXPECT_EQ(expect_run<Warpgroups>(input, {.thresholds = {0.75}}, {}).launches(), std::pair(1, 0));
}

TEST(FusedScreenOnWarpgroups, StopsPartWay) {
  Random random(5);
  for (const double missing : {0.0, 0.002}) {
    Vectors<Call> input = common_variants(random, 100, 8200, missing);
    for (Index vector = 19; vector < 100; vector += 10) std::ranges::shuffle(input[vector], random);
    const Route route = expect_run<Warpgroups>(input, {.thresholds = {0.9}}, {.prune = true});
    EXPECT_EQ(route.fused, 1);
    EXPECT_LT(route.multiplied, 0.7);
  }
}

TEST(FusedScreenOnWarpgroups, GoesToTheEndWhereAStopLeavesTooMany) {
  Random random(5);
  const Route route =
      expect_run<Warpgroups>(common_variants(random, 40, 8200, 0), {.thresholds = {0.56}}, {.prune = true});
  EXPECT_EQ(route.fused, 1);
  EXPECT_EQ(route.multiplied, 1);
}

}  // namespace
}  // namespace komet::test
