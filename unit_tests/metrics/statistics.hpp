#pragma once

// What the tests of LD and of epistasis check alike.

#include <cmath>

#include <komet/core/p_values.hpp>

#include "jobs.hpp"
#include "statistics_reference.hpp"

namespace komet::test {

/// Every pair is scored, and none is withheld.
template <class Metric>
void expect_plain_tests(const Vectors<Call>& input, const Metric& metric, double tolerance) {
  constexpr bool is_ld = std::same_as<Metric, Ld>;
  const Outcome outcome = run(input, metric, {.interactions = {.keeps_linked = !is_ld}});
  auto record = outcome.records.begin();
  Index undefined = 0;
  for (Index i = 0; i < std::ssize(input); ++i) {
    for (Index j = i + 1; j < std::ssize(input); ++j) {
      SCOPED_TRACE(testing::Message() << "pair " << i << ", " << j);
      const std::optional<PlainTest> plain = plain_test(input[i], input[j], metric);
      undefined += plain ? 0 : 1;
      if (!plain) continue;
      ASSERT_TRUE(record != outcome.records.end() && record->i == i && record->j == j);
      ASSERT_NEAR(is_ld ? correlation_of(*record) : record->value, plain->value, tolerance);
      ASSERT_EQ(record->shared, plain->samples);
      ASSERT_EQ(record->df, plain->df);
      ++record;
    }
  }
  EXPECT_TRUE(record == outcome.records.end());
  EXPECT_EQ(outcome.summary.undefined, undefined);
}

/// Runs with a threshold on or just under one of the highest values, or with a ranking, against a run that
/// screens nothing. Returns whether pruning skipped work.
template <class Metric>
bool expect_exact_selection(Random& random, const Vectors<Call>& input, const Metric& metric, Tuning tuning) {
  Selection selection;
  if (random() % 3 == 0) add_random_filters(random, selection, std::ssize(input), std::ssize(input[0]));
  const Outcome all = run(input, metric, selection);
  const std::vector<Record> best =
      select_by_value(all.records, 0,
                      {.top = random() % 2 == 0 ? std::ssize(input) / 2 : 1 + std::ssize(all.records) / 20})
          .records;
  const double value = best.empty() ? 0 : best[random() % best.size()].value;
  if (random() % 4 == 0) selection.top = 1 + random() % 10;
  if (!selection.top || random() % 2 == 0)
    selection.thresholds = {random() % 2 == 0 ? value : std::nextafter(value, 0.0)};

  const Result expected = select_by_value(all.records, all.summary.undefined, selection);
  const Outcome pruned = run(input, metric, selection, tuning);
  expect_same(pruned, expected);
  tuning.prune = false;
  const Outcome unpruned = run(input, metric, selection, tuning);
  expect_same(unpruned, expected);
  return pruned.summary.multiplied < unpruned.summary.multiplied;
}

}  // namespace komet::test
