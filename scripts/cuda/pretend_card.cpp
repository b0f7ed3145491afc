// Preloaded by check-no-card, so that Komet sees one card of the compute capability in PRETEND_CAPABILITY,
// such as 90. It answers only what is asked before Kokkos starts.

#include <cstdlib>
#include <cstring>

#include <cuda_runtime_api.h>

cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int /*number*/) {
  const int capability = std::atoi(std::getenv("PRETEND_CAPABILITY"));
  *card = {};
  std::strcpy(card->name, "Pretend card");
  card->major = capability / 10;
  card->minor = capability % 10;
  return cudaSuccess;
}
