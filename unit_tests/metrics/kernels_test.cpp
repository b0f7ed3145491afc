// Every kernel in the list, on the bare products.

#include <algorithm>
#include <limits>

#include <gtest/gtest.h>

#include "products.hpp"

namespace komet::test {
namespace {

using detail::Plane;

/// Most are zero, and a few are around 255 or far above it.
Vectors<float> sparse_counts(Random& random, Index vectors, Index samples) {
  Vectors<float> counts(vectors, std::vector<float>(samples));
  for (auto& vector : counts) {
    for (float& count : vector) {
      const auto kind = random() % 400;
      count = static_cast<float>(kind == 0   ? random() % 100'000
                                 : kind < 3  ? 253 + random() % 5
                                 : kind < 80 ? random() % 90
                                             : 0);
    }
  }
  return counts;
}

template <class LayoutConstant>
class Kernels : public testing::Test, protected ProductCheck {
 protected:
  Kernels() : ProductCheck{detail::kernel_list(), LayoutConstant::value} {}
};

using Layouts =
    testing::Types<std::integral_constant<Layout, Layout::soa>, std::integral_constant<Layout, Layout::aos>>;
TYPED_TEST_SUITE(Kernels, Layouts, );

TYPED_TEST(Kernels, RaggedTiles) {
  for (const Index rows : {1, 5, 63, 64, 65, 97, 261}) {
    for (const Index columns : {1, 17, 33, 63, 64, 65, 127, 128, 130}) this->expect_both(rows, columns, 37);
  }
}

TYPED_TEST(Kernels, RaggedSamples) {
  for (const Index samples :
       {1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 95, 96, 97, 255, 256, 257, 513, 2047, 2049}) {
    this->expect_both(7, 67, samples);
  }
}

TYPED_TEST(Kernels, TilesThatCrossTheDiagonal) {
  for (const Index lead : {0, -1, -63, -64, -65, -127, -128, -199, 70}) this->expect_both(270, 200, 20, lead);
}

TYPED_TEST(Kernels, TileTallerThanTheKernelPrefers) { this->expect_both(2100, 3, 40); }

TYPED_TEST(Kernels, EveryPairOfPlanes) {
  const auto rows = random_calls(this->random, 9, 331, 0.2);
  const auto columns = random_calls(this->random, 70, 331, 0.2);
  const auto planes = {Plane::sign, Plane::extreme, Plane::present, Plane::low, Plane::high};
  for (const Plane row_plane : planes) {
    for (const Plane column_plane : planes) {
      this->expect_dots(rows, columns, all_wanted, row_plane, column_plane);
    }
  }
}

TYPED_TEST(Kernels, ExtremeCallsOverflowNoNibbleByteOrShort) {
  // All sixteen mixes of the extremes meet in the neighbouring nibbles and bytes of one lane.
  constexpr Index samples = 70'001;
  const Vectors<Call> rows{std::vector(samples, Call::high), std::vector(samples, Call::low)};
  for (const Index lanes : {16, 32}) {
    Vectors<Call> columns(4 * lanes);
    for (Index column = 0; column < 4 * lanes; ++column)
      columns[column] = rows[column % 16 >> column / lanes & 1];
    this->expect_dots(rows, columns);
    this->expect_dots(rows, columns, all_wanted, Plane::low, Plane::high);
  }
}

TYPED_TEST(Kernels, SparseCountsOnBothSidesOfAByte) {
  for (const Index samples : {9, 191, 193, 2300}) {
    this->expect_minima(sparse_counts(this->random, 21, samples), sparse_counts(this->random, 131, samples),
                        all_wanted, 0);
  }
}

TYPED_TEST(Kernels, OddVectorsAmongSparseCounts) {
  // Of 64 vectors, a kernel that looks at every fourth one sees none of these.
  constexpr Index samples = 2100;
  Vectors<float> odd = sparse_counts(this->random, 64, samples);
  odd[1].assign(samples, 31);  // The fullest lists, whose sums just fit 16 bits.
  odd[2].assign(samples, 33);
  odd[3].assign(samples, 255);
  odd[5].assign(samples, 1000);
  for (Index sample = 0; sample < samples; ++sample) odd[6][sample] = sample % 64 < 4 ? 255 : 0;
  for (Index sample = 0; sample < samples; ++sample) odd[7][sample] = sample < 31 ? 300 : 0;
  for (Index sample = 0; sample < samples; ++sample) odd[9][sample] = sample < 32 ? 300 : 0;
  const Vectors<float> whole = odd;
  odd[10][2000] = 0.5;
  this->expect_minima(odd, whole, all_wanted, 0);
  this->expect_minima(whole, odd, all_wanted, 0);
}

TYPED_TEST(Kernels, RealMinimaStayWithinTheDeclaredError) {
  this->expect_minima(random_values<float>(this->random, 7, 5000, false),
                      random_values<float>(this->random, 19, 5000, false), all_wanted, 0x1p-24);
  // One running float sum would lose every term after the first.
  std::vector<float> lopsided(200'000, 1);
  lopsided[0] = 0x1p24;
  this->expect_minima({lopsided}, {lopsided}, all_wanted, 0x1p-24);
}

TYPED_TEST(Kernels, BoundsOnMinimaAreClose) {
  for (const Index samples : {1, 9, 255, 257, 513, 2301}) {
    this->expect_bounds(random_values<float>(this->random, 13, samples, false),
                        random_values<float>(this->random, 67, samples, false), 0.05);
  }
}

TYPED_TEST(Kernels, BoundsOnMinimaHoldForVectorsFarOutOfScale) {
  // Of 61 vectors, a kernel that looks at every fourth one sees none of these.
  Vectors<float> vectors = random_values<float>(this->random, 61, 600, false);

  vectors[1].assign(600, 1000.5);
  vectors[2].assign(600, 1e-30F);
  vectors[3].assign(600, 0);
  vectors[5][599] = 1e30F;
  vectors[6].assign(600, std::numeric_limits<float>::denorm_min());
  vectors[7][0] = vectors[9][2] = 3e38F;
  for (const float level_step : {0.0F, 1e-19F, 0.013F, 1e19F})
    this->expect_bounds(vectors, vectors, std::numeric_limits<double>::infinity(), level_step);
}

TYPED_TEST(Kernels, BoundsFromLevelsAreClose) {
  std::uniform_real_distribution<float> value(1, 10);
  for (const Index samples : {1, 7, 8, 9, 17, 1023, 1025, 2301}) {
    Vectors<float> vectors(103, std::vector<float>(samples));
    for (auto& vector : vectors) std::ranges::generate(vector, [&] { return value(this->random); });
    this->expect_bounds(vectors, Vectors<float>(vectors.begin(), vectors.begin() + 67), 0.07, 0.04F);
  }
}

TYPED_TEST(Kernels, MinimaOfSignedZerosAndDenormals) {
  constexpr float tiny = std::numeric_limits<float>::denorm_min();
  const Vectors<float> vectors{{-0.0F, 0, 3 * tiny}, {5, -0.0F, 2 * tiny}};
  this->expect_minima(vectors, vectors, all_wanted, 0);
}

}  // namespace
}  // namespace komet::test
