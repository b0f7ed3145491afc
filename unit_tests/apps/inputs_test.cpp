#include <array>
#include <cstring>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

void expect_values(const std::string& text, const std::vector<double>& expected) {
  std::vector<double> values;
  for (const Row& row : rows_of(text)) values.push_back(std::stod(row.at("value")));
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-6), expected));
}

/// The IDs of each pair or triple, joined.
std::set<std::string> tuples_of(const std::string& text) {
  std::set<std::string> tuples;
  for (Row& row : rows_of(text)) tuples.insert(row["id_i"] + row["id_j"] + row["id_k"]);
  return tuples;
}

class Inputs : public testing::Test {
 protected:
  Inputs() {
    shell.folder.write("in.tped",
                       "1 a 0 100 A A A G G G A G A A\n"
                       "1 x 0 150 A C G G A A A A A A\n"
                       "1 b 0 200 C C C T T T 0 0 0 0\n"
                       "1 c 0 900 G G G G T T G T G T\n"
                       "2 d 0 100 A C A A C C A A A C\n");
    shell.folder.write("in.csv", "plot,a,b,c\n\"n, \"\"1\"\"\",1,3,0\n007,3,1,4\nbare,0,0,0\nvoid,0,0,0\n");
  }

  void expect_failure(const std::string& command, int status, const std::string& part) const {
    const auto before = shell.file_names();
    shell.expect_failure(command, status, part);
    EXPECT_EQ(shell.file_names(), before);
  }

  Shell shell;
};

TEST_F(Inputs, AConvertedBedGivesTheSameRows) {
  const std::string filter = " --region 1:150-1,000";
  EXPECT_THAT(shell.run("komet convert in.tped -o out.bed" + filter).error,
              AllOf(HasSubstr("2 vectors x 5 samples"), HasSubstr("1 variant dropped by --region")));
  EXPECT_EQ(shell.output("komet ccc out.bed"), shell.output("komet ccc in.tped" + filter));
  EXPECT_EQ(shell.folder.read("out.bed"), "\x6C\x1B\x01\x4B\x01\x8F\x02");
  EXPECT_EQ(shell.folder.read("out.bim"), "1\tb\t0\t200\tT\tC\n1\tc\t0\t900\tT\tG\n");

  expect_failure("komet convert out.bed -o out.bed", 2, "out.bed");
  expect_failure("komet convert in.tped -o out.vcf", 2, "NAME.bed");
  expect_failure("komet convert in.tped --chr 9 -o new.bed", 1, "--chr leaves none");
  shell.folder.write("out.bim", "1 p 0 1 T C\n1 q 0 2 T G\n");
  expect_failure("komet ccc out.bed", 1, "out.bed.rows: its IDs are not those of the .bim");
}

TEST_F(Inputs, AConvertedArrayGivesTheSameRows) {
  shell.output(
      "echo 007 > list; komet convert in.csv -o all.npy; "
      "komet convert in.csv --exclude list --precision single --memory 1K -o some.npy");
  EXPECT_EQ(shell.output("komet ps all.npy --transpose"), shell.output("komet ps in.csv --transpose"));
  EXPECT_EQ(shell.output("komet duo all.npy --quantile 1/3"),
            shell.output("komet duo in.csv --quantile 1/3"));
  EXPECT_EQ(shell.output("komet ps some.npy"), shell.output("komet ps in.csv --exclude list"));
  shell.output("cp some.npy all.npy");
  expect_failure("komet ps all.npy", 1, "all.npy.rows: it has 4 labels where the data needs 3");
}

