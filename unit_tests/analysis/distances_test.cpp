#include <array>
#include <cmath>

#include <gmock/gmock.h>

#include <komet/analysis/detail/distances.hpp>
#include <komet/io/detail/prepare/place_line.hpp>
#include <komet/io/detail/synthetic/random.hpp>
#include <komet/metrics/detail/selection/cut_rule.hpp>

namespace komet::test {
namespace {

using detail::Random;

/// The class that the manual gives to a pair on the chromosomes 0, 1, 23 and 25.
int class_by_manual(const Labels& labels, Index i, Index j) {
  const auto& names = labels.chromosomes;
  const auto is_placed = [&](Index vector) {
    Index zeros = 0;
    for (std::size_t other = 0; other < names.size(); ++other)
      zeros += Index{names[other][0] == names[vector][0] && labels.positions[other] == 0};
    return labels.positions[vector] > 0 || zeros == 1;
  };
  if (names[i] == "0" || names[j] == "0") return 1;
  if (names[i][0] != names[j][0]) return 2;
  const bool is_known = names[i] == names[j] && is_placed(i) && is_placed(j);
  return is_known && std::abs(labels.positions[i] - labels.positions[j]) <= 1'000'000 ? 0 : 1;
}

/// Also checks the class of each pair that the selection leaves.
std::array<double, 3> count_pairs_by_class(const Labels& labels, const Cuts& cuts,
                                           const Selection& selection) {
  const detail::CutRule rule(cuts, cuts.places.data());
  std::array<double, 3> counts{};
  Record pair;
  for (pair.j = 0; pair.j < std::ssize(cuts.places); ++pair.j) {
    for (pair.i = 0; pair.i < pair.j; ++pair.i) {
      if (detail::known_distance(selection.places[pair.i], selection.places[pair.j]) <
          selection.least_distance)
        continue;
      EXPECT_EQ(rule.class_of(pair), class_by_manual(labels, pair.i, pair.j));
      ++counts[rule.class_of(pair)];
    }
  }
  return counts;
}

TEST(Findings, ClassesOfRandomPlacesAreThoseOfTheManual) {
  Random random(6, 0);
  const auto below = [&](double end) { return static_cast<Index>(random.uniform(0, end)); };
  for (int trial = 0; trial < 200; ++trial) {
    Labels labels;
    for (int vector = 0; vector < 12; ++vector) {
      labels.chromosomes.emplace_back(std::array{"23", "25", "1", "0"}[vector < 2 ? vector : below(4)]);
      labels.positions.push_back(below(6) * 500'000);
    }
    const Cuts cuts = detail::cuts_by_distance(labels);
    Selection selection{.least_distance = below(4) * 500'000};
    selection.places = detail::lay_out(detail::Atlas(labels).spots, selection.least_distance);
    const std::array<double, 3> counts = count_pairs_by_class(labels, cuts, selection);
    const auto estimates = detail::count_by_distance(2, 12, cuts, selection);
    for (int kind = 0; kind < 3; ++kind) EXPECT_GE(estimates[kind], counts[kind]) << trial;
    if (selection.least_distance > 0) continue;
    EXPECT_EQ(detail::count_by_distance(2, 12, cuts, {}), counts) << trial;
  }
}

}  // namespace
}  // namespace komet::test
