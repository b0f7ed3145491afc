// CCC and DUO on triples. The product of two planes is again a plane, so the pair kernels serve.

#include <komet/metrics/detail/tables/table_comparison.hpp>
#include <komet/metrics/detail/tiles/triple_tiles.hpp>

namespace komet::detail {
namespace {

/// Gives calls whose sign plane is the product of a plane of x and a plane of y.
struct FoldCalls {
  PlaneReader x_plane;
  PlaneReader y_plane;

  constexpr CallWord operator()(CallWord x, CallWord y) const {
    const Trits product = times(x_plane(x), y_plane(y));
    return (product.nonzero ^ product.negative) | (call_bits ^ product.negative) << 1;
  }
};

class TableTriples final : public TableComparison<3> {
 public:
  TableTriples(const ComparisonParts& parts, const TableMetric& metric)
      : TableComparison(parts, metric), tiles_(space_, blocks_, job_.prunes, job_.step_words > 0) {}

  void begin_step(const WorkUnit& step, TileLimit limit, double floor, const Overlap& overlap) override {
    const ByClass<3, double> least = thresholds_.least(floor);
    const Index most_missing =
        std::max({blocks_[0].most_missing(), blocks_[1].most_missing(), blocks_[2].most_missing()});
    tiles_.begin_step(
        step, limit,
        [&](const TileShape& shape, const CallStrip& rows, const CallStrip& columns) {
          return multiplier_.multiply(overlap, shape, signs_slot, rows.operand(Plane::sign),
                                      columns.operand(Plane::sign));
        },
        [&](const CallStrip& rows, const CallStrip& columns) {
          return StrongPair(least, metric_.multiplier, job_.samples, least_shared_, most_missing, rows.terms,
                            columns.terms);
        });
  }

  bool next_tile() override { return tiles_.next(); }

  TileDone compare_tile(double floor, const Worker& worker) override {
    compare(worker, tiles_.tile(), floor);
    return tiles_.done();
  }

 private:
  void compare(const Worker& worker, const TripleTile<CallStrip, std::int32_t>& tile, double floor) {
    const std::array<CallStrip, 3>& strips = tile.places.strips;
    const auto fold = [&](Plane x_plane, Plane y_plane) {
      return CallProduct::Operand{fold_rows(space_, tile.places.pairs, strips[0].calls, strips[1].calls,
                                            folded_.matrix(tile.shape.rows, job_.length),
                                            FoldCalls{PlaneReader(x_plane), PlaneReader(y_plane)})};
    };
    const TripleScorer triples = scorer(tile.places);
    if (may_fuse(worker, floor) &&
        collect_fused(worker, tile.shape, triples, sign_screen(tile.places, floor),
                      fold(Plane::sign, Plane::sign), strips[2].operand(Plane::sign))) {
      return;
    }

    if (all_blocks(&CallBlock::is_mostly_weighted) && may_sift(worker, floor) &&
        sift(worker, tile.shape, triples,
             {fold(Plane::sign, Plane::sign).vectors, strips[2].calls, false, only_the_end()},
             [signs = sign_screen(tile.places, floor)](Index row, Index z, const auto& sums, int /*stop*/) {
               return signs.passes(row, z, sums(0));
             })) {
      return;
    }

    const Multiply multiply = [&](int slot, const Planes& planes) {
      return multiplier_.multiply(worker.overlap, tile.shape, slot, fold(planes[0], planes[1]),
                                  strips[2].operand(planes[2]));
    };
    const TileSums signs = multiply(signs_slot, {Plane::sign, Plane::sign, Plane::sign});
    const auto judge = [&](double risen) {
      return TripleSignJudge{triples, sign_screen(tile.places, risen), signs};
    };
    if (!signs_suffice(worker, tile.shape, judge(floor))) {
      collect_in_full<false>(worker, tile.shape, triples, plane_products(signs, multiply), multiply);
    } else if (fields_.scores()) {
      collect_tile(worker.collector, tile.shape, judge);
    }
  }

  [[nodiscard]] TripleSignScreen sign_screen(const TriplePlaces<CallStrip, std::int32_t>& places,
                                             double floor) const {
    return {.screen = screen(floor),
            .samples = static_cast<float>(job_.samples),
            .xs = places.strips[0].terms,
            .ys = places.strips[1].terms,
            .zs = places.strips[2].terms,
            .pairs = places.pairs,
            .xy = places.xy,
            .xz = places.xz,
            .yz = places.yz};
  }

  TripleTiles<CallBlock, std::int32_t> tiles_;
  Workspace<CallWord> folded_{"komet::triples::folded"};
};

}  // namespace

std::unique_ptr<Comparison> compare_table_triples(const ComparisonParts& parts, const TableMetric& metric) {
  return std::make_unique<TableTriples>(parts, metric);
}

}  // namespace komet::detail
