#include <algorithm>
#include <array>
#include <deque>
#include <utility>
#include <vector>

#include <komet/comm/detail/unit_queue.hpp>
#include <komet/core/detail/hardware.hpp>
#include <komet/metrics/detail/driver/job.hpp>

namespace komet::detail {
namespace {

/// The steps in view decide which block is loaded next, and which makes room for it.
bool fill_view(StepQueue& queue, const std::optional<Window>& window, std::deque<Step>& steps) {
  while (steps.size() < 64) {
    std::optional<Step> step = queue.next();
    if (!step) break;
    if (window) step->tuples = window->pairs_in(step->part);
    if (!window || step->tuples > 0) {
      steps.push_back(*step);
    } else if (!steps.empty() && steps.back().unit == step->unit) {
      steps.back().ends_unit = step->ends_unit;
    }
  }
  return !steps.empty();
}

/// Returns the pairs in a rank's units. Those that have none get no step, and so are finished here.
Index pass_over_empty_units(const Schedule& schedule, const UnitShare& share, const Window& window,
                            const std::function<void(Index unit)>& finish) {
  Index all = 0;
  for (Index position = 0; position < share.size(); ++position) {
    const Index pairs = window.pairs_in(schedule.unit(share[position]));
    if (pairs == 0) finish(share[position]);
    all += pairs;
  }
  return all;
}

/// Blocks are sent for two steps ahead: one for their owner to hear, and one for the transfer.
void send_for_later_steps(BlockLoader& blocks, const std::deque<Step>& steps, Index block_vectors) {
  for (std::size_t later = 1; later <= 2 && later < steps.size(); ++later)
    blocks.send_for(steps[later].part, 2 * block_vectors);
}

/// Each would otherwise fill all of the card's free memory with blocks. Collective.
Index ranks_on_same_card(Ranks& world) {
  if (runs_on_host || world.size() == 1) return 1;
  const std::vector<Index> cards = world.gather_all(card_identity());
  return std::count(cards.begin(), cards.end(), cards[world.rank()]);
}

}  // namespace

MemoryPlan Job::agree_on_plan(const JobOutline& outline) {
  const Index sharers = ranks_on_same_card(grid_.world());
  MemoryPlan plan = plan_memory(size(), outline, facts_.selection, tuning_.memory,
                                affordable_memory(tuning_.memory, sharers));
  // Another rank may ask for vectors before this one has heard the agreement.
  if (plan.keeps_summaries) exchange_.summaries().keep();
  if (plan.keeps_own_share) exchange_.keep_own_share();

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
  const Schedule schedule(facts_.way, vectors_, is_given ? list->blocks : choose_block_count(size(), plan));
  const std::vector<Range> units = is_given ? list->units : std::vector<Range>{{0, schedule.unit_count()}};
  const StepQueue queue(schedule, UnitShare(units, grid_.shape(), grid_.place()), plan.block_vectors,
                        plan.block_grain);

  Summary summary;
  summary.kernel = outline.kernel.name;
  summary.layout = outline.kernel.layout;
  summary.blocks = schedule.block_count();
  summary.grid = grid_.shape();
  StageClock clock;
  const auto timed_waits = world.time_waits(clock, summary.seconds.wait);

  Results results(space_, vectors_, facts_.selection, grid_, outline, plan, sink, list, clock, summary);
  work_through(schedule, queue, plan, results, clock, summary);
  exchange_.finish();
  summary.bytes_exchanged = exchange_.bytes_received();
  add_across_ranks(summary, world);
  return summary;
}

void Job::work_through(const Schedule& schedule, StepQueue queue, const MemoryPlan& plan, Results& results,
                       StageClock& clock, Summary& summary) {
  BlockLoader& blocks = comparison_->blocks();
  Collector& collector = results.collector();
  const auto reading = [&] { return clock.enter("komet::read", summary.seconds.read); };
  const auto finish_empty = [&](Index unit) {
    if (fields_.scores()) results.finish_empty_unit(unit);
  };
  // Pairs or triples: of this rank, of its finished steps and units, and so far in this step.
  const Index all =
      window_ ? pass_over_empty_units(schedule, queue.share(), *window_, finish_empty) : queue.tuples();
  Index before = 0;
  Index before_unit = 0;
  Index in_step = 0;

  // While a card multiplies one tile, the records of the last come down and the next vectors go up.
  const Overlap overlap = [&](const std::function<void()>& queue_product) {
    const auto multiplying = clock.enter("komet::multiply", summary.seconds.multiply);
    exchange_.keep_moving_during(queue_product);
    collector.deliver();
    {
      const auto stage = reading();
      grid_.world().poll();
      blocks.load_ahead(in_step + plan.tile_rows * plan.tile_columns);
    }
    space_.fence();
  };
  // Ranks that divide the samples must take the same route through each tile.
  const auto agreed_floor = [&] {
    return facts_.selection.top ? fields_.ranks().reduced(collector.floor(), Reduction::most)
                                : collector.floor();
  };
  const auto attend_to_others = [&] {
    const auto stage = reading();
    grid_.world().poll();
    results.shared_floors().advance();
  };
  const auto report = [&](Index done) {
    if (tuning_.progress) tuning_.progress(done, all);
  };

  {
    const auto stage = reading();
    exchange_.read_kept_share();
  }
  const auto selecting = clock.enter("komet::select", summary.seconds.select);
  for (std::deque<Step> steps; fill_view(queue, window_, steps); steps.pop_front()) {
    {
      const auto stage = reading();
      blocks.hold(steps, plan.held_vectors);
      if (tuning_.overlap) send_for_later_steps(blocks, steps, plan.block_vectors);
    }

    const Step& step = steps.front();
    const Index tuples = step.tuples;
    in_step = 0;
    if (tuples > 0)
      comparison_->begin_step(step.part, {plan.tile_rows, plan.tile_columns}, agreed_floor(), overlap);
    while (tuples > 0 && comparison_->next_tile()) {
      const TileDone tile = comparison_->compare_tile(agreed_floor(), {collector, overlap});
      if (fields_.scores()) summary.multiplied += tile.comparisons(facts_.samples);
      attend_to_others();
      in_step = static_cast<Index>(tile.share_of_step * static_cast<double>(tuples));
      if (tile.share_of_step < 1) report(before + in_step);
    }

    before += tuples;
    if (step.ends_unit && fields_.scores())
      results.finish_unit(step.unit, schedule.unit(step.unit), before - std::exchange(before_unit, before));
    attend_to_others();
    report(before);
  }
  results.finish();
}

}  // namespace komet::detail
