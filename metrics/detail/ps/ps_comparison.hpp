#pragma once

#include <komet/metrics/detail/kernels/packing.hpp>
#include <komet/metrics/detail/ps/comparisons.hpp>
#include <komet/metrics/detail/ps/ps_judge.hpp>
#include <komet/metrics/detail/selection/scan.hpp>
#include <komet/metrics/detail/tiles/tile_multiplier.hpp>

namespace komet::detail {

template <class TileJudge>
void count_own_overlaps(const ExecutionSpace& space, const TileShape& shape, const TileJudge& judge,
                        bool counts_values, MatrixRef<double> overlaps) {
  for_each_element<Layout::aos>(
      "komet::ps::own_overlaps", space, shape.rows, shape.columns, KOKKOS_LAMBDA(Index row, Index column) {
        overlaps(row, column) = shape.wants(row, column) ? judge.own_overlap(row, column, counts_values) : 0;
      });
}

/// What PS does alike for pairs and for triples.
template <class Real>
class PsComparison : public Comparison {
 public:
  explicit PsComparison(const ComparisonParts& parts)
      : space_(parts.space),
        job_(parts.job),
        fields_(parts.fields),
        threshold_(job_.selection.thresholds.empty() ? -1 : job_.selection.thresholds[0]),
        multiplier_(parts, 1),
        error_(float_sum_error(multiplier_.additions(Checkpoints::most))),
        blocks_(space_, job_.way, parts.exchange, fields_.ranks(), ValueBlock<Real>::summary_rule(job_),
                [this](Range vectors) { return ValueBlock<Real>(space_, job_, vectors); }) {}

  [[nodiscard]] JobOutline outline() const override {
    JobOutline outline{.bytes_per_vector = ValueBlock<Real>::bytes_per_vector(job_),
                       .records_per_tuple = 1,
                       .histogram_columns = {"PS"},
                       .histogram_buckets = Histogram::buckets_per_unit,
                       .kernel = multiplier_.outline()};
    if (job_.divides_samples) outline.kernel.bytes_per_sum += sizeof(double);
    return outline;
  }

  BlockLoader& blocks() override { return blocks_; }

 protected:
  template <class Places>
  [[nodiscard]] PsJudge<Real, Places> judge(const Places& places, MatrixRef<const float> minima,
                                            double floor) const {
    return {places, minima, job_.samples, error_, threshold_, floor};
  }

  /// Collects a tile that has been multiplied to the end. `floor` is the same on the ranks that divide the
  /// samples.
  template <class Places>
  void collect(const Worker& worker, const TileShape& shape, const Places& places,
               MatrixRef<const float> minima, double floor) {
    MatrixRef<double> overlaps;
    if (job_.divides_samples) {
      // MPI gives them all the same float sums, so they agree on which overlaps are needed.
      overlaps = overlaps_.matrix(shape.rows, shape.columns);
      count_own_overlaps(space_, shape, judge(places, minima, floor), worker.collector.counts_values(),
                         overlaps);
      fields_.add_up(overlaps);
    }
    if (!fields_.scores()) return;
    collect_tile(worker.collector, shape,
                 [&](double risen) { return judge(places, minima, risen).given(overlaps.as_const()); });
  }

  ExecutionSpace space_;
  const JobFacts& job_;
  FieldGroup& fields_;
  double threshold_;
  TileMultiplier<MinimumProduct> multiplier_;
  double error_;
  HeldBlocks<ValueBlock<Real>> blocks_;
  Workspace<double> overlaps_{"komet::ps::overlaps"};
};

}  // namespace komet::detail
