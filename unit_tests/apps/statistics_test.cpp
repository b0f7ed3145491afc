// komet ld and komet epistasis, as users type them.

#include <array>
#include <cmath>
#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"
#include "support/launcher.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

using testing::HasSubstr;

/// 120 variants, 10 kb apart on three chromosomes, in 1,200 samples of two populations. The first two act
/// together on the status, and the third is a near copy of the fourth.
class CaseControl : public testing::Test {
 protected:
  static constexpr int variants = 120;
  static constexpr int samples = 1200;

  CaseControl() {
    std::mt19937_64 random(61);
    const auto happens = [&](double chance) { return static_cast<double>(random() % 1000) < 1000 * chance; };
    std::vector<std::array<int, samples>> copies(variants);
    std::string bed = "\x6c\x1b\x01";
    std::string bim;
    for (int variant = 0; variant < variants; ++variant) {
      const double shift = variant < 4 ? 0 : variant % 2 == 0 ? 0.3 : -0.3;
      bed.append(samples / 4, '\0');
      for (int sample = 0; sample < samples; ++sample) {
        const double frequency = 0.5 + (sample % 2 == 0 ? shift : -shift);
        int& own = copies[variant][sample];
        own = variant == 3 && happens(0.9) ? copies[2][sample]
                                           : int{happens(frequency)} + int{happens(frequency)};
        char& four = bed[3 + (variant * samples + sample) / 4];
        four = static_cast<char>(four | std::array{3, 2, 0}[own] << 2 * (sample % 4));
      }
      bim += fmt::format("{} v{} 0 {} G A\n", 1 + variant / 40, variant, 10'000 * (1 + variant % 40));
    }
    std::string fam;
    std::string sheet = "#FID\tIID\tpopulation\tage\n";
    std::string status = "name,disease\n";
    for (int sample = 0; sample < samples; ++sample) {
      const bool is_case = happens(0.5 + 0.35 * (copies[0][sample] - 1) * (copies[1][sample] - 1));
      fam += fmt::format("f s{} 0 0 0 {}\n", sample, is_case ? 2 : 1);
      sheet += fmt::format("f\ts{}\t{}\t{}\n", sample, sample % 2, 20 + random() % 50);
      status += fmt::format("s{},{}\n", sample, is_case ? "case" : "control");
    }
    shell_.folder.write("study.bed", bed);
    shell_.folder.write("study.bim", bim);
    shell_.folder.write("study.fam", fam);
    shell_.folder.write("sheet.tsv", sheet);
    shell_.folder.write("status.csv", status);
  }

  [[nodiscard]] std::vector<std::string> pairs_of(const std::string& command) const {
    std::vector<std::string> pairs;
    for (const Row& row : rows_of(shell_.output(command)))
      pairs.push_back(row.at("id_i") + " " + row.at("id_j"));
    return pairs;
  }

  /// Rewrites the .fam with an awk statement for each line.
  void edit_fam(const std::string& statement) const {
    shell_.output(fmt::format("awk '{{ {}; print }}' study.fam > new && mv new study.fam", statement));
  }

  Shell shell_;
};

TEST_F(CaseControl, CovariatesAndComponentsTakeAncestryOutOfLd) {
  EXPECT_GT(pairs_of("komet ld study.bed --threshold 0.1").size(), 6000);
  for (const char* adjustment :
       {"--covariates sheet.tsv", "--covariates sheet.tsv --covariate population", "--pcs 1"}) {
    EXPECT_THAT(pairs_of(fmt::format("komet ld study.bed --threshold 0.1 {}", adjustment)),
                testing::ElementsAre("v2 v3"));
  }
  // The components of these four variants alone would be their linkage.
  EXPECT_THAT(pairs_of("komet ld study.bed --threshold 0.5 --pcs 1 --region 1:1-40000"),
              testing::ElementsAre("v2 v3"));
}

TEST_F(CaseControl, TheComponentsOfARegionHeedTheOtherFilters) {
  shell_.output("tail -n 30 study.bim | cut -d ' ' -f 2 > last && sed -i 's/^3 v8/X v8/' study.bim");
  EXPECT_THAT(shell_.run("komet ld study.bed --top 1 --pcs 1 --chr 1 --exclude last").error,
              HasSubstr("of 80 variants of the whole input"));
}

TEST_F(CaseControl, ThePOfLdCountsTheCovariates) {
  shell_.output("head -n 5 study.fam > five");
  const Row row =
      rows_of(shell_.output("komet ld study.bed --keep five --covariates sheet.tsv --top 400")).at(399);
  // With one degree of freedom, t is Cauchy's.
  EXPECT_NEAR(std::stod(row.at("p")), 1 - std::asin(std::abs(std::stod(row.at("r")))) / std::asin(1), 1e-5);
  EXPECT_EQ(row.at("n"), "5");
}

TEST_F(CaseControl, ASheetOfCovariatesIsReadAsPeopleSaveIt) {
  const std::string command = "komet ld study.bed --top 20 --covariates ";
  const std::string clean = shell_.output(command + "sheet.tsv");
  for (const char* saving : {R"(tail -n +2 | tr '\t' ' ')", R"(cut -f 2- | tr '\t' , | sed 's/$/\r/')",
                             R"(awk '{ print (NR > 1 ? NR - 2 : "") "," $2 "," $3 "," $4 }')",
                             R"(awk '{ print (NR > 1 ? NR - 2 : "Unnamed: 0") "," $2 "," $3 "," $4 }')",
                             R"(awk 'NR > 1 { print NR, $2, $3, $4 }' | sed 's/^/9/')",
                             R"(awk '{ print $2 ";" $3 ";" $4 (NR > 1 ? ",0" : "") }')",
                             R"((read -r header; echo "$header"; sort -r; printf 'f\tother\t1\tNA\n'))"}) {
    EXPECT_EQ(shell_.output(fmt::format("cat sheet.tsv | {} > saved.txt && {} saved.txt", saving, command)),
              clean)
        << saving;
  }
}

TEST_F(CaseControl, ABadSheetOfCovariatesIsRefused) {
  const auto refuses = [&](const char* edit, const char* words) {
    shell_.output(fmt::format(R"(awk -v OFS='\t' '{{ {}; print }}' sheet.tsv > bad.tsv)", edit));
    shell_.expect_failure("komet ld study.bed --covariates bad.tsv", 1, words);
  };
  refuses(R"(if (NR == 4) $4 = "old")",
          "bad.tsv: line 4: the covariate 'age' of 'f s2' is 'old', which is not numeric");
  refuses(R"(if (NR == 4) $4 = "NA")", "missing value");
  refuses(R"(if (NR == 4) $4 = "1,050")", "line 4: the comma in '1,050' may mark thousands");
  refuses("if (NR == 4) $4 = -9", "missing value");
  refuses(R"($5 = NR == 1 ? "other" : 1 - $3)", "bad.tsv: the covariate 'other' is collinear");
  refuses("if (NR > 1) $4 = 7", "is 7 in every sample");
  refuses("if (NR == 3) next", "no row for 1 of the input's samples ('f s1')");
  EXPECT_EQ(pairs_of("komet ld study.bed --covariates bad.tsv --keep bad.tsv --top 1").size(), 1);
  shell_.expect_failure("komet ld study.bed --covariates sheet.tsv --pcs 2", 2, "not both");
  shell_.expect_failure("komet ld study.bed --covariates sheet.tsv -o sheet.tsv", 2, "sheet.tsv");
  shell_.expect_failure("komet ld study.bed --way 3", 2, "only pairs");
}

TEST_F(CaseControl, EpistasisFindsThePlantedPairAndSaysHow) {
  const Result result = shell_.run("komet epistasis study.bed");
  const std::vector<Row> rows = rows_of(result.out);
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0].at("id_j") + " " + rows[0].at("df") + " " + rows[0].at("n"), "v1 4 1200");
  EXPECT_THAT(result.error, HasSubstr("p at most 7e-06: Bonferroni's correction of 0.05 for 7,140 tests"));
  EXPECT_THAT(result.error, HasSubstr("the inflation of G is "));
  EXPECT_THAT(shell_.run("komet epistasis study.bed --window 10000").error, HasSubstr("for 117 tests"));
  EXPECT_EQ(shell_.output("komet epistasis study.bed --groups status.csv"), result.out);
}

