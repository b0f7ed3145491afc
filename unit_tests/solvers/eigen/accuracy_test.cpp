// Every rank runs every test.

#include <cmath>
#include <fstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "checks.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

/// Narrow, so that small matrices have many panels, tiles and bulges, and every rank has some.
constexpr detail::eigen::Blocking narrow{.panel = 4, .band = 6, .tile = 12, .sweeps = 5};

Accuracy expect_accurate(const Problem& problem, const Method& method) {
  Accuracy accuracy = solve_and_measure(problem, method);
  const Range indices = method.indices.value_or(Range{0, problem.a.rows});
  SCOPED_TRACE(
      fmt::format("{} of order {}, complex {}, single {}, two stages {}, as a card {}, pairs {} to {}",
                  problem.a.name, problem.a.rows, problem.a.is_complex, method.single,
                  method.route == EigenRoute::two_stage, method.as_card, indices.begin, indices.end));
  EXPECT_LE(accuracy.residual, problem.b.rows > 0 ? 20 : 10);
  EXPECT_LE(accuracy.orthogonality, 10);
  EXPECT_LE(accuracy.value_error, 10);
  return accuracy;
}

/// For each route and precision.
void expect_accurate_every_way(const Problem& problem, Method method) {
  for (const EigenRoute route : {EigenRoute::one_stage, EigenRoute::two_stage}) {
    for (const bool single : {false, true}) {
      // Ranks exchange two messages a column, which is slow where they share cores.
      if (single && world().size() > 1 && problem.a.rows > 31) continue;
      method.route = route;
      method.single = single;
      expect_accurate(problem, method);
    }
  }
}

TEST(Eigenpairs, OfOrdersAboutTheWidths) {
  for (const bool is_complex : {false, true}) {
    for (const Index order : {1, 2, 3, 4, 5, 6, 7, 8, 12, 13, 14, 19, 25}) {
      expect_accurate_every_way(random_problem(order, is_complex), {.blocking = narrow});
    }
    // The orders below fit in the first rank's tile.
    if (world().size() > 1) continue;
    const Index band = blocking_for(detail::eigen::Device()).band;
    for (const Index order : {band - 1, band, band + 1, band + 2, 2 * band + 1}) {
      expect_accurate_every_way(random_problem(order, is_complex), {});
    }
  }
}

TEST(Eigenpairs, OfHardMatrices) {
  for (const bool is_complex : {false, true}) {
    for (const Problem& problem : hard_problems(is_complex))
      expect_accurate_every_way(problem, {.blocking = narrow});
  }
}

TEST(Eigenpairs, OfOnesWithTheLongestSumsForTheirOrder) {
  expect_accurate(all_ones(318, false), {.route = EigenRoute::two_stage});
  expect_accurate(all_ones(300, true), {.route = EigenRoute::two_stage, .single = true});
}

TEST(Eigenpairs, InRangesThatCutClusters) {
  for (Problem& problem : hard_problems(false)) {
    if (world().size() > 1 && problem.a.name != "clustered, dense") continue;
    if (problem.values.empty()) problem.values = solve_and_measure(problem, {}).values;
    for (const Range indices : {Range{0, 1}, Range{37, 44}, Range{97, 105}, Range{20, 70}}) {
      expect_accurate(problem, {.route = EigenRoute::two_stage, .blocking = narrow, .indices = indices});
    }
    expect_accurate(problem, {.blocking = narrow, .indices = Range{96, 105}});
  }
}

/// Fewer than a tile's reflectors are then applied together.
TEST(Eigenpairs, FewOfThem) {
  for (const bool is_complex : {false, true}) {
    for (const Range indices : {Range{91, 100}, Range{3, 43}}) {
      expect_accurate_every_way(random_problem(100, is_complex), {.indices = indices});
    }
  }
}

TEST(Eigenpairs, ValuesAlone) {
  for (const bool is_complex : {false, true}) {
    Problem problem = random_problem(70, is_complex);
    problem.values = expect_accurate(problem, {}).values;
    for (const Range indices : {Range{0, 70}, Range{67, 70}, Range{10, 30}}) {
      expect_accurate_every_way(problem, {.blocking = narrow, .indices = indices, .vectors = false});
    }
  }
}

