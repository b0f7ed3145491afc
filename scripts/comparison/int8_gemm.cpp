// Usage: int8_gemm VECTORS
//
// Times oneDNN's bare product of two sets of that many vectors, and prints the comparisons and the seconds.

#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include <dnnl.h>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  constexpr std::int64_t samples = 16'384;
  const std::int64_t vectors = std::stol(argv[1]);
  const std::vector<std::uint8_t> rows(vectors * samples, 1);
  const std::vector<std::int8_t> columns(vectors * samples, 2);
  std::vector<std::int32_t> products(vectors * vectors);
  const std::int32_t offset = 0;
  const auto multiply = [&](std::int64_t side) {
    return dnnl_gemm_u8s8s32('N', 'T', 'F', side, side, samples, 1, rows.data(), samples, 0, columns.data(),
                             samples, 0, 0, products.data(), vectors, &offset) == dnnl_success;
  };

  // The first call generates the library's code.
  if (!multiply(vectors / 8)) return 1;
  const auto start = std::chrono::steady_clock::now();
  if (!multiply(vectors) || products.back() != 2 * samples) return 1;
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::cout << vectors * vectors * samples << ' ' << seconds.count() << '\n';
}
