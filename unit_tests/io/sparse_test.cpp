#include <cstdint>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include <komet/io/detail/read/sparse_source.hpp>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

template <class Stored>
detail::NumberList stored_list(const std::vector<Stored>& numbers) {
  auto bytes = std::make_unique<detail::ByteStore>(Index{1} << 30, "");
  bytes->append(std::as_bytes(std::span(numbers)));
  return {std::move(bytes), detail::cell_type_of<Stored>(), std::ssize(numbers)};
}

template <class Stored>
struct Compressed {
  Index length;
  std::vector<std::int64_t> starts{0};
  std::vector<std::int32_t> places{};
  std::vector<Stored> values{};

  [[nodiscard]] detail::SparseMatrix matrix(bool by_columns = false, Index memory = 1 << 20) const {
    const Index lines = std::ssize(starts) - 1;
    return {"x",
            by_columns ? length : lines,
            by_columns ? lines : length,
            by_columns,
            stored_list(starts),
            stored_list(places),
            stored_list(values),
            memory};
  }
};

constexpr detail::CellRule single_abundances{.meaning = detail::Meaning::abundance,
                                             .largest = std::numeric_limits<float>::max(),
                                             .least = std::numeric_limits<float>::min()};

template <class Stored, class Real>
void expect_sparse_as_dense() {
  // Enough for several runs of the sorter, and for two digits of its sort.
  constexpr Index lines = 40;
  Compressed<Stored> sparse{3000};
  std::vector<Stored> dense(lines * sparse.length);
  std::mt19937 random(5);
  for (Index line = 0; line < lines; ++line) {
    for (Index entry = 0; entry < line % 5 * 600; ++entry) {
      sparse.places.push_back(static_cast<std::int32_t>(random() % sparse.length));
      sparse.values.push_back(static_cast<Stored>(random() % 400) / static_cast<Stored>(1 + random() % 3));
      dense[line * sparse.length + sparse.places.back()] += sparse.values.back();
    }
    sparse.starts.push_back(std::ssize(sparse.places));
  }

  for (const int choice : {0, 1, 2, 3}) {
    const bool by_columns = choice % 2 == 1;
    const bool transpose = choice / 2 == 1;
    detail::SparseMatrix matrix = sparse.matrix(by_columns, by_columns ? 0 : 1 << 24);
    const auto expected = detail::read_matrix<Real>(
        {"x", stored_list(dense).bytes, matrix.values.type, matrix.rows, matrix.columns, 0, by_columns},
        transpose, single_abundances);
    const auto source = detail::read_sparse<Real>(std::move(matrix), transpose, single_abundances);
    EXPECT_EQ(source->vector_count(), expected->vector_count());
    EXPECT_TRUE(read_all(*source, 17) == read_all(*expected)) << choice;
    expect_parts_agree(*source);
  }
}

TEST(SparseMatrix, HasTheCellsOfItsDenseTwin) {
  expect_sparse_as_dense<float, double>();
  expect_sparse_as_dense<double, float>();
  expect_sparse_as_dense<double, double>();
}

TEST(SparseMatrix, LeavesOutRows) {
  const Compressed<float> sparse{2, {0, 1, 3, 4}, {1, 0, 1, 0}, {1, 2, 3, 4}};
  const auto cells = [&](bool transpose) {
    return read_all(*detail::read_sparse<float>(sparse.matrix(), transpose, {}, {true, false, true}));
  };
  EXPECT_THAT(cells(false), testing::ElementsAre(0, 1, 4, 0));
  EXPECT_THAT(cells(true), testing::ElementsAre(0, 4, 1, 0));
}

TEST(SparseMatrix, RefusalsNameThePlace) {
  const auto refused = [](const Compressed<double>& sparse, const std::string& part) {
    expect_refusal([&] { detail::read_sparse<float>(sparse.matrix(), true, single_abundances); },
                   {"x: ", part});
  };
  refused({3, {1, 1, 2}, {0, 1}, {1, 2}}, "starts at 1");
  refused({3, {0, 2, 1}, {0, 1}, {1, 2}}, "row 1 (counted from 0) runs from entry 2 to 1");
  refused({3, {0, 1, 3}, {0, 1}, {1, 2}}, "to 3, of 2");
  refused({3, {0, 1, 1}, {0, 1}, {1, 2}}, "ends at 1");
  refused({3, {0, 1, 2}, {0, 3}, {1, 2}}, "row 1 (counted from 0) has an entry in column 3");
  refused({3, {0, 1, 2}, {-1, 2}, {1, 2}}, "in column -1");
  refused({3, {0, 1, 2}, {0, 1}, {1}}, "2 indices for 1 values");
  refused({3, {0, 1, 2}, {0, 2}, {1, -2}}, "row 1, column 2 (counted from 0): -2 is negative");
  refused({3, {0, 1, 2}, {0, 2}, {1, 1e-40}}, "vector 2 (counted from 0) are too small");
  refused({0, {0, 0}}, "nothing to compare");
}

TEST(MarketTable, GivesEachFormsCells) {
  const ScratchFolder folder;
  const auto cells = [&](const std::string& text, bool transpose = false) {
    folder.write("x.mtx", "%%MatrixMarket matrix " + text);
    return read_all(*open_abundances<float>(folder / "x.mtx", {.transpose = transpose}).source);
  };
  using testing::ElementsAre;
  const std::string general = "coordinate real general\n% a remark\n2 3 3\n2 3 1.5\n1 2 4\n2 3 1\n";
  EXPECT_THAT(cells(general), ElementsAre(0, 4, 0, 0, 0, 2.5));
  EXPECT_THAT(cells(general, true), ElementsAre(0, 0, 4, 0, 0, 2.5));
  EXPECT_THAT(cells("coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n"), ElementsAre(0, 1, 1, 1));
  EXPECT_THAT(cells("array integer general\n2 2\n1\n2\n0\n4\n"), ElementsAre(1, 0, 2, 4));
  EXPECT_THAT(cells("array real symmetric\n2 2\n1\n2\n3\n"), ElementsAre(1, 2, 2, 3));
}

TEST(MarketTable, RefusesFalseClaims) {
  const ScratchFolder folder;
  const auto refused = [&](const std::string& text, const std::string& part) {
    folder.write("matrix.mtx", "%%MatrixMarket matrix " + text);
    expect_refusal([&] { open_abundances<float>(folder.path()); }, {part});
  };
  refused("coordinate real general\n2000000000 2000000000 1\n1 1 1\n", "2000000000 rows for only 1 entries");
  refused("coordinate real general\n2000000000 9 999999999999\n2000000000 1 1\n", "ends before all");
  refused("array real general\n2000000000 2000000000\n1\n", "ends before all");
  refused("coordinate real general\n9999999999 2 1\n1 1 1\n", "more than the limit");
  refused("coordinate real general\n2 3 1\n3 1 1\n", "line 3: 3 is beyond the matrix's rows");
  refused("coordinate real general\n2 3 1\n1 1 1\n1 2 1\n", "more entries");
  refused("coordinate real general\n2 3 1\n1 1 1", "cut short");
  refused("coordinate real symmetric\n2 3 1\n1 3 1\n", "square");
  refused("coordinate complex general\n2 3 1\n1 3 1 1\n", "complex");
  folder.write("barcodes.tsv", "a\nb\n");
  refused("coordinate real general\n2 3 1\n1 1 1\n",
          "it has 2 lines, but the matrix beside it claims 3 columns");
}

}  // namespace
}  // namespace komet::test
