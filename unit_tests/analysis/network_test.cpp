#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include <komet/analysis/carriers.hpp>
#include <komet/analysis/detail/markup.hpp>
#include <komet/analysis/network.hpp>
#include <komet/analysis/statistics.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/io/detail/names/sample_sheet.hpp>

#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

std::vector<Bloc> blocs_of(const std::vector<Record>& records) {
  Network network;
  network.add(records);
  return network.blocs();
}

TEST(Network, KeepsTheAllelesOfAVectorApart) {
  const std::vector<Bloc> blocs = blocs_of({{.i = 0, .j = 5, .value = 0.5, .allele_i = 1, .allele_j = 1},
                                            {.i = 5, .j = 7, .value = 0.8},
                                            {.i = 0, .j = 7, .value = 0.6}});
  ASSERT_EQ(blocs.size(), 2);
  EXPECT_THAT(blocs[0].nodes, ElementsAre(Node{0, 0, 1}, Node{5, 0, 1}, Node{7, 0, 2}));
  EXPECT_EQ(blocs[0].edges, 2);
  EXPECT_DOUBLE_EQ(blocs[0].density, 2.0 / 3);
  EXPECT_DOUBLE_EQ(blocs[0].mean_value, 0.7);
  EXPECT_THAT(blocs[1].nodes, ElementsAre(Node{0, 1, 1}, Node{5, 1, 1}));
}

TEST(Network, JoinsTriples) {
  const std::vector<Bloc> blocs = blocs_of({{0, 1, 2}, {6, 7, 8}, {3, 4, 5}, {2, 5, 9}});
  ASSERT_EQ(blocs.size(), 2);
  EXPECT_EQ(blocs[0].nodes.size(), 7);
  EXPECT_EQ(blocs[0].edges, 3);
  EXPECT_DOUBLE_EQ(blocs[0].density, 3.0 / 35);
  EXPECT_DOUBLE_EQ(blocs[1].density, 1);
  EXPECT_THROW(blocs_of({{0, 1}, {0, 1, 2}}), UsageError);
}

TEST(Network, FindsLongChainsWhateverTheOrder) {
  std::vector<Record> records;
  for (Index vector = 0; vector + 7 < 7000; ++vector) records.push_back({vector, vector + 7});
  std::ranges::shuffle(records, std::mt19937(1));
  const std::vector<Bloc> blocs = blocs_of(records);
  ASSERT_EQ(blocs.size(), 7);
  for (Index bloc = 0; bloc < 7; ++bloc) {
    EXPECT_EQ(blocs[bloc].nodes.size(), 1000);
    EXPECT_TRUE(
        std::ranges::all_of(blocs[bloc].nodes, [&](const Node& node) { return node.vector % 7 == bloc; }));
  }
}

TEST(Carriers, HaveEveryAlleleThatWasCalled) {
  using enum Call;
  const std::vector<std::vector<Call>> calls{{high, middle, low, high, missing, missing, high},
                                             {low, middle, low, high, low, missing, low}};
  std::vector<CallWord> words(2, missing_word);
  for (Index call = 0; call < 14; ++call) set_call(&words[call / 7], call % 7, calls[call / 7][call % 7]);
  const MemorySource<CallWord> source(words, 2, 7);
  const std::vector<Node> nodes{{0, 1}, {1, 0}};
  const std::vector groups{0, 0, 0, 1, 1, 1, -1};

  EXPECT_THAT(count_carriers(source, nodes, groups), ElementsAre(Proportion{2, 3}, Proportion{0, 1}));
  EXPECT_THAT(count_carriers(source, nodes, groups, 1), ElementsAre(Proportion{2, 3}, Proportion{1, 2}));
  EXPECT_THAT(count_duo_carriers(source, nodes, groups), ElementsAre(Proportion{1, 3}, Proportion{0, 1}));
  EXPECT_THROW(count_carriers(source, nodes, std::vector{0}), UsageError);
}