TEST_F(CaseControl, TheSummarySaysThatALinkedPairWasWithheld) {
  for (const char* selection : {"--max-p 1", "--top 1"}) {
    const Result result =
        shell_.run(fmt::format("komet epistasis study.bed --region 1:30000-40000 {}", selection));
    EXPECT_THAT(result.error, HasSubstr("in linkage with each other (see --keep-linked)"));
    EXPECT_THAT(result.error, HasSubstr("every pair that passed was withheld"));
  }
}

TEST_F(CaseControl, SamplesWithoutAStatusAreLeftOut) {
  shell_.output("head -n 501 status.csv > some.csv");
  const Result result = shell_.run("komet epistasis study.bed --groups some.csv --top 5");
  EXPECT_THAT(result.error, HasSubstr("700 samples with no status in some.csv left out: 's500'"));
  EXPECT_EQ(result.out, shell_.output("komet epistasis study.bed --keep some.csv --top 5"));
  edit_fam("if (NR > 500) $6 = -9");
  EXPECT_EQ(result.out, shell_.output("komet epistasis study.bed --top 5"));
}

TEST_F(CaseControl, AStatusThatCannotBeTestedIsRefused) {
  const std::string command = "komet epistasis study.bed";
  shell_.output("sed s/,case/,control/ status.csv > one.csv && sed 2s/,c/,xc/ status.csv > three.csv");
  shell_.expect_failure(command + " --groups one.csv", 1, "the status is constant");
  shell_.expect_failure(command + " --groups three.csv", 1, "has 3 groups");
  shell_.expect_failure(command + " --groups status.csv -o status.csv", 2, "status.csv");
  shell_.expect_failure(command + " --max-p 0", 2, "--max-p 0");
  shell_.output(R"(awk '{ print (NR > 1 ? $2 " " $3 " case" : "name sex status") }' sheet.tsv > sex.txt)");
  shell_.expect_failure(command + " --groups sex.txt", 1, "the status is constant");
  shell_.expect_failure("cut -d ' ' -f 1,2 sex.txt > only.txt && " + command + " --groups only.txt", 1,
                        "only the column 'sex'");
  shell_.expect_failure(
      "seq 1200 | awk '{ print $1, $1 % 2 }' > numbered.txt && komet generate counts --vectors 3 --samples "
      "1200 -q && komet duo counts.npy --fdr 0.1 --groups numbered.txt",
      1, "numbers the samples from 1 to 1200");
  edit_fam("$6 = $6 - 1");
  shell_.expect_failure(command, 1, "0 stands for unknown");
  edit_fam("$6 = 1.7");
  shell_.expect_failure(command, 1, "'s0' the phenotype '1.7'");
  edit_fam("$6 = -9");
  shell_.expect_failure(command, 1, "gives no sample a status");
  shell_.expect_failure(R"(printf 'id,a,b\nx,0,1\ny,1,2\n' > t.csv && komet epistasis t.csv)", 1,
                        "has no status");
}

