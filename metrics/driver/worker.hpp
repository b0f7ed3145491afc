#pragma once

#include <functional>
#include <span>

#include <komet/core/detail/stage_clock.hpp>
#include <komet/core/detail/transfers.hpp>
#include <komet/metrics/driver/block_loader.hpp>
#include <komet/metrics/driver/job_context.hpp>
#include <komet/metrics/driver/memory_plan.hpp>
#include <komet/metrics/driver/tile_fit.hpp>
#include <komet/metrics/selection/collector.hpp>

namespace komet::detail {

/// What a comparison needs of its rank during a run: the clock, the other ranks, and somewhere to put
/// results.
class Worker {
 public:
  /// `progress` is given the pairs or triples done so far.
  Worker(const JobContext& job, const MemoryPlan& plan, BlockLoader& blocks, Collector& collector,
         StageClock& clock, Summary& summary, std::function<void(Index)> progress);

  [[nodiscard]] const ExecutionSpace& space() const { return job_.space; }
  [[nodiscard]] const MemoryPlan& plan() const { return plan_; }
  [[nodiscard]] Collector& collector() const { return collector_; }

  /// Of the ranks that divide the samples, the first screens and scores for all.
  [[nodiscard]] bool scores() const { return job_.grid.place().field == 0; }

  /// `Collector::floor`, for decisions that those ranks must all make alike.
  [[nodiscard]] double agree_on_floor() const;

  [[nodiscard]] TileFits& tile_fits() { return tile_fits_; }

  /// Calls a function that queues a product, keeps the host busy while that runs, and waits for it.
  void multiply(const std::function<void()>& queue_product);

  /// Turns each of those ranks' partial sums into their total.
  template <Number T>
  void add_across_fields(MatrixRef<T> sums);

  /// Notes that the main product ran over so many pairs or triples, for this share of the samples.
  void count_product(Index tuples, double share = 1);

  void begin_step(const WorkUnit& step);

  /// Notes that this share of the step is done, and attends to the other ranks.
  void advance(double share);

  void end_step();

 private:
  const JobContext& job_;
  MemoryPlan plan_;
  BlockLoader& blocks_;
  Collector& collector_;
  StageClock& clock_;
  Summary& summary_;
  std::function<void(Index)> progress_;

  TileFits tile_fits_;
  Downloader downloader_;
  Uploader uploader_;
  Index tuples_before_ = 0;
  Index step_tuples_ = 0;
  Index step_tuples_done_ = 0;
};

}  // namespace komet::detail
