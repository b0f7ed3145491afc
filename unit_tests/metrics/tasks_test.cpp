// Whether large jobs would keep a node of 192 threads busy.

#include <cmath>
#include <memory>
#include <random>

#include <gtest/gtest.h>

#include <komet/metrics/detail/driver/job.hpp>
#include <komet/metrics/detail/kernels/sifter.hpp>
#include <komet/metrics/detail/kernels/simd/strip_tasks.hpp>
#include <komet/metrics/detail/tiles/pair_tiles.hpp>

namespace komet::detail {
namespace {

constexpr Index least_tasks = 768;
constexpr Index node_memory = Index{256} << 30;

/// The strips and bands of AVX2, and of AVX-512 with its larger cache.
constexpr std::array node_dealers{StripDealer{192, 64, 2048}, StripDealer{192, 128, 4096}};

/// The sums in all of a job's parallel regions, and in those that have enough tasks.
struct RegionTally {
  StripDealer dealer;
  double sums = 0;
  double well_shared = 0;

  void add(const TileShape& shape) {
    const std::vector<StripTask> tasks = dealer.deal(shape);
    for (const StripTask& task : tasks) {
      const auto own = static_cast<double>(task.rows.size() * task.columns.size());
      sums += own;
      well_shared += std::ssize(tasks) >= least_tasks ? own : 0;
    }
  }

  [[nodiscard]] KernelShape shape() const {
    return {dealer.best_tile().rows, dealer.best_tile().columns, 768, 11, dealer.least_side()};
  }
};

/// It only counts its tasks, and finds nothing.
class TallyingKernel final : public Kernel<CallProduct>, public Sifter {
 public:
  explicit TallyingKernel(RegionTally& tally) : tally_(tally) {}

  [[nodiscard]] KernelShape shape() const override { return tally_.shape(); }
  [[nodiscard]] Index longest() const override { return shape().depth; }
  void accumulate(const Operand& /*rows*/, const Operand& /*columns*/, const Tile<Sum>& /*tile*/) override {
    throw Error("a tile was stored");
  }
  double sift(const SiftedProducts& products, const CandidateList<const RowScreen*>& list) override {
    tally_.add({products.rows.rows, products.columns.rows, list.lead, list.reach});
    return 0;
  }

 private:
  RegionTally& tally_;
};

/// Variants whose frequencies run evenly, or by like factors, from `rarest` to a half. Bounds see only
/// the counts of their calls, so few samples do.
class Spectrum final : public BlockSource<CallWord> {
 public:
  Spectrum(Index vectors, double rarest, bool by_factors)
      : vectors_(vectors), rarest_(rarest), by_factors_(by_factors) {}

  [[nodiscard]] Index vector_count() const override { return vectors_; }
  [[nodiscard]] Index sample_count() const override { return words * calls_per_word; }
  void read(Range vectors, std::span<CallWord> block) const override {
    for (Index vector = vectors.begin; vector < vectors.end; ++vector) {
      const double part = static_cast<double>(vector) / static_cast<double>(vectors_);
      const double rare =
          by_factors_ ? rarest_ * std::pow(0.5 / rarest_, part) : std::lerp(rarest_, 0.5, part);
      const auto calls = [&](double share, Index word) {
        const Index count = std::lround(share * static_cast<double>(sample_count())) - word * calls_per_word;
        return count >= calls_per_word ? call_bits
                                       : call_bits & ~(~CallWord{0} << 2 * greater<Index>(count, 0));
      };
      for (Index word = 0; word < words; ++word) {
        block[(vector - vectors.begin) * words + word] =
            calls(rare * (2 - rare), word) | calls(rare * rare, word) << 1;
      }
    }
  }

 private:
  static constexpr Index words = 16;

