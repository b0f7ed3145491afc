#include <algorithm>
#include <array>
#include <deque>
#include <vector>

#include <komet/comm/detail/unit_queue.hpp>
#include <komet/core/detail/hardware.hpp>
#include <komet/metrics/driver/job.hpp>
#include <komet/metrics/driver/results.hpp>
#include <komet/metrics/driver/worker.hpp>

namespace komet::detail {
namespace {

/// Blocks are sent for two steps ahead: one for their owner to hear, and one for the transfer.
constexpr std::size_t steps_to_send_for = 2;

/// The steps in view decide which block is loaded next, and which makes room for it.
bool look_ahead(StepQueue& queue, std::deque<Step>& steps) {
  while (steps.size() < 64) {
    const std::optional<Step> step = queue.next();
    if (!step) break;
    steps.push_back(*step);
  }
  return !steps.empty();
}

/// Each would otherwise fill all of the card's free memory with blocks. Collective.
Index ranks_on_same_card(Ranks& world) {
  if (runs_on_host || world.size() == 1) return 1;
  std::vector<Index> cards(world.size());
  cards[world.rank()] = card_identity();
  world.reduce(std::span(cards), Reduction::sum);
  return std::count(cards.begin(), cards.end(), cards[world.rank()]);
}

}  // namespace

MemoryPlan Job::agree_on_plan(const JobOutline& outline) {
  const Index sharers = ranks_on_same_card(grid_.world());
  MemoryPlan plan = plan_memory(size(), outline, context_.selection, tuning_.memory,
                                affordable_memory(tuning_.memory, sharers));
  // Another rank may ask for vectors before this one has heard the agreement.
  if (plan.keeps_summaries) exchange_.summaries().keep();

  std::array<Index, 5> sizes{plan.block_vectors, plan.block_grain, plan.held_vectors, plan.tile_rows,
                             plan.tile_columns};
  grid_.world().reduce(std::span<Index>(sizes), Reduction::least);
  plan.block_vectors = sizes[0];
  plan.block_grain = sizes[1];
  plan.held_vectors = sizes[2];
  plan.tile_rows = sizes[3];
  plan.tile_columns = sizes[4];
  return plan;
}

Summary Job::run(const ResultSink& sink, const UnitList* list) {
  Ranks& world = grid_.world();
  const JobOutline outline = comparison_->outline();
  const MemoryPlan plan = agree_on_plan(outline);
  const bool is_given = list != nullptr && list->blocks > 0;
  const Schedule schedule(context_.way, vectors_, is_given ? list->blocks : choose_block_count(size(), plan));
  const std::vector<Range> units = is_given ? list->units : std::vector<Range>{{0, schedule.unit_count()}};
  StepQueue queue(schedule, UnitShare(units, grid_.shape(), grid_.place()), plan.block_vectors,
                  plan.block_grain);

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
      blocks.hold(steps, plan.held_vectors);
      for (std::size_t later = 1; later <= steps_to_send_for && later < steps.size() && tuning_.overlap;
           ++later) {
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
