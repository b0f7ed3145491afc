// The host's short cuts through a tile, against the portable kernel, which takes none of them.

#include <gtest/gtest.h>

#include <komet/metrics/kernels.hpp>

#include "jobs.hpp"

namespace komet::test {
namespace {

template <class Job>
class ShortCuts : public testing::Test {
 protected:
  using Metric = Job::Metric;

  /// Each threshold lets about so many records pass, from next to none to more than any list has room for.
  void expect_on_all_kernels(Index vectors, Index samples, int way, std::initializer_list<Index> records) {
    for (int kind = 0; kind < Job::kinds; ++kind) {
      const auto input = Job::input(random, vectors, samples, kind);
      const Tuning plain{.kernel = "portable", .prune = false};
      const std::vector<Record> best = run(input, Metric(), {.top = std::max(records)}, plain, way).records;
      for (const Index count : records) {
        SCOPED_TRACE(testing::Message() << count << " records of kind " << kind);
        const Selection selection{.thresholds = {best.at(std::min(count, std::ssize(best)) - 1).value}};
        const Outcome expected = run(input, Metric(), selection, plain, way);
        for (const KernelInfo& kernel : available_kernels()) {
          if (!kernel.name.starts_with("simd-")) continue;
          expect_same(run(input, Metric(), selection, {.kernel = kernel.name}, way),
                      {expected.records, {}, expected.summary.undefined, false});
        }
      }
    }
  }

  Random random{22};
};

TYPED_TEST_SUITE(ShortCuts, Jobs, );

TYPED_TEST(ShortCuts, PairsOfSeveralStripsAndCheckpoints) {
  this->expect_on_all_kernels(330, 1100, 2, {20, 400, 3000, 12'000});
}

TYPED_TEST(ShortCuts, Triples) { this->expect_on_all_kernels(67, 70, 3, {20, 12'000}); }

}  // namespace
}  // namespace komet::test
