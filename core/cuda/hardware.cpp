#include <algorithm>

#include <komet/core/cuda/architecture.hpp>
#include <komet/core/cuda/handles.hpp>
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

std::string capability_text(int capability) {
  return std::to_string(capability / 10) + "." + std::to_string(capability % 10);
}

}  // namespace

std::optional<int> claim_card(int node_rank) {
  const std::string way_out = "; run it on a machine with one, or use a CPU build (scripts/setup openmp)";
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    throw Error("this build needs an NVIDIA GPU, and found no driver" + way_out);
  }
  int cards = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&cards); status != cudaSuccess) {
    throw Error(std::string("this build needs an NVIDIA GPU, and can use none (") +
                cudaGetErrorString(status) + ")" + way_out);
  }

  cuda::check(cudaSetDevice(node_rank % cards), "choosing the card");

  // Machine code runs on later cards of its own generation only.
  const cudaDeviceProp card = current_card();
  const int capability = 10 * card.major + card.minor;
  if (card.major != cuda::architecture / 10 || capability < cuda::architecture) {
    throw Error("this build is for compute capability " + capability_text(cuda::architecture) + ", and the " +
                card.name + " has " + capability_text(capability) + "; build the preset for that card");
  }
  return node_rank % cards;
}

void check_launches() { cuda::check(cudaGetLastError(), "starting a kernel"); }

std::string card_name() { return current_card().name; }

Index affordable_memory(Index budget) {
  std::size_t available = 0;
  std::size_t total = 0;
  cuda::check(cudaMemGetInfo(&available, &total), "asking for its free memory");
  // The rest is for cuBLAS, the threads' stacks and the allocator's rounding.
  return std::min(budget, static_cast<Index>(available / 8 * 7));
}

}  // namespace komet::detail
