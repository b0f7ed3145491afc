#include <algorithm>
#include <array>
#include <deque>
#include <functional>

#include <komet/comm/detail/record_relay.hpp>
#include <komet/comm/detail/unit_queue.hpp>
#include <komet/core/detail/hardware.hpp>
#include <komet/metrics/driver/job.hpp>
#include <komet/metrics/driver/worker.hpp>

namespace komet::detail {
namespace {

/// A rank's steps, with the blocks of the next two sent for: one step for the owner to hear, one for the
/// transfer.
class Lookahead {
 public:
  /// Without an exchange, nothing is sent for.
  Lookahead(StepQueue queue, Exchange* exchange) : queue_(std::move(queue)), exchange_(exchange) {
    for (int step = 0; step < 3; ++step) add_step();
  }

  [[nodiscard]] bool empty() const { return steps_.empty(); }
  [[nodiscard]] const Step& step() const { return steps_.front(); }
  [[nodiscard]] const WorkUnit& next() const { return steps_[steps_.size() > 1 ? 1 : 0].part; }

  void pop() {
    steps_.pop_front();
    add_step();
  }

 private:
  void add_step() {
    const std::optional<Step> step = queue_.next();
    if (!step) return;
    const std::span<const Range> blocks = step->part.used_blocks();
    for (std::size_t place = 0; place < blocks.size() && exchange_ != nullptr; ++place) {
      // A block that the two steps before it use may still be held, and what is sent for must be read.
      const auto uses_it = [&](const Step& other) {
        return std::ranges::count(other.part.used_blocks(), blocks[place]) > 0;
      };
      const bool is_repeat = place > 0 && blocks[place] == blocks[place - 1];
      if (!is_repeat && std::ranges::none_of(steps_, uses_it)) exchange_->request(blocks[place]);
    }
    steps_.push_back(*step);
  }

  StepQueue queue_;
  Exchange* exchange_;
  std::deque<Step> steps_;
};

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
  const StepQueue queue(schedule, UnitShare(units, grid_.shape(), grid_.place()), plan.block_vectors);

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
    std::vector<Record> leaders = collector.leaders();
    std::erase_if(leaders, [&](const Record& record) { return !lies_in(record, unit); });
    emit(leaders);
    clock.time(summary.seconds.sink, [&] { list->finish(number, counts); });
  };

  if (plan.keeps_own_share) clock.time(summary.seconds.read, [&] { exchange_.keep_own_share(); });
  for (Lookahead steps(queue, tuning_.overlap ? &exchange_ : nullptr); !steps.empty(); steps.pop()) {
    const Step& step = steps.step();
    clock.time(summary.seconds.read, [&] { comparison_->blocks().hold(step.part, steps.next()); });
    clock.time(summary.seconds.select, [&] {
      worker.begin_step(step.part);
      if (step.part.tuples() > 0) comparison_->compare(step.part, worker);
      if (step.ends_unit && worker.scores()) finish_unit(step.unit);
      worker.end_step();
    });
  }

  clock.time(summary.seconds.select, [&] {
    if (relays) emit(collector.leaders());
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
