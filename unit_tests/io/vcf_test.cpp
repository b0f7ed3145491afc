#include <array>
#include <random>

#include <fmt/core.h>
#include <htslib/vcf.h>
#include <zlib.h>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

/// Spaces stand for tabs.
std::string vcf_text(std::string_view samples, std::string_view records) {
  std::string body = fmt::format("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT {}\n{}", samples, records);
  std::ranges::replace(body, ' ', '\t');
  return "##fileformat=VCFv4.2\n##contig=<ID=1>\n##FORMAT=<ID=GT,Number=1,Type=String,Description=\"\">\n" +
         body;
}

class Vcf : public testing::Test {
 protected:
  Input<CallWord> open(std::string_view text, const InputOptions& options = {}) const {
    return open_genotypes(folder.write("in.vcf", text), options);
  }

  void expect_refused(std::string_view text, const Strings& parts) const {
    testing::internal::CaptureStderr();
    expect_refusal([&] { open(text); }, parts);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  }

  /// `mode` is that of `hts_open`.
  std::string convert(std::string_view text, const char* mode) const {
    htsFile* from = hts_open(folder.write("from.vcf", text).c_str(), "r");
    htsFile* to = hts_open((folder / "to").c_str(), mode);
    bcf_hdr_t* header = bcf_hdr_read(from);
    bcf1_t* record = bcf_init();
    EXPECT_EQ(bcf_hdr_write(to, header), 0);
    while (bcf_read(from, header, record) == 0) EXPECT_EQ(bcf_write(to, header, record), 0);
    bcf_destroy(record);
    bcf_hdr_destroy(header);
    EXPECT_EQ(hts_close(from) | hts_close(to), 0);
    return folder.read("to");
  }

  ScratchFolder folder;
};

TEST_F(Vcf, EachKindOfCallHasItsRule) {
  const std::string text = vcf_text("a b c d e",
                                    "1 5 x A G . . . GT 0/0 1|0 1/1 ./. .\n"
                                    "1 6 y A G . . . GT 0 1 0/. .|1 0/1\n");
  const auto input = open(text);
  EXPECT_EQ(calls_of(*input.source), Strings({"012..", "02..1"}));
  EXPECT_EQ(counts_of(input.notes), NoteCounts({{"haploid_calls", 2}, {"half_calls", 2}}));
  EXPECT_EQ(calls_of(*open(text, {.half_calls_as_haploid = true}).source)[1], "02021");
}

TEST_F(Vcf, HigherPloidyIsRefusedOrMissing) {
  const std::string text = vcf_text("a b c", "1 5 x A G . . . GT 0/1 0/0/1 ././.\n");
  expect_refused(text,
                 {"in.vcf", "line 5", "variant 'x'", "sample 'b'", "ploidy 3", "--polyploid-as-missing"});
  const auto input = open(text, {.polyploid_as_missing = true});
  EXPECT_EQ(calls_of(*input.source), Strings{"1.."});
  EXPECT_EQ(counts_of(input.notes), NoteCounts({{"polyploid_calls", 1}}));
}

TEST_F(Vcf, SkippedSitesKeepTheirRecordNumbers) {
  const auto input = open("\xEF\xBB\xBF" + vcf_text("a b",
                                                    "1 5 x A G,T . . . GT 0/2 1/1\r\n"
                                                    "1 6 . AT A . . NEW=1 GT:DP 0/1:3 1/1\r\n"
                                                    "1 7 z A G . . . DP 3 4\r\n\r\n"
                                                    "chr2 8 w C . . . . GT 0/0 0/0"));
  EXPECT_EQ(calls_of(*input.source), Strings({"12", "00"}));
  EXPECT_THAT(input.labels.records, testing::ElementsAre(1, 3));
  EXPECT_THAT(input.labels.positions, testing::ElementsAre(6, 8));
  EXPECT_EQ(input.labels.ids, Strings({"1:6:AT:A", "w"}));
  EXPECT_EQ(input.labels.chromosomes, Strings({"1", "chr2"}));
  EXPECT_THAT(input.labels.alleles[1], testing::ElementsAre("C", "."));
  EXPECT_EQ(
      counts_of(input.notes),
      NoteCounts(
          {{"multiallelic_sites", 1}, {"sites_without_genotypes", 1}, {"renamed_ids", 1}, {"indels", 1}}));
}

