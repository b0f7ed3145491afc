#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/detail/tiles/pair_tiles.hpp>
#include <komet/metrics/detail/tiles/tile_multiplier.hpp>

namespace komet::detail {

/// All of a comparison of pairs of calls, but for what it does with a tile.
template <class Block>
class CallPairs : public Comparison {
 public:
  BlockLoader& blocks() final { return blocks_; }

  void begin_step(const WorkUnit& step, TileLimit limit, double /*floor*/, const Overlap& /*overlap*/) final {
    tiles_.begin_step(step, limit);
  }

  bool next_tile() final { return tiles_.next(); }

 protected:
  /// A tile may have so many products.
  CallPairs(const ComparisonParts& parts, int products, const Summaries::Rule& summary_rule,
            std::function<Block(Range)> allocate)
      : space_(parts.space),
        job_(parts.job),
        fields_(parts.fields),
        multiplier_(parts, products),
        blocks_(space_, 2, parts.exchange, fields_.ranks(), summary_rule, std::move(allocate)),
        tiles_(space_, job_) {}

  /// On a host, a tile of many products is made narrower to keep its memory for each thread modest.
  [[nodiscard]] KernelOutline kernel_outline() const {
    const Index most_bytes = std::max<Index>(100, 8 * Index{host_worker_count()}) << 20;
    KernelOutline kernel = multiplier_.outline();
    while (runs_on_host && kernel.tile_rows * kernel.tile_columns * kernel.bytes_per_sum > most_bytes)
      (kernel.tile_columns > 1024 ? kernel.tile_columns : kernel.tile_rows) /= 2;
    return kernel;
  }

  ExecutionSpace space_;
  const JobFacts& job_;
  FieldGroup& fields_;
  TileMultiplier<CallProduct> multiplier_;
  HeldBlocks<Block> blocks_;
  PairTiles tiles_;
};

}  // namespace komet::detail
