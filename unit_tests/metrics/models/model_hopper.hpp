#pragma once

// A Hopper thread block on the CPU: `mbarrier`, `cp.async.bulk`, `setmaxnreg` and the 1-bit `wgmma`. It is
// written from the PTX manual, and shares no code with the kernel.
//
// It does the worst that the manual allows. A copy spoils its target at once, and delivers only when its
// barrier is waited for. A product needs its operands unchanged from its issue to its wait, and only then
// adds to the sums. A thread that a barrier sets free runs before any other.

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace komet::test {

/// PTX ISA, "Matrix Fragments for wgmma.mma_async.m64nNk256" and "Shared Memory Matrix Layout".
namespace m64n256k256 {

struct Place {
  int row;
  int col;
};

/// Of a warpgroup's thread, accumulator `i`. Each warp has 16 rows, in patches of 8 columns like those of
/// `mma`.
constexpr Place d(int thread, int i) {
  const int warp = thread >> 5;
  const int lane = thread & 31;
  return {16 * warp + (lane >> 2) + ((i & 2) != 0 ? 8 : 0), 8 * (i >> 2) + 2 * (lane & 3) + (i & 1)};
}

/// The address of half `half` of the 256 bits of one row of a K-major operand. 0 if the descriptor has a base
/// offset or a reserved bit.
std::uint32_t address_of(std::uint64_t descriptor, int row, int half);

}  // namespace m64n256k256

class HopperBlock;

class HopperModelThread {
 public:
  using Sums = std::array<std::int32_t, 128>;

  HopperModelThread(HopperBlock& block, int rank) : block_(block), rank_(rank) {}

  [[nodiscard]] int rank() const { return rank_; }
  void barrier();
  void warp_barrier();
  std::uint32_t shared_address(const void* shared);

  template <int count>
  void give_up_registers() {
    set_registers(count, false);
  }
  template <int count>
  void take_registers() {
    set_registers(count, true);
  }

  void init_barrier(std::uint64_t& barrier, int arrivals);
  void publish_barriers();
  void arrive(std::uint64_t& barrier) { arrive_expecting(barrier, 0); }
  void arrive_expecting(std::uint64_t& barrier, int bytes);
  bool try_wait(std::uint64_t& barrier, int parity);
  [[nodiscard]] std::int64_t nanoseconds() const;
  void trap() { require(false, "the kernel trapped"); }

  template <class T>
  void copy_bulk(T* shared, const T* global, std::uint64_t& barrier) {
    copy_bytes(shared, global, sizeof(T), barrier);
  }

  static void pin(Sums& /*sums*/) {}
  void fence_products(const Sums& sums) { fenced_ = sums; }
  void multiply_panels(Sums& sums, std::uint64_t a, std::uint64_t b);
  void commit_products() { groups_.emplace_back(); }
  template <int groups_left>
  void await_products() {
    finish_products(groups_left);
    warp_barrier();  // The instruction is `.sync`.
  }

 private:
  /// What one thread's sums depend on: 2 rows of A, then 64 of B.
  using Operands = std::array<std::array<std::uint64_t, 4>, 66>;
  struct Product {
    Sums* sums;
    std::uint64_t a;
    std::uint64_t b;
    Operands at_issue;
  };

  void require(bool holds, const char* fault);
  void set_registers(int count, bool rises);
  void copy_bytes(void* shared, const void* global, int bytes, std::uint64_t& barrier);
  Operands read_operands(std::uint64_t a, std::uint64_t b);
  void finish_products(std::size_t groups_left);

  HopperBlock& block_;
  int rank_;
  Sums fenced_{1};                              ///< As the last fence or product left them.
  std::deque<std::vector<Product>> groups_{1};  ///< The last is not yet committed.
};

/// Throws `Error` if the block breaks a rule of the manual, traps, or would wait for ever.
void run_hopper_block(int threads, std::span<std::byte> shared,
                      const std::function<void(HopperBlock&, int rank)>& body);

/// `Thread` may be a faulty kind of `HopperModelThread`.
template <class Thread = HopperModelThread>
struct HopperModelLauncher {
  /// Few, so that a thread block takes several blocks of even a small tile.
  template <class Space>
  static int multiprocessors(const Space& /*space*/) {
    return 2;
  }

  template <class Space, class Grid>
  static void launch(const Space& space, const Grid& grid) {
    space.fence();
    const auto shared = std::make_unique<typename Grid::Shared>();
    for (int block = 0; block < grid.blocks(); ++block) {
      // Not on the fibers' stacks, which a fault abandons.
      std::deque<Thread> threads;
      run_hopper_block(
          Grid::threads, std::as_writable_bytes(std::span(shared.get(), 1)),
          [&](HopperBlock& own, int rank) { grid.run(block, threads.emplace_back(own, rank), *shared); });
    }
  }
};

}  // namespace komet::test
