// Vectors that lie across a matrix's bytes.

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/read/matrix_source.hpp>

#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

template <class Stored>
class CountedCells final : public detail::ByteSource {
 public:
  CountedCells(const std::vector<Stored>& cells, std::atomic<Index>& reads) : cells_(cells), reads_(reads) {}

  void read_at(Index offset, std::span<std::byte> bytes) const override {
    std::memcpy(bytes.data(), &std::as_bytes(std::span(cells_))[offset], bytes.size());
    ++reads_;
  }

 private:
  const std::vector<Stored>& cells_;
  std::atomic<Index>& reads_;
};

template <class Stored>
class TurnedMatrix : public testing::Test {
 protected:
  std::unique_ptr<BlockSource<float>> open(Index vectors, Index samples, Index memory) {
    cells_.resize(vectors * samples);
    for (Stored& cell : cells_) cell = static_cast<Stored>(random_() % 100);
    return detail::read_matrix<float>({.name = "x",
                                       .bytes = std::make_unique<CountedCells<Stored>>(cells_, reads_),
                                       .type = detail::cell_type_of<Stored>(),
                                       .rows = samples,
                                       .columns = vectors,
                                       .spare_memory = memory,
                                       .scratch_folder = folder_.path()},
                                      true, {.meaning = detail::Meaning::abundance});
  }

  Range some_of(Index count, Index most) {
    const auto begin = static_cast<Index>(random_() % count);
    return {begin, std::min(begin + 1 + static_cast<Index>(random_() % most), count)};
  }

  ScratchFolder folder_;
  std::mt19937 random_{1};
  std::vector<Stored> cells_;
  std::atomic<Index> reads_ = 0;
};

using StoredTypes = testing::Types<std::int8_t, std::int16_t, float, double>;
TYPED_TEST_SUITE(TurnedMatrix, StoredTypes);

TYPED_TEST(TurnedMatrix, GivesAnyPartInAnyOrderUnderAnyBudget) {
  for (const auto& [vectors, samples, memory] :
       {std::array<Index, 3>{7, 3000, 0}, {300, 1100, 100'000}, {1100, 200, 1 << 30}}) {
    const auto source = this->open(vectors, samples, memory);
    for (int trial = 0; trial < 200; ++trial) {
      const Range some = this->some_of(vectors, trial % 10 == 0 ? 200 : 9);
      const Range part = trial % 2 == 0 ? Range{0, samples} : this->some_of(samples, samples);
      std::vector<float> block(some.size() * part.size());
      source->read_part(some, part, block);
      std::vector<float> expected;
      for (Index vector = some.begin; vector < some.end; ++vector) {
        for (Index sample = part.begin; sample < part.end; ++sample)
          expected.push_back(static_cast<float>(this->cells_[sample * vectors + vector]));
      }
      ASSERT_TRUE(block == expected) << vectors << " vectors, trial " << trial;
    }
  }
}

TYPED_TEST(TurnedMatrix, IsNotPassedOverForEachVector) {
  constexpr Index samples = 5000;
  const auto source = this->open(60, samples, 0);
  std::vector<float> block(samples);
  for (Index vector = 0; vector < 60; ++vector) source->read({vector, vector + 1}, block);
  EXPECT_LT(this->reads_, 3 * samples);
}

TYPED_TEST(TurnedMatrix, NamesABadCellByItsPlaceInTheFile) {
  const auto source = this->open(9, 2000, 0);
  this->cells_[1500 * 9 + 8] = -1;
  std::vector<float> block(2000);
  for (Index vector = 0; vector < 8; ++vector) source->read({vector, vector + 1}, block);
  EXPECT_THAT([&] { source->read({8, 9}, block); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("row 1500, column 8")));
}

}  // namespace
}  // namespace komet::test