  Index vectors_;
  double rarest_;
  bool by_factors_;
};

/// The share of the work that is in regions with enough tasks. The rest is in the corners that the diagonal
/// or a bound leaves of a tile.
double well_shared_part(const StripDealer& dealer, const BlockSource<CallWord>& source, bool prunes) {
  RegionTally tally{dealer};
  KernelEntry entry = portable_kernel();
  entry.calls = [&](const ExecutionSpace& /*space*/, Layout /*layout*/) {
    return std::make_unique<TallyingKernel>(tally);
  };
  const Selection selection{.thresholds = {0.7}};
  const Tuning tuning{.memory = node_memory, .prune = prunes};
  Job(ExecutionSpace(), 2, source, Ccc(), selection, tuning, entry).run([](std::span<const Record>) {});
  return tally.well_shared / tally.sums;
}

MemoryPlan plan_for_node(const RegionTally& tally, int way, Index vectors, Index bytes) {
  const KernelShape shape = tally.shape();
  const JobOutline outline{
      bytes, 1 << way, {}, 0, {"", {}, shape.rows, shape.columns, 36, bytes, shape.least_side}};
  return plan_memory({way, vectors, bytes, {1, 1, 1}}, outline, {}, node_memory, node_memory);
}

TEST(StripTasks, CoverEachWantedSumOnce) {
  std::mt19937_64 random(22);
  for (int round = 0; round < 40; ++round) {
    const auto below = [&](Index end) { return static_cast<Index>(random() % end); };
    const TileShape shape{1 + below(900), 1 + below(200), below(600) - 500};
    std::vector<int> visits(shape.rows * shape.columns);
    for (const StripTask& task : StripDealer{1 + below(8), 32, 300}.deal(shape)) {
      ASSERT_TRUE(task.rows.size() > 0 && task.rows.size() <= 300);
      for (Index row = task.rows.begin; row < task.rows.end; ++row) {
        for (Index column = task.columns.begin; column < task.columns.end; ++column)
          ++visits.at(row * shape.columns + column);
      }
    }
    for (Index sum = 0; sum < std::ssize(visits); ++sum)
      ASSERT_TRUE(visits[sum] == 1 ||
                  (visits[sum] == 0 && !shape.wants(sum / shape.columns, sum % shape.columns)));
  }
}

TEST(StripTasks, AreEnoughForPairsOfGenotypes) {
  for (const StripDealer& dealer : node_dealers) {
    EXPECT_GT(well_shared_part(dealer, Spectrum(48'000, 0.05, false), false), 0.98);
    EXPECT_GT(well_shared_part(dealer, Spectrum(48'000, 0.05, false), true), 0.95);
    EXPECT_GT(well_shared_part(dealer, Spectrum(200'000, 1.0 / 16'384, true), true), 0.85);
  }
}

TEST(StripTasks, AreEnoughForPairsOfATable) {
  for (const StripDealer& dealer : node_dealers) {
    RegionTally tally{dealer};
    const MemoryPlan plan = plan_for_node(tally, 2, 48'000, 8192);
    const Index block = plan.block_vectors;
    const PairGrid grid{block, block, tile_side(block, plan.tile_rows), tile_side(block, plan.tile_columns),
                        true};
    for (Index tile = 0; tile < grid.tiles(); ++tile)
      tally.add({grid.rows_of(tile).size(), grid.columns_of(tile).size(), grid.lead_of(tile)});
    EXPECT_EQ(block, 48'000);
    EXPECT_GT(tally.well_shared / tally.sums, 0.98);
  }
}

TEST(StripTasks, AreEnoughForTriplesAndForTheirPairs) {
  for (const StripDealer& dealer : node_dealers) {
    for (const Index vectors : {800, 9600}) {
      const MemoryPlan plan = plan_for_node({dealer}, 3, vectors, 1024);
      EXPECT_EQ(plan.block_vectors, vectors);
      EXPECT_GE(std::ssize(dealer.deal(TileShape::whole(plan.tile_rows, plan.tile_columns))), least_tasks);
    }
    EXPECT_GE(std::ssize(dealer.deal({9600, 9600, 0})), least_tasks);
  }
}

}  // namespace
}  // namespace komet::detail
