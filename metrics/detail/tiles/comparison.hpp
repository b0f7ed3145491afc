#pragma once

// What the driver and a metric know of each other.

#include <functional>

#include <komet/metrics/detail/blocks/held_blocks.hpp>
#include <komet/metrics/detail/blocks/job_facts.hpp>
#include <komet/metrics/detail/kernels/kernel_entry.hpp>
#include <komet/metrics/detail/selection/collector.hpp>
#include <komet/metrics/detail/tiles/field_group.hpp>
#include <komet/metrics/detail/tiles/job_outline.hpp>

namespace komet::detail {

/// What a comparison is built from. All of it outlives the comparison, whose parts each keep what they use.
struct ComparisonParts {
  ExecutionSpace space;
  const JobFacts& job;
  const KernelEntry& kernel;
  Layout layout;
  Exchange& exchange;
  FieldGroup& fields;
};

/// Calls a function that queues a product, keeps the host busy while that runs, and waits for it.
using Overlap = std::function<void(const std::function<void()>& queue_product)>;

/// What the driver lends a comparison for a tile: where its findings go, and how its products are run.
struct Worker {
  Collector& collector;
  const Overlap& overlap;
};

struct TileLimit {
  Index rows = 0;
  Index columns = 0;
};

/// What became of a tile.
struct TileDone {
  Index tuples;             ///< The pairs or triples that the main product ran over,
  double share_of_samples;  ///< and how far it went before it could stop.
  double share_of_step;     ///< Done, with this tile.

  [[nodiscard]] double comparisons(Index samples) const {
    return static_cast<double>(tuples) * static_cast<double>(samples) * share_of_samples;
  }
};

/// One metric, for pairs or for triples, with one kernel. Ranks that divide the samples make the same calls.
class Comparison {
 public:
  virtual ~Comparison() = default;

  [[nodiscard]] virtual JobOutline outline() const = 0;
  virtual BlockLoader& blocks() = 0;

  /// Cuts the step, whose blocks are held, into tiles. Triples multiply its pairs first.
  virtual void begin_step(const WorkUnit& step, TileLimit limit, double floor, const Overlap& overlap) = 0;

  /// Moves on to the step's first or next tile. False if there is none.
  virtual bool next_tile() = 0;

  /// Bounds, multiplies, screens and scores that tile. No value below `floor` can be kept any more.
  virtual TileDone compare_tile(double floor, const Worker& worker) = 0;
};

}  // namespace komet::detail
