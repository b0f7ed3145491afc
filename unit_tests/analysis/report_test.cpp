#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* rows =
    "id_i\tid_j\tchrom_i\tpos_i\tchrom_j\tpos_j\tallele_i\tallele_j\tvalue\tn\tscore\tq\n"
    "a\tb\t1\t100\t1\t250\tA\tC\t0.75\t9\t900\t0.001\n"
    "a\tc\t1\t100\t1\t900000\tA\tC\t0.6\t9\t8\t0.04\n"
    "a\td\t1\t100\t2\t100\tA\tG\t0.7\t9\t30\t0.02\n";

constexpr const char* rates =
    "threshold\treal_edges\texpected_false\tfdr\tused\tclass\tmeasure\n"
    "1\t9\t8\t0.9\t0\tnear\tscore\n7.5\t2\t0\t0.04\t1\tnear\tscore\n901\t0\t0\tNA\t0\tnear\tscore\n"
    "1\t9\t9\t1\t0\tfar\tscore\n5\t0\t0\tNA\t0\tfar\tscore\n"
    "1\t90\t80\t0.9\t0\tbetween\tscore\n12.5\t1\t0.1\t0."
    "02\t1\tbetween\tscore\n31\t0\t0\tNA\t0\tbetween\tscore\n";

class Report : public testing::Test {
 protected:
  Report() {
    shell_.folder.write("rows.tsv", rows);
    shell_.folder.write("rates.tsv", rates);
  }

  /// The page's words, with a bar after each element.
  [[nodiscard]] std::string page(const std::string& arguments) const {
    return shell_.output("komet report " + arguments +
                         R"( -o page.html && sed 's/<[^>]*>//g; /^$/d' page.html | tr '\n' '|')");
  }

  void search(const std::string& options) const {
    shell_.output(
        "komet generate example --vectors 60 --samples 300 && "
        "awk '{ $1 = 1 + NR % 2; $4 = 50000 * NR } 1' example.bim >new && mv new example.bim && "
        "rm -rf run.komet && komet ccc example.bed --report run.json " +
        options);
  }

  Shell shell_;
};

TEST_F(Report, FindsTheClassesInTheRowsAlone) {
  EXPECT_THAT(page("rows.tsv"),
              AllOf(HasSubstr("|Within 1 Mb|2|0.04|Further, on one chromosome|0|Between chromosomes|1|0.02|"),
                    HasSubstr("kept by comparison with shuffled data"), Not(HasSubstr("not compared")),
                    HasSubstr("was not given the run's --report")));
}

TEST_F(Report, PutsATripleWithItsNearestTwo) {
  shell_.folder.write("rows.tsv",
                      "id_i,id_j,id_k,chrom_i,pos_i,chrom_j,pos_j,chrom_k,pos_k,value,q\n"
                      "a,b,c,1,5,2,5,2,3000000,0.9,0.03\n");
  EXPECT_THAT(page("rows.tsv"), HasSubstr("|Within 1 Mb|0|Further, on one chromosome|1|0.03|"));
}

TEST_F(Report, DrawsEachClassOnItsMeasure) {
  EXPECT_THAT(page("rows.tsv --fdr-table rates.tsv"),
              AllOf(HasSubstr("|Within 1 Mb|2|0.04|7.5|0|4%|Further, on one chromosome|0|none|"
                              "Between chromosomes|1|0.02|12.5|0.1|2%|"),
                    HasSubstr("110100252050200500Score threshold")));
  EXPECT_THAT(shell_.folder.read("page.html"), HasSubstr("false-discovery-rate-between.svg"));
  EXPECT_THAT(page("rows.tsv --fdr-table rates.tsv --threshold 0.65"),
              AllOf(HasSubstr("the rate of that part is unknown"), Not(HasSubstr("|4%|"))));
  shell_.expect_failure("sed -i s/far/wide/ rates.tsv; komet report rows.tsv --fdr-table rates.tsv", 1,
                        "line 5: 'wide' in the column class");
}

TEST_F(Report, ReadsATableOfOneThreshold) {
  shell_.output("cut -f 1-10 rows.tsv >plain.tsv");
  shell_.folder.write("rates.tsv",
                      "threshold,real_edges,expected_false,fdr,used\n0.5,3,0.2,0.1,1\n0.65,2,0,0.05,0\n");
  EXPECT_THAT(page("plain.tsv --fdr-table rates.tsv"), HasSubstr("|0.5|threshold|10%|false discovery rate|"));
  EXPECT_THAT(page("plain.tsv --fdr-table rates.tsv --threshold 0.65"), HasSubstr("|0.65|threshold|5%|"));
  EXPECT_THAT(page("plain.tsv --fdr-table rates.tsv --threshold 0.9"),
              HasSubstr("above this page's threshold"));
  EXPECT_THAT(page("plain.tsv"),
              AllOf(HasSubstr("neither --fdr-table nor --settings"), Not(HasSubstr("not compared"))));
}

TEST_F(Report, SaysWhatWasCompared) {
  search("--inter-chr --top 5 -o run.tsv");
  EXPECT_THAT(page("run.tsv --settings run.json"),
              AllOf(HasSubstr("|Pairs among 60 vectors in 300 samples, on different chromosomes only; only "
                              "the top 5 by value|"),
                    HasSubstr("not compared with shuffled data"), HasSubstr("Every edge joins different")));
  EXPECT_THAT(page("rows.tsv --settings run.json"),
              AllOf(HasSubstr("wrote 5 rows, and this result has 3"), Not(HasSubstr("not compared"))));

  search("--min-distance 2e5 --way 3 --top 5 -o run.komet");
  for (const char* arguments : {"run.komet", "run.komet --settings run.json"}) {
    EXPECT_THAT(page(arguments),
                HasSubstr("Triples among 60 vectors in 300 samples, at least 200,000 bp apart"));
  }
  shell_.expect_failure("komet report rows.tsv --settings run.json", 1, "3-way CCC run");
}

TEST_F(Report, KnowsOfTheShuffles) {
  search("--fdr 0.2 -o run.tsv");
  EXPECT_THAT(page("run.tsv --settings run.json"),
              AllOf(HasSubstr("highest false discovery rate of a class"), HasSubstr("Threshold on the score"),
                    HasSubstr("shuffled 10 times, across all the samples"),
                    HasSubstr("A pair needed 150 samples in common"), Not(HasSubstr("not compared"))));
  shell_.output(R"(sed -i '/"basis"/s/none/ancestry/; /"count"/s/1/16/' run.json)");
  EXPECT_THAT(page("run.tsv --settings run.json"), HasSubstr("within 16 sets of samples of like ancestry"));
  search("--fdr 0.2 -o run.komet");
  EXPECT_THAT(page("run.komet"),
              AllOf(HasSubstr("at a false discovery rate of at most 20%"), HasSubstr("Greatest q")));
}

TEST_F(Report, SaysWhetherCountsWereScaled) {
  shell_.output(
      "seq 120 | awk '{ printf \"g%d\", $1; for (s = 1; s <= 20; ++s) printf \",%d\", s * ($1 * s % 17); "
      "print \"\" }' >counts.csv");
  const std::string command = "komet duo counts.csv --no-header --top 5 -o run.tsv --report run.json";
  shell_.output(command);
  EXPECT_THAT(page("run.tsv --settings run.json"), HasSubstr("scaled for each sample's depth"));
  shell_.output(command + " --normalize none");
  EXPECT_THAT(page("run.tsv --settings run.json"), HasSubstr("did not scale the samples"));
}

}  // namespace
}  // namespace komet::test