TEST_F(Inputs, CometsBinaryNeedsItsExactSizes) {
  shell.folder.write("calls.bin", "\x27\x01\x1C\x03");
  shell.folder.write("calls.csv", "id,a,b,c,d,e\n0,2,1,NA,0,1\n1,0,2,1,0,2\n");
  EXPECT_EQ(shell.output("komet ccc calls.bin --vectors 2 --samples 5"), shell.output("komet ccc calls.csv"));
  expect_failure("komet ccc calls.bin", 2, "--vectors and --samples");
  expect_failure("komet duo calls.bin --vectors 2 --samples 4", 1, "4 bytes are not 2 vectors of 1 byte");

  const std::array<float, 4> values{1, 3, 3, 1};
  shell.folder.write("values.bin", {reinterpret_cast<const char*>(values.data()), sizeof values});
  expect_values(shell.output("komet ps values.bin --vectors 2 --samples 2"), {0.5});
  expect_failure("komet ps values.bin --vectors 2 --samples 2 --precision double", 1, "--precision");
}

TEST_F(Inputs, FiltersOnPairsDropAndCount) {
  const auto expect = [&](const std::string& options, const std::set<std::string>& tuples,
                          const std::string& note) {
    const Result result = shell.run("echo a b > list; komet ccc in.tped " + options);
    EXPECT_EQ(tuples_of(result.out), tuples) << options;
    EXPECT_THAT(result.error, HasSubstr(note));
  };
  expect("--min-distance 700", {"ac", "ad", "bc", "bd", "cd"}, "1 pair ruled out by --min-distance");
  expect("--inter-chr", {"ad", "bd", "cd"}, "3 pairs ruled out by --inter-chr");
  expect("--between list --min-distance 701", {"ac", "ad", "bd"}, "1 pair ruled out by --between");
  expect("--min-shared 4", {"ac", "ad", "cd"},
         "3 undefined (they share fewer than 4 samples; see --min-shared)");
  expect("--way 3 --min-distance 101", {"acd", "bcd"}, "2 triples ruled out by --min-distance");
  expect_failure("komet ps in.csv --inter-chr", 2, "no chromosomes");
  expect_failure("komet ps in.csv --between list", 1, "lists none");
}

TEST_F(Inputs, AStoreRefusesOtherFilters) {
  shell.output("komet ccc in.tped --geno 0.5 -o run.komet");
  for (const char* other : {"--geno 0.1", "--mind 0.2", "--inter-chr", "--min-shared 3"}) {
    EXPECT_NE(shell.run(fmt::format("komet ccc in.tped {} -o run.komet --resume", other)).status, 0) << other;
  }
  shell.output("komet ccc in.tped --geno 0.5 -o run.komet --resume");
}

TEST_F(Inputs, PsWritesASquareMatrix) {
  EXPECT_EQ(shell.output("komet ps in.csv --proportions --matrix distance -o d.tsv.gz && gzip -dc d.tsv.gz"),
            "\t\"n, \"\"1\"\"\"\t007\tbare\tvoid\n"
            "\"n, \"\"1\"\"\"\t0\t0.625\t1\t1\n"
            "007\t0.625\t0\t1\t1\n"
            "bare\t1\t1\t0\tNA\n"
            "void\t1\t1\tNA\t0\n");
  shell.output("komet ps in.csv --matrix similarity --precision double -o s.npy");
  const std::string array = shell.folder.read("s.npy");
  EXPECT_THAT(array, HasSubstr("{'descr': '<f8', 'fortran_order': False, 'shape': (4, 4), }"));
  std::array<double, 16> cells{};
  ASSERT_EQ(array.size(), 128 + sizeof cells);
  std::memcpy(cells.data(), array.data() + 128, sizeof cells);
  EXPECT_THAT(std::vector(cells.begin(), cells.begin() + 6),
              testing::ElementsAre(1, 1.0 / 3, 0, 0, 1.0 / 3, 1));
  EXPECT_THAT(shell.folder.read("s.npy.columns"), HasSubstr("\n1\t007\t"));

  expect_failure("komet ps in.csv --matrix distance --top 1", 2, "every pair");
  expect_failure("komet ps in.csv --matrix distance -o d.npy.gz", 2, "not compressed");
  expect_failure("komet ps in.csv -o rows.npy", 2, "--matrix");
  expect_failure("komet ps in.csv --matrix distance --max-output 40 -o big.tsv", 1, "--max-output");
  shell.output("seq 1000 > long.csv");
  expect_failure("komet ps long.csv --no-header --no-row-labels --matrix distance --memory 1M", 1,
                 "--memory 8M");
}

