#include <array>
#include <random>

#include <fmt/format.h>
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

/// With the declarations that a BCF needs.
std::string declared(std::string text, std::string_view depth_type = "Integer") {
  std::string lines =
      "##FILTER=<ID=q10,Description=\"\">\n##INFO=<ID=END,Number=1,Type=Integer,Description=\"\">\n";
  for (const std::string_view key : {"DP", "AD", "LAD", "MIN_DP", "GQ", "DS", "SDP", "RD"}) {
    lines += fmt::format("##FORMAT=<ID={},Number=.,Type={},Description=\"\">\n", key,
                         key == "DS" ? "Float" : depth_type);
  }
  return text.insert(text.find("#CHROM"), lines);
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

  /// Both the text and its BCF must give these calls and notes.
  void expect_read(std::string_view text, const Strings& calls, const NoteCounts& notes,
                   const InputOptions& options = {}) const {
    for (const std::string& bytes : {std::string(text), convert(text, "wb")}) {
      const auto input = open(bytes, options);
      EXPECT_EQ(calls_of(*input.source), calls);
      EXPECT_EQ(counts_of(input.notes), notes);
    }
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
  EXPECT_EQ(counts_of(input.notes), NoteCounts({{"multiallelic_sites", 1},
                                                {"sites_without_genotypes", 1},
                                                {"renamed_ids", 1},
                                                {"indels", 1},
                                                {"unended_vcf", 1}}));
}

TEST_F(Vcf, AnAlleleWithoutANameIsKeptAndCounted) {
  const auto input = open(vcf_text("a b", "1 5 x A . . . . GT 0/0 0|1\n"));
  EXPECT_EQ(calls_of(*input.source), Strings{"01"});
  EXPECT_EQ(input.samples, Strings({"a", "b"}));
  EXPECT_EQ(counts_of(input.notes), NoteCounts({{"unnamed_alleles", 1}}));
}

TEST_F(Vcf, PlaceholdersAreNoAlleles) {
  const std::string text = declared(vcf_text("a b c",
                                             "1 1 . A <NON_REF> . . END=4 GT 0/0 0/0 0/0\n"
                                             "1 5 s A G,<NON_REF> . . . GT 0/1 1/1 0/2\n"
                                             "1 6 t C <*>,T . . . GT 0/2 2/2 1/1\n"
                                             "1 7 u G *,A . . . GT 0/0 2|0 2/2\n"
                                             "1 8 v G A,* . . . GT 0/0 0/1 0/2\n"
                                             "1 9 w G * . . . GT 0/0 0/1 1/1\n"
                                             "1 10 x G A,T,<*> . . . GT 0/0 0/1 0/2\n"
                                             "1 11 . T . . . END=90 GT 0/0 0/0 0/0\n"));
  expect_read(text, {"12.", "12.", "012", "012"},
              {{"reference_blocks", 2},
               {"multiallelic_sites", 2},
               {"sites_with_placeholders", 3},
               {"placeholder_calls", 2}});
  const Labels labels = open(text, {.filters = {.snps_only = true}}).labels;
  EXPECT_THAT(labels.records, testing::ElementsAre(1, 2, 3, 5));
  EXPECT_THAT(labels.alleles[1], testing::ElementsAre("C", "T"));
  EXPECT_THAT(labels.alleles[2], testing::ElementsAre("G", "A"));
  expect_refused(vcf_text("a", "1 1 . A <*> . . . GT 0/0\n"), {"1 in reference blocks"});
}

TEST_F(Vcf, ACallWithoutReadsIsMissingUnlessImputed) {
  const std::string text = vcf_text("a b c d e",
                                    "1 1 s A G . . . GT:DP 0/0:0 0|0:0 0/0:. 1/1:300 ./.:0\n"
                                    "1 2 t A G . . . GT:AD:DP 0/0:0,0:. 0/0:0,0:7 0/0:10,0:0 0/1 0/0:0,0\n"
                                    "1 3 u A G . . . GT:GQ:LAD 0/0:0:0 0/0:0:20 0/1:9:3,4 0/0:0:. 0:0:0\n"
                                    "1 4 v A G . . . GT:MIN_DP 0/0:0 0/0:1 0/0:1 0/0:1 0/0:70000\n"
                                    "1 5 w A G . . . GT:DS:DP 0|1:0.9:0 1|1:2:0 0|0:0:3 0|0:0:3 0|0:0:3\n");
  for (const char* type : {"Integer", "Float", "String"}) {
    expect_read(declared(text, type), {"..02.", ".001.", ".010.", ".0000", "12000"},
                {{"calls_without_reads", 7}, {"imputed_calls", 2}});
  }
  expect_read(declared(text), {"0002.", "00010", "00100", "00000", "12000"}, {{"haploid_calls", 1}},
              {.gt_as_written = true});

  const std::string array = vcf_text("a b", "1 1 s A G . . . GT:DP 0/1:0 1/1:0\n");
  expect_refused(array, {"every call has a depth of 0", "--gt-as-written"});
  EXPECT_EQ(calls_of(*open(array, {.gt_as_written = true}).source), Strings{"12"});
}

TEST_F(Vcf, ALoneAlleleDepthDoesNotShowALackOfReads) {
  const std::string text =
      vcf_text("a b c",
               "1 1 s A G . . . GT:GQ:SDP:RD:AD 0/0:40:21:21:0 0/1:50:20:9:11 0/0:9:8:8:0\n"
               "1 2 t A G . . . GT:DP:AD 0/0:0:0 0/0:5:0 0/0:.:0,0\n"
               "1 3 u A . . . . GT:AD 0/0:0 0/0:5 0/0:.\n");
  for (const char* type : {"Integer", "Float", "String"})
    expect_read(declared(text, type), {"010", ".0.", ".00"}, {{"calls_without_reads", 3}});
}

TEST_F(Vcf, AnEmptyLastKeyAndAPlusSignAreRead) {
  const std::string text = vcf_text("a b", "1 1 s A G . . . GT: 0/1: 1/1\n1 2 t A G . . . GT +0/1 +1|+1\n");
  EXPECT_EQ(calls_of(*open(text).source), Strings({"12", "12"}));
  expect_refused(vcf_text("a", "1 1 s A G . . . GT +/1\n"), {"GT is '+/1'"});
}

TEST_F(Vcf, FailedRecordsAreCountedOrDropped) {
  const std::string text = declared(vcf_text("a",
                                             "1 1 s A G . q10 . GT 0/0\n"
                                             "1 2 t A G . PASS . GT 0/1\n"
                                             "1 3 u A G . . . GT 1/1\n"));
  expect_read(text, {"0", "1", "2"}, {{"failed_filter", 1}});
  expect_read(text, {"1", "2"}, {{"dropped_by_pass_only", 1}}, {.filters = {.pass_only = true}});
  expect_refusal([&] { open(vcf_text("a", "1 1 s A G . q10 . GT 0/0\n"), {.filters = {.pass_only = true}}); },
                 {"1 dropped by --pass-only", "leave that option out"});
}

TEST_F(Vcf, TheFirstAlleleMayHaveAPhaseMark) {
  EXPECT_EQ(calls_of(*open(vcf_text("a b c d", "1 1 s A G . . . GT |0|1 /1/1 |1 |.|.\n")).source),
            Strings{"122."});

  // A BCF has it in the lowest bit of each allele. These are the last bytes of one that is not compressed.
  std::string bytes = convert(vcf_text("a b", "1 1 s A G . . . GT 0|1 1|1\n"), "wbu");
  ASSERT_TRUE(bytes.ends_with("\2\5\4\5"));
  bytes.replace(bytes.size() - 4, 4, "\3\5\5\5");
  EXPECT_EQ(calls_of(*open(bytes).source), Strings{"12"});
}

TEST_F(Vcf, RandomRecordsGiveTheCallsThatTheyWereMadeFrom) {
  std::mt19937 random(18);
  std::string records;
  Strings expected(300);
  for (std::size_t site = 0; site < expected.size(); ++site) {
    const auto kind = random() % 4;
    const char alternate = kind < 2 ? '1' : '2';
    records += fmt::format("1 {0} v{0} A {1} . . . GT:GQ:DP", site + 1,
                           std::array{"G", "G,<NON_REF>", "<*>,G", "*,G,<*>"}[kind]);
    for (int sample = 0; sample < 5; ++sample) {
      const auto copies = random() % 3;
      const auto depth = random() % 4;
      records += fmt::format(" {}{}{}{}", copies > 1 ? alternate : '0', "/|"[random() % 2],
                             copies > 0 ? alternate : '0', std::array{":0:0", ":0:.", ":9:10", ""}[depth]);
      expected[site] += depth == 0 ? '.' : "012"[copies];
    }
    records += '\n';
  }
  const std::string text = declared(vcf_text("a b c d e", records));
  EXPECT_EQ(calls_of(*open(text).source), expected);
  EXPECT_EQ(calls_of(*open(convert(text, "wb")).source), expected);
}

TEST_F(Vcf, NoCutWithinTheLastLinePassesSilently) {
  const std::string last = "1 6 y A G . . . GT:DP 0/0:12 0/1:10";
  const std::string text = vcf_text("a b", "1 5 x A G . . . GT:DP 0/0:3 1/1:4\n" + last);
  for (std::size_t lost = 0; lost < last.size(); ++lost) {
    const std::string cut = text.substr(0, text.size() - lost);
    if (lost <= 2) {
      EXPECT_EQ(counts_of(open(cut).notes), NoteCounts({{"unended_vcf", 1}}));
    } else {
      expect_refused(cut, {"line 6", "truncated"});
    }
  }
  const std::string haploid = vcf_text("a b", "1 5 x A G . . . GT 0/0 1");
  expect_refused(haploid, {"stops at '1'", "end the line"});
  EXPECT_EQ(calls_of(*open(haploid + "\n").source), Strings{"02"});
  EXPECT_EQ(calls_of(*open(vcf_text("a b", "1 5 x A G . . . GT 0/0 0\n1 6 y A G . . . GT 0/0 1")).source),
            Strings({"00", "02"}));
}

TEST_F(Vcf, ABcfsClaimsAreCheckedBeforeTheyAreAllocated) {
  const std::string bytes = convert(vcf_text("a", "1 5 x A G . . . GT 0/1\n"), "wbu");
  const std::size_t record = bytes.find('\0', bytes.find("#CHROM")) + 1;
  expect_refused(std::string(bytes).replace(record, 4, "\xF0\xFF\xFF\x7F"),
                 {"record 1", "longer than the limit"});

  const std::string_view line = "##FILTER=<ID=PASS,Description=\"All filters passed\",IDX=0>";
  std::string claim = "##contig=<ID=x,IDX=2000000000>";
  claim.insert(claim.find('x'), line.size() - claim.size(), 'x');
  expect_refused(std::string(bytes).replace(bytes.find(line), line.size(), claim), {"damaged"});
}

TEST_F(Vcf, ALongAlleleIsAbridgedInAnIdAlone) {
  const std::string allele(5000, 'T');
  const Labels labels =
      open(vcf_text("a", fmt::format("1 5 . A {0}C . . . GT 0/1\n1 5 . A {0}G . . . GT 0/1\n", allele)))
          .labels;
  const std::string id = fmt::format("1:5:A:{}+4981", allele.substr(0, 20));
  EXPECT_EQ(labels.ids, Strings({id, id + "_2"}));
  EXPECT_EQ(labels.alleles[1][1], allele + 'G');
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
