#pragma once

#include <komet/comm/detail/process_grid.hpp>
#include <komet/comm/detail/record_relay.hpp>
#include <komet/comm/detail/schedule.hpp>
#include <komet/core/detail/stage_clock.hpp>
#include <komet/metrics/detail/driver/memory_plan.hpp>
#include <komet/metrics/detail/driver/shared_floors.hpp>
#include <komet/metrics/detail/selection/collector.hpp>
#include <komet/metrics/summary.hpp>

namespace komet::detail {

/// Where a rank's findings go: to rank 0's sink or, with a `UnitList`, to its own, a unit at a time.
class Results {
 public:
  Results(const ExecutionSpace& space, Index vectors, const Selection& selection, const ProcessGrid& grid,
          const JobOutline& outline, const MemoryPlan& plan, const ResultSink& sink, const UnitList* list,
          StageClock& clock, Summary& summary);

  [[nodiscard]] Collector& collector() { return collector_; }
  [[nodiscard]] SharedFloors& shared_floors() { return floors_; }

  void finish_unit(Index number, const WorkUnit& unit, Index compared);
  /// For one that had nothing to compare, while no other is under way.
  void finish_empty_unit(Index number);

  /// Collective. No rank returns before all have come here, and until then each attends to the others.
  void finish();

 private:
  /// Whether records leave for rank 0.
  [[nodiscard]] bool relays() const { return list_ == nullptr && grid_.world().rank() > 0; }
  void emit(std::span<const Record> records);
  [[nodiscard]] ResultSink emitter() {
    return [this](std::span<const Record> records) { emit(records); };
  }

  const ProcessGrid& grid_;
  const ResultSink& sink_;
  const UnitList* list_;
  StageClock& clock_;
  Summary& summary_;
  Collector collector_;
  SharedFloors floors_;
  RecordRelay relay_;
};

/// Turns each rank's own summary into that of them all.
void add_across_ranks(Summary& summary, Ranks& world);

}  // namespace komet::detail