/// The values that the awkward cases' READMEs give. Their cells are checked with the readers.
class InputCases : public WithTestData {
 protected:
  Result run(const std::string& command, const std::string& file) const {
    return shell.run(
        fmt::format("cases='{}'; komet {} \"$cases/{}\"", data_path("cases/inputs").native(), command, file));
  }

  Shell shell;
};

TEST_F(InputCases, Tables) {
  const Result raw = run("ps --transpose", "counts-vs-proportions/in.tsv");
  expect_values(raw.out, {0.019802, 0.5, 0.019802});
  EXPECT_THAT(raw.error, AllOf(HasSubstr("3 columns"), HasSubstr("not rescaled"), HasSubstr("'taxonomy'")));
  const Result scaled = run("ps --transpose --proportions", "counts-vs-proportions/in.tsv");
  expect_values(scaled.out, {1, 0.5, 0.5});
  EXPECT_THAT(scaled.error, HasSubstr("proportions"));
  expect_values(run("ps", "crlf-bom/excel.csv").out, {0.5});
  expect_values(run("ps --na-as-zero", "na-cells/in.csv").out, {0.333333, 0.714286, 0.571429});
  shell.output(
      fmt::format("grep -v g2 '{}' > in.tsv", data_path("cases/inputs/negative-values/in.tsv").native()));
  expect_values(shell.output("komet ps in.tsv"), {0.549618});
}

TEST_F(InputCases, Genotypes) {
  const Result halves = run("ccc", "half-calls/in.vcf");
  if (halves.error.find("no htslib") != std::string::npos) GTEST_SKIP() << halves.error;
  expect_values(halves.out, {1, 0, 0, 1});
  EXPECT_EQ(rows_of(halves.out).at(0).at("n"), "2");
  EXPECT_THAT(halves.error, HasSubstr("3 half calls"));
  EXPECT_THAT(run("ccc --polyploid-as-missing", "mixed-ploidy/in.vcf").error,
              HasSubstr("3 calls above ploidy 2"));
  EXPECT_THAT(run("ccc", "multiallelic/in.vcf").error, HasSubstr("2 multi-allelic sites skipped"));

  const Result twins = run("ccc --threshold 0.7", "duplicate-ids/in.vcf");
  expect_values(twins.out, {1, 1});
  EXPECT_THAT(tuples_of(twins.out), testing::ElementsAre("1:100:A:G2:100:G:A"));
  shell.folder.write("edges.tsv", twins.out);
  std::set<std::string> blocs;
  for (const Row& row : rows_of(shell.output("komet network edges.tsv"))) blocs.insert(row.at("bloc"));
  EXPECT_EQ(blocs.size(), 2);

  const Result all = run("ccc --top 100", "monomorphic/in.vcf");
  EXPECT_THAT(all.out, testing::Not(testing::AnyOf(HasSubstr("gone"), HasSubstr("nan"))));
  EXPECT_FALSE(tuples_of(all.out).contains("leftright"));
  shell.folder.write("list", "poly\nmono\nallhet\n");
  shell.folder.write("poly", "poly\n");
  expect_values(run("ccc --extract list --between poly", "monomorphic/in.vcf").out,
                {0.5, 0, 0.5, 0, 0.5, 0.5, 0.5, 0.5});
  const Result lone = run("ccc --top 1 --min-shared 1", "monomorphic/above_one.vcf");
  expect_values(lone.out, {3.38});
  EXPECT_EQ(rows_of(lone.out).at(0).at("n"), "1");
  expect_values(run("ccc", "monomorphic/above_one.vcf").out, {});
}

}  // namespace
}  // namespace komet::test
