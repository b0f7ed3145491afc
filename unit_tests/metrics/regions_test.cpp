// What a profiler sees of a search.

#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/metrics/pairs.hpp>

namespace komet::test {
namespace {

class Regions : public testing::Test {
 protected:
  Regions() {
    seen.clear();
    Kokkos::Tools::Experimental::set_push_region_callback([](const char* name) {
      open.push_back((open.empty() ? "" : open.back() + " > ") + name);
      seen.insert(open.back());
    });
    Kokkos::Tools::Experimental::set_pop_region_callback([] { open.pop_back(); });
  }

  void TearDown() override {
    Kokkos::Tools::Experimental::set_push_region_callback(nullptr);
    Kokkos::Tools::Experimental::set_pop_region_callback(nullptr);
  }

  static void search(const Metric& metric, const ResultSink& sink) {
    const std::vector<float> values{1, 2, 3, 4, 5, 6};
    find_pairs(Kokkos::DefaultExecutionSpace(), MemorySource<float>(values, 3, 2), metric, {}, sink);
  }

  static inline std::vector<std::string> open;
  static inline std::set<std::string> seen;
};

TEST_F(Regions, ShowEachStageOfThePipeline) {
  search(Ps(), [](std::span<const Record> /*records*/) {});
  EXPECT_THAT(open, testing::IsEmpty());
  EXPECT_THAT(seen, testing::IsSupersetOf({"komet::select > komet::read",
                                           "komet::select > komet::multiply > komet::read",
                                           "komet::select > komet::deliver"}));
}

TEST_F(Regions, CloseWhenTheSinkThrows) {
  EXPECT_THROW(search(Ps(), [](std::span<const Record> /*records*/) { throw Cancelled("enough"); }),
               Cancelled);
  EXPECT_THAT(seen, testing::Not(testing::IsEmpty()));
  EXPECT_THAT(open, testing::IsEmpty());
}

TEST_F(Regions, NoneOpensForASourceThatTheMetricCannotRead) {
  EXPECT_THROW(search(Ccc(), {}), UsageError);
  EXPECT_THAT(seen, testing::IsEmpty());
}

}  // namespace
}  // namespace komet::test
