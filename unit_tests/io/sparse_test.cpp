#include <cstdint>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include <komet/io/detail/read/sparse_source.hpp>

#include "reading.hpp"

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

}  // namespace
}  // namespace komet::test
