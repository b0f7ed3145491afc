#include <algorithm>

#include <fmt/core.h>

#include <komet/core/block_source.hpp>
#include <komet/core/detail/hardware.hpp>
#include <komet/core/detail/stage_clock.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/pairs/memory_plan.hpp>
#include <komet/metrics/pairs/pair_driver.hpp>
#include <komet/metrics/selection/collector.hpp>

namespace komet::detail {
namespace {

/// Beyond this, the number of pairs overflows an `Index`.
constexpr Index max_vectors = 3'000'000'000;

void check_size(const JobOutline& job) {
  if (job.samples < 1 || job.samples > max_samples) {
    throw Error(
        fmt::format("the vectors have {} samples, and must have from 1 to {}", job.samples, max_samples));
  }
  if (job.vectors < 0 || job.vectors > max_vectors) {
    throw Error(fmt::format("the input has {} vectors, and may have up to {}", job.vectors, max_vectors));
  }
}

Index wanted_pairs(Range rows, Range columns) {
  Index pairs = 0;
  for (Index row = rows.begin; row < rows.end; ++row) {
    pairs += clamp_to(columns.end - row - 1, columns.size());
  }
  return pairs;
}

template <class Visit>
void for_each_tile(const BlockPair& unit, const MemoryPlan& plan, const Visit& visit) {
  for (Index band = 0; band < divide_up(unit.rows.size(), plan.tile_rows); ++band) {
    const Range rows = piece_of(unit.rows, plan.tile_rows, band);
    const Range wanted{std::max(unit.columns.begin, rows.begin), unit.columns.end};
    for (Index piece = 0; piece < divide_up(wanted.size(), plan.tile_columns); ++piece) {
      visit(rows, piece_of(wanted, plan.tile_columns, piece));
    }
  }
}

}  // namespace

Summary run_pairs(const ExecutionSpace& space, Comparison& comparison, const Selection& selection,
                  const ResultSink& sink, const Tuning& tuning) {
  const JobOutline job = comparison.outline();
  check_size(job);
  const MemoryPlan plan = plan_memory(job, selection, affordable_memory(tuning.memory));
  const Schedule schedule(2, job.vectors, divide_up(job.vectors, plan.block_vectors));

  Summary summary;
  summary.kernel = job.kernel.name;
  summary.layout = job.kernel.layout;
  summary.blocks = schedule.block_count();

  StageClock clock;
  StageSeconds& seconds = summary.seconds;
  Collector collector(space, selection, job.histogram_columns,
                      {job.histogram_buckets, plan.buffer_records, plan.ranking_records},
                      [&](std::span<const Record> records) {
                        clock.time(seconds.sink, [&] { sink(records); });
                        summary.records += std::ssize(records);
                      });
  BlockLoader& blocks = comparison.blocks();
  Index tiles_left = 0;

  // A device multiplies while the last records come down and the next vectors go up.
  const auto multiply = [&](const std::function<void()>& queue_product) {
    clock.time(seconds.multiply, [&] {
      queue_product();
      collector.deliver();
      clock.time(seconds.read, [&] { blocks.load_ahead(plan.tile_columns, tiles_left); });
      space.fence();
    });
  };
  const auto compare = [&](Range rows, Range columns) {
    clock.time(seconds.read, [&] { blocks.load(rows, columns); });
    clock.time(seconds.select, [&] { comparison.compare({rows, columns, collector, multiply}); });
    --tiles_left;
    summary.compared += wanted_pairs(rows, columns);
    if (tuning.progress) tuning.progress(summary.compared, job.pairs());
  };

  for (Index number = 0; number < schedule.unit_count(); ++number) {
    const auto own = schedule.unit(number).blocks;
    const auto after = schedule.unit(std::min(number + 1, schedule.unit_count() - 1)).blocks;
    const BlockPair unit{own[0], own[1]};
    const BlockPair next{after[0], after[1]};
    clock.time(seconds.read, [&] { blocks.hold(unit, next); });
    for_each_tile(unit, plan, [&](Range /*rows*/, Range /*columns*/) { ++tiles_left; });
    for_each_tile(unit, plan, compare);
  }
  clock.time(seconds.select, [&] { collector.finish(summary); });
  return summary;
}

}  // namespace komet::detail
