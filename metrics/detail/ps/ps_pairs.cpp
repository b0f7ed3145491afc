#include <algorithm>
#include <concepts>
#include <optional>

#include <komet/metrics/detail/kernels/simd/tile_overlaps.hpp>
#include <komet/metrics/detail/ps/level_search.hpp>
#include <komet/metrics/detail/ps/ps_comparison.hpp>
#include <komet/metrics/detail/ps/tile_distances.hpp>
#include <komet/metrics/detail/tiles/early_stop.hpp>
#include <komet/metrics/detail/tiles/pair_tiles.hpp>

namespace komet::detail {
namespace {

template <class PairJudge>
void score_candidates(const ExecutionSpace& space, const PairJudge& judge, const Candidate* candidates,
                      Range batch, const Outlet& outlet) {
  Kokkos::parallel_for(
      "komet::ps::score_candidates", RangePolicy(space, batch.begin, batch.end), KOKKOS_LAMBDA(Index number) {
        Findings<PairJudge::most_records> findings(outlet, number);
        judge.score_afresh(candidates[number].row, candidates[number].column, findings);
        findings.hand_in();
      });
}

/// A judge's screen, for sums that are not its own.
template <class PairJudge>
struct SampleScreen {
  PairJudge judge;
  Floors floors;

  [[nodiscard]] constexpr bool passes(Index row, Index column, float minima) const {
    return floors.exist() ? judge.passes_with(row, column, minima, floors.of(judge.numbers(row, column)))
                          : judge.passes_with(row, column, minima);
  }
};

/// Whether every pair is scored, from whole vectors, and the kernel can do that a tile at a time.
bool suits_tile_overlaps(const ComparisonParts& parts) {
  const Selection& selection = parts.job.selection;
  return parts.kernel.overlap_patches && !selection.top && !selection.neighbors &&
         (selection.thresholds.empty() || selection.thresholds[0] <= 0) && !parts.job.divides_samples &&
         parts.job.samples <= TileOverlaps::most_samples;
}

template <class Real>
class PsPairs final : public PsComparison<Real> {
 public:
  explicit PsPairs(const ComparisonParts& parts)
      : PsComparison<Real>(parts),
        level_step_(parts.kernel.level_step),
        checkpoints_(ValueBlock<Real>::checkpoints(parts.job)),
        tiles_(parts.space, parts.job) {
    if (LevelSearch<Real>::suits(parts.job, parts.kernel))
      levels_.emplace(parts.space, parts.kernel, parts.layout, parts.job.samples);
    if (suits_tile_overlaps(parts)) whole_tiles_.emplace(*parts.kernel.overlap_patches);
  }

  [[nodiscard]] JobOutline outline() const override {
    JobOutline outline = PsComparison<Real>::outline();
    if (levels_) levels_->add_to(outline.kernel);
    if (whole_tiles_) {
      outline.kernel.bytes_per_sum += sizeof(double);
      outline.kernel.packed_bytes_per_vector += TileOverlaps::bytes_per_vector(this->job_.samples);
    }
    return outline;
  }

  void begin_step(const WorkUnit& step, TileLimit limit, double /*floor*/,
                  const Overlap& /*overlap*/) override {
    tiles_.begin_step(step, limit);
  }

  bool next_tile() override { return tiles_.next(); }

  TileDone compare_tile(double floor, const Worker& worker) override {
    floor = tiles_.own_floor(this->blocks_, worker.collector, floor);
    const PairTile tile = tiles_.cut(this->blocks_, SumBound{least_bound(this->threshold_, floor)}, floor);
    const Index samples = tile.pairs > 0 ? compare(worker, tile) : 0;
    return {tile.pairs, static_cast<double>(samples) / static_cast<double>(this->job_.length),
            tiles_.share_done()};
  }

 private:
  using Places = PairPlaces<ValueStrip<Real>>;
  using PairJudge = PsJudge<Real, Places>;
  using Operand = MinimumProduct::Operand;

  /// Returns how many samples it multiplied.
  Index compare(const Worker& worker, const PairTile& tile) {
    const Places places{{this->blocks_[0].strip(tile.rows), this->blocks_[1].strip(tile.columns)}};
    if (levels_ && compare_levels(worker, tile, places)) return this->job_.length;
    if (whole_tiles_ && compare_all(worker, tile, places)) return this->job_.length;

    // The judge takes a sum at its word only for a histogram, or for two vectors of counts.
    const bool bound_suffices =
        !worker.collector.counts_values() &&
        !(this->blocks_[0].has_counts(tile.rows) && this->blocks_[1].has_counts(tile.columns));
    Operand rows{places.strips[0].rounded, bound_suffices};
    Operand columns{places.strips[1].rounded, bound_suffices};

    int stop = checkpoints_.count;
    const SampleScreen<PairJudge> screen{this->judge(places, {}, tile.floor), worker.collector.floors()};
    if (!this->job_.divides_samples && (screen.floors.exist() || !screen.judge.passes_all())) {
      if (bound_suffices && level_step_ != nullptr)
        rows.level_step = columns.level_step = level_step_(rows.vectors, columns.vectors);
      const std::optional<int> found = stop_of_sample(tile.shape, rows, columns, screen);
      if (!found) rows.level_step = columns.level_step = 0;
      stop = found.value_or(checkpoints_.count);
    }

    if (stop == checkpoints_.count) {
      this->collect(worker, tile.shape, places,
                    this->multiplier_.multiply(worker.overlap, tile.shape, 0, rows, columns), tile.floor);
    } else {
      const MatrixRef<float> minima = this->multiplier_.multiply_part(worker.overlap, tile.shape, 0, rows,
                                                                      columns, {0, checkpoints_.edge(stop)});
      collect_tile(worker.collector, tile.shape, [&](double floor) {
        return this->judge(places, minima.as_const(), floor).stopped_at(stop);
      });
    }
    return checkpoints_.edge(stop);
  }

