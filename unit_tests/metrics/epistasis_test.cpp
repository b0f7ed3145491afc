#include <numbers>

#include <komet/core/error.hpp>

#include "statistics.hpp"

namespace komet::test {
namespace {

/// Two variants and a status that have this table.
std::pair<Vectors<Call>, Epistasis> samples_with(const PlainTable& table) {
  constexpr std::array calls{Call::low, Call::middle, Call::high};
  Vectors<Call> input(2);
  Epistasis metric;
  for (int cell = 0; cell < 18; ++cell) {
    const auto count = static_cast<std::size_t>(table[cell / 9][cell / 3 % 3][cell % 3]);
    input[0].insert(input[0].end(), count, calls[cell / 3 % 3]);
    input[1].insert(input[1].end(), count, calls[cell % 3]);
    metric.status.insert(metric.status.end(), count, cell < 9 ? Status::control : Status::affected);
  }
  return {input, metric};
}

Outcome test_table(const PlainTable& table, const Selection& selection = {}) {
  const auto [input, metric] = samples_with(table);
  return run(input, metric, selection);
}

TEST(Interaction, WorkedExamples) {
  // Exclusive or: every margin is even, so each of the 40 samples is twice as many as fitted.
  const Record crossed = test_table({{{{{10, 0, 0}, {0, 10, 0}}}, {{{0, 10, 0}, {10, 0, 0}}}}}).records.at(0);
  EXPECT_EQ(
      crossed,
      (Record{.i = 0, .j = 1, .value = static_cast<float>(80 * std::numbers::ln2), .shared = 40, .df = 1}));
  // The odds are 1, 2 and 4 by row, times 1, 3 and 1 by column.
  const Record none =
      test_table({{{{{5, 5, 5}, {5, 5, 5}, {5, 5, 5}}}, {{{5, 15, 5}, {10, 30, 10}, {20, 60, 20}}}}})
          .records.at(0);
  EXPECT_EQ(none, (Record{.i = 0, .j = 1, .value = 0, .shared = 220, .df = 4}));
}

TEST(Interaction, AgreesWithProportionalFitting) {
  Random random(41);
  for (int number = 0; number < 18 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const Index samples = 10 + static_cast<Index>(random() % 400);
    const double missing = std::array{0.0, 0.02, 0.5}[number % 3];
    expect_plain_tests(random_calls(random, 7, samples, missing),
                       random_status(random, samples, pick(random, {0.1, 0.5}), pick(random, {0, 0.3})),
                       1e-4);
  }
}

TEST(Interaction, FitsTablesWithZerosAndUnevenCounts) {
  Random random(42);
  for (int number = 0; number < 150 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    PlainTable table{};
    for (int cell = 0; cell < 18; ++cell)
      table[cell / 9][cell / 3 % 3][cell % 3] = pick(random, {0, 0, 0, 1, 2, 7, 30});
    ++table[0][0][0];
    ++table[1][1][1];
    const auto [input, metric] = samples_with(table);
    expect_plain_tests(input, metric, 1e-3);
  }
}

TEST(Interaction, TheScreenLosesNothing) {
  Random random(43);
  for (int number = 0; number < 150 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const Index samples = 4 + static_cast<Index>(random() % (number % 10 == 0 ? 5000 : 300));
    const double missing = pick(random, {0, 0, 0.02, 0.4});
    const Vectors<Call> input = number % 3 == 0 ? rare_calls(random, 30, samples, missing)
                                                : random_calls(random, 30, samples, missing);
    Epistasis metric = random_status(random, samples, pick(random, {0.02, 0.5, 0.9}), pick(random, {0, 0.3}));
    // Strong main effects put Kirkwood's odds far from the fit.
    for (Index sample = 2; sample < samples && number % 2 == 0; ++sample) {
      if (input[0][sample] == Call::high || input[7][sample] == Call::low)
        metric.status[sample] = Status::affected;
    }
    expect_exact_selection(random, input, metric, {.memory = number % 4 == 0 ? 9000 : 1 << 24});
  }
}

TEST(Interaction, EveryKernelGivesTheSameRecords) {
  Random random(44);
  for (const Tuning& tuning : all_tunings(false)) {
    for (const double missing : {0.0, 0.1})
      expect_exact_selection(random, random_calls(random, 70, 700, missing),
                             random_status(random, 700, 0.3, 0.1), tuning);
  }
}

TEST(Interaction, MaxPKeepsJustTheRowsWithNoHigherP) {
  Random random(45);
  const Vectors<Call> input = random_calls(random, 90, 200, 0.01);
  const Epistasis metric = random_status(random, 200, 0.5);
  const Outcome all = run(input, metric, {});
  std::vector<Record> expected = all.records;
  std::erase_if(expected, [](const Record& record) { return p_value_of(record) > 0.02; });
  expect_same(run(input, metric, {.interactions = {.max_p = 0.02, .keeps_sparse = true}}),
              {expected, {}, all.summary.undefined});

  const Summary dense = run(input, metric, {.interactions = {.max_p = 0.02}}).summary;
  EXPECT_GT(dense.sparse, 0);
  EXPECT_EQ(dense.records + dense.sparse, std::ssize(expected));
}

TEST(Interaction, AShuffledStatusGivesWhatChanceDoes) {
  // Common variants in few samples make most cells sparse, and few empty.
  Random random(46);
  Vectors<Call> input(700, std::vector<Call>(160));
  for (auto& variant : input) {
    for (Call& call : variant)
      call = std::array{Call::low, Call::middle, Call::middle, Call::high}[random() % 4];
  }
  Summary all;
  for (int round = 0; round < 4; ++round) {
    const Summary one =
        run(input, random_status(random, 160, 0.5), {.interactions = {.max_p = 1e-3}}).summary;
    all.compared += one.compared;
    all.records += one.records;
    all.sparse += one.sparse;
  }
  const double chance = 1e-3 * static_cast<double>(all.compared);
  EXPECT_NEAR(static_cast<double>(all.records) / chance, 1, 0.3);
  EXPECT_GT(static_cast<double>(all.records + all.sparse) / chance, 1.6);
}

TEST(Interaction, DistantVariantsAreLinkedOnlyIfBothGroupsShowIt) {
  const auto rows = [](const PlainTable& table, Index apart, bool keeps = false) {
    return test_table(table, {.interactions = {.keeps_linked = keeps}, .linkage_places = {0, apart}})
        .summary.records;
  };
  using Group = PlainTable::value_type;
  const Group unlinked{{{50, 100, 50}, {100, 200, 100}, {50, 100, 50}}};
  const Group weak{{{70, 100, 30}, {100, 200, 100}, {30, 100, 70}}};
  const Group opposed{{{30, 100, 70}, {100, 200, 100}, {70, 100, 30}}};
  const Group strong{{{150, 50, 0}, {50, 300, 50}, {0, 50, 150}}};
  EXPECT_EQ(rows({unlinked, strong}, 1), 0);
  EXPECT_EQ(rows({unlinked, strong}, near_bases + 1), 1);
  EXPECT_EQ(rows({opposed, weak}, 1), 1);
  EXPECT_EQ(rows({weak, strong}, near_bases), 0);
  EXPECT_EQ(rows({weak, strong}, near_bases, true), 1);
  EXPECT_EQ(rows({weak, strong}, near_bases + 1), 1);
  EXPECT_EQ(rows({strong, strong}, near_bases + 1), 0);
  EXPECT_EQ(test_table({weak, strong}).summary.linked, 0);
  EXPECT_EQ(test_table({strong, strong}).summary.linked, 1);
}

TEST(Interaction, NeedsCasesAndControls) {
  const Vectors<Call> input = spell({"012", "210"});
  EXPECT_THROW(run(input, Epistasis(), {}), UsageError);
  EXPECT_THROW(run(input, Epistasis{{Status::control, Status::control, Status::unknown}}, {}), UsageError);
}

}  // namespace
}  // namespace komet::test
