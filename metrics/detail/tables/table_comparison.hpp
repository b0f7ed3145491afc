#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include <komet/metrics/detail/selection/candidates.hpp>
#include <komet/metrics/detail/selection/probe.hpp>
#include <komet/metrics/detail/selection/scan.hpp>
#include <komet/metrics/detail/selection/sifting.hpp>
#include <komet/metrics/detail/tables/candidate_scoring.hpp>
#include <komet/metrics/detail/tables/comparisons.hpp>
#include <komet/metrics/detail/tables/judges.hpp>
#include <komet/metrics/detail/tiles/comparison.hpp>
#include <komet/metrics/detail/tiles/early_stop.hpp>
#include <komet/metrics/detail/tiles/tile_multiplier.hpp>

namespace komet::detail {

/// A matrix of one value throughout, all of whose rows share the memory of `row`.
inline TileSums constant_matrix(const ExecutionSpace& space, MatrixRef<std::int32_t> row, Index rows,
                                std::int32_t value) {
  Kokkos::deep_copy(
      space, Kokkos::View<std::int32_t*, MemorySpace, Kokkos::MemoryUnmanaged>(row.data, row.columns), value);
  return {row.data, rows, row.columns, 0};
}

/// What CCC and DUO do alike for pairs and for triples.
template <int way>
class TableComparison : public Comparison {
 public:
  TableComparison(const ComparisonParts& parts, const TableMetric& metric)
      : space_(parts.space),
        job_(parts.job),
        fields_(parts.fields),
        metric_(metric),
        thresholds_(job_.selection.thresholds),
        least_shared_(job_.least_shared()),
        multiplier_(parts, shared_slot + 1),
        blocks_(space_, way, parts.exchange, fields_.ranks(), CallBlock::summary_rule(job_),
                [this](Range vectors) { return CallBlock(space_, job_, vectors, metric_); }),
        is_fused_(screening_of<SignScreen>(multiplier_.kernel()) != nullptr),
        sifter_(dynamic_cast<Sifter*>(&multiplier_.kernel())),
        candidates_(space_) {}

  [[nodiscard]] JobOutline outline() const override {
    using Names = std::vector<std::string>;
    const double buckets = std::floor(Histogram::buckets_per_unit * metric_.multiplier);
    return {.bytes_per_vector = CallBlock::bytes_per_vector(job_, metric_),
            .records_per_tuple = cell_count<way>,
            .histogram_columns =
                way == 2 ? Names{"LL", "LH", "HH", "LL+HH"} : Names{"LLL", "LLH", "LHH", "HHH", "LLL+HHH"},
            .histogram_buckets = static_cast<Index>(std::max(buckets, 1.0)),
            .kernel = multiplier_.outline()};
  }

  BlockLoader& blocks() override { return blocks_; }

 protected:
  /// A tile's slots are those of its table's cells, and then this one.
  static constexpr int shared_slot = cell_count<way>;
  static constexpr int signs_slot = cell_count<way> - 1;

  using Planes = std::array<Plane, way>;
  /// Multiplies a tile into a slot, with one plane of each vector.
  using Multiply = std::function<TileSums(int slot, const Planes&)>;

  [[nodiscard]] TableScreen<way> screen(double floor) const {
    return {thresholds_.least(floor), metric_.multiplier, job_.samples, least_shared_};
  }

  template <class Places>
  [[nodiscard]] TableScorer<Places> scorer(const Places& places) const {
    return {metric_, thresholds_, job_.samples, least_shared_, places};
  }

  template <class Test>
  [[nodiscard]] bool all_blocks(const Test& test) const {
    for (int place = 0; place < way; ++place) {
      if (!std::invoke(test, blocks_[place])) return false;
    }
    return true;
  }

  /// Whether recounting what a judge leaves open beats the other products. Only whole vectors can be
  /// recounted.
  template <class SignJudge>
  [[nodiscard]] bool signs_suffice(const Worker& worker, const TileShape& shape,
                                   const SignJudge& judge) const {
    if (all_blocks(&CallBlock::is_all_weighted)) return true;
    return !job_.divides_samples && is_rare(space_, shape, lone_product_cost,
                                            NeedsRecount<SignJudge>{judge, worker.collector.counts_values(),
                                                                    worker.collector.floors()});
  }

