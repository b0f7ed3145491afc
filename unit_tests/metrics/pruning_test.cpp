// Pruning changes the work and never the result.

#include <cmath>

#include <komet/io/input.hpp>

#include "jobs.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

/// Runs both ways, and returns the share of the work that pruning left.
template <class Input, class Metric>
double expect_unchanged(const Input& input, const Metric& metric, const Selection& selection, Index memory,
                        int way) {
  const Outcome full = run(input, metric, selection, {.memory = memory, .prune = false}, way);
  const Outcome pruned = run(input, metric, selection, {.memory = memory}, way);
  expect_same(pruned, {full.records, {}, full.summary.undefined, full.summary.cut_in_tie});
  return full.summary.multiplied == 0 ? 1 : pruned.summary.multiplied / full.summary.multiplied;
}

/// The early samples then say little about the late ones, as when they are sorted by population.
template <class Sample>
void add_populations(Random& random, Vectors<Sample>& vectors) {
  const Vectors<Sample> others = vectors;
  const std::size_t border = random() % vectors[0].size();
  for (auto& vector : vectors) std::copy_n(others[random() % others.size()].begin(), border, vector.begin());
}

/// As when batches of samples were sequenced to different depths.
template <class Real>
void vary_depth(Random& random, Vectors<Real>& vectors) {
  Real depth = 1;
  for (auto& vector : vectors) {
    if (random() % 10 == 0) depth = static_cast<Real>(1 << random() % 8);
    for (Real& value : vector) value *= depth;
  }
}

template <class Metric>
Metric random_metric(Random& random) {
  if constexpr (std::same_as<Metric, Ps>) {
    return {};
  } else {
    return random() % 2 == 0 ? Metric()
                             : Metric{pick(random, {0.5, 4.5, 100}), pick(random, {0, 0.45, 1, 1.5, 3})};
  }
}

/// Thresholds on or just under values that occur, or a ranking.
Selection random_selection(Random& random, const std::vector<Record>& best, int classes) {
  const auto near_a_value = [&] {
    const double value = best.empty() ? 0 : std::max(best[random() % best.size()].value, 0.0);
    return random() % 2 == 0 ? value : std::nextafter(value, 0.0);
  };
  Selection selection{.undefined = random() % 2 == 0 ? Undefined::skip : Undefined::as_comet};
  if (random() % 4 == 0) selection.top = 1 + random() % 10;
  if (selection.top && random() % 2 == 0) return selection;
  selection.thresholds.resize(random() % 3 == 0 ? classes : 1);
  for (double& threshold : selection.thresholds)
    threshold = near_a_value() * (classes > 1 ? pick(random, {1, 1, 1, 1.5}) : 1);
  return selection;
}

template <class Job>
class Pruning : public testing::Test {
 protected:
  /// Returns how many of the cases skipped work.
  int check_random_cases(int cases, int way, Index vectors, Range samples, Index memory) {
    int skipping = 0;
    for (int number = 0; number < cases && !HasFailure(); ++number) {
      SCOPED_TRACE(number);
      const Index length = samples.begin + static_cast<Index>(random() % samples.size());
      auto input = Job::input(random, vectors, length, number % Job::kinds);
      if (random() % 3 == 0) add_populations(random, input);
      if constexpr (Job::is_ps) vary_depth(random, input);
      const auto metric = random_metric<typename Job::Metric>(random);
      Selection selection = random_selection(
          random, run(input, metric, {.top = 12}, {.prune = false}, way).records, Job::is_ps ? 1 : way + 2);
      if (random() % 3 == 0) add_random_filters(random, selection, vectors, length);
      skipping += expect_unchanged(input, metric, selection, memory, way) < 1;
    }
    return skipping;
  }

  Random random{11};
};

TYPED_TEST_SUITE(Pruning, Jobs, );

TYPED_TEST(Pruning, SkipsWholeTiles) { EXPECT_GT(this->check_random_cases(300, 2, 32, {1, 100}, 9000), 30); }

