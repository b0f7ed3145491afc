#include <random>

#include <komet/io/detail/pgen/plink2_text.hpp>

#include "reading.hpp"

namespace komet::test {
namespace {

detail::LineReader lines_in_memory(std::string name, std::string text) {
  return {std::move(name), [text = std::move(text)](std::span<char> buffer) mutable {
            const std::size_t count = text.copy(buffer.data(), buffer.size());
            text.erase(0, count);
            return static_cast<Index>(count);
          }};
}

Input<CallWord> pvar_from(std::string text, bool pass_only = false) {
  detail::LineReader lines = lines_in_memory("in.pvar", std::move(text));
  Input<CallWord> input;
  detail::read_pvar(lines, pass_only, &input.labels, input.notes);
  return input;
}

detail::Family psam_from(std::string text) {
  detail::LineReader lines = lines_in_memory("in.psam", std::move(text));
  return detail::read_psam(lines, true);
}

constexpr const char* sample_pvar =
    "##fileformat=PVARv1.0\n#CHROM\tPOS\tID\tREF\tALT\tFILTER\tINFO\n"
    "1\t10\ta b\tA\tG\tPASS\tNOTE=two words\n"
    "1\t20\tc\tA\tG,T\t.\t.\n"
    "1\t-1\td\tA\tG\t.\t.\n"
    "X\t40\te\tC\tT\tq10\t.\n";

constexpr const char* sample_psam =
    "#FID\tIID\tSID\tPAT\tMAT\tSEX\tsite\tstatus\tage\n"
    "f\ta\t1\t0\t0\tM\tnorth\tNA\t40\n"
    "f\tb\t1\ta\t0\tNA\tsouth\t2\t9\n";

TEST(Pvar, SkippedRecordsAreCountedAndKeepTheirNumbers) {
  const auto all = pvar_from(sample_pvar);
  EXPECT_EQ(all.labels.ids, (Strings{"a b", "e"}));
  EXPECT_THAT(all.labels.records, testing::ElementsAre(0, 3));
  EXPECT_EQ(counts_of(all.notes),
            (NoteCounts{{"failed_filter", 1}, {"multiallelic_sites", 1}, {"negative_positions", 1}}));
  const auto passed = pvar_from(sample_pvar, true);
  EXPECT_EQ(passed.labels.ids, Strings{"a b"});
  EXPECT_EQ(counts_of(passed.notes).at("dropped_by_pass_only"), 1);
}

TEST(Pvar, ColumnsGoByTheHeaderOrAreThoseOfABim) {
  for (const char* const text :
       {"#CHROM ID ALT REF POS\n2 rs1 G A 100000\n", "2 rs1 0.5 1e+05 G A\r\n",
        "# five\n2\trs1\t100000\tG\tA\n",
        "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT s\n2 100000 rs1 A G . . . GT 0/1\n"}) {
    const Labels labels = pvar_from(text).labels;
    EXPECT_EQ(labels.chromosomes, Strings{"2"}) << text;
    EXPECT_EQ(labels.ids, Strings{"rs1"}) << text;
    EXPECT_THAT(labels.positions, testing::ElementsAre(100000)) << text;
    EXPECT_THAT(labels.alleles, testing::ElementsAre(testing::ElementsAre("A", "G"))) << text;
  }
}

TEST(Pvar, FaultsAreNamed) {
  const std::string header = "#CHROM\tPOS\tID\tREF\tALT\n";
  expect_refusal([] { pvar_from("#CHROM POS ID REF\n"); }, {"in.pvar: line 1", "no column ALT"});
  expect_refusal([&] { pvar_from(header); }, {"no variants"});
  expect_refusal([&] { pvar_from(header + "1\t5\ta\tA"); }, {"line 2 has 4 fields", "truncated"});
  expect_refusal([&] { pvar_from(header + "1 5 a b A G\n"); }, {"line 2 has 6 fields"});
  expect_refusal([&] { pvar_from(header + "1\t5,000\ta\tA\tG\n"); }, {"POS is '5,000'"});
  expect_refusal([&] { pvar_from(header + "1\t5\ta\tA\tG,T\n"); }, {"1 multi-allelic"});
}

TEST(Psam, PedigreesAreThoseOfAFam) {
  const detail::Family full = psam_from(sample_psam);
  EXPECT_EQ(full.samples, (Strings{"a", "b"}));
  EXPECT_EQ(full.families, (Strings{"f", "f"}));
  EXPECT_EQ(full.pedigrees, (Strings{"0 0 1 -9", "a 0 0 2"}));

  const detail::Family bare = psam_from("## made by hand\n#IID\n007\n");
  EXPECT_EQ(bare.samples, Strings{"007"});
  EXPECT_EQ(bare.families, Strings{"0"});
  EXPECT_EQ(bare.pedigrees, Strings{"0 0 0 -9"});
  EXPECT_EQ(psam_from("#iid sex status\na 1.0 2\n").pedigrees, Strings{"0 0 1 2"});
  EXPECT_EQ(psam_from("#f a b c 2 1\n").pedigrees, Strings{"b c 2 1"});
  EXPECT_EQ(psam_from("f a b c 2\n").pedigrees, Strings{"b c 2 -9"});
}

TEST(Psam, FaultsAreNamed) {
  expect_refusal([] { psam_from("#FID SEX\nf 1\n"); }, {"in.psam: line 1", "no column IID"});
  expect_refusal([] { psam_from("#IID\tSEX\n"); }, {"lists 0 samples"});
  expect_refusal([] { psam_from("#IID\tSEX\tage\na\t\t40\n"); }, {"line 2 has 2 fields"});
  expect_refusal([] { psam_from("IID SEX\na 1\n"); }, {"line 1 looks like a header", "#FID or #IID"});
  expect_refusal([] { psam_from("a 1\n"); }, {"line 1 has 2 fields", "without a header"});
}

TEST(Plink2Text, DamageGivesWholeListsOrAnError) {
  std::mt19937 random(1);
  const auto damaged = [&](std::string text) {
    constexpr std::string_view letters = "\t \n\r#,-.0A";
    for (int change = 0; change < 3; ++change)
      text[random() % text.size()] = letters[random() % letters.size()];
    return random() % 4 == 0 ? text.substr(0, random() % text.size()) : text;
  };
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    try {
      if (round % 2 == 0) {
        const Labels labels = pvar_from(damaged(sample_pvar)).labels;
        EXPECT_EQ(labels.records.size(), labels.alleles.size());
      } else {
        const detail::Family family = psam_from(damaged(sample_psam));
        EXPECT_EQ(std::ssize(family.pedigrees), family.size);
      }
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("in.p"));
      ++refused;
    }
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(400)));
}

}  // namespace
}  // namespace komet::test
