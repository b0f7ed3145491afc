#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/prepare/described_source.hpp>
#include <komet/metrics/check_settings.hpp>

#include "run.hpp"

namespace komet::test {
namespace {

using Calls = std::vector<Call>;

/// A cell's weights in one vector. A missing call weighs 0, which for CCC is what an average one does.
std::vector<double> weights_of(const Calls& calls, int allele, bool is_duo) {
  const Call carrier = allele == 1 ? Call::high : Call::low;
  std::vector<double> weights;
  double sum = 0;
  for (const Call call : calls)
    sum += weights.emplace_back(call == carrier ? (is_duo ? 1 : 2) : call == Call::middle && !is_duo ? 1 : 0);
  const auto present = static_cast<double>(std::ssize(calls) - std::ranges::count(calls, Call::missing));
  for (std::size_t sample = 0; sample < calls.size() && !is_duo; ++sample)
    weights[sample] = calls[sample] == Call::missing ? 0 : weights[sample] - sum / present;
  return weights;
}

/// Straight from the manual's formula.
double plain_score(const Calls& one, const Calls& other, int cell, const std::vector<int>& strata,
                   bool is_duo) {
  const std::vector<double> x = weights_of(one, cell / 2, is_duo);
  const std::vector<double> y = weights_of(other, cell % 2, is_duo);
  struct Sums {
    double n, x, y, xx, yy, has_x, has_y;
  };
  std::map<int, Sums> sums;
  double product = 0;
  double shared = 0;
  for (std::size_t sample = 0; sample < x.size(); ++sample) {
    const double has_x = one[sample] == Call::missing ? 0 : 1;
    const double has_y = other[sample] == Call::missing ? 0 : 1;
    Sums& s = sums[strata[sample]];
    s = {s.n + 1,
         s.x + x[sample],
         s.y + y[sample],
         s.xx + x[sample] * x[sample],
         s.yy + y[sample] * y[sample],
         s.has_x + has_x,
         s.has_y + has_y};
    product += x[sample] * y[sample];
    shared += has_x * has_y;
  }
  double mean = 0;
  double variance = 0;
  double expected_shared = 0;
  double largest = 0;
  for (const auto& [stratum, s] : sums) {
    mean += s.x * s.y / s.n;
    if (s.n > 1) variance += (s.xx - s.x * s.x / s.n) * (s.yy - s.y * s.y / s.n) / (s.n - 1);
    expected_shared += s.has_x * s.has_y / s.n;
    largest = std::max(largest, s.n);
  }
  const double excess = product - shared / expected_shared * mean;
  if (shared == 0 || excess <= 0) return 0;
  variance = std::max(shared / expected_shared * variance, excess / largest);
  return variance * ((1 + excess / variance) * std::log1p(excess / variance) - excess / variance);
}

std::vector<int> random_strata(Random& random, Index samples, int count) {
  std::vector<int> strata(samples);
  for (int& stratum : strata) stratum = static_cast<int>(random() % count);
  return strata;
}

TEST(Score, OfACaseWorkedByHand) {
  // Each stratum has one carrier of each, the same sample: D = 2 (1 - 1/4), and V = 2 x 16/3 x (3/16)^2.
  const Selection selection{.cuts = Cuts{.strata = {0, 0, 0, 0, 1, 1, 1, 1}}};
  const std::vector<Record> records = run(spell({"10000100", "10000100"}), Ccc(), selection).records;
  ASSERT_EQ(records.size(), 2);
  for (const Record& record : records) {
    EXPECT_EQ(record.allele_i, record.allele_j);
    EXPECT_FLOAT_EQ(record.score, static_cast<float>(0.375 * (5 * std::log(5.0) - 4)));
  }
  // Strata that explain both vectors leave nothing.
  EXPECT_THAT(run(spell({"22220000", "22220000"}), Ccc(), selection).records, testing::IsEmpty());
}

template <class Metric>
void expect_plain_scores(const Vectors<Call>& vectors, const std::vector<int>& strata) {
  std::map<std::tuple<Index, Index, int>, double> scores;
  for (const Record& record : run(vectors, Metric(), {.cuts = Cuts{.strata = strata}}).records)
    scores[{record.i, record.j, 2 * record.allele_i + record.allele_j}] = record.score;
  ASSERT_GT(scores.size(), vectors.size());
  for (Index j = 0; j < std::ssize(vectors); ++j) {
    for (Index i = 0; i < j; ++i) {
      for (int cell = 0; cell < 4; ++cell) {
        const double expected = plain_score(vectors[i], vectors[j], cell, strata, std::same_as<Metric, Duo>);
        ASSERT_NEAR((scores[{i, j, cell}]), expected, 1e-4 * (1 + expected)) << i << ' ' << j << ' ' << cell;
      }
    }
  }
}

TEST(Score, IsThatOfTheFormula) {
  Random random(1);
  for (const double missing : {0.0, 0.01, 0.3}) {
    for (const int count : {1, 7, 60}) {
      SCOPED_TRACE(testing::Message() << missing << " missing, in " << count << " strata");
      const Vectors<Call> vectors = random_calls(random, 23, 150, missing);
      const std::vector<int> strata = random_strata(random, 150, count);
      expect_plain_scores<Ccc>(vectors, strata);
      expect_plain_scores<Duo>(vectors, strata);
    }
  }
}

/// Returns the least share of the product that any run needed.
template <class Metric>
double expect_screen_loses_nothing(const Vectors<Call>& vectors, Selection selection) {
  const Cuts cuts = *selection.cuts;
  selection.cuts->thresholds = {};
  const Outcome all = run(vectors, Metric(), selection, {.prune = false});
  Result expected{
      .records = {}, .histogram = all.summary.histogram.counts, .undefined = all.summary.undefined};
  std::ranges::copy_if(all.records, std::back_inserter(expected.records), [&](const Record& record) {
    const Index apart = cuts.places[record.j] - cuts.places[record.i];
    return record.score > cuts.thresholds[apart < cuts.edges[0] ? 0 : apart < cuts.edges[1] ? 1 : 2];
  });
  EXPECT_GT(expected.records.size(), 2);
  EXPECT_LT(expected.records.size(), all.records.size());

  selection.cuts = cuts;
  std::vector<Tuning> tunings = all_tunings(false);
  tunings.push_back({.memory = 60'000});
  double least = 1;
  for (const Tuning& tuning : tunings) {
    const Outcome outcome = run(vectors, Metric(), selection, tuning);
    expect_same(outcome, expected);
    least = std::min(least, outcome.summary.multiplied /
                                static_cast<double>(outcome.summary.compared * std::ssize(vectors[0])));
  }
  return least;
}

Cuts cuts_along_a_line(Index vectors, const std::array<double, 3>& thresholds, std::vector<int> strata) {
  Cuts cuts{.thresholds = thresholds, .edges = {3, 20}, .strata = std::move(strata)};
  for (Index vector = 0; vector < vectors; ++vector) cuts.places.push_back(vector);
  return cuts;
}

TEST(Score, ScreenKeepsJustWhatPassesItsClass) {
  Random random(2);
  for (const double missing : {0.0, 0.001, 0.2}) {
    SCOPED_TRACE(missing);
    const Vectors<Call> vectors = random_calls(random, 75, 330, missing);
    const Selection selection{.histogram = missing == 0.2,
                              .least_shared = 200,
                              .cuts = cuts_along_a_line(75, {0.5, 6, 2}, random_strata(random, 330, 9))};
    expect_screen_loses_nothing<Ccc>(vectors, selection);
    expect_screen_loses_nothing<Duo>(vectors, selection);
  }
}

TEST(Score, HighThresholdsStopTheProductPartWay) {
  Random random(3);
  constexpr Index samples = 4096;
  Vectors<Call> vectors(160, Calls(samples));
  for (Calls& calls : vectors) {
    for (Call& call : calls)
      call = std::array{Call::low, Call::middle, Call::middle, Call::high}[random() % 4];
    calls[random() % samples] = Call::missing;
  }
  vectors[1] = vectors[0];
  vectors[159] = vectors[80];
  const Selection selection{.cuts =
                                cuts_along_a_line(160, {900, 900, 900}, random_strata(random, samples, 5))};
  EXPECT_LT(expect_screen_loses_nothing<Ccc>(vectors, selection), 0.9);
}

TEST(Cuts, OnTheValueGoByTheTwoNearestVectors) {
  Random random(4);
  const Vectors<Call> vectors = random_calls(random, 30, 50, 0.05);
  const Cuts cuts = cuts_along_a_line(30, {9, 0.2, 9}, {});
  Result expected = reference(vectors, Ccc(), {.thresholds = {0.2}}, 3);
  std::erase_if(expected.records, [](const Record& r) { return std::min(r.j - r.i, r.k - r.j) < 3; });
  ASSERT_GT(expected.records.size(), 100);
  expect_same(run(vectors, Ccc(), {.cuts = cuts}, {}, 3), expected);
  EXPECT_THROW(run(vectors, Ccc(), {.cuts = Cuts{.strata = std::vector<int>(50)}}, {}, 3), UsageError);
  EXPECT_THROW(run(vectors, Ccc(), {.cuts = Cuts{.strata = {0, 1}}}), UsageError);
}

class Described {
 public:
  Described(const Vectors<Call>& vectors, CallTraits traits)
      : words_(flatten(vectors)),
        source(std::make_shared<MemorySource<CallWord>>(words_, std::ssize(vectors), std::ssize(vectors[0])),
               std::move(traits)) {}

 private:
  std::vector<CallWord> words_;

 public:
  detail::DescribedSource<CallWord> source;
};

TEST(Traits, SharedAbsenceHasNoValueAndTheSourceSetsTheSamplesToShare) {
  Random random(5);
  const Vectors<Call> vectors = random_calls(random, 40, 70, 0.28);
  std::vector<bool> absent(40);
  for (auto&& flag : absent) flag = random() % 2 == 0;
  const Described described(vectors, {.least_shared = 35, .often_absent = absent});
  for (const int way : {2, 3}) {
    for (const double threshold : {-1.0, way == 2 ? 0.4 : 0.15}) {
      Result expected = reference(vectors, Duo(), {.thresholds = {threshold}, .least_shared = 35}, way);
      const auto dropped = std::erase_if(expected.records, [&](const Record& r) {
        return int{absent[r.i] && r.allele_i == 0} + int{absent[r.j] && r.allele_j == 0} +
                   int{way == 3 && absent[r.k] && r.allele_k == 0} >=
               2;
      });
      ASSERT_GT(dropped, 0);
      ASSERT_GT(expected.undefined, 0);
      expect_same(run(described.source, Duo(), {.thresholds = {threshold}}, {}, way), expected);
    }
  }
}

template <class Metric>
void expect_top_value_within_reach(const CallSource& source, const Metric& metric, int way) {
  const std::vector<Record> best = run(source, metric, {.top = 1}, {}, way).records;
  if (best.empty() || best[0].value == 0) return;
  EXPECT_NO_THROW(check_reach(way, source, metric, {.thresholds = {best[0].value * (1 - 1e-6)}}));
  EXPECT_THROW(check_reach(way, source, metric, {.thresholds = {metric.multiplier}}), UsageError);
}

TEST(Reach, NeverRefusesAThresholdThatSomeValuePasses) {
  Random random(6);
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    const Index samples = 4 + trial % 9;
    const Described described(random_calls(random, 12, samples, trial % 3 * 0.2, trial % 2 == 0),
                              {.least_shared = trial % 4 == 0 ? 1 : samples / 2,
                               .outer_share = trial % 5 == 0 ? 0 : 0.25,
                               .often_absent = std::vector<bool>(12, trial % 7 == 0)});
    const double param = trial % 4 / 3.0;
    for (const int way : {2, 3}) {
      expect_top_value_within_reach(described.source, Ccc{.param = param}, way);
      expect_top_value_within_reach(described.source, Duo{.param = param}, way);
    }
  }
}

}  // namespace
}  // namespace komet::test
