// PS on triples. Their overlap is the three pairs' sums of minima less the sum of the minima of all three.

#include <komet/metrics/ps/ps_comparison.hpp>
#include <komet/metrics/triples/triple_tiles.hpp>

namespace komet::detail {
namespace {

struct FoldValues {
  constexpr float operator()(float x, float y) const { return lesser(x, y); }
};

template <class Real>
class PsTriples final : public PsComparison<Real> {
 public:
  explicit PsTriples(const JobContext& job) : PsComparison<Real>(job), tiles_(job, this->blocks_) {}

  void compare(const WorkUnit& step, Worker& worker) override {
    const auto multiply = [&](const TileShape& shape, MatrixRef<const float> rows, const Strip& columns) {
      return this->multiplier_.multiply(worker, shape, 0, Operand{rows}, Operand{columns.rounded});
    };
    const double least = least_bound(this->threshold_, worker.agree_on_floor());
    tiles_.find_pairs(
        step,
        [&](const TileShape& shape, const Strip& rows, const Strip& columns) {
          return multiply(shape, rows.rounded, columns);
        },
        [&](const Strip& rows, const Strip& columns) {
          return StrongOverlap{least, this->error_, rows.sums, columns.sums};
        });

    tiles_.for_each_tile(step, worker, [&](const TripleTile<Strip, float>& tile) {
      const std::array<Strip, 3>& strips = tile.places.strips;
      const MatrixRef<const float> folded =
          fold_rows(worker.space(), tile.places.pairs, strips[0].rounded, strips[1].rounded,
                    folded_.matrix(tile.shape.rows, this->job_.length), FoldValues());
      this->collect(worker, tile.shape, tile.places, multiply(tile.shape, folded, strips[2]), tile.floor);
    });
  }

 private:
  using Strip = ValueStrip<Real>;
  using Operand = MinimumProduct::Operand;

  TripleTiles<ValueBlock<Real>, float> tiles_;
  Workspace<float> folded_{"komet::triples::folded"};
};

}  // namespace

template <class Real>
std::unique_ptr<Comparison> compare_ps_triples(const JobContext& job) {
  return std::make_unique<PsTriples<Real>>(job);
}

template std::unique_ptr<Comparison> compare_ps_triples<float>(const JobContext&);
template std::unique_ptr<Comparison> compare_ps_triples<double>(const JobContext&);

}  // namespace komet::detail
