// PS on triples. Their overlap is the three pairs' sums of minima less the sum of the minima of all three.

#include <komet/metrics/detail/ps/ps_comparison.hpp>
#include <komet/metrics/detail/tiles/triple_tiles.hpp>

namespace komet::detail {
namespace {

struct FoldValues {
  constexpr float operator()(float x, float y) const { return lesser(x, y); }
};

template <class Real>
class PsTriples final : public PsComparison<Real> {
 public:
  explicit PsTriples(const ComparisonParts& parts)
      : PsComparison<Real>(parts),
        tiles_(parts.space, this->blocks_, parts.job.prunes, parts.job.step_words > 0) {}

  void begin_step(const WorkUnit& step, TileLimit limit, double floor, const Overlap& overlap) override {
    const double least = least_bound(this->threshold_, floor);
    tiles_.begin_step(
        step, limit,
        [&](const TileShape& shape, const Strip& rows, const Strip& columns) {
          return multiply(overlap, shape, rows.rounded, columns);
        },
        [&](const Strip& rows, const Strip& columns) {
          return StrongOverlap{least, this->error_, rows.sums, columns.sums};
        });
  }

  bool next_tile() override { return tiles_.next(); }

  TileDone compare_tile(double floor, const Worker& worker) override {
    const TripleTile<Strip, float>& tile = tiles_.tile();
    const std::array<Strip, 3>& strips = tile.places.strips;
    const MatrixRef<const float> folded =
        fold_rows(this->space_, tile.places.pairs, strips[0].rounded, strips[1].rounded,
                  folded_.matrix(tile.shape.rows, this->job_.length), FoldValues());
    this->collect(worker, tile.shape, tile.places, multiply(worker.overlap, tile.shape, folded, strips[2]),
                  floor);
    return tiles_.done();
  }

 private:
  using Strip = ValueStrip<Real>;

  MatrixRef<const float> multiply(const Overlap& overlap, const TileShape& shape, MatrixRef<const float> rows,
                                  const Strip& columns) {
    return this->multiplier_.multiply(overlap, shape, 0, {rows}, {columns.rounded});
  }

  TripleTiles<ValueBlock<Real>, float> tiles_;
  Workspace<float> folded_{"komet::triples::folded"};
};

}  // namespace

template <class Real>
std::unique_ptr<Comparison> compare_ps_triples(const ComparisonParts& parts) {
  return std::make_unique<PsTriples<Real>>(parts);
}

template std::unique_ptr<Comparison> compare_ps_triples<float>(const ComparisonParts&);
template std::unique_ptr<Comparison> compare_ps_triples<double>(const ComparisonParts&);

}  // namespace komet::detail
