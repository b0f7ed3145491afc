#include <komet/io/detail/read/tped.hpp>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

class Tped : public testing::Test {
 protected:
  std::filesystem::path write(std::string_view text) const { return folder.write("in.tped", text); }

  ScratchFolder folder;
};

TEST_F(Tped, HasTheRulesOfEveryGenotypeReader) {
  const auto path = write(
      "1 a 0 5 T T T A A A 0 0\r\n\r\n"
      "1 b 0 6 A C G G A A A A\r\n"
      "2\t.\t0\t7\tG G\tG 0\t0 GT  GT GT\r\n"
      "2 d 0 8 C C 0 0 C C C C");
  const auto input = open_genotypes(path);
  EXPECT_EQ(calls_of(*input.source), Strings({"210.", "0..2", "0.00"}));
  EXPECT_EQ(input.labels.ids, Strings({"a", "2:7:G:GT", "d"}));
  EXPECT_THAT(input.labels.records, testing::ElementsAre(0, 2, 3));
  EXPECT_THAT(input.labels.alleles[0], testing::ElementsAre("A", "T"));
  EXPECT_THAT(input.labels.alleles[2], testing::ElementsAre("C", "0"));
  EXPECT_EQ(counts_of(input.notes), NoteCounts({{"multiallelic_sites", 1},
                                                {"half_calls", 2},
                                                {"renamed_ids", 1},
                                                {"indels", 1},
                                                {"unended_tped", 1}}));
  EXPECT_EQ(calls_of(*open_genotypes(path, {.half_calls_as_haploid = true}).source)[1], "0022");
}

TEST_F(Tped, DuoKnowsWhichSymbolIsHigh) {
  const auto path = write("1 a 0 1 2 2 0\n1 b 0 2 H L 0\n1 c 0 3 H H H\n1 d 0 4 1 2 1\n1 e 0 5 0 1 1\n");
  EXPECT_EQ(calls_of(*open_ranked(path).source), Strings({"22.", "20.", "222", "020", ".00"}));
  EXPECT_EQ(calls_of(*detail::read_tped(path, {}, detail::TpedCalls::symbols).source),
            Strings({"00.", "02.", "000", "020", ".00"}));
  expect_refusal([&] { open_ranked(write("1 a 0 1 1.5 2.5 3.5\n")); }, {"line 1", "more than two symbols"});
}

TEST_F(Tped, NeitherLowNorHighCanBeNeutral) {
  EXPECT_EQ(calls_of(*open_ranked(write("1 a 0 1 L 0 H\n"), {}, {.middle = Middle::neutral}).source),
            Strings{"012"});
}

TEST_F(Tped, OneForAnotherMetricIsRefused) {
  expect_refusal([&] { open_genotypes(write("1 a 0 1 L H 0 H\n")); }, {"line 1", "komet duo"});
  expect_refusal([&] { open_ranked(write("1 a 0 1 A C A A\n1 b 0 2 G T T T\n")); }, {"komet ccc"});
}

TEST_F(Tped, PsTakesNumbersAndNoOtherText) {
  const auto path = write("1 a 0 1 1.5 0\n1 . 0 2 NA 2\n");
  expect_refusal([&] { open_abundances<float>(path); }, {"line 2", "sample 1", "--na-as-zero"});
  const auto input = open_abundances<float>(path, {.na_as_zero = true});
  EXPECT_EQ(read_all(*input.source), std::vector<float>({1.5, 0, 0, 2}));
  EXPECT_EQ(input.labels.ids, Strings({"a", "1:2"}));
  expect_refusal([&] { open_abundances<float>(write("1 a 0 1 A G\n")); },
                 {"'A' is not a number", "komet ccc"});
}

TEST_F(Tped, LinesMustBeEquallyLong) {
  expect_refusal([&] { open_genotypes(write("1 a 0 1 A G A\n")); }, {"line 1 has 3 fields", "two alleles"});
  expect_refusal([&] { open_genotypes(write("1 a 0 1 A G A A\n1 b 0 2 A G\n")); },
                 {"line 2", "line 1 has 2 samples"});
  expect_refusal([&] { open_genotypes(write("")); }, {"empty"});
  folder.write("in.tfam", "f s 0 0 1 -9\n");
  EXPECT_EQ(open_genotypes(write("1 a 0 1 A G\n")).samples, Strings{"s"});
  expect_refusal([&] { open_ranked(folder / "in.tped"); }, {"in.tfam has 1 sample", "one field"});
}

}  // namespace
}  // namespace komet::test
