#include <algorithm>
#include <string_view>

#include <komet/core/detail/cuda/architecture.hpp>
#include <komet/core/detail/cuda/handles.hpp>
#include <komet/core/detail/hardware.hpp>

namespace komet::detail {
namespace {

cudaDeviceProp current_card() {
  int number = 0;
  cuda::check(cudaGetDevice(&number), "naming the card");
  cudaDeviceProp card{};
  cuda::check(cudaGetDeviceProperties(&card, number), "naming the card");
  return card;
}

/// Machine code runs on later cards of its own generation only.
bool runs_on(const cudaDeviceProp& card) {
  return card.major == cuda::architecture / 10 && card.minor >= cuda::architecture % 10;
}

std::string preset_for(const cudaDeviceProp& card) {
  switch (card.major) {
    case 7:
      return "the preset cuda-volta";
    case 8:
      return "the preset cuda-ampere";
    case 9:
      return "the preset cuda-hopper";
    case 10:
      return "the preset cuda-blackwell";
    case 12:
      return "the preset cuda-blackwell-rtx";
    default:
      return card.major < 7 ? "no preset: it is older than Volta"
                            : "no preset: build with a Kokkos made for it";
  }
}

std::string capability_text(int major, int minor) {
  return std::to_string(major) + "." + std::to_string(minor);
}

std::string mismatch_of(const cudaDeviceProp& card) {
  return "this build is for GPUs of compute capability " +
         capability_text(cuda::architecture / 10, cuda::architecture % 10) + " (the " + card.name + " has " +
         capability_text(card.major, card.minor) + ", and takes " + preset_for(card) + ")";
}

std::string refusal_of(cudaError_t status) {
  return std::string("no NVIDIA GPU can be used (") + cudaGetErrorString(status) + ")";
}

}  // namespace

bool is_built_for_cards() { return true; }

Cards find_cards() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return {{}, {}, "there is no driver for an NVIDIA GPU"};
  }
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    return {{}, {}, refusal_of(status)};
  }

  Cards cards;
  std::string obstacle = refusal_of(cudaErrorNoDevice);
  for (int number = 0; number < count; ++number) {
    cudaDeviceProp card{};
    if (const cudaError_t status = cudaGetDeviceProperties(&card, number); status != cudaSuccess) {
      obstacle = refusal_of(status);
    } else if (!runs_on(card)) {
      obstacle = mismatch_of(card);
    } else {
      if (cards.usable.empty()) cards.name = card.name;
      cards.usable.push_back(number);
    }
  }
  if (cards.usable.empty()) cards.obstacle = obstacle;
  return cards;
}

std::optional<int> claim_card(int node_rank) {
  const Cards cards = find_cards();
  if (cards.usable.empty()) {
    throw Error("this program needs a card, and " + cards.obstacle +
                "; run it on a machine with one, or use a CPU build (scripts/setup openmp)");
  }
  const int number = cards.usable[node_rank % cards.usable.size()];
  cuda::check(cudaSetDevice(number), "choosing the card");
  return number;
}

void check_launches() { cuda::check(cudaGetLastError(), "starting a kernel"); }

std::string card_name() { return current_card().name; }

Index card_identity() {
  const cudaUUID_t uuid = current_card().uuid;
  return static_cast<Index>(std::hash<std::string_view>()({uuid.bytes, sizeof uuid.bytes}));
}

Index affordable_memory(Index budget, Index sharers) {
  std::size_t available = 0;
  std::size_t total = 0;
  cuda::check(cudaMemGetInfo(&available, &total), "asking for its free memory");
  // The rest is for cuBLAS, the threads' stacks and the allocator's rounding.
  return std::min(budget, static_cast<Index>(available / 8 * 7) / sharers);
}

}  // namespace komet::detail
