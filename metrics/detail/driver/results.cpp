#include <algorithm>
#include <array>
#include <functional>

#include <komet/metrics/detail/driver/results.hpp>

namespace komet::detail {
namespace {

bool lies_in(const Record& record, const WorkUnit& unit) {
  const auto has = [&](int place, Index vector) {
    return unit.blocks[place].begin <= vector && vector < unit.blocks[place].end;
  };
  return has(0, record.i) && has(1, record.j) && (unit.way == 2 || has(2, record.k));
}

void add_counts(Summary& summary, const UnitCounts& counts) {
  summary.compared += counts.compared;
  summary.undefined += counts.undefined;
  summary.linked += counts.linked;
  summary.sparse += counts.sparse;
  std::vector<Index>& totals = summary.histogram.counts;
  std::ranges::transform(totals, counts.histogram.counts, totals.begin(), std::plus());
}

}  // namespace

Results::Results(const ExecutionSpace& space, Index vectors, const Selection& selection,
                 const ProcessGrid& grid, const JobOutline& outline, const MemoryPlan& plan,
                 const ResultSink& sink, const UnitList* list, StageClock& clock, Summary& summary)
    : grid_(grid),
      sink_(sink),
      list_(list),
      clock_(clock),
      summary_(summary),
      collector_(space, selection, outline.histogram_columns,
                 {vectors, outline.histogram_buckets, plan.buffer_records, plan.ranking_records}, emitter()),
      floors_(grid, collector_),
      relay_(grid.world(), [this](std::span<const Record> records) { collector_.accept(records); }) {
  summary_.histogram = collector_.take_counts().histogram;
}

void Results::emit(std::span<const Record> records) {
  if (records.empty()) return;
  const auto delivering = clock_.enter("komet::deliver", summary_.seconds.sink);
  relays() ? relay_.send(records) : sink_(records);
  if (!relays()) summary_.records += std::ssize(records);
}

void Results::finish_unit(Index number, const WorkUnit& unit, Index compared) {
  UnitCounts counts = collector_.take_counts();
  counts.compared = compared;
  add_counts(summary_, counts);
  if (list_ == nullptr) return;
  emit(collector_.leaders([&](const Record& record) { return lies_in(record, unit); }));
  if (const Neighborhoods* const near = collector_.neighborhoods())
    near->give(unit.blocks[0], unit.blocks[1], emitter());
  const auto delivering = clock_.enter("komet::deliver", summary_.seconds.sink);
  if (list_->finish) list_->finish(number, counts);
}

void Results::finish_empty_unit(Index number) {
  if (list_ != nullptr && list_->finish) list_->finish(number, {});
}

void Results::finish() {
  floors_.finish();
  if (relays()) emit(collector_.leaders([](const Record& /*record*/) { return true; }));
  const Neighborhoods* const near = collector_.neighborhoods();
  if (near != nullptr && relays()) near->give(emitter());
  relay_.finish();
  if (list_ != nullptr || relays()) return;
  if (near != nullptr) near->give(emitter());
  summary_.cut_in_tie = collector_.emit_ranking();
}

void add_across_ranks(Summary& summary, Ranks& world) {
  std::array<Index, 7> counts{summary.compared,        summary.undefined,          summary.records,
                              summary.bytes_exchanged, summary.cut_in_tie ? 1 : 0, summary.linked,
                              summary.sparse};
  world.reduce(std::span<Index>(counts), Reduction::sum);
  summary.compared = counts[0];
  summary.undefined = counts[1];
  summary.records = counts[2];
  summary.bytes_exchanged = counts[3];
  summary.cut_in_tie = counts[4] > 0;
  summary.linked = counts[5];
  summary.sparse = counts[6];
  world.reduce(std::span(summary.histogram.counts), Reduction::sum);

  const StageSeconds own = summary.seconds;
  std::array<double, 6> sums{own.read, own.multiply, own.select, own.sink, own.wait, summary.multiplied};
  world.reduce(std::span<double>(sums), Reduction::sum);
  const double ranks = world.size();
  summary.seconds = {sums[0] / ranks, sums[1] / ranks, sums[2] / ranks, sums[3] / ranks, sums[4] / ranks};
  summary.multiplied = sums[5];
}

}  // namespace komet::detail
