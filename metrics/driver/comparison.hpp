#pragma once

#include <memory>

#include <komet/metrics/driver/block_loader.hpp>
#include <komet/metrics/driver/job_context.hpp>
#include <komet/metrics/driver/job_outline.hpp>

namespace komet::detail {

class Worker;

/// One metric, for pairs or for triples, with one kernel, as the driver sees it.
class Comparison {
 public:
  virtual ~Comparison() = default;

  [[nodiscard]] virtual JobOutline outline() const = 0;
  virtual BlockLoader& blocks() = 0;

  /// Compares the blocks that are held, and collects what it finds.
  virtual void compare(const WorkUnit& step, Worker& worker) = 0;
};

struct TableMetric;

// The context must outlive the comparison.

std::unique_ptr<Comparison> compare_table_pairs(const JobContext& job, const TableMetric& metric);
std::unique_ptr<Comparison> compare_scored_pairs(const JobContext& job, const TableMetric& metric);
std::unique_ptr<Comparison> compare_table_triples(const JobContext& job, const TableMetric& metric);
template <class Real>
std::unique_ptr<Comparison> compare_ps_pairs(const JobContext& job);
template <class Real>
std::unique_ptr<Comparison> compare_ps_triples(const JobContext& job);

}  // namespace komet::detail
