// A window changes which pairs are compared, and nothing about them.

#include <komet/core/detail/place.hpp>
#include <komet/core/error.hpp>

#include "statistics.hpp"

namespace komet::test {
namespace {

template <class Sample, class Metric>
void expect_pairs_in_window(Random& random, const Vectors<Sample>& input, const Metric& metric,
                            double threshold) {
  const Index vectors = std::ssize(input);
  Selection selection{.thresholds = {threshold}, .places = random_places(random, vectors, random() % 4 > 0)};
  for (Index vector = 0, sets = static_cast<Index>(random() % 4); vector < vectors && sets == 0; ++vector)
    selection.in_second_set.push_back(random() % 2 == 0);
  selection.least_distance = static_cast<Index>(random() % 2);
  std::vector<Record> expected = run(input, metric, selection).records;

  const auto window = static_cast<Index>(pick(random, {0, 3, 40, 2000}));
  const auto is_outside = [&](Index i, Index j) {
    const auto [first, last] = std::minmax(selection.places[i], selection.places[j]);
    return first == detail::unknown_place || last - first > window;
  };
  std::erase_if(expected, [&](const Record& record) { return is_outside(record.i, record.j); });
  Index inside = 0;
  for (Index pair = 0; pair < vectors * vectors; ++pair)
    inside += Index{pair / vectors < pair % vectors && !is_outside(pair / vectors, pair % vectors)};

  selection.window = window;
  const Outcome outcome = run(input, metric, selection,
                              {.memory = random() % 2 == 0 ? 30'000 : 1 << 26, .prune = random() % 2 == 0});
  EXPECT_EQ(outcome.records, expected);
  EXPECT_EQ(outcome.summary.compared, inside);
}

TEST(Window, KeepsJustThePairsInIt) {
  Random random(51);
  for (int number = 0; number < 12 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const Vectors<Call> calls = random_calls(random, 1 + static_cast<Index>(random() % 300), 70, 0.02);
    expect_pairs_in_window(random, calls, Ccc(), 0.6);
    expect_pairs_in_window(random, calls, Duo(), 0.5);
    expect_pairs_in_window(random, calls, Ld(), 0.05);
    expect_pairs_in_window(random, calls, random_status(random, 70, 0.5), 6);
    expect_pairs_in_window(random, random_values<float>(random, 200, 30, number % 2 == 0), Ps(), 0.5);
  }
}

TEST(Window, TheProductGrowsWithThePairsInIt) {
  Random random(52);
  const auto multiplied = [&](Index vectors, Index window) {
    Selection selection{.thresholds = {0.9}, .window = window};
    for (Index vector = 0; vector < vectors; ++vector) selection.places.push_back(vector);
    return run(random_calls(random, vectors, 8, 0, false), Ccc(), selection, {.prune = false})
               .summary.multiplied /
           8;
  };
  // A strip of 64 columns takes whole groups of 64 rows.
  EXPECT_LT(multiplied(5000, 100), 5000 * (100 + 128));
  EXPECT_LT(multiplied(70'000, 100), 70'000 * (100 + 128));
  EXPECT_GT(multiplied(5000, 1000), 4000 * 1000);
}

TEST(Window, NeedsPairsAndPlaces) {
  const Vectors<Call> input = spell({"012", "210", "110"});
  EXPECT_THROW(run(input, Ccc(), {.window = 5}), UsageError);
  EXPECT_THROW(run(input, Ccc(), {.places = {1, 2, 3}, .window = -1}), UsageError);
  EXPECT_THROW(run(input, Ccc(), {.places = {1, 2, 3}, .window = 5}, {}, 3), UsageError);
}

}  // namespace
}  // namespace komet::test