TEST_F(CaseControl, AWindowEndsAtItsDistanceAndAtAChromosome) {
  EXPECT_EQ(pairs_of("komet ld study.bed --window 19999").size(), 3 * 39);
  EXPECT_EQ(pairs_of("komet ld study.bed --window 20,000").size(), 3 * (39 + 38));
  EXPECT_EQ(pairs_of("komet ld study.bed --window 20000 --min-distance 20000").size(), 3 * 38);
  EXPECT_EQ(pairs_of("komet ld study.bed --window 1e9").size(), 3 * 40 * 39 / 2);
  EXPECT_THAT(pairs_of("komet ccc study.bed --window 10000 --fdr 0.01"), testing::Contains("v2 v3"));
  shell_.expect_failure("komet ld study.bed --window 5 --inter-chr", 2, "leave one out");
  shell_.expect_failure("komet ld study.bed --window 5 --min-distance 6", 2, "no pair is both");
  shell_.expect_failure("komet ccc study.bed --window 5 --way 3", 2, "for pairs");
}

TEST_F(CaseControl, StoresThreadsAndRanksGiveTheSameBytes) {
  for (const char* search :
       {"ld study.bed --pcs 2 --threshold 0.004", "ld study.bed --covariates sheet.tsv --window 30000",
        "epistasis study.bed --max-p 0.05 --window 100000 --keep-linked", "epistasis study.bed --top 30"}) {
    SCOPED_TRACE(search);
    const std::string text = shell_.output(fmt::format("komet {} --threads 1", search));
    EXPECT_GT(rows_of(text).size(), 20);
    EXPECT_EQ(
        shell_.output(fmt::format("rm -rf run.komet && komet {0} -o run.komet --blocks 9 --phase 2/3 && "
                                  "komet {0} -o run.komet --resume --memory 300K && komet view run.komet",
                                  search)),
        text);
    EXPECT_EQ(shell_.output("komet network run.komet"),
              shell_.output(fmt::format("komet {} | komet network -", search)));
    if (has_launcher()) {
      EXPECT_EQ(shell_.output(fmt::format("{} komet {} --grid 1,3,1", launcher(3), search)), text);
    }
  }
}

