#include <vector>

#include <gtest/gtest.h>

#include <komet/core/view_source.hpp>
#include <komet/metrics/pairs.hpp>

namespace komet::test {
namespace {

constexpr Index view_rows = 40;
constexpr Index view_columns = 7;

/// Every cell of a row holds the row's number plus 1, so a pair's PS is 2 (i + 1) / (i + j + 2).
template <class Layout>
void expect_pairs_of_view() {
  const Kokkos::DefaultExecutionSpace space;
  const Kokkos::View<float**, Layout> view("rows", view_rows, view_columns);
  for (Index row = 0; row < view_rows; ++row) {
    Kokkos::deep_copy(space, Kokkos::subview(view, row, Kokkos::ALL), static_cast<float>(row + 1));
  }
  Index found = 0;
  find_pairs(
      space, ViewSource(space, view, view_columns), Ps(), Selection(), [&](std::span<const Record> records) {
        for (const Record& pair : records) {
          EXPECT_NEAR(pair.value,
                      static_cast<double>(2 * pair.i + 2) / static_cast<double>(pair.i + pair.j + 2), 1e-7);
        }
        found += std::ssize(records);
      });
  EXPECT_EQ(found, view_rows * (view_rows - 1) / 2);
  EXPECT_THROW(ViewSource(space, view, view_columns + 1), UsageError);
}

TEST(ViewSource, GivesTheRowsOfEitherLayout) {
  expect_pairs_of_view<Kokkos::LayoutLeft>();
  expect_pairs_of_view<Kokkos::LayoutRight>();
}

}  // namespace
}  // namespace komet::test
