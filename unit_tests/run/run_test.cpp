// The library's whole searches, against the command and against each other.

#include <cmath>

#include <fmt/format.h>

#include <komet/run/tools/carriers.hpp>
#include <komet/run/tools/comet.hpp>
#include <komet/run/tools/network.hpp>
#include <komet/run/tools/plan.hpp>
#include <komet/run/tools/view.hpp>

#include "runs.hpp"

namespace komet::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class EveryMetric : public WithInputs, public testing::WithParamInterface<std::size_t> {
 protected:
  const MetricInfo& metric_ = metric_list[GetParam()];
  /// What chance does not explain.
  const Search findings_ = metric_.has_shuffles() ? Search{.fdr = {.target = 0.2, .rounds = 2}}
                                                  : Search{.interactions = {.max_p = 0.01}};
};

TEST_P(EveryMetric, HasItsOwnTypeAndCommand) {
  EXPECT_EQ(&info_of(metric_named(metric_.name)), &metric_);
  const std::string help = shell_.output(fmt::format("komet {} --help", metric_.name));
  EXPECT_THAT(help, HasSubstr(std::string(metric_.examples)));
  EXPECT_EQ(help.find("\n  --matrix") != std::string::npos, metric_.has_distance);
}

TEST_P(EveryMetric, WritesTheBytesOfTheCommand) {
  const Outcome outcome = run(open_dataset(request_for(metric_)), findings_, {.path = at("open.tsv")});
  run(request_for(metric_), findings_, {.path = at("once.tsv")});
  const std::string text =
      shell_.output(fmt::format("komet {} {} {}", metric_.name, input_for(metric_),
                                metric_.has_shuffles() ? "--fdr 0.2 --permutations 2" : "--max-p 0.01"));
  EXPECT_EQ(shell_.folder.read("open.tsv"), text);
  EXPECT_EQ(shell_.folder.read("once.tsv"), text);
  ASSERT_GT(outcome.summary.records, 0);
  const std::vector<Row> rows = rows_of(text);
  EXPECT_EQ(std::ssize(rows), outcome.summary.records);
  EXPECT_EQ(rows.front().contains("allele_i"), metric_.has_cells);
  EXPECT_EQ(rows.front().contains("score"), metric_.has_score);
}

TEST_P(EveryMetric, AStoreInPhasesHoldsWhatASinkGets) {
  const Dataset data = open_dataset(request_for(metric_));
  for (const Search& search : {Search{.top = 50}, findings_}) {
    const std::filesystem::path path = at(search.top ? "top.komet" : "fdr.komet");
    const Outcome first = run(data, search, {.path = path, .phase = Phase{1, 2}});
    EXPECT_THAT([&] { return Store(path); }, ThrowsMessage<Error>(HasSubstr("incomplete")));
    const Outcome second = run(data, search, {.path = path, .resume = true});
    EXPECT_EQ(second.store->done_before, first.store->done_now);

    const Store store(path);
    EXPECT_EQ(&store.metric(), &metric_);
    EXPECT_EQ(store.labels().ids, data.labels().ids);
    EXPECT_GT(store.record_count(), 0);
    std::vector<Record> records = records_of(data, search);
    EXPECT_EQ(store.records(), records);
    const double middle = records[records.size() / 2].value;
    std::erase_if(records, [&](const Record& record) { return record.value <= middle; });
    EXPECT_EQ(store.records({.threshold = middle}), records);
  }
}

INSTANTIATE_TEST_SUITE_P(Listed, EveryMetric, testing::Range<std::size_t>(0, metric_list.size()));

using WholeRun = WithInputs;

TEST_F(WholeRun, ASearchLeavesNothingBehindInItsDataset) {
  const Dataset data = open_dataset(genotypes());
  const Search plain{.thresholds = {0.6}};
  const std::vector<Record> before = records_of(data, plain);
  run(data, {.fdr = {.target = 0.1, .rounds = 1}, .pair_filters = {.min_distance = 5000}},
      {.path = at("other.tsv")});
  EXPECT_EQ(records_of(data, plain), before);
  EXPECT_EQ(std::ssize(data.labels().ids), data.vector_count());
  EXPECT_TRUE(data.summary().notes.empty());
}

TEST_F(WholeRun, SparesItsInputAndRefusesOneThatHasChanged) {
  const Dataset data = open_dataset(genotypes());
  EXPECT_THROW(run(data, {.top = 1}, {.path = at("example.bim")}), UsageError);
  shell_.output("komet generate example --vectors 300 --samples 200 --seed 9 --quiet");
  EXPECT_THAT([&] { run(data, {.top = 1}, {.path = at("out.komet")}); },
              ThrowsMessage<Error>(HasSubstr("example.")));
  EXPECT_THAT([&] { estimate(data, {}); }, ThrowsMessage<Error>(HasSubstr("example.")));
  EXPECT_FALSE(std::filesystem::exists(at("out.komet")));
}