TYPED_TEST(Pruning, SkipsStripsWithinATile) {
  EXPECT_GT(this->check_random_cases(48, 2, 300, {20, 100}, 1 << 24), 4);
}

TYPED_TEST(Pruning, StopsPartWayThroughTheSamples) {
  // One strip has no bound of its own that rules it out.
  EXPECT_GT(this->check_random_cases(100, 2, 64, {1024, 1300}, 1 << 24), 10);
}

TYPED_TEST(Pruning, SkipsTriplesWithoutAStrongPair) {
  EXPECT_GT(this->check_random_cases(200, 3, 14, {30, 200}, 1 << 24), 20);
  EXPECT_GT(this->check_random_cases(50, 3, 26, {30, 200}, 40'000), 5);
}

TEST(PruningOff, TheProductRunsOverEverything) {
  Random random(12);
  const Vectors<Call> input = random_calls(random, 200, 1100, 0);
  for (const auto& [way, tuples] : {std::pair(2, 19'900), {3, 1'313'400}}) {
    EXPECT_EQ(run(input, Ccc(), {.thresholds = {2}}, {.prune = false}, way).summary.multiplied,
              1100.0 * tuples);
    EXPECT_EQ(run(input, Ccc(), {.thresholds = {2}}, {}, way).summary.multiplied, 0);
  }
  EXPECT_EQ(run(input, Ccc(), {.thresholds = {2}, .histogram = true}).summary.multiplied, 1100.0 * 19'900);
}

/// The first vectors of a source.
template <class Element>
class FirstVectors final : public BlockSource<Element> {
 public:
  FirstVectors(const BlockSource<Element>& source, Index most) : source_(source), most_(most) {}

  [[nodiscard]] Index vector_count() const override { return std::min(source_.vector_count(), most_); }
  [[nodiscard]] Index sample_count() const override { return source_.sample_count(); }
  void read(Range vectors, std::span<Element> block) const override { source_.read(vectors, block); }

 private:
  const BlockSource<Element>& source_;
  Index most_;
};

template <class Element, class Metric>
double expect_unchanged_on_first(const Input<Element>& input, const Metric& metric,
                                 const Selection& selection, int way) {
  const FirstVectors<Element> first(*input.source, way == 2 ? 6000 : 150);
  return expect_unchanged<BlockSource<Element>>(first, metric, selection, Index{1} << 30, way);
}

using PruningRealData = WithTestData;

TEST_F(PruningRealData, Genotypes) {
  double least_work = 1;
  for (const char* name : {"genotypes/eur.bed", "genotypes/1kg.bed", "vcf/1kg_phase3_chr22.vcf.gz",
                           "vcf/1kg_phase3_chrX_halfcalls.vcf.gz", "vcf/CEU_Exon.vcf.gz"}) {
    SCOPED_TRACE(name);
    if (KOMET_WITH_HTSLIB == 0 && std::string_view(name).starts_with("vcf")) continue;
    const Input<CallWord> input = open_genotypes(data_path("data") / name);
    least_work = std::min(least_work, expect_unchanged_on_first(input, Ccc(), {.thresholds = {0.7}}, 2));
    expect_unchanged_on_first(input, Ccc(), {.thresholds = {0.38}}, 3);
  }
  EXPECT_LT(least_work, 0.5);
}

TEST_F(PruningRealData, Tables) {
  for (const char* name : {"BCI.csv", "GlobalPatterns_otu.tsv", "GSE96870_counts_cerebellum.csv"}) {
    SCOPED_TRACE(name);
    for (const int way : {2, 3}) {
      const std::filesystem::path path = data_path("data/tables") / name;
      expect_unchanged_on_first(open_abundances<float>(path), Ps(), {.thresholds = {0.7}, .top = 5000}, way);
      expect_unchanged_on_first(open_ranked(path, {}, {.middle = Middle::neutral}), Duo(), {.top = 500}, way);
    }
  }
}

}  // namespace
}  // namespace komet::test