// From SciPy's odds_ratio(kind="sample"), fisher_exact and false_discovery_control.
TEST(Statistics, AgreeWithSciPy) {
  struct Case {
    Proportion group;
    Proportion others;
    Association expected;
  };
  for (const auto& [group, others, expected] : std::vector<Case>{
           {{148, 178}, {160, 201}, {1.264166666667, 0.7506297857349, 2.129035366677, 0.4293423347687}},
           {{1, 10}, {11, 14}, {0.03030303030303, 0.002671575637462, 0.3437198755184, 0.00275945618522}},
           {{3, 4}, {1, 4}, {9, 0.3666369319255, 220.9270069292, 0.4857142857143}},
           {{5, 10}, {5, 10}, {1, 0.1732455925343, 5.772152615092, 1}},
           {{2, 9}, {7, 9}, {0.08163265306122, 0.008844882811411, 0.7534175622109, 0.05668449197861}},
           {{60300, 250000},
            {59100, 250000},
            {1.026758788255, 1.013494264332, 1.040196917102, 6.975062427309e-05}}}) {
    const Association found = compare_proportions(group, others);
    EXPECT_THAT((std::vector{found.odds_ratio / expected.odds_ratio, found.low / expected.low,
                             found.high / expected.high, found.p / expected.p}),
                testing::Each(DoubleNear(1, 1e-9)))
        << group.count << " of " << group.total;
  }
  EXPECT_THAT(adjust_p_values(std::vector{0.01, 0.04, 0.03, 0.005, 0.9, 0.04, 0.2}),
              Pointwise(DoubleNear(1e-15), {0.035, 0.056, 0.056, 0.035, 0.9, 0.056, 0.7 / 3}));
}

TEST(Statistics, CopeWithEmptyCells) {
  const Association one_empty = compare_proportions({0, 12}, {7, 15});
  EXPECT_DOUBLE_EQ(one_empty.odds_ratio, 0.5 * 8.5 / (12.5 * 7.5));
  EXPECT_NEAR(one_empty.p, 0.008138238573021, 1e-14);
  EXPECT_TRUE(std::isnan(compare_proportions({5, 5}, {7, 7}).odds_ratio));
  EXPECT_EQ(compare_proportions({0, 0}, {3, 7}).p, 1);
  EXPECT_EQ(compare_proportions({5000, 5000}, {0, 5000}).p, 0);
  EXPECT_THROW(compare_proportions({6, 5}, {1, 2}), UsageError);
}

TEST(Markup, IsAsciiWhateverTheBytes) {
  EXPECT_EQ(detail::escaped("<b a=\"1\">&amp;\n"), "&lt;b a=&quot;1&quot;&gt;&amp;amp;&#10;");
  EXPECT_EQ(detail::escaped("é中😀"), "&#233;&#20013;&#128512;");
  EXPECT_EQ(detail::escaped("\xE9t\xC0\xBC\x01\xED\xA0\x80"), R"(\xE9t\xC0\xBC\x01\xED\xA0\x80)");
  EXPECT_EQ(detail::shortened("ééé", 3), "ééé");
  EXPECT_EQ(detail::shortened("éééé", 3), "éé…");
}

class SampleSheet : public testing::Test {
 protected:
  [[nodiscard]] detail::SampleGroups read(std::string_view text, const std::string& column = "") const {
    return detail::read_sample_groups({folder_.write("sheet.csv", text), "", column}, {"a", "b", "c", "d"});
  }

  void expect_refusal(std::string_view text, const std::string& column, const std::string& words) const {
    EXPECT_THAT([&] { return read(text, column); }, ThrowsMessage<Error>(HasSubstr(words)));
  }

  ScratchFolder folder_;
};

TEST_F(SampleSheet, ReadsAsPeopleSaveIt) {
  for (const char* text :
       {"id,status\nd,NA\nc,x\nb,y\na,x\nother,z\n", "a x\nb   y\nc x\n",
        "\xEF\xBB\xBFMy cohort;;\r\n;;\r\nStatus ;id;\r\n\"x\";a;\r\ny\xC2\xA0;b;\r\nx; c;\r\n;d;\r\n",
        "id\tstatus\n1\ta\tx\n2\tb\ty\n3\tc\tx\n", "#FID IID status\na a x\nb b y\nc c x\n"}) {
    const detail::SampleGroups groups =
        read(text, std::string_view(text).starts_with("a x") ? "2" : "status");
    EXPECT_THAT(groups.names, ElementsAre("x", "y")) << text;
    EXPECT_THAT(groups.of_sample, ElementsAre(0, 1, 0, -1)) << text;
    EXPECT_THAT(groups.ungrouped, HasSubstr("'d'"));
    EXPECT_EQ(read(text).of_sample, groups.of_sample) << text;
  }
}

TEST_F(SampleSheet, NamesWhatIsUnclear) {
  expect_refusal("id,sex,pop\na,f,n\nb,m,n\nc,m,s\n", "", "--group-column one of 'sex', 'pop'");
  expect_refusal("id,sex\na,f\n", "status", "no column 'status'");
  expect_refusal("id,sex\nA,f\n", "", "none of the input's samples, such as 'a'");
  expect_refusal("id,sex\na,f\na,m\n", "", "line 3: 'a' is in the group 'm' here, and in 'f' above");
  expect_refusal("id,sex\na,f\nb,F\n", "", "differ only in case");
  expect_refusal("id,twin,sex\na,b,f\nb,a,m\n", "sex", "--sample-column");
}

}  // namespace
}  // namespace komet::test
