// The Tensor Core kernels, whole, on a model of the card.

#include <set>

#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/metrics/detail/driver/self_check.hpp>
#include <komet/metrics/detail/kernels/tensor/bit_tile.hpp>
#include <komet/metrics/detail/kernels/tensor/half_tile.hpp>

#include "../products.hpp"
#include "model_card.hpp"

namespace komet::test {
namespace {

using detail::ExecutionSpace;

template <class Program, class Launcher = ModelLauncher>
detail::KernelEntry model_kernel(Index tile = 8192) {
  return detail::tensor_entry<detail::Fused<detail::TensorKernel<Program, Launcher>, detail::SignScreen>>(
      "model", "", tile);
}

TEST(TensorModel, EachFragmentTableFillsItsMatrix) {
  const auto places = [](auto table, int elements, int rows, int cols) {
    std::set<std::pair<int, int>> seen;
    for (int slot = 0; slot < 32 * elements; ++slot) {
      const auto [row, col] = table(slot % 32, slot / 32);
      if (row < rows && col < cols) seen.emplace(row, col);
    }
    return seen.size();
  };
  EXPECT_EQ(places(m16n8k256::a, 128, 16, 256), 16 * 256);
  EXPECT_EQ(places(m16n8k256::b, 64, 256, 8), 256 * 8);
  EXPECT_EQ(places(m16n8k256::c, 4, 16, 8), 16 * 8);
}

TEST(TensorModel, BlocksArePlacedOnceEach) {
  for (int down = 1; down < 20; ++down) {
    for (int across = 1; across < 20; ++across) {
      std::set<std::pair<int, int>> seen;
      for (int block = 0; block < down * across; ++block) {
        const auto [row, column] = detail::place_block(block, down, across);
        if (row < down && column < across) seen.emplace(row, column);
      }
      ASSERT_EQ(seen.size(), down * across);
    }
  }
}

template <class Program>
class TensorTiles : public testing::Test {};
using Programs = testing::Types<detail::DefaultBitTile, detail::BitTile<1, 2, 2>, detail::HalfTile>;
TYPED_TEST_SUITE(TensorTiles, Programs, );

TYPED_TEST(TensorTiles, OneBlockThroughAllItsBuffers) {
  ProductCheck check{{model_kernel<TypeParam>()}, Layout::aos};
  check.expect_both(TypeParam::block_rows, TypeParam::block_columns,
                    5 * TypeParam::words_per_step * calls_per_word + 1);
}

TYPED_TEST(TensorTiles, RaggedBlocksAcrossTheDiagonal) {
  ProductCheck check{{model_kernel<TypeParam>()}, Layout::soa};
  check.expect_both(1, 1, 1);
  // The second band of rows has exactly one wanted pair in the first block of columns, and then none.
  const Index last_lead = TypeParam::block_columns - TypeParam::block_rows - 2;
  for (const Index lead : {last_lead, last_lead + 1}) {
    check.expect_both(TypeParam::block_rows + 3, TypeParam::block_columns + 1, 70, lead);
  }
}

TYPED_TEST(TensorTiles, PlanesWithoutSigns) {
  ProductCheck check{{model_kernel<TypeParam>()}, Layout::soa};
  const Vectors<Call> calls = random_calls(check.random, 20, 300, 0.2);
  check.expect_dots(calls, calls, all_wanted, detail::Plane::low, detail::Plane::present);
  check.expect_dots(calls, calls, all_wanted, detail::Plane::extreme, detail::Plane::sign);
}

using SmallTile = detail::BitTile<1, 1, 2>;

/// A card on which one kind of launch stops a step short.
template <class Broken>
struct FaultyLauncher {
  template <class Program, class Output>
  static void launch(const ExecutionSpace& space, detail::TensorGrid<Program, Output> grid) {
    if (std::is_same_v<Output, Broken>) --grid.steps;
    ModelLauncher::launch(space, grid);
  }
};

template <class Product>
void check_against_host(const detail::KernelEntry& entry) {
  detail::check_against_host(ExecutionSpace(), *entry.factory<Product>()(ExecutionSpace(), Layout::soa),
                             entry.name);
}

TEST(SelfCheck, PassesRightKernels) {
  EXPECT_NO_THROW(check_against_host<detail::CallProduct>(model_kernel<SmallTile>()));
  EXPECT_NO_THROW(check_against_host<detail::CallProduct>(detail::portable_kernel()));
  EXPECT_NO_THROW(check_against_host<detail::MinimumProduct>(detail::portable_kernel()));
}

template <class Output>
class SelfCheckOn : public testing::Test {};
using Outputs = testing::Types<detail::Tile<std::int32_t>, detail::CandidateList<detail::SignScreen>>;
TYPED_TEST_SUITE(SelfCheckOn, Outputs, );

TYPED_TEST(SelfCheckOn, StopsAWrongKernel) {
  const detail::KernelEntry faulty = model_kernel<SmallTile, FaultyLauncher<TypeParam>>();
  EXPECT_THAT([&] { check_against_host<detail::CallProduct>(faulty); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("the model kernel and the host disagree")));
}

}  // namespace
}  // namespace komet::test