TEST(Eigenpairs, Generalized) {
  for (const bool is_complex : {false, true}) {
    for (const Index order : {1, 2, 3, 50}) {
      expect_accurate_every_way(generalized_problem(order, is_complex), {.blocking = narrow});
    }
    expect_accurate_every_way(generalized_problem(50, is_complex),
                              {.blocking = narrow, .indices = Range{1, 4}});
  }
}

TEST(Eigenpairs, OnTheCardsPaths) {
  for (const bool is_complex : {false, true}) {
    for (const Index order : {1, 2, 31}) {
      expect_accurate_every_way(generalized_problem(order, is_complex),
                                {.as_card = true, .blocking = narrow});
    }
    expect_accurate_every_way(
        random_problem(150, is_complex),
        {.as_card = true, .blocking = {{.panel = 16, .band = 32, .tile = 64, .sweeps = 32}}});
  }
}

TEST(Eigenpairs, AcrossTheCardsTiles) {
  const Index order = blocking_for(detail::eigen::Device(true)).tile + 80;
  const Problem problem = random_problem(order, false);
  const Range largest{order - 8, order};
  expect_accurate(problem, {.route = EigenRoute::two_stage, .as_card = true, .indices = largest});
  // A CPU takes too long over the card's HEMV kernel.
  if (detail::eigen::Device().is_card())
    expect_accurate(problem, {.route = EigenRoute::one_stage, .indices = largest});
}

TEST(Eigenpairs, OfHugeAndTinyMatrices) {
  for (const int exponent : {-1000, -600, 1000}) {
    Problem problem = generalized_problem(30, true);
    for (double& part : problem.a.parts) part = std::ldexp(part, exponent);
    for (double& part : problem.b.parts) part = std::ldexp(part, exponent / 2 + 1);
    for (const EigenRoute route : {EigenRoute::one_stage, EigenRoute::two_stage}) {
      expect_accurate({problem.a}, {.route = route, .blocking = narrow});
      expect_accurate(problem, {.route = route, .blocking = narrow});
    }
  }
}

TEST(Eigenpairs, EachRankReadsOnlyItsOwnColumns) {
  std::vector<Index> own;
  for (Index column = 0; column < 70; ++column) {
    if (column / narrow.tile % world().size() == world().rank()) own.push_back(column);
  }
  EXPECT_EQ(expect_accurate(random_problem(70, false), {.blocking = narrow}).columns_read, own);
  const detail::eigen::Deal deal{70, narrow.tile, world().rank(), world().size()};
  EXPECT_EQ(deal.local(70), std::ssize(own));
}

using PublishedProblems = WithTestData;

TEST_F(PublishedProblems, AreSolvedByBothRoutes) {
  for (const std::string name : {"abacus_si2_k", "elses_bnz30", "elses_vcnt400", "elsi_288", "lund"}) {
    const std::string stem = data_path("data/eigen") / name;
    Problem problem = name == "elses_vcnt400" ? Problem{detail::read_hermitian(stem + ".mtx")}
                                              : Problem{detail::read_hermitian(stem + "_A.mtx"),
                                                        detail::read_hermitian(stem + "_B.mtx")};
    std::ifstream file(stem + ".eig");
    std::vector<double> published;
    for (std::string line; std::getline(file, line);) {
      if (!line.starts_with('#')) published.push_back(std::stod(line));
    }
    // Some were published with 12 digits, and some have a B that is ill conditioned.
    const double tolerance = 1e-10 * std::max(-published.front(), published.back());
    for (const EigenRoute route : {EigenRoute::one_stage, EigenRoute::two_stage}) {
      const Method method{.route = route,
                          .blocking = world().size() > 1 ? std::optional(narrow) : std::nullopt};
      EXPECT_THAT(expect_accurate(problem, method).values,
                  testing::Pointwise(testing::DoubleNear(tolerance), published))
          << name;
    }
  }
}

}  // namespace
}  // namespace komet::test