  /// Whether a card's kernel can screen a tile's signs as it multiplies them, and that is likely to pay.
  bool may_fuse(const Worker& worker, double floor) {
    return is_fused_ && job_.length <= multiplier_.kernel().shape().depth &&
           all_blocks(&CallBlock::is_mostly_weighted) && expects_few(worker, floor);
  }

  /// The same for a `Sifter`. In a search for neighbours, a stored tile's bars rise while it is scanned.
  bool may_sift(const Worker& worker, double floor) {
    return sifter_ != nullptr && job_.length <= sifter_->longest() && !worker.collector.floors().exist() &&
           expects_few(worker, floor);
  }

  /// Collects a tile through the kernel's screen of the operands, which may stop short of the vectors' end.
  /// False if too much passed, and the tile is still to be done.
  template <class Scorer, class Screen>
  bool collect_fused(const Worker& worker, const TileShape& shape, const Scorer& scorer, const Screen& screen,
                     const CallProduct::Operand& rows, const CallProduct::Operand& columns) {
    Screening<Screen>& kernel = *screening_of<Screen>(multiplier_.kernel());
    worker.overlap([&] { kernel.screen(rows, columns, candidates_.restart(shape, screen)); });
    const Index counted = rows.vectors.columns;
    const auto found = candidates_.finish();
    if (found) {
      collect_candidates(worker.collector, scorer, *found, counted,
                         counted < job_.length || !all_blocks(&CallBlock::is_all_weighted));
      pause_.note_success();
    } else if (counted == job_.length && shape.lead + shape.rows <= 0) {
      // Neighbours are alike, so a tile on the diagonal says little of the others.
      pause_.note_failure();
    }
    return found.has_value();
  }

  /// Likewise through the `Sifter`, with the tests of `ScreenOfRows`. Returns the words that it multiplied,
  /// unless the tile is still to be done.
  template <class Scorer, class AtEnd, class PartWay = NoPartWay>
  std::optional<double> sift(const Worker& worker, const TileShape& shape, const Scorer& scorer,
                             const SiftedProducts& products, const AtEnd& at_end,
                             const PartWay& part_way = {}) {
    if constexpr (runs_on_host) {
      const ScreenOfRows screen(products.checkpoints.count, at_end, part_way);
      // What passes is scored from the list as quickly as from a tile, unless it must be recounted.
      const Index rarity = all_blocks(&CallBlock::is_all_weighted) ? 8 : lone_product_cost;
      const auto list = candidates_.restart<const RowScreen*>(shape, &screen, rarity);
      double words = 0;
      worker.overlap([&] { words = sifter_->sift(products, list); });
      if (const auto found = candidates_.finish()) {
        collect_sifted(worker.collector, scorer, *found, shape.columns);
        pause_.note_success();
        return words;
      }
      pause_.note_failure();
    }
    return std::nullopt;
  }

  /// For a product that goes to the end.
  [[nodiscard]] Checkpoints only_the_end() const { return {job_.length, 1, 0, false}; }

  /// The planes for a cell, whose bits choose between two.
  static Planes planes_of(int cell, Plane zero, Plane one) {
    Planes planes{};
    for (int member = 0; member < way; ++member) planes[member] = bit_of<way>(cell, member) == 0 ? zero : one;
    return planes;
  }

  /// All the products of a tile that has that of the signs.
  [[nodiscard]] Table<way, TileSums> plane_products(TileSums signs, const Multiply& multiply) const {
    Table<way, TileSums> products{};
    for (int cell = 0; cell < signs_slot; ++cell)
      products[cell] = multiply(cell, planes_of(cell, metric_.weight_plane, Plane::sign));
    products[signs_slot] = signs;
    return products;
  }

  /// DUO's counts themselves.
  static Table<way, TileSums> cell_products(const Multiply& multiply) {
    Table<way, TileSums> cells{};
    for (int cell = 0; cell < cell_count<way>; ++cell)
      cells[cell] = multiply(cell, planes_of(cell, Plane::low, Plane::high));
    return cells;
  }

