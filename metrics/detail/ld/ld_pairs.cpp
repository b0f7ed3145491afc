// LD on one tile: the product of the signs, as far as it is needed, and five more if missing calls matter.

#include <algorithm>

#include <komet/metrics/detail/ld/judges.hpp>
#include <komet/metrics/detail/ld/ld_pairs.hpp>
#include <komet/metrics/detail/selection/scan.hpp>
#include <komet/metrics/detail/tiles/call_pairs.hpp>
#include <komet/metrics/detail/tiles/early_stop.hpp>

namespace komet::detail {
namespace {

class LdPairs final : public CallPairs<LdBlock> {
 public:
  LdPairs(const ComparisonParts& parts, const Ld& metric)
      : CallPairs(parts, 6, LdBlock::summary_rule(parts.job, metric),
                  [this](Range vectors) { return LdBlock(space_, job_, vectors, covariates_); }),
        covariates_(std::ssize(metric.covariates)),
        threshold_(job_.selection.thresholds.empty() ? -1 : job_.selection.thresholds[0]),
        checkpoints_(call_checkpoints(job_)) {}

  [[nodiscard]] JobOutline outline() const override {
    return {.bytes_per_vector = LdBlock::bytes_per_vector(job_, covariates_),
            .records_per_tuple = 1,
            .histogram_columns = {"r2"},
            .histogram_buckets = Histogram::buckets_per_unit,
            .kernel = kernel_outline()};
  }

  TileDone compare_tile(double floor, const Worker& worker) override {
    floor = tiles_.own_floor(blocks_, worker.collector, floor);
    const LdBound bound{least(floor), static_cast<double>(job_.samples),
                        static_cast<double>(job_.least_shared()), covariates_ > 0};
    const PairTile tile = tiles_.cut(blocks_, bound, floor);
    const Index words = tile.pairs > 0 ? compare(worker, tile) : 0;
    return {tile.pairs, static_cast<double>(words) / static_cast<double>(job_.length), tiles_.share_done()};
  }

 private:
  using Sums = MatrixRef<const std::int32_t>;

  /// No r squared is above 1.
  [[nodiscard]] double least(double floor) const {
    return std::clamp(std::max(threshold_, floor), 0.0, 2.0) * LdScorer::rounding_room;
  }

  [[nodiscard]] LdScorer scorer(const PairTile& tile, double floor) const {
    return {blocks_[0].strip(tile.rows),
            blocks_[1].strip(tile.columns),
            job_.samples,
            job_.least_shared(),
            threshold_,
            static_cast<float>(least(floor))};
  }

  template <bool part_way>
  [[nodiscard]] LdSignJudge<part_way> judge(const PairTile& tile, Sums signs, int stop, double floor) const {
    return {scorer(tile, floor), signs, stop, checkpoints_.edge(stop)};
  }

  /// Returns how many words it multiplied.
  Index compare(const Worker& worker, const PairTile& tile) {
    const LdScorer pairs = scorer(tile, tile.floor);
    const auto multiply = [&](int slot, Plane row_plane, Plane column_plane) {
      return multiplier_.multiply(worker.overlap, tile.shape, slot, pairs.xs.operand(row_plane),
                                  pairs.ys.operand(column_plane));
    };

    Sums signs;
    int stop = checkpoints_.count;
    const Floors& floors = worker.collector.floors();
    if (checkpoints_.count > 1 && (floors.exist() || pairs.least > 0)) {
      stop = early_stop_.run(
          checkpoints_,
          [&](Range words) {
            signs = multiplier_
                        .multiply_part(worker.overlap, tile.shape, 0, pairs.xs.operand(Plane::sign),
                                       pairs.ys.operand(Plane::sign), words)
                        .as_const();
          },
          [&](int reached) {
            return is_rare(space_, tile.shape, EarlyStop::rarity,
                           LdNeedsCalls<true>{judge<true>(tile, signs, reached, tile.floor), false, floors});
          });
    } else {
      signs = multiply(0, Plane::sign, Plane::sign);
    }

    if (stop < checkpoints_.count) {
      collect(worker, tile, [&](double floor) { return judge<true>(tile, signs, stop, floor); });
    } else if (signs_suffice(worker, tile, judge<false>(tile, signs, stop, tile.floor))) {
      collect(worker, tile, [&](double floor) { return judge<false>(tile, signs, stop, floor); });
    } else {
      LdFullJudge full{pairs,
                       signs,
                       multiply(1, Plane::present, Plane::present),
                       multiply(2, Plane::low, Plane::present),
                       multiply(3, Plane::high, Plane::present),
                       multiply(4, Plane::present, Plane::low),
                       multiply(5, Plane::present, Plane::high)};
      collect(worker, tile, [&](double floor) {
        full.scorer = scorer(tile, floor);
        return full;
      });
    }
    return checkpoints_.edge(stop);
  }

  /// Whether recounting what the judge leaves open beats the other products. Only whole vectors can be
  /// recounted.
  [[nodiscard]] bool signs_suffice(const Worker& worker, const PairTile& tile,
                                   const LdSignJudge<false>& signs) const {
    if (blocks_[0].is_complete() && blocks_[1].is_complete()) return true;
    return !job_.divides_samples &&
           is_rare(space_, tile.shape, lone_product_cost,
                   LdNeedsCalls<false>{signs, worker.collector.counts_values(), worker.collector.floors()});
  }

  template <class MakeJudge>
  void collect(const Worker& worker, const PairTile& tile, const MakeJudge& make_judge) const {
    if (fields_.scores()) collect_tile(worker.collector, tile.shape, make_judge);
  }

  Index covariates_;
  double threshold_;
  Checkpoints checkpoints_;
  EarlyStop early_stop_;
};

}  // namespace

std::unique_ptr<Comparison> compare_ld_pairs(const ComparisonParts& parts, const Ld& metric) {
  return std::make_unique<LdPairs>(parts, metric);
}

}  // namespace komet::detail