TEST_F(CaseControl, AStoreIsNotResumedWithOtherCovariatesOrAnotherStatus) {
  shell_.output("komet ld study.bed --covariates sheet.tsv --top 3 -o ld.komet --phase 1/2");
  shell_.expect_failure("komet ld study.bed --pcs 2 --top 3 -o ld.komet --resume", 1, "--covariates was");
  shell_.output("komet epistasis study.bed -o tests.komet --phase 1/2");
  edit_fam("if (NR == 1) $6 = 3 - $6");
  shell_.expect_failure("komet epistasis study.bed -o tests.komet --resume", 1, "--groups was");
}

TEST_F(CaseControl, TheReportDrawsWhatTheRunsWrite) {
  EXPECT_THAT(shell_.output("komet ld study.bed --threshold 0.2 --pcs 1 -o ld.tsv --report ld.json && "
                            "komet report ld.tsv --settings ld.json -o ld.html && cat ld.html"),
              HasSubstr("1 covariate"));
  for (const char* source : {"tests.tsv --settings tests.json", "tests.komet"}) {
    EXPECT_THAT(shell_.output(fmt::format("komet epistasis study.bed -o tests.tsv --report tests.json && "
                                          "komet epistasis study.bed -o tests.komet --resume && "
                                          "komet report {} -o tests.html && cat tests.html",
                                          source)),
                HasSubstr("7,140"));
  }
}

using LdOfRealData = WithTestData;

TEST_F(LdOfRealData, LdAgreesWithPlink2) {
  // PLINK v2.0.0-a.6.9, --r2-unphased.
  const Shell shell;
  const std::vector<Row> rows = rows_of(shell.output(
      fmt::format("komet ld '{}' --threshold 0.2", data_path("data/genotypes/eur.bed").native())));
  double sum = 0;
  for (const Row& row : rows) sum += std::stod(row.at("value"));
  EXPECT_EQ(rows.size(), 4517);
  EXPECT_NEAR(sum, 2466.1784, 1e-3);
}

}  // namespace
}  // namespace komet::test
