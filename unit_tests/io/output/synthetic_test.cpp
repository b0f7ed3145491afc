#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include <komet/io/detail/synthetic/random.hpp>
#include <komet/io/detail/synthetic/workloads.hpp>
#include <komet/io/input.hpp>

#include "support/scratch_folder.hpp"

namespace komet::detail {
namespace {

template <VectorElement Element>
std::vector<Element> generate_and_read(const Workload& workload, const auto& open) {
  const test::ScratchFolder folder;
  OutputFiles outputs;
  const std::filesystem::path path = write_workload(workload, folder.path(), outputs);
  outputs.commit();
  const Input<Element> input = open(path, InputOptions{});
  EXPECT_EQ(input.source->vector_count(), workload.vectors);
  EXPECT_EQ(input.source->sample_count(), workload.samples);
  std::vector<Element> elements(workload.vectors * vector_length<Element>(workload.samples));
  input.source->read({0, workload.vectors}, elements);
  return elements;
}

/// The share of each call, in the order of their codes.
std::array<double, 4> call_shares(const Workload& workload) {
  const std::vector<CallWord> words = generate_and_read<CallWord>(workload, open_genotypes);
  std::array<double, 4> shares{};
  for (Index vector = 0; vector < workload.vectors; ++vector) {
    for (Index sample = 0; sample < workload.samples; ++sample) {
      const Call call = get_call(&words[vector * vector_length<CallWord>(workload.samples)], sample);
      shares[static_cast<int>(call)] += 1 / static_cast<double>(workload.vectors * workload.samples);
    }
  }
  return shares;
}

double mean_of(const std::vector<float>& cells) {
  return std::accumulate(cells.begin(), cells.end(), 0.0) / static_cast<double>(cells.size());
}

TEST(Synthetic, PortableFunctionsAgreeWithTheLibrary) {
  Random random(1, 0);
  for (int trial = 0; trial < 10'000; ++trial) {
    const double x = random.uniform(-40, 40);
    ASSERT_NEAR(portable_exp(x) / std::exp(x), 1, 1e-10) << x;
    ASSERT_NEAR(portable_log(std::exp(x)), x, 1e-10) << x;
  }
}

// With f uniform in [0.05, 0.5], the mean of f is 0.275 and that of its square 0.0925.
TEST(Synthetic, CommonVariantsAreInHardyWeinbergProportions) {
  const auto [none, one, missing, two] = call_shares({"x", Distribution::common_variants, 4001, 333, 0.1});
  EXPECT_NEAR(missing, 0.1, 0.002);
  EXPECT_NEAR(two, 0.9 * 0.0925, 0.005);
  EXPECT_NEAR(one, 0.9 * 2 * (0.275 - 0.0925), 0.01);
}

TEST(Synthetic, RareVariantsHaveADensityOfOneOverF) {
  const auto [none, one, missing, two] = call_shares({"x", Distribution::rare_variants, 4001, 333});
  EXPECT_EQ(missing, 0);
  EXPECT_NEAR(one / 2 + two, (0.5 - 1.0 / 333) / std::log(0.5 * 333), 0.008);
}

TEST(Synthetic, RealValuesAreLogNormal) {
  const auto cells =
      generate_and_read<float>({"x", Distribution::real_values, 2001, 101}, open_abundances<float>);
  EXPECT_NEAR(mean_of(cells), std::exp((1 + 0.3 * 0.3) / 2), 0.05);
}

TEST(Synthetic, CountsAreMostlyZero) {
  const auto cells =
      generate_and_read<float>({"x", Distribution::sparse_counts, 2001, 101}, open_abundances<float>);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(cells, 0)) / (2001 * 101), std::pow(81, -0.05), 0.005);
  EXPECT_NEAR(mean_of(cells), 4 * std::exp(0.3 * 0.3 / 2), 0.2);
}

}  // namespace
}  // namespace komet::detail
