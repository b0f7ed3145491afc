// CCC and DUO on one tile of pairs: the cheapest of several routes to the same records.

#include <optional>

#include <komet/metrics/kernels/fused_kernel.hpp>
#include <komet/metrics/pairs/early_stop.hpp>
#include <komet/metrics/tables/table_comparison.hpp>

namespace komet::detail {
namespace {

/// A fused kernel's list has room for one pair in this many. Recounting from a list keeps a device's
/// threads all busy, so that many cost no more than three more products.
constexpr Index pairs_per_candidate = 64;

void score_candidates(const ExecutionSpace& space, const PairScorer& scorer, const Candidate* candidates,
                      Range batch, const Outlet& outlet) {
  Kokkos::parallel_for(
      "komet::tables::score_candidates", RangePolicy(space, batch.begin, batch.end),
      KOKKOS_LAMBDA(Index number) {
        const Candidate candidate = candidates[number];
        Findings<PairScorer::most_records> findings(outlet, number);
        scorer.score_signs(candidate.row, candidate.column, candidate.sum,
                           scorer.places.strips[0].calls.columns, findings);
        findings.hand_in();
      });
}

class TablePairs final : public TableComparison<2> {
 public:
  TablePairs(const JobContext& job, const TableMetric& metric)
      : TableComparison(job, metric),
        checkpoints_(CallBlock::checkpoints(job)),
        candidates_found_(job.space, "komet::tables::found") {}

  void compare(const WorkUnit& /*step*/, Worker& worker) override {
    const auto make_bound = [&](double floor) {
      return PairBound{thresholds_.least(floor), metric_.multiplier, job_.samples, least_shared_};
    };
    for_each_pair_tile(job_, worker, blocks_[0], blocks_[1], make_bound, [&](const PairTile& tile) {
      const PairScorer pairs =
          scorer(PairPlaces<CallStrip>{{blocks_[0].strip(tile.rows), blocks_[1].strip(tile.columns)}});
      const Index words = compare_tile(worker, tile, pairs);
      worker.count_product(tile.pairs, static_cast<double>(words) / static_cast<double>(job_.length));
    });
  }

 private:
  /// Returns how many words it multiplied.
  Index compare_tile(Worker& worker, const PairTile& tile, const PairScorer& pairs) {
    const Multiply multiply = [&](int slot, const Planes& planes) {
      return multiplier_.multiply(worker, tile.shape, slot, {pairs.places.strips[0].calls, planes[0]},
                                  {pairs.places.strips[1].calls, planes[1]});
    };
    // With much missing or neutral, as in DUO, the signs alone rule out next to nothing.
    const bool signs_tell = all_blocks(&CallBlock::is_mostly_weighted);
    if (!signs_tell && metric_.weight_plane == Plane::extreme) {
      Table<2, TileSums> cells;
      for (int cell = 0; cell < 4; ++cell)
        cells[cell] = multiply(cell, planes_of(cell, Plane::low, Plane::high));
      collect_in_full<true>(worker, tile.shape, pairs, cells, multiply);
      return job_.length;
    }
    if (signs_tell && compare_fused(worker, tile, pairs)) return job_.length;

    TileSums signs;
    int stop = checkpoints_.count;
    if (checkpoints_.count > 1 && !screen(tile.floor).passes_all()) {
      stop = early_stop_.run(
          checkpoints_,
          [&](Range words) {
            signs = multiplier_
                        .multiply_part(worker, tile.shape, signs_slot,
                                       {pairs.places.strips[0].calls, Plane::sign},
                                       {pairs.places.strips[1].calls, Plane::sign}, words)
                        .as_const();
          },
          [&](int reached) {
            return is_rare(job_.space, tile.shape, EarlyStop::rarity,
                           Passes<PairSignJudge<true>>{judge<true>(pairs, signs, reached, tile.floor)});
          });
    } else {
      signs = multiply(signs_slot, {Plane::sign, Plane::sign});
    }

    if (stop < checkpoints_.count) {
      collect_tile(worker.collector(), tile.shape,
                   [&](double floor) { return judge<true>(pairs, signs, stop, floor); });
    } else if (!signs_suffice(worker, tile.shape, judge<false>(pairs, signs, stop, tile.floor))) {
      collect_by_planes(worker, tile.shape, pairs, signs, multiply);
    } else if (worker.scores()) {
      collect_tile(worker.collector(), tile.shape,
                   [&](double floor) { return judge<false>(pairs, signs, stop, floor); });
    }
    return checkpoints_.edge(stop);
  }

  [[nodiscard]] SignScreen sign_screen(const PairScorer& pairs, double floor) const {
    return {screen(floor), static_cast<float>(job_.samples), pairs.places.strips[0].terms,
            pairs.places.strips[1].terms};
  }

  template <bool part_way>
  [[nodiscard]] PairSignJudge<part_way> judge(const PairScorer& pairs, TileSums signs, int stop,
                                              double floor) const {
    return {pairs, sign_screen(pairs, floor), signs, stop, checkpoints_.edge(stop)};
  }

  /// Lets the kernel screen, if it can and that is likely to pay. False if the tile is still to be done.
  bool compare_fused(Worker& worker, const PairTile& tile, const PairScorer& pairs) {
    auto* const kernel = dynamic_cast<FusedKernel*>(&multiplier_.kernel());
    if (kernel == nullptr || job_.length > kernel->shape().depth || job_.divides_samples()) return false;
    if (worker.collector().counts_values() || screen(tile.floor).passes_all() || overflowed_at_ == tile.floor)
      return false;

    const Index capacity = tile.shape.rows * tile.shape.columns / pairs_per_candidate + tile.shape.rows;
    const CandidateList list{sign_screen(pairs, tile.floor), tile.shape.lead,
                             candidates_.reserve(capacity),  capacity,
                             candidates_found_.restart(),    tile.shape.reach};
    worker.multiply([&] {
      kernel->screen({pairs.places.strips[0].calls, Plane::sign}, {pairs.places.strips[1].calls, Plane::sign},
                     list);
    });
    const Index found = candidates_found_.read();
    if (found > capacity) {
      // Neighbours are alike, so a tile on the diagonal says little of the others.
      if (tile.shape.lead + tile.shape.rows <= 0) overflowed_at_ = tile.floor;
      return false;
    }
    worker.collector().collect(found, PairScorer::most_records, [&](Range batch, const Outlet& outlet) {
      score_candidates(job_.space, pairs, list.candidates, batch, outlet);
    });
    return true;
  }

  Checkpoints checkpoints_;
  EarlyStop early_stop_;
  Workspace<Candidate> candidates_{"komet::tables::candidates"};
  Counter candidates_found_;
  /// Other tiles would overflow a fused kernel's list as well, until the floor rises.
  std::optional<double> overflowed_at_;
};

}  // namespace

std::unique_ptr<Comparison> compare_table_pairs(const JobContext& job, const TableMetric& metric) {
  return std::make_unique<TablePairs>(job, metric);
}

}  // namespace komet::detail
