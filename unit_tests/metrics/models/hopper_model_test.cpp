// The wgmma kernel's bare products, on a model of the card.

#include <set>

#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/metrics/detail/driver/self_check.hpp>
#include <komet/metrics/detail/kernels/tensor/warpgroup_kernel.hpp>

#include "../products.hpp"
#include "model_hopper.hpp"

namespace komet::test {
namespace {

using detail::ExecutionSpace;
using detail::Plane;

template <class Thread = HopperModelThread>
detail::KernelEntry hopper_kernel() {
  return detail::tensor_entry<
      detail::Fused<detail::WarpgroupKernel<HopperModelLauncher<Thread>>, detail::SignScreen>>("model", "",
                                                                                               8192);
}

TEST(HopperModel, TheFragmentsFillTheirMatrix) {
  std::set<std::pair<int, int>> seen;
  for (int slot = 0; slot < 128 * 128; ++slot) {
    const auto [row, col] = m64n256k256::d(slot % 128, slot / 128);
    if (row < 64 && col < 256) seen.emplace(row, col);
  }
  EXPECT_EQ(seen.size(), 64 * 256);
}

TEST(HopperModel, DescriptorsGiveTheManualsExamples) {
  // No swizzle, with the offsets encoded as 16 and 8.
  const std::uint64_t plain = std::uint64_t{16} << 16 | std::uint64_t{8} << 32;
  EXPECT_EQ(m64n256k256::address_of(plain, 9, 1), 16 + 128 + 256);
  // With the 128-byte swizzle, the first chunk of row r is the r-th of its line.
  const std::uint64_t swizzled = 64 | std::uint64_t{64} << 32 | std::uint64_t{1} << 62;
  EXPECT_EQ(m64n256k256::address_of(swizzled, 11, 0), 1024 + 1024 + 3 * 128 + 3 * 16);
  EXPECT_EQ(m64n256k256::address_of(swizzled, 11, 1), 1024 + 1024 + 3 * 128 + 2 * 16);
}

TEST(WarpgroupKernel, OneBlockTwiceRoundTheRing) {
  for (const Layout layout : {Layout::soa, Layout::aos}) {
    ProductCheck check{{hopper_kernel()}, layout};
    check.expect_both(128, 256, 2 * 1024 + 1);
  }
}

TEST(WarpgroupKernel, ThreadBlocksGoOnToFurtherBlocks) {
  ProductCheck check{{hopper_kernel()}, Layout::soa};
  check.expect_both(1, 1, 1);
  check.expect_both(128 + 65, 2 * 256 + 3, 700);
}

TEST(WarpgroupKernel, BlocksAcrossTheDiagonal) {
  ProductCheck check{{hopper_kernel()}, Layout::aos};
  // The second band of rows has exactly one wanted pair in the first block of columns, and then none.
  for (const Index lead : {126, 127}) check.expect_both(131, 257, 70, lead);
}

TEST(WarpgroupKernel, EveryPairOfPlanes) {
  ProductCheck check{{hopper_kernel()}, Layout::soa};
  const auto rows = random_calls(check.random, 9, 331, 0.2);
  const auto columns = random_calls(check.random, 70, 331, 0.2);
  const auto planes = {Plane::sign, Plane::extreme, Plane::present, Plane::low, Plane::high};
  for (const Plane row_plane : planes) {
    for (const Plane column_plane : planes)
      check.expect_dots(rows, columns, all_wanted, row_plane, column_plane);
  }
}

template <class Thread>
void check_hopper_kernel() {
  detail::check_against_host(ExecutionSpace(), *hopper_kernel<Thread>().calls(ExecutionSpace(), Layout::soa),
                             "model");
}

template <class Thread>
void expect_fault(const char* message) {
  EXPECT_THAT(check_hopper_kernel<Thread>, testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
}

TEST(WarpgroupKernel, PassesItsSelfCheck) { EXPECT_NO_THROW(check_hopper_kernel<HopperModelThread>()); }

struct LosesCopies : HopperModelThread {
  using HopperModelThread::HopperModelThread;
  static void copy_bulk(void* /*shared*/, const void* /*global*/, std::uint64_t& /*barrier*/) {}
};

struct NeverFrees : HopperModelThread {
  using HopperModelThread::HopperModelThread;
  static void arrive(std::uint64_t& /*barrier*/) {}
};

TEST(WarpgroupKernel, TrapsRatherThanWaitForEver) {
  expect_fault<LosesCopies>("the kernel trapped");
  expect_fault<NeverFrees>("the kernel trapped");
}

struct WaitsTooLittle : HopperModelThread {
  using HopperModelThread::HopperModelThread;
  template <int groups_left>
  void await_products() {
    HopperModelThread::await_products<2 * groups_left>();
  }
};

struct OmitsTheFence : HopperModelThread {
  using HopperModelThread::HopperModelThread;
  static void fence_products(const Sums& /*sums*/) {}
};

struct Swizzles64Bytes : HopperModelThread {
  using HopperModelThread::HopperModelThread;
  void multiply_panels(Sums& sums, std::uint64_t a, std::uint64_t b) {
    HopperModelThread::multiply_panels(sums, a + (std::uint64_t{1} << 62), b + (std::uint64_t{1} << 62));
  }
};

TEST(HopperModel, CatchesFaults) {
  expect_fault<WaitsTooLittle>("an operand changed under a product");
  expect_fault<OmitsTheFence>("since the last wgmma.fence");
  expect_fault<Swizzles64Bytes>("the model kernel and the host disagree");
}

}  // namespace
}  // namespace komet::test
