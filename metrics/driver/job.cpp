#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <limits>

#include <komet/comm/detail/record_relay.hpp>
#include <komet/comm/detail/unit_queue.hpp>
#include <komet/core/detail/hardware.hpp>
#include <komet/metrics/driver/job.hpp>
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

/// Those of a rank's leaders that can still be among the first `top` + 1 of all. If every rank that scores
/// has its share of that many at or above some value, none below it can.
std::vector<Record> contenders(Collector& collector, Index top, const ProcessGrid& grid) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::vector<Record> leaders = collector.leaders([](const Record& /*record*/) { return true; });
  const Index last = top / (Index{grid.shape().vectors} * grid.shape().replicas);
  double own = grid.place().field == 0 ? -infinity : infinity;
  if (last < std::ssize(leaders)) {
    std::ranges::nth_element(leaders, leaders.begin() + last, in_rank_order);
    own = leaders[last].value;
  }
  const double shared_floor = grid.world().reduced(own, Reduction::least);
  const double floor = std::max(shared_floor, grid.world().reduced(collector.floor(), Reduction::most));
  std::erase_if(leaders, [&](const Record& record) { return record.value < floor; });
  return leaders;
}

bool lies_in(const Record& record, const WorkUnit& unit) {
  const auto has = [&](int place, Index vector) {
    return unit.blocks[place].begin <= vector && vector < unit.blocks[place].end;
  };
  return has(0, record.i) && has(1, record.j) && (unit.way == 2 || has(2, record.k));
}

void add_counts(Summary& summary, const UnitCounts& counts) {
  summary.compared += counts.compared;
  summary.undefined += counts.undefined;
  std::vector<Index>& totals = summary.histogram.counts;
  std::ranges::transform(totals, counts.histogram.counts, totals.begin(), std::plus());
}

void add_across_ranks(Summary& summary, Ranks& world) {
  std::array<Index, 5> counts{summary.compared, summary.undefined, summary.records, summary.bytes_exchanged,
                              summary.cut_in_tie ? 1 : 0};
  world.reduce(std::span<Index>(counts), Reduction::sum);
  summary.compared = counts[0];
  summary.undefined = counts[1];
  summary.records = counts[2];
  summary.bytes_exchanged = counts[3];
  summary.cut_in_tie = counts[4] > 0;
  world.reduce(std::span(summary.histogram.counts), Reduction::sum);

  const StageSeconds own = summary.seconds;
  std::array<double, 6> sums{own.read, own.multiply, own.select, own.sink, own.wait, summary.multiplied};
  world.reduce(std::span<double>(sums), Reduction::sum);
  const double ranks = world.size();
  summary.seconds = {sums[0] / ranks, sums[1] / ranks, sums[2] / ranks, sums[3] / ranks, sums[4] / ranks};
  summary.multiplied = sums[5];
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

  std::optional<RecordRelay> relay;
  const bool relays = list == nullptr && world.rank() > 0;
  const ResultSink emit = [&](std::span<const Record> records) {
    if (records.empty()) return;
    clock.time(summary.seconds.sink, [&] { relays ? relay->send(records) : sink(records); });
    if (!relays) summary.records += std::ssize(records);
  };
  Collector collector(context_.space, context_.selection, outline.histogram_columns,
                      {outline.histogram_buckets, plan.buffer_records, plan.ranking_records}, emit);
  relay.emplace(world, [&](std::span<const Record> records) { collector.accept(records); });
  summary.histogram = collector.take_counts().histogram;

  const Index tuples = queue.tuples();
  Worker worker(context_, plan, comparison_->blocks(), collector, clock, summary, [&](Index done) {
    if (tuning_.progress) tuning_.progress(done, tuples);
  });
  const auto finish_unit = [&](Index number) {
    const WorkUnit unit = schedule.unit(number);
    UnitCounts counts = collector.take_counts();
    counts.compared = unit.tuples();
    add_counts(summary, counts);
    if (list == nullptr) return;
    emit(collector.leaders([&](const Record& record) { return lies_in(record, unit); }));
    clock.time(summary.seconds.sink, [&] { list->finish(number, counts); });
  };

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
      if (step.ends_unit && worker.scores()) finish_unit(step.unit);
      worker.end_step();
    });
  }

  clock.time(summary.seconds.select, [&] {
    if (list == nullptr && context_.selection.top && world.size() > 1) {
      const std::vector<Record> records = contenders(collector, *context_.selection.top, grid_);
      if (relays) emit(records);
    }
    // Its barrier also keeps every rank answering until the last has all its blocks.
    relay->finish();
    exchange_.finish();
    if (list == nullptr && !relays) summary.cut_in_tie = collector.emit_ranking();
  });
  summary.bytes_exchanged = exchange_.bytes_received();
  add_across_ranks(summary, world);
  return summary;
}

}  // namespace komet::detail
