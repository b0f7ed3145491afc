#include "model_hopper.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <string>
#include <utility>

#include <komet/core/error.hpp>

#include "fibers.hpp"

namespace komet::test {
namespace {

/// Dynamic shared memory does not start at address 0.
constexpr std::uint32_t shared_start = 1024;
constexpr std::size_t most_shared_bytes = std::size_t{227} * 1024;
constexpr int register_file = 65'536;
constexpr std::int64_t second = 1'000'000'000;

constexpr std::uint64_t field(std::uint64_t word, int high, int low) {
  return word >> low & ((std::uint64_t{1} << (high - low + 1)) - 1);
}

}  // namespace

// The canonical layout is ((8, m), (T, 2k)) : ((wT, SBO), (1, T)), where T is 16 bytes and w is 2, 4 or 8 by
// the swizzle. Without one it is ((8, m), (T, 2k)) : ((T, SBO), (1, LBO)). Then Swizzle<B, 4, 3> flips the B
// bits of the address from 4 up by those from 7 up.
std::uint32_t m64n256k256::address_of(std::uint64_t descriptor, int row, int half) {
  if (field(descriptor, 15, 14) + field(descriptor, 31, 30) + field(descriptor, 61, 46) != 0) return 0;
  const std::uint64_t start = field(descriptor, 13, 0) << 4;
  const std::uint64_t leading_offset = field(descriptor, 29, 16) << 4;
  const std::uint64_t stride_offset = field(descriptor, 45, 32) << 4;
  const int swizzled_bits = std::array{0, 3, 2, 1}[field(descriptor, 63, 62)];
  const std::uint64_t plain = start + row % 8 * (std::uint64_t{16} << swizzled_bits) +
                              row / 8 * stride_offset + half * (swizzled_bits == 0 ? leading_offset : 16);
  return static_cast<std::uint32_t>(plain ^ (plain >> 7 & ((1U << swizzled_bits) - 1)) << 4);
}

class HopperBlock {
 public:
  struct Copy {
    void* shared;
    const void* global;
    int bytes;
  };

  /// PTX ISA, "Contents of the mbarrier object".
  struct Barrier {
    int expected = 0;
    int pending = 0;
    int bytes = 0;
    int phase = 0;
    bool is_published = false;
    std::vector<Copy> copies{};
    std::vector<int> waiting{};
  };

  /// For so many threads that wait for each other.
  struct Meeting {
    std::vector<int> waiting;

    void attend(Fibers& fibers, int rank, int size) {
      if (std::ssize(waiting) + 1 < size) {
        waiting.push_back(rank);
        fibers.sleep();
        return;
      }
      for (const int other : std::exchange(waiting, {})) fibers.wake(other);
    }
  };

  HopperBlock(int thread_count, std::span<std::byte> memory,
              const std::function<void(HopperBlock&, int)>& body)
      : threads(thread_count),
        shared(memory),
        registers(threads, register_file / threads / 8 * 8),
        warps(threads / 32),
        fibers(threads, [&](int rank) { body(*this, rank); }) {}

  /// True if the phase has completed.
  bool settle(Barrier& barrier) {
    if (barrier.pending != 0 || barrier.bytes != 0) return false;
    ++barrier.phase;
    barrier.pending = barrier.expected;
    wake(barrier);
    return true;
  }

  void wake(Barrier& barrier) {
    for (const int rank : std::exchange(barrier.waiting, {})) fibers.wake(rank);
  }

