#include <cmath>
#include <numeric>
#include <random>

#include <fmt/format.h>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

using Grid = std::vector<std::vector<double>>;

/// Random tables of counts, sparse counts, rounded reals and signed values, with rows of very unequal size.
class Totals : public testing::Test {
 protected:
  Index between(Index least, Index most) { return least + static_cast<Index>(random() % (most - least + 1)); }

  Grid make(Index rows, Index columns, Index kind) {
    std::normal_distribution<double> normal;
    Grid grid(rows);
    for (std::vector<double>& row : grid) {
      const double size = std::exp((kind == 1 ? -1 : 4) + 1.5 * normal(random));
      for (Index column = 0; column < columns; ++column) {
        const double cell = kind == 3 ? 5 * normal(random) : size * std::exp(0.5 * normal(random));
        row.push_back(kind < 2 ? std::floor(cell) : cell);
      }
    }
    return grid;
  }

  /// With two decimals, so that a total of the true values is not quite that of the written ones.
  Input<CallWord> open(const Grid& grid, bool turned, const InputOptions& options = {}) const {
    std::string text = "id";
    const std::size_t rows = turned ? grid[0].size() : grid.size();
    const std::size_t columns = turned ? grid.size() : grid[0].size();
    for (std::size_t column = 0; column < columns; ++column) text += fmt::format("\tv{}", column);
    for (std::size_t row = 0; row < rows; ++row) {
      text += fmt::format("\nv{}", row);
      for (std::size_t column = 0; column < columns; ++column)
        text += fmt::format("\t{:.2f}", turned ? grid[column][row] : grid[row][column]);
    }
    return open_ranked(folder.write("in.tsv", text), options);
  }

  static std::vector<double> sum_of(const Grid& grid, Range rows, double factor = 1) {
    std::vector<double> sums(grid[0].size());
    for (Index row = rows.begin; row < rows.end; ++row) {
      for (std::size_t column = 0; column < sums.size(); ++column) sums[column] += factor * grid[row][column];
    }
    return sums;
  }

  std::mt19937_64 random{18};
  ScratchFolder folder;
};

TEST_F(Totals, ChanceMakesNone) {
  for (Index trial = 0; trial < 600; ++trial) {
    const Grid grid = make(between(2, trial % 10 == 0 ? 400 : 12), between(1, 9), trial % 4);
    EXPECT_NO_THROW(open(grid, trial % 3 == 0)) << trial;
  }
}

TEST_F(Totals, NorDoRowsThatAreCopiesOrMultiples) {
  EXPECT_NO_THROW(open({{1, 2, 3}, {2, 4, 6}, {3, 6, 9}, {100, 200, 300}, {17, 34, 51}}, false));
  EXPECT_NO_THROW(open({{170, 23, 351, 99}, {0, 0, 0, 0}, {170, 23, 351, 99}, {170, 23, 351, 99}}, false));
  EXPECT_NO_THROW(open({{10, 20, 30}, {30, 20, 10}, {40, 40, 40}}, false));
  EXPECT_NO_THROW(
      open({{1, 2, 3, 4, 5, 6, 7, 8}, {8, 7, 6, 5, 4, 3, 2, 1}, {9, 9, 9, 9, 9, 9, 9, 9}}, false));
}

TEST_F(Totals, AtAnEndAreFoundInTheSmallestTables) {
  expect_refusal([&] { open({{1, 4, 0}, {2, 1, 5}, {3, 0, 2}, {6, 5, 7}}, true); }, {"--drop-column 'v3'"});
  expect_refusal([&] { open({{12, 7, 30}, {4, 11, 9}, {16, 18, 39}}, false); }, {"--drop-row 'v2'"});
}

TEST_F(Totals, NamesAndSmallPatternsAreNotEnough) {
  for (const char* text : {"id,Total,nuclear,cytosol\na,30,41,9\nb,7,2,55\n",
                           "id,control,heat,cold\na,100,8,3\nb,100,9,7\nc,100,1,2\nd,100,5,5\n",
                           "plot,oak,ash,elm\na,1,5,2\nb,2,3,9\nc,3,8,1\nd,4,1,4\ne,5,0,3\n"}) {
    EXPECT_EQ(open_abundances<float>(folder.write("in.csv", text)).samples.size(), 3) << text;
  }
}

TEST_F(Totals, AreFoundWhereverTheyStand) {
  for (Index trial = 0; trial < 120; ++trial) {
    SCOPED_TRACE(trial);
    const Index kind = std::to_array({0, 2, 3})[trial % 3];
    const Index rows = between(4, 60);
    Grid grid = make(rows, between(8, 20), kind);
    Index place = between(0, rows);
    Range parts{0, rows};
    double factor = 1;
    if (trial % 4 == 1 && kind == 0) {
      place = between(3, rows);
      parts = {between(0, place - 3), place};
    } else if (trial % 4 == 2) {
      place = rows;
      factor = 1 / static_cast<double>(rows);
    }
    grid.insert(grid.begin() + place, sum_of(grid, parts, factor));

    const bool turned = trial % 5 < 2;
    const std::string name = fmt::format("v{}", place);
    expect_refusal([&] { open(grid, turned); },
                   {fmt::format("--drop-{} '{}'", turned ? "column" : "row", name)});
    EXPECT_NO_THROW(open(grid, turned, {.as_data = {name}}));
  }
}

TEST_F(Totals, CountersAndLengthsShowInTheirNumbers) {
  const auto expect_named = [&](const std::string& name, const auto& cell) {
    std::string text = "id\t" + name + "\ts1\ts2\ts3\n";
    for (Index row = 0; const std::vector<double>& cells : make(30, 3, 2)) {
      text += fmt::format("g{}\t{}\t{:.2f}\t{:.2f}\t{:.2f}\n", row, cell(row), cells[0], cells[1], cells[2]);
      ++row;
    }
    const auto path = folder.write("in.tsv", text);
    expect_refusal([&] { open_abundances<float>(path); }, {"--drop-column '" + name + "'"});
    EXPECT_EQ(open_abundances<float>(path, {.as_data = {name}}).samples.size(), 4);
  };
  expect_named("Nr", [](Index row) { return row + 1; });
  expect_named("bp", [](Index row) { return 70'001 * (row + 1); });
  expect_named("year", [](Index) { return 2019; });
  expect_named("width", [&](Index) { return between(200, 9000); });
}

}  // namespace
}  // namespace komet::test