  [[nodiscard]] bool weights_are_shared() const { return all_blocks(std::not_fn(&CallBlock::has_neutral)); }

  /// What every entry of `FullJudge::tiles.shared` is, unless it takes a product of its own.
  [[nodiscard]] std::optional<std::int32_t> constant_shared() const {
    if (weights_are_shared()) return 0;
    if (!all_blocks([](const CallBlock& block) { return block.most_missing() == 0; })) return std::nullopt;
    return static_cast<std::int32_t>(job_.samples);
  }

  /// Adds the product that counts the shared samples, where the others do not give them.
  template <bool by_cells, class Scorer>
  FullJudge<Scorer, by_cells> full_judge(const TileShape& shape, const Scorer& scorer,
                                         const Table<way, TileSums>& products, const Multiply& multiply) {
    const std::optional<std::int32_t> constant = constant_shared();
    const TileSums shared =
        constant ? constant_matrix(space_, constants_.matrix(1, shape.columns), shape.rows, *constant)
                 : multiply(shared_slot, planes_of(0, Plane::present, Plane::present));
    return {scorer, screen(0), {products, shared}, weights_are_shared() ? -1 : 0};
  }

  template <bool by_cells, class Scorer>
  void collect_in_full(const Worker& worker, const TileShape& shape, const Scorer& scorer,
                       const Table<way, TileSums>& products, const Multiply& multiply) {
    FullJudge<Scorer, by_cells> judge = full_judge<by_cells>(shape, scorer, products, multiply);
    if (!fields_.scores()) return;
    collect_tile(worker.collector, shape, [&](double floor) {
      judge.screen = screen(floor);
      return judge;
    });
  }

  ExecutionSpace space_;
  const JobFacts& job_;
  FieldGroup& fields_;
  TableMetric metric_;
  TableThresholds<way> thresholds_;
  Index least_shared_;
  TileMultiplier<CallProduct> multiplier_;
  HeldBlocks<CallBlock> blocks_;

 private:
  /// It is asked once for each tile.
  bool expects_few(const Worker& worker, double floor) {
    return !job_.divides_samples && !worker.collector.counts_values() && !screen(floor).passes_all() &&
           pause_.may_try();
  }

  bool is_fused_;   ///< The kernel can apply the screens of screen.hpp.
  Sifter* sifter_;  ///< The same kernel, or null.
  Candidates candidates_;
  Pause pause_;
  Workspace<std::int32_t> constants_{"komet::tables::constants"};
};

/// What they do alike for pairs, whether those are kept by their value or by their score.
class TablePairComparison : public TableComparison<2> {
 public:
  TablePairComparison(const ComparisonParts& parts, const TableMetric& metric)
      : TableComparison(parts, metric), checkpoints_(call_checkpoints(job_)), tiles_(space_, job_) {}

  void begin_step(const WorkUnit& step, TileLimit limit, double /*floor*/, const Overlap& /*overlap*/) final {
    tiles_.begin_step(step, limit);
  }

  bool next_tile() final { return tiles_.next(); }

  TileDone compare_tile(double floor, const Worker& worker) final {
    floor = tiles_.own_floor(blocks_, worker.collector, floor);
    const PairBound bound{thresholds_.least(floor), metric_.multiplier, job_.samples, least_shared_};
    const PairTile tile = tiles_.cut(blocks_, bound, floor);
    if (tile.pairs == 0) return {0, 0, tiles_.share_done()};
    const PairPlaces<CallStrip> places{{blocks_[0].strip(tile.rows), blocks_[1].strip(tile.columns)}};
    const double words = compare(worker, tile, scorer(places));
    return {tile.pairs, words / static_cast<double>(job_.length), tiles_.share_done()};
  }

 protected:
  /// Returns how many words it multiplied, on average.
  virtual double compare(const Worker& worker, const PairTile& tile, const PairScorer& pairs) = 0;

  Checkpoints checkpoints_;
  EarlyStop early_stop_;

 private:
  PairTiles tiles_;
};

}  // namespace komet::detail
