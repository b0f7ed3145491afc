#include <array>
#include <deque>

#include <komet/comm/detail/unit_queue.hpp>
#include <komet/core/detail/hardware.hpp>
#include <komet/metrics/driver/job.hpp>
#include <komet/metrics/driver/results.hpp>
#include <komet/metrics/driver/worker.hpp>

namespace komet::detail {
namespace {

/// Keeps two steps in view after the present one: one for a block's owner to hear, and one for the transfer.
bool look_ahead(StepQueue& queue, std::deque<Step>& steps) {
  while (steps.size() < 3) {
    const std::optional<Step> step = queue.next();
    if (!step) break;
    steps.push_back(*step);
  }
  return !steps.empty();
}

}  // namespace

MemoryPlan Job::agree_on_plan(const JobOutline& outline) const {
  MemoryPlan plan =
      plan_memory(size(), outline, context_.selection, tuning_.memory, affordable_memory(tuning_.memory));
  std::array<Index, 3> sizes{plan.block_vectors, plan.tile_rows, plan.tile_columns};
  grid_.world().reduce(std::span<Index>(sizes), Reduction::least);
  plan.block_vectors = sizes[0];
  plan.tile_rows = sizes[1];
  plan.tile_columns = sizes[2];
  return plan;
}

Summary Job::run(const ResultSink& sink, const UnitList* list) {
  Ranks& world = grid_.world();
  const JobOutline outline = comparison_->outline();
  const MemoryPlan plan = agree_on_plan(outline);
  const Schedule schedule(context_.way, vectors_,
                          list != nullptr ? list->blocks : choose_block_count(size(), plan.block_vectors));
  const std::vector<Range> units =
      list != nullptr ? list->units : std::vector<Range>{{0, schedule.unit_count()}};
  StepQueue queue(schedule, UnitShare(units, grid_.shape(), grid_.place()), plan.block_vectors);

  Summary summary;
  summary.kernel = outline.kernel.name;
  summary.layout = outline.kernel.layout;
  summary.blocks = schedule.block_count();
  summary.grid = grid_.shape();
  StageClock clock;
  const auto timed_waits = world.time_waits(clock, summary.seconds.wait);

  Results results(context_, outline, plan, sink, list, clock, summary);
  const Index tuples = queue.tuples();
  Worker worker(context_, plan, comparison_->blocks(), results.collector(), clock, summary, [&](Index done) {
    if (tuning_.progress) tuning_.progress(done, tuples);
  });

  if (plan.keeps_own_share) clock.time(summary.seconds.read, [&] { exchange_.keep_own_share(); });
  for (std::deque<Step> steps; look_ahead(queue, steps); steps.pop_front()) {
    const Step& step = steps.front();
    clock.time(summary.seconds.read, [&] {
      BlockLoader& blocks = comparison_->blocks();
      blocks.hold(step.part, steps[steps.size() > 1 ? 1 : 0].part);
      for (std::size_t later = 1; later < steps.size() && tuning_.overlap; ++later) {
        blocks.send_for(steps[later].part, 2 * plan.block_vectors);
      }
    });
    clock.time(summary.seconds.select, [&] {
      worker.begin_step(step.part);
      if (step.part.tuples() > 0) comparison_->compare(step.part, worker);
      if (step.ends_unit && worker.scores()) results.finish_unit(step.unit, schedule.unit(step.unit));
      worker.end_step();
    });
  }

  clock.time(summary.seconds.select, [&] { results.finish(); });
  exchange_.finish();
  summary.bytes_exchanged = exchange_.bytes_received();
  add_across_ranks(summary, world);
  return summary;
}

}  // namespace komet::detail
