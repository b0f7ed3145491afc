#include <array>
#include <cstdint>
#include <memory>
#include <numeric>

#include <komet/io/held_table.hpp>

#include "reading.hpp"

namespace komet::test {
namespace {

using testing::ElementsAre;

Input<float> open_held(const HeldTable& table, bool transpose = false) {
  return open_abundances<float>(
      "counts", {.format = Format::held, .transpose = transpose, .held = std::make_shared<HeldTable>(table)});
}

TEST(HeldInput, CellsAreFoundAtAnySteps) {
  constexpr Index rows = 70;
  constexpr Index columns = 600;
  std::vector<std::int32_t> memory(4 * rows * columns);
  std::iota(memory.begin(), memory.end(), 0);
  const Index middle = std::ssize(memory) / 2;
  const std::array<std::array<Index, 2>, 5> steps{
      {{columns, 1}, {1, rows}, {2 * columns, 2}, {-1, -rows - 3}, {0, 1}}};
  for (const auto& [down, across] : steps) {
    for (const bool transpose : {false, true}) {
      std::vector<float> expected(rows * columns);
      for (Index cell = 0; cell < rows * columns; ++cell) {
        const Index row = transpose ? cell % rows : cell / columns;
        const Index column = transpose ? cell / rows : cell % columns;
        expected[cell] = static_cast<float>(middle + row * down + column * across);
      }
      const Input<float> input =
          open_held({rows, columns, DenseCells{{&memory[middle], "i4"}, 4 * down, 4 * across}}, transpose);
      EXPECT_TRUE(read_all(*input.source, 9) == expected) << down << ", " << across << ", " << transpose;
      expect_parts_agree(*input.source);
    }
  }
}

TEST(HeldInput, SparseCellsAndNamesTurnTogether) {
  const std::array<std::int64_t, 3> starts{0, 2, 3};
  const std::array<std::int32_t, 3> places{2, 0, 1};
  const std::array<double, 3> values{5, 7, 9};
  const SparseCells cells{false, 3, {starts.data(), "i8"}, {places.data(), "i4"}, {values.data(), "f8"}};
  const Input<float> input = open_held({2, 3, cells, {"a", "b"}, {"x", "y", "z"}}, true);
  EXPECT_THAT(read_all(*input.source), ElementsAre(7, 0, 0, 9, 5, 0));
  EXPECT_THAT(input.labels.ids, ElementsAre("x", "y", "z"));
  EXPECT_THAT(input.samples, ElementsAre("a", "b"));
}

TEST(HeldInput, WrongDescriptionsAreRefused) {
  const double cell = 1;
  expect_refusal([&] { open_held({1, 1, DenseCells{{&cell, "c8"}}}); }, {"counts", "the type c8"});
  expect_refusal([&] { open_held({1, 1, DenseCells{{&cell}}, {"a", "b"}}); }, {"2 names for 1 rows"});
  expect_refusal([&] { open_held({0, 1, DenseCells{{&cell}}}); }, {"must not be empty"});
  expect_refusal([] { open_abundances<float>("counts", {.format = Format::held}); }, {"InputOptions::held"});
}

}  // namespace
}  // namespace komet::test
