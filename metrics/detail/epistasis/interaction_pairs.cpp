// Epistasis on one tile: four products of bits for each group, or nine if calls are missing.

#include <algorithm>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/core/p_values.hpp>
#include <komet/metrics/detail/epistasis/interaction_pairs.hpp>
#include <komet/metrics/detail/epistasis/judge.hpp>
#include <komet/metrics/detail/selection/scan.hpp>
#include <komet/metrics/detail/tiles/call_pairs.hpp>

namespace komet::detail {
namespace {

struct AnyPairMayPass {
  constexpr bool operator()(StatusBlock::NoEnvelope /*one*/, StatusBlock::NoEnvelope /*other*/) const {
    return true;
  }
};

InteractionCuts interaction_cuts(const JobFacts& job, Index samples, const Index* places) {
  const Selection& selection = job.selection;
  InteractionCuts cuts{// The source's default is for all its samples, and not for those with a status.
                       .least_shared = selection.least_shared > 0
                                           ? selection.least_shared
                                           : std::min(job.least_shared(), std::max<Index>(samples / 2, 1)),
                       .threshold = selection.thresholds.empty() ? -1 : selection.thresholds[0],
                       .by_df = {},
                       .keeps_sparse = selection.interactions.keeps_sparse,
                       .keeps_linked = selection.interactions.keeps_linked,
                       .places = selection.linkage_places.empty() ? nullptr : places};
  for (int df = 1; df <= 4; ++df)
    cuts.by_df[df - 1] = chi_squared_cut(selection.interactions.max_p.value_or(1), df);
  return cuts;
}

class InteractionPairs final : public CallPairs<StatusBlock> {
 public:
  /// So many samples have a status on all ranks.
  InteractionPairs(const ComparisonParts& parts, std::span<const Status> own_status, Index samples)
      : CallPairs(
            parts, status_groups * 9, StatusBlock::summary_rule(parts.job, own_status),
            [this, samples](Range vectors) { return StatusBlock(space_, job_, vectors, split_, samples); }),
        split_(own_status, std::max<Index>(job_.step_words, 1)),
        places_(copy_to_space<Index>("komet::epistasis::places", job_.selection.linkage_places)),
        cuts_(interaction_cuts(job_, samples, places_.data())) {}

  [[nodiscard]] JobOutline outline() const override {
    constexpr Index largest_counted = 100;
    return {.bytes_per_vector = StatusBlock::bytes_per_vector(job_, split_),
            .records_per_tuple = 1,
            .histogram_columns = {"df1", "df2", "df4"},
            .histogram_buckets = largest_counted * Histogram::buckets_per_unit,
            .kernel = kernel_outline()};
  }

  TileDone compare_tile(double floor, const Worker& worker) override {
    const PairTile tile = tiles_.cut(blocks_, AnyPairMayPass(), floor);
    if (tile.pairs > 0)
      blocks_[0].is_complete() && blocks_[1].is_complete() ? compare<true>(worker, tile)
                                                           : compare<false>(worker, tile);
    return {tile.pairs, 1, tiles_.share_done()};
  }

 private:
  template <bool is_complete>
  void compare(const Worker& worker, const PairTile& tile) {
    InteractionJudge<is_complete> judge{
        blocks_[0].strip(tile.rows), blocks_[1].strip(tile.columns), {}, cuts_, {}};
    constexpr int planes = is_complete ? 2 : 3;
    for (int slot = 0; slot < status_groups * planes * planes; ++slot) {
      const int group = slot / planes / planes;
      const int x = slot / planes % planes;
      const int y = slot % planes;
      judge.products[group][x][y] =
          multiplier_.multiply(worker.overlap, tile.shape, slot,
                               some_elements(judge.xs.operand(table_planes[x]), split_.words(group)),
                               some_elements(judge.ys.operand(table_planes[y]), split_.words(group)));
    }
    if (!fields_.scores()) return;
    collect_tile(worker.collector, tile.shape, [&](double floor) {
      judge.least = {least(1, floor), least(2, floor), least(4, floor)};
      return judge;
    });
  }

  [[nodiscard]] float least(int df, double floor) const {
    const double cut = std::min(std::max({cuts_.threshold, cuts_.cut_for(df), floor}), 1e20);
    return static_cast<float>(cut * (1 - 0x1p-14) - 0x1p-14);
  }

  SampleSplit split_;
  DeviceArray<Index> places_;
  InteractionCuts cuts_;
};

}  // namespace

std::unique_ptr<Comparison> compare_interactions(const ComparisonParts& parts, const Epistasis& metric) {
  const JobFacts& job = parts.job;
  const Index controls = std::ranges::count(metric.status, Status::control);
  const Index cases = std::ranges::count(metric.status, Status::affected);
  if (std::ssize(metric.status) != job.samples || controls == 0 || cases == 0) {
    throw UsageError(fmt::format(
        "epistasis needs a status for each of the {} samples, with both cases and controls", job.samples));
  }
  const auto own =
      std::span(metric.status).subspan(std::min(job.own_samples.begin, job.samples), job.own_samples.size());
  return std::make_unique<InteractionPairs>(parts, own, controls + cases);
}

}  // namespace komet::detail
