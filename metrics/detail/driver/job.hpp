#pragma once

#include <optional>

#include <komet/core/block_source.hpp>
#include <komet/core/record.hpp>
#include <komet/metrics/detail/driver/memory_plan.hpp>
#include <komet/metrics/detail/driver/results.hpp>
#include <komet/metrics/detail/driver/window.hpp>
#include <komet/metrics/detail/tiles/comparison.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/summary.hpp>

namespace komet::detail {

/// One rank's part in a search. All ranks make the same calls, inside `Ranks::together`.
class Job {
 public:
  /// The settings have been checked. They and the source must outlive the job.
  template <VectorElement Element>
  Job(const ExecutionSpace& space, int way, const BlockSource<Element>& source, const Metric& metric,
      const Selection& selection, const Tuning& tuning, const KernelEntry& kernel);

  /// Takes the rank through its work units. A job on one rank may run again, and keeps its blocks in between.
  Summary run(const ResultSink& sink, const UnitList* list = nullptr);

  /// Has later runs cut and keep their blocks as on a card, so that a CPU can test and time that.
  void plan_as_on_card() { on_card_ = true; }

  /// How many vectors this rank has so far summarised, and how many it has uploaded and sorted in a block.
  [[nodiscard]] Index vectors_summarised() const { return exchange_.summaries().made(); }
  [[nodiscard]] Index vectors_uploaded() const { return comparison_->blocks().vectors_loaded(); }

 private:
  [[nodiscard]] JobSize size() const {
    return {facts_.way, vectors_, exchange_.vector_bytes(), grid_.shape(), exchange_.summaries().bytes(),
            on_card_};
  }
  [[nodiscard]] MemoryPlan agree_on_plan(const JobOutline& outline);

  /// The loop of read, multiply and deliver.
  void work_through(const Schedule& schedule, StepQueue queue, const MemoryPlan& plan, Results& results,
                    StageClock& clock, Summary& summary);

  ExecutionSpace space_;
  const Tuning& tuning_;
  Index vectors_;
  bool on_card_ = !runs_on_host;
  ProcessGrid grid_;
  Exchange exchange_;
  FieldGroup fields_;
  KernelEntry kernel_;
  JobFacts facts_;
  std::optional<Window> window_;
  std::unique_ptr<Comparison> comparison_;
};

}  // namespace komet::detail
