// CCC and DUO on one tile of pairs: the cheapest of several routes to the same records.

#include <optional>

#include <komet/metrics/detail/tables/lean_screen.hpp>
#include <komet/metrics/detail/tables/table_comparison.hpp>

namespace komet::detail {
namespace {

class TablePairs final : public TablePairComparison {
 public:
  using TablePairComparison::TablePairComparison;

 private:
  double compare(const Worker& worker, const PairTile& tile, const PairScorer& pairs) override {
    const std::optional<double> words = compare_sifted(worker, tile, pairs);
    return words ? *words : static_cast<double>(compare_whole_tile(worker, tile, pairs));
  }

  /// With much missing or neutral, as in DUO, the signs alone rule out next to nothing.
  [[nodiscard]] bool goes_by_cells() const {
    return !all_blocks(&CallBlock::is_mostly_weighted) && metric_.weight_plane == Plane::extreme;
  }

  /// Unset if the tile is still to be done.
  std::optional<double> compare_sifted(const Worker& worker, const PairTile& tile, const PairScorer& pairs) {
    const MatrixRef<const CallWord> rows = pairs.places.strips[0].calls;
    const MatrixRef<const CallWord> columns = pairs.places.strips[1].calls;
    if (goes_by_cells()) {
      const std::optional<std::int32_t> shared = constant_shared();
      if (!shared || !may_sift(worker, tile.floor)) return std::nullopt;
      const FullJudge<PairScorer, true> cells{pairs, screen(tile.floor), {}, weights_are_shared() ? -1 : 0};
      return sift(worker, tile.shape, pairs, {rows, columns, true, only_the_end()},
                  [cells, shared = *shared](Index row, Index column, const auto& sums, int /*stop*/) {
                    const Table<2, std::int32_t> products{sums(0), sums(1), sums(2), sums(3)};
                    return cells.passes_with(row, column, cells.sums_of<float>(products, shared));
                  });
    }

    if (!all_blocks(&CallBlock::is_mostly_weighted) || !may_sift(worker, tile.floor)) return std::nullopt;
    const LeanSignScreen signs(sign_screen(pairs, tile.floor));
    return sift(
        worker, tile.shape, pairs, {rows, columns, false, checkpoints_},
        [signs](Index row, Index column, const auto& sums, int /*stop*/) {
          return signs.passes(row, column, sums(0));
        },
        [signs](Index row, Index column, const auto& sums, int stop) {
          return signs.may_pass(row, column, sums(0), stop);
        });
  }

  /// Returns how many words it multiplied.
  Index compare_whole_tile(const Worker& worker, const PairTile& tile, const PairScorer& pairs) {
    const CallStrip& rows = pairs.places.strips[0];
    const CallStrip& columns = pairs.places.strips[1];
    const Multiply multiply = [&](int slot, const Planes& planes) {
      return multiplier_.multiply(worker.overlap, tile.shape, slot, rows.operand(planes[0]),
                                  columns.operand(planes[1]));
    };
    if (goes_by_cells()) {
      collect_in_full<true>(worker, tile.shape, pairs, cell_products(multiply), multiply);
      return job_.length;
    }
    if (may_fuse(worker, tile.floor)) {
      if (const std::optional<Index> words = compare_fused(worker, tile, pairs)) return *words;
    }

    TileSums signs;
    int stop = checkpoints_.count;
    const Floors& floors = worker.collector.floors();
    if (checkpoints_.count > 1 && (floors.exist() || !screen(tile.floor).passes_all())) {
      stop = early_stop_.run(
          checkpoints_,
          [&](Range words) {
            signs = multiplier_
                        .multiply_part(worker.overlap, tile.shape, signs_slot, rows.operand(Plane::sign),
                                       columns.operand(Plane::sign), words)
                        .as_const();
          },
          [&](int reached) {
            return is_rare(
                space_, tile.shape, EarlyStop::rarity,
                Passes<PairSignJudge<true>>{judge<true>(pairs, signs, reached, tile.floor), floors});
          });
    } else {
      signs = multiply(signs_slot, {Plane::sign, Plane::sign});
    }

    if (stop < checkpoints_.count) {
      collect_tile(worker.collector, tile.shape,
                   [&](double floor) { return judge<true>(pairs, signs, stop, floor); });
    } else if (!signs_suffice(worker, tile.shape, judge<false>(pairs, signs, stop, tile.floor))) {
      collect_in_full<false>(worker, tile.shape, pairs, plane_products(signs, multiply), multiply);
    } else if (fields_.scores()) {
      collect_tile(worker.collector, tile.shape,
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

  /// Lets the kernel screen. Returns how many words it multiplied, unless the tile is still to be done.
  std::optional<Index> compare_fused(const Worker& worker, const PairTile& tile, const PairScorer& pairs) {
    const SignScreen signs = sign_screen(pairs, tile.floor);
    const auto succeeds = [&](const auto& screen, Index words) {
      return collect_fused(worker, tile.shape, pairs, screen,
                           some_elements(pairs.places.strips[0].operand(Plane::sign), {0, words}),
                           some_elements(pairs.places.strips[1].operand(Plane::sign), {0, words}));
    };
    const int stop = stop_of_sample(tile.shape, pairs, signs);
    if (stop < checkpoints_.count && succeeds(StoppedSignScreen{signs, stop}, checkpoints_.edge(stop)))
      return checkpoints_.edge(stop);
    return succeeds(signs, job_.length) ? std::optional(job_.length) : std::nullopt;
  }

  /// A fused product cannot be resumed, so a sample of the tile goes first and finds where to stop.
  int stop_of_sample(const TileShape& shape, const PairScorer& pairs, const SignScreen& signs) {
    if (checkpoints_.count == 1) return 1;
    const TileSample sample{shape};
    const CallProduct::Operand rows{sample.rows_of(pairs.places.strips[0].calls)};
    const CallProduct::Operand columns{sample.columns_of(pairs.places.strips[1].calls)};
    Tile<std::int32_t> sums = sample.sums_in(sample_sums_);
    return early_stop_.run(
        checkpoints_,
        [&](Range words) {
          if (words.end == job_.length) return;
          sums.fresh = words.begin == 0;
          multiplier_.kernel().multiply(some_elements(rows, words), some_elements(columns, words), sums);
        },
        [&](int reached) {
          const SampledScreen<StoppedSignScreen> stopped{{signs, reached}, sample};
          return passing_share(space_, sample, sums.sums, stopped) * EarlyStop::rarity <= 1;
        });
  }

  Workspace<std::int32_t> sample_sums_{"komet::tables::sample"};
};

}  // namespace

std::unique_ptr<Comparison> compare_table_pairs(const ComparisonParts& parts, const TableMetric& metric) {
  return std::make_unique<TablePairs>(parts, metric);
}

}  // namespace komet::detail