TEST_F(WholeRun, KnowsItsFilesAfterTheProgramChangesItsFolder) {
  const std::filesystem::path home = std::filesystem::current_path();
  const std::filesystem::path list = shell_.folder.write("some.txt", "v1\nv2\nv3\n");
  std::filesystem::current_path(shell_.folder.path());
  shell_.output("komet convert example.bed --chr 22 -o last.bed");
  const Dataset data =
      open_dataset({.path = "example.bed",
                    .reading = {.filters = {.extract = "some.txt"}, .further_inputs = {"last.bed"}}});
  std::filesystem::current_path(home);
  EXPECT_THROW(run(data, {}, {.path = list}), UsageError);
  EXPECT_THROW(run(data, {}, {.path = at("example.bed")}), UsageError);
  EXPECT_THROW(run(data, {}, {.path = at("last.fam")}), UsageError);
  EXPECT_EQ(run(data, {}, {.path = at("out.tsv")}).summary.compared, 3);
}

TEST_F(WholeRun, TheOtherCommandsCheckTheirOwnRequests) {
  EXPECT_THROW(generate_inputs({.names = {"example"}, .folder = at("new"), .missing = NAN}), UsageError);
  EXPECT_THROW(plan_job({.vectors = 9, .samples = 9, .comparisons_per_second = 1, .memory = -5}), UsageError);
  EXPECT_THROW(view_store({.store = at("run.komet"), .memory = 0}), UsageError);
  EXPECT_THROW(compare_carriers({.sheet = {"groups.csv"}, .most_missing = -1}), UsageError);
  EXPECT_THROW(write_network({.run = at("run.komet"), .threshold = NAN}), UsageError);
  EXPECT_THROW(comet::genomics_metric({}), UsageError);
}

TEST_F(WholeRun, RefusesWhatTheCommandLineCouldNotSay) {
  const Dataset data = open_dataset(genotypes());
  const auto refuses = [&](const Search& search, const Output& output, const char* words) {
    EXPECT_THAT([&] { run(data, search, output); }, ThrowsMessage<UsageError>(HasSubstr(words)));
  };
  const ResultSink sink = [](std::span<const Record> /*records*/) {};
  refuses({}, {}, "a path or a sink");
  refuses({}, {.path = at("a.tsv"), .records = sink}, "a path or a sink");
  refuses({}, {.records = sink, .resume = true}, "needs a store");
  refuses({}, {.path = at("a.komet"), .phase = Phase{0, 2}}, "--phase 0/2");
  refuses({}, {.path = at("a.komet"), .blocks = 0}, "--blocks 0");
  refuses({}, {.path = at("a.tsv"), .matrix = MatrixOf::distance}, "no square matrix");
  refuses({.way = 4}, {.records = sink}, "--way 4");
  refuses({.fdr = {.target = NAN}}, {.records = sink}, "--fdr nan");
  refuses({.fdr = {.rounds = 0}}, {.records = sink}, "--permutations 0");
  refuses({.least_shared = -1}, {.records = sink}, "negative");
  EXPECT_THROW(open_dataset({}), UsageError);
  EXPECT_THROW(open_dataset({.path = at("example.bed"), .double_precision = true}), UsageError);
  EXPECT_THROW(metric_named("pearson"), UsageError);
  EXPECT_EQ(shell_.file_names().count("a.tsv") + shell_.file_names().count("a.komet"), 0);
}

TEST_F(WholeRun, AStoreOfAnUnknownMetricIsRefused) {
  run(genotypes(), {.top = 1}, {.path = at("run.komet")});
  shell_.output(R"(sed -i 's/"ccc"/"later"/' run.komet/manifest.json)");
  EXPECT_THAT([&] { return Store(at("run.komet")); },
              ThrowsMessage<Error>(HasSubstr("'later', which this komet lacks")));
}

TEST_F(WholeRun, AnEstimateOfASmallDatasetCountsItsRows) {
  DataRequest few = genotypes();
  few.reading.filters = {.chromosomes = {"1"}, .to_bp = 200'000};
  const Dataset data = open_dataset(few);
  ASSERT_LE(data.vector_count(), 256);
  const Search search{.thresholds = {0.6}, .pair_filters = {.min_distance = 3000}};
  const Estimate rows = estimate(data, search);
  EXPECT_EQ(rows.trial_vectors, data.vector_count());
  EXPECT_GT(rows.rows, 0);
  EXPECT_EQ(rows.rows, static_cast<double>(records_of(data, search).size()));
  EXPECT_FALSE(rows.is_at_most);
  EXPECT_GT(rows.seconds, 0);
  EXPECT_EQ(estimate(data, {.top = 7}).rows, 7);
  EXPECT_THROW(estimate(data, {.thresholds = {9}}), UsageError);
  EXPECT_TRUE(std::isnan(estimate(data, {.fdr = {.target = 0.05}}).rows));
}

}  // namespace
}  // namespace komet::test
