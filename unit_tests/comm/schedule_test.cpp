#include <algorithm>
#include <vector>

#include <gtest/gtest.h>

#include <komet/comm/detail/schedule.hpp>

namespace komet::detail {
namespace {

TEST(Schedule, CountsEveryPair) {
  const Schedule schedule(2, 10, 4);
  Index pairs = 0;
  for (Index number = 0; number < schedule.unit_count(); ++number) pairs += schedule.unit(number).tuples();
  EXPECT_EQ(pairs, 45);
}

}  // namespace
}  // namespace komet::detail