  /// The first checkpoint at which so few of a sample of the tile pass that they are best scored one by one.
  /// The end is tried only with levels, which are worth their looser bound only if there is such a one.
  std::optional<int> stop_of_sample(const TileShape& shape, Operand rows, Operand columns,
                                    const SampleScreen<PairJudge>& screen) {
    const TileSample sample = runs_on_host ? TileSample::small(shape) : TileSample{shape};
    rows.vectors = sample.rows_of(rows.vectors);
    columns.vectors = sample.columns_of(columns.vectors);
    Tile<float> sums = sample.sums_in(sample_sums_);
    for (int stop = 1; stop < checkpoints_.count + int{rows.level_step > 0}; ++stop, sums.fresh = false) {
      const Range samples = checkpoints_.before(stop);
      this->multiplier_.kernel().multiply(some_elements(rows, samples), some_elements(columns, samples),
                                          sums);
      const bool is_end = stop == checkpoints_.count;
      const SampledScreen<SampleScreen<PairJudge>> sampled{
          {is_end ? screen.judge : screen.judge.stopped_at(stop), screen.floors}, sample};
      const Index rarity = is_end ? 2 * lone_product_cost : EarlyStop::rarity;
      if (passing_share(this->space_, sample, sums.sums, sampled) * static_cast<double>(rarity) <= 1)
        return stop;
    }
    return std::nullopt;
  }

  /// False if the tile is still to be done.
  bool compare_levels(const Worker& worker, const PairTile& tile, const Places& places) {
    const PairJudge judge = this->judge(places, {}, tile.floor);
    if (judge.passes_all()) return false;
    const auto found = levels_->find(worker.overlap, tile.shape, places.strips[0].values,
                                     places.strips[1].values, least_bound(this->threshold_, tile.floor));
    if (!found) return false;
    worker.collector.collect({0, std::ssize(*found)}, 1, [&](Range batch, const Outlet& outlet) {
      score_candidates(this->space_, judge, found->data(), batch, outlet);
    });
    return true;
  }

  /// Likewise.
  bool compare_all(const Worker& worker, const PairTile& tile, const Places& places) {
    const DistanceList& distances = this->job_.selection.distances;
    const bool writes_distances = std::same_as<Real, float> && !distances.values.empty();
    // A kernel's floats are exact for counts, and quicker. A few other vectors are then scored alone, unless
    // that would make their distances depend on their tile.
    const Index others = std::max(this->blocks_[0].others_than_counts(tile.rows),
                                  this->blocks_[1].others_than_counts(tile.columns));
    if (others <= (writes_distances ? 0 : std::min(tile.rows.size(), tile.columns.size()) / 32)) return false;

    const Tile<double> overlaps{this->overlaps_.padded_matrix(tile.shape.rows, tile.shape.columns),
                                tile.shape.lead, true, tile.shape.reach};
    const ValueStrip<Real>& rows = places.strips[0];
    const ValueStrip<Real>& columns = places.strips[1];
    if constexpr (runs_on_host && std::same_as<Real, float>) {
      if (writes_distances) {
        worker.overlap([&] { whole_tiles_->multiply_in_floats(rows.values, columns.values, overlaps); });
        write_distances(rows, columns, overlaps, distances);
        return true;
      }
    }
    worker.overlap([&] {
      if constexpr (runs_on_host) whole_tiles_->multiply(rows.values, columns.values, overlaps);
    });
    collect_tile(worker.collector, tile.shape, [&](double floor) {
      return this->judge(places, {}, floor).given(overlaps.sums.as_const());
    });
    return true;
  }

  std::optional<LevelSearch<Real>> levels_;
  std::optional<TileOverlaps> whole_tiles_;
  decltype(KernelEntry::level_step) level_step_;
  Checkpoints checkpoints_;
  PairTiles tiles_;
  Workspace<float> sample_sums_{"komet::ps::sample"};
};

}  // namespace

template <class Real>
std::unique_ptr<Comparison> compare_ps_pairs(const ComparisonParts& parts) {
  return std::make_unique<PsPairs<Real>>(parts);
}

template std::unique_ptr<Comparison> compare_ps_pairs<float>(const ComparisonParts&);
template std::unique_ptr<Comparison> compare_ps_pairs<double>(const ComparisonParts&);

}  // namespace komet::detail
