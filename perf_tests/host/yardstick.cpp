// S, the unit of every CPU figure: OpenBLAS's bare symmetric product, with the same threads.

#include <vector>

#include <cblas.h>

#include "benchmarks.hpp"

namespace komet::perf {

void register_yardsticks() {
  register_benchmark("yardstick/ssyrk", 1, [](benchmark::State& state) {
    constexpr int rows = 6000;
    constexpr int samples = 16'384;
    const std::vector<float> input(std::size_t{rows} * samples, 1);
    std::vector<float> products(std::size_t{rows} * rows);
    while (state.KeepRunning()) {
      cblas_ssyrk(CblasRowMajor, CblasUpper, CblasNoTrans, rows, samples, 1, input.data(), samples, 0,
                  products.data(), rows);
    }
    report_rate(state, Index{rows} * (rows - 1) / 2 * samples);
    state.SetLabel(openblas_get_corename());
  });
}

}  // namespace komet::perf
