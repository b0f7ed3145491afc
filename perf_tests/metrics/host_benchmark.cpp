// What a run costs apart from its products: all of a job on a .bed file, with a kernel that does nothing.

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <komet/core/error.hpp>
#include <komet/io/input.hpp>
#include <komet/metrics/detail/driver/job.hpp>
#include <komet/metrics/detail/driver/kernel_list.hpp>
#include <komet/metrics/detail/kernels/fused_kernel.hpp>
#include <komet/metrics/detail/selection/probe.hpp>

#include "benchmarks.hpp"

namespace komet::perf {
namespace {

/// It has a card's tiles, and says that it screens, so that no tile is stored or scanned.
class IdleKernel : public detail::Kernel<detail::CallProduct> {
 public:
  [[nodiscard]] detail::KernelShape shape() const override {
    return {.rows = 16'384, .columns = 16'384, .depth = Index{1} << 19, .packed_bytes = 0};
  }
  /// Only the sample that finds a tile's stop is stored. Its sums are taken to be 0.
  void accumulate(const Operand& /*rows*/, const Operand& /*columns*/,
                  const detail::Tile<Sum>& tile) override {
    if (tile.sums.rows > detail::TileSample::longest_side)
      throw Error("the host benchmark needs calls of which at most one in 16 is missing");
    for (Index row = 0; row < tile.sums.rows; ++row) std::fill_n(tile.sums.row(row), tile.sums.columns, 0);
  }
  template <class List>
  void launch(const Operand& /*rows*/, const Operand& /*columns*/, const List& /*list*/) {}
};

void run_host(benchmark::State& state, const std::string& path, bool prune) {
  const detail::KernelEntry kernel{"idle",
                                   "",
                                   Layout::soa,
                                   [](const detail::ExecutionSpace& /*space*/, Layout /*layout*/) {
                                     return std::make_unique<detail::WithScreens<IdleKernel>>();
                                   },
                                   {}};
  const Selection selection{.thresholds = {0.7}};
  const Tuning tuning{.memory = Index{1} << 36, .prune = prune};
  StageSeconds seconds;
  while (state.KeepRunning()) {
    const Input<CallWord> input = open_genotypes(path);
    detail::Job job(detail::ExecutionSpace(), 2, *input.source, Ccc(), selection, tuning, kernel);
    job.plan_as_on_card();
    const Summary summary = job.run([](std::span<const Record> /*records*/) {});
    seconds.read += summary.seconds.read;
    seconds.select += summary.seconds.select + summary.seconds.multiply;
  }
  state.counters["blocks_s"] = {seconds.read, benchmark::Counter::kAvgIterations};
  state.counters["tiles_s"] = {seconds.select, benchmark::Counter::kAvgIterations};
}

}  // namespace

void register_host() {
  const char* const variable = std::getenv("KOMET_BENCHMARK_BED");
  // On a card, a kernel must first pass a check of its sums.
  if (variable == nullptr || !detail::runs_on_host) return;
  for (const bool prune : {false, true}) {
    register_benchmark(
        prune ? "host/pruned" : "host/unpruned", 3,
        [path = std::string(variable), prune](benchmark::State& state) { run_host(state, path, prune); });
  }
}

}  // namespace komet::perf
