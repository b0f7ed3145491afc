#pragma once

#include <komet/core/block_source.hpp>
#include <komet/core/record.hpp>
#include <komet/metrics/driver/comparison.hpp>
#include <komet/metrics/driver/memory_plan.hpp>
#include <komet/metrics/search.hpp>

namespace komet::detail {

/// One rank's part in a search. All ranks make the same calls, inside `Ranks::together`.
class Job {
 public:
  /// The settings have been checked. They and the source must outlive the job.
  template <VectorElement Element, class Metric>
  Job(const ExecutionSpace& space, int way, const BlockSource<Element>& source, const Metric& metric,
      const Selection& selection, const Tuning& tuning, const KernelEntry& kernel);

  /// Takes the rank through its work units. A job on one rank may run again, and keeps its blocks in between.
  Summary run(const ResultSink& sink, const UnitList* list = nullptr);

 private:
  [[nodiscard]] JobSize size() const {
    return {context_.way, vectors_, exchange_.vector_bytes(), grid_.shape()};
  }
  [[nodiscard]] MemoryPlan agree_on_plan(const JobOutline& outline) const;

  const Tuning& tuning_;
  Index vectors_;
  ProcessGrid grid_;
  Exchange exchange_;
  JobContext context_;
  std::unique_ptr<Comparison> comparison_;
};

}  // namespace komet::detail
