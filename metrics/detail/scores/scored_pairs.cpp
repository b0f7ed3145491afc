// CCC and DUO on one tile of pairs that are kept by their score.

#include <algorithm>
#include <cmath>

#include <komet/metrics/detail/scores/score_judge.hpp>
#include <komet/metrics/detail/scores/scored_pairs.hpp>
#include <komet/metrics/detail/tables/table_comparison.hpp>

namespace komet::detail {
namespace {

Index largest_stratum(const JobFacts& job) {
  std::vector<Index> sizes(job.stratum_count);
  for (const int stratum : job.selection.cuts->strata) ++sizes[stratum];
  return std::ranges::max(sizes);
}

/// Lowered for the rounding of the screen and of the score, and kept from overflow.
std::array<float, 3> least_scores(const Cuts& cuts) {
  std::array<float, 3> least{};
  std::ranges::transform(cuts.thresholds, least.begin(), [](double threshold) {
    return static_cast<float>(std::min(threshold, 1e12) * (1 - 0x1p-16));
  });
  return least;
}

class ScoredPairs final : public TablePairComparison {
 public:
  ScoredPairs(const ComparisonParts& parts, const TableMetric& metric)
      : TablePairComparison(parts, metric),
        largest_stratum_(static_cast<double>(largest_stratum(job_))),
        limits_{.slack = static_cast<float>(job_.samples) * 0x1p-19F,
                .rounding = static_cast<float>(job_.stratum_count + 8) * 0x1p-22F,
                .steepest = static_cast<float>(std::log1p(largest_stratum_)),
                .too_few_shared = static_cast<float>(least_shared_ - 1),
                .least = least_scores(*job_.selection.cuts)} {}

  [[nodiscard]] JobOutline outline() const override {
    JobOutline outline = TableComparison::outline();
    outline.kernel.bytes_per_sum += sizeof(std::uint8_t);
    return outline;
  }

 private:
  double compare(const Worker& worker, const PairTile& tile, const PairScorer& pairs) override {
    const TileShape& shape = tile.shape;
    const CallStrip& rows = pairs.places.strips[0];
    const CallStrip& columns = pairs.places.strips[1];
    const Multiply multiply = [&](int slot, const Planes& planes) {
      return multiplier_.multiply(worker.overlap, shape, slot, rows.operand(planes[0]),
                                  columns.operand(planes[1]));
    };
    if (metric_.weight_plane == Plane::extreme) {
      const FullCounts<true> cells{full_judge<true>(shape, pairs, cell_products(multiply), multiply)};
      collect(worker, shape, cells);
      return static_cast<double>(job_.length);
    }

    TileSums signs;
    const int stop = early_stop_.run(
        checkpoints_,
        [&](Range words) {
          const MatrixRef<std::int32_t> sums =
              multiplier_.multiply_part(worker.overlap, shape, signs_slot, rows.operand(Plane::sign),
                                        columns.operand(Plane::sign), words);
          fields_.add_up(sums);
          signs = sums.as_const();
        },
        [&](int reached) {
          return few_pass(worker, shape, EarlyStop::rarity, sign_counts<true>(pairs, signs, reached));
        });

    if (stop < checkpoints_.count) {
      collect(worker, shape, sign_counts<true>(pairs, signs, stop));
    } else if (const SignCounts<false> counts = sign_counts<false>(pairs, signs, stop);
               all_blocks(&CallBlock::is_all_weighted) ||
               (!job_.divides_samples && !worker.collector.counts_values() &&
                few_pass(worker, shape, lone_product_cost, counts))) {
      collect(worker, shape, counts);
    } else {
      collect(worker, shape,
              FullCounts<false>{full_judge<false>(shape, pairs, plane_products(signs, multiply), multiply)});
    }
    return static_cast<double>(checkpoints_.edge(stop));
  }

  template <bool part_way>
  [[nodiscard]] SignCounts<part_way> sign_counts(const PairScorer& pairs, TileSums signs, int stop) const {
    const SignScreen terms{screen(0), static_cast<float>(job_.samples), pairs.places.strips[0].terms,
                           pairs.places.strips[1].terms};
    return {{pairs, terms, signs, stop, checkpoints_.edge(stop)}};
  }

  template <class Counts>
  [[nodiscard]] ScoreScreen<Counts> score_screen(const Worker& worker, const Counts& counts) const {
    return {counts, worker.collector.cuts(), limits_,
            blocks_[0].most_missing() + blocks_[1].most_missing() > 0};
  }

  template <class Counts>
  [[nodiscard]] bool few_pass(const Worker& worker, const TileShape& shape, Index rarity,
                              const Counts& counts) const {
    return is_rare(space_, shape, rarity, Passes<ScoreScreen<Counts>>{score_screen(worker, counts)});
  }

  template <class Counts>
  void collect(const Worker& worker, const TileShape& shape, const Counts& counts) {
    if (!fields_.scores()) return;
    const MarkTile<ScoreScreen<Counts>> mark{score_screen(worker, counts), shape,
                                             marks_.padded_matrix(shape.rows, shape.columns)};
    using Policy =
        Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<Index>, Kokkos::Schedule<Kokkos::Dynamic>>;
    Kokkos::parallel_for("komet::scores::mark", Policy(space_, 0, mark.tasks()), mark);
    collect_tile(worker.collector, shape, [&](double /*floor*/) {
      return ScoreJudge<Counts>{counts, mark.marks.as_const(), largest_stratum_};
    });
  }

  double largest_stratum_;
  ScoreLimits limits_;
  Workspace<std::uint8_t> marks_{"komet::scores::marks"};
};

}  // namespace

std::unique_ptr<Comparison> compare_scored_pairs(const ComparisonParts& parts, const TableMetric& metric) {
  return std::make_unique<ScoredPairs>(parts, metric);
}

}  // namespace komet::detail