  int threads;
  std::span<std::byte> shared;
  std::vector<int> registers;
  std::map<const void*, Barrier> barriers;
  Meeting whole;
  std::vector<Meeting> warps;
  std::int64_t now = 0;
  std::string fault;
  Fibers fibers;
};

void HopperModelThread::require(bool holds, const char* fault) {
  if (holds) return;
  block_.fault = fault;
  block_.fibers.abandon();
}

void HopperModelThread::barrier() { block_.whole.attend(block_.fibers, rank_, block_.threads); }

void HopperModelThread::warp_barrier() { block_.warps[rank_ / 32].attend(block_.fibers, rank_, 32); }

std::uint32_t HopperModelThread::shared_address(const void* shared) {
  const std::ptrdiff_t offset = static_cast<const std::byte*>(shared) - block_.shared.data();
  require(offset >= 0 && offset < std::ssize(block_.shared), "an address is outside shared memory");
  return shared_start + static_cast<std::uint32_t>(offset);
}

void HopperModelThread::set_registers(int count, bool rises) {
  require(count % 8 == 0 && count >= 24 && count <= 256 && rises == (count > block_.registers[rank_]),
          "setmaxnreg cannot take this count");
  block_.registers[rank_] = count;
}

void HopperModelThread::init_barrier(std::uint64_t& barrier, int arrivals) {
  require(shared_address(&barrier) % 8 == 0, "a barrier is misaligned");
  block_.barriers[&barrier] = {.expected = arrivals, .pending = arrivals};
}

void HopperModelThread::publish_barriers() {
  for (auto& [address, barrier] : block_.barriers) barrier.is_published = true;
}

void HopperModelThread::arrive_expecting(std::uint64_t& barrier, int bytes) {
  HopperBlock::Barrier& own = block_.barriers[&barrier];
  require(own.pending > 0 && bytes < 1 << 20, "a barrier does not expect this arrival");
  own.bytes += bytes;
  --own.pending;
  if (block_.settle(own)) block_.fibers.yield();
}

bool HopperModelThread::try_wait(std::uint64_t& barrier, int parity) {
  HopperBlock::Barrier& own = block_.barriers[&barrier];
  require(own.expected > 0, "a barrier is waited for before it is made");
  if (own.phase % 2 == parity && own.copies.empty()) {
    own.waiting.push_back(rank_);
    block_.fibers.sleep();
  }
  while (own.phase % 2 == parity && !own.copies.empty()) {
    const HopperBlock::Copy copy = own.copies.back();
    own.copies.pop_back();
    std::memcpy(copy.shared, copy.global, copy.bytes);
    own.bytes -= copy.bytes;
    block_.settle(own);
  }
  return own.phase % 2 != parity;
}

std::int64_t HopperModelThread::nanoseconds() const { return block_.now; }

void HopperModelThread::copy_bytes(void* shared, const void* global, int bytes, std::uint64_t& barrier) {
  require((shared_address(shared) | std::bit_cast<std::uintptr_t>(global) | bytes) % 16 == 0,
          "a copy is misaligned");
  shared_address(static_cast<std::byte*>(shared) + bytes - 1);
  HopperBlock::Barrier& own = block_.barriers[&barrier];
  require(own.is_published, "the copy engine has not been shown a barrier");
  std::memset(shared, 0x5A, bytes);
  own.copies.push_back({shared, global, bytes});
  block_.wake(own);
}

HopperModelThread::Operands HopperModelThread::read_operands(std::uint64_t a, std::uint64_t b) {
  Operands operands;
  const auto read = [&](std::array<std::uint64_t, 4>& bits, std::uint64_t descriptor, int row) {
    for (int half = 0; half < 2; ++half) {
      const std::size_t offset = m64n256k256::address_of(descriptor, row, half) - std::size_t{shared_start};
      require(offset < block_.shared.size(), "a descriptor points outside shared memory");
      std::memcpy(&bits[std::size_t{2} * half], &block_.shared[offset], 16);
    }
  };
  for (int row = 0; row < 2; ++row) read(operands[row], a, m64n256k256::d(rank_ % 128, 2 * row).row);
  for (int col = 0; col < 64; ++col)
    read(operands[2 + col], b, m64n256k256::d(rank_ % 128, col / 2 * 4 + col % 2).col);
  return operands;
}

void HopperModelThread::multiply_panels(Sums& sums, std::uint64_t a, std::uint64_t b) {
  require(sums == fenced_, "the sums have changed since the last wgmma.fence");
  require(block_.registers[rank_] > std::ssize(sums), "the sums do not fit the thread's registers");
  groups_.back().push_back({&sums, a, b, read_operands(a, b)});
}

void HopperModelThread::finish_products(std::size_t groups_left) {
  for (; groups_.size() > groups_left + 1; groups_.pop_front()) {
    for (const Product& product : groups_.front()) {
      require(read_operands(product.a, product.b) == product.at_issue, "an operand changed under a product");
      require(*product.sums == fenced_, "the sums changed under a product");
      for (int i = 0; i < 128; ++i) {
        const auto& row = product.at_issue[i / 2 % 2];
        const auto& col = product.at_issue[2 + i / 4 * 2 + i % 2];
        for (int word = 0; word < 4; ++word) fenced_[i] += std::popcount(row[word] & col[word]);
      }
      *product.sums = fenced_;
    }
  }
}

void run_hopper_block(int threads, std::span<std::byte> shared,
                      const std::function<void(HopperBlock&, int)>& body) {
  if (shared.size() > most_shared_bytes) throw Error("the block has too much shared memory");
  std::ranges::fill(shared, std::byte{0x5A});
  HopperBlock block(threads, shared, body);
  // Time passes only while no thread can go on.
  while (!block.fibers.run() && block.fault.empty()) {
    block.now += second;
    if (block.now > 3600 * second) block.fault = "the kernel hangs";
    for (auto& [address, barrier] : block.barriers) block.wake(barrier);
  }
  if (!block.fault.empty()) throw Error(block.fault);

  int registers = 0;
  for (const int own : block.registers) registers += own;
  if (registers > register_file / threads / 8 * 8 * threads) throw Error("setmaxnreg would wait for ever");
  for (const auto& [address, barrier] : block.barriers) {
    if (!barrier.copies.empty()) throw Error("the block ended with a copy on its way");
  }
}

}  // namespace komet::test