TEST_F(Vcf, AnAlleleWithoutANameIsKeptAndCounted) {
  const auto input = open(vcf_text("a b", "1 5 x A . . . . GT 0/0 0|1\n"));
  EXPECT_EQ(calls_of(*input.source), Strings{"01"});
  EXPECT_EQ(input.samples, Strings({"a", "b"}));
  EXPECT_EQ(counts_of(input.notes), NoteCounts({{"unnamed_alleles", 1}}));
}

TEST_F(Vcf, BadFilesGetOneMessage) {
  expect_refused(vcf_text("a b a", ""), {"line 4", "'a'", "columns 10 and 12"});
  expect_refused(vcf_text("a b", "1 5 x A G . . . GT 0/1\n"),
                 {"line 5", "10 tab-separated columns", "has 11"});
  expect_refused(vcf_text("a", "1 5 x A G . . . GT 0/1 0/1\n"), {"line 5", "11 tab-separated columns"});
  expect_refused(vcf_text("a", "1 5 x A G . . . GT 0/1\n1 6 y A G . . ."),
                 {"line 6", "8 tab-separated columns"});
  expect_refused(vcf_text("a", "1 5 . A G . . . GT 0/2\n"), {"variant '1:5'", "allele 2"});
  expect_refused(vcf_text("a", "1 5 x A G . . . GT A/G\n"), {"line 5", "not a valid VCF record"});
  expect_refused(vcf_text("a", "1 1e+05 x A G . . . GT 0/1\n"), {"line 5", "'1e+05'"});
  expect_refused(vcf_text("a", "1 5 x A G,T . . . GT 0/1\n"), {"1 multi-allelic", "bcftools norm"});
  expect_refused("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n", {"no samples"});
  expect_refused("##fileformat=VCFv4.2\n", {"#CHROM"});
  expect_refused("id,a\nx,1\n", {"line 1", "VCF header"});
  expect_refused("", {"empty"});
  expect_refused(vcf_text("a", ""), {"no records"});
  expect_refused("BCF\2\2\xFF\xFF\xFF\xFF##fileformat=VCFv4.2\n", {"header is longer than the limit"});
  expect_refusal([&] { open_genotypes(folder / "absent.vcf"); }, {"absent.vcf", "No such file"});
}

TEST_F(Vcf, RoundTripsInEveryEncodingAndRefusesTruncation) {
  std::mt19937 random(3);
  std::string samples = "s0";
  for (int sample = 1; sample < 67; ++sample) samples += fmt::format(" s{}", sample);
  std::string records;
  Strings expected(700);
  for (std::size_t site = 0; site < expected.size(); ++site) {
    records += fmt::format("1 {0} v{0} A G . . . GT", site + 1);
    for (int sample = 0; sample < 67; ++sample) {
      const auto kind = random() % 5;
      records += std::array{" 0/0", " 0|1", " 1/0", " 1/1", " ./."}[kind];
      expected[site] += "0112."[kind];
    }
    records += '\n';
  }
  const std::string text = vcf_text(samples, records);
  EXPECT_EQ(calls_of(*open(text, {.memory = 1}).source, 333), expected);

  gzFile file = gzopen((folder / "plain.gz").c_str(), "wb");
  gzputs(file, text.c_str());
  ASSERT_EQ(gzclose(file), Z_OK);
  for (const std::string& bytes : {convert(text, "wz"), convert(text, "wb"), folder.read("plain.gz")}) {
    EXPECT_EQ(calls_of(*open(bytes).source), expected);
    for (const std::size_t lost : {std::size_t{4}, std::size_t{28}, bytes.size() / 2}) {
      expect_refused(bytes.substr(0, bytes.size() - lost), {"truncated"});
    }
  }
}

}  // namespace
}  // namespace komet::test
