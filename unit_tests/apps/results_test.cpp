#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/command.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

class Command : public testing::Test {
 protected:
  Command() { shell_.folder.write("in.csv", "plot,a,b,c\nx,1,2,0\ny,3,1,1\nz,2,2,4\n"); }

  [[nodiscard]] std::vector<std::string> kernels_for(const std::string& metric) const {
    const std::string info = shell_.output("komet info");
    std::istringstream lines(info.substr(info.find('\n', info.find("kernels"))));
    std::vector<std::string> kernels;
    for (std::string name, metrics, rest; std::getline(lines >> name >> metrics, rest);) {
      if (metrics.find(metric) != std::string::npos) kernels.push_back(name);
    }
    return kernels;
  }

  void expect_the_same_bytes_however_run(const std::string& metric, const std::string& arguments) const {
    const std::string command = fmt::format("komet {} {}", metric, arguments);
    const std::string expected = shell_.output(command);
    ASSERT_GT(std::ranges::count(expected, '\n'), 500) << "too few rows to make the sorter spill";
    const std::vector<std::string> kernels = kernels_for(metric);
    ASSERT_THAT(kernels, Contains("portable"));
    for (const std::string& kernel : kernels) {
      for (const char* layout : {"soa", "aos"}) {
        for (const char* resources : {"--threads 1", "--threads 3 --no-prune", "--threads 1 --memory 64K",
                                      "--threads 2 --memory 64K"}) {
          const std::string forced =
              fmt::format("{} --kernel {} --layout {} {}", command, kernel, layout, resources);
          EXPECT_TRUE(shell_.output(forced) == expected) << forced;
        }
      }
    }
  }

  Shell shell_;
};

TEST_F(Command, WritesRowsToStandardOutputAndASummaryToStandardError) {
  const Result result = shell_.run("komet ps in.csv");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out,
            "i\tj\tid_i\tid_j\tvalue\n0\t1\tx\ty\t0.5\n0\t2\tx\tz\t0.54545456\n1\t2\ty\tz\t0.61538464\n");
  EXPECT_THAT(result.error,
              AllOf(HasSubstr("3 rows of 3 values"), HasSubstr("3 compared, 0 undefined"),
                    HasSubstr("3 rows written"), HasSubstr("comparisons/s"), Not(HasSubstr("\r"))));
  EXPECT_EQ(shell_.run("komet ps in.csv --quiet").error, "");
  EXPECT_EQ(shell_.output("komet ps in.csv --threshold -1 -o out.tsv.gz && gzip -dc out.tsv.gz"), result.out);
  EXPECT_EQ(shell_.output("cat in.csv | komet ps - --format csv"), result.out);
  EXPECT_EQ(shell_.output("echo first; komet ps in.csv -o /dev/stdout"), "first\n" + result.out);
}

TEST_F(Command, PassesOnItsOptions) {
  EXPECT_EQ(shell_.output("komet ps in.csv --top 2 --precision double | cut -f 3-"),
            "id_i\tid_j\tvalue\ny\tz\t0.6153846153846154\nx\tz\t0.5454545454545454\n");
  EXPECT_EQ(shell_.output("komet ps --drop-column c in.csv --transpose | cut -f 3,4"), "id_i\tid_j\na\tb\n");

  shell_.folder.write("calls.csv", "0,1,2,1\n0,1,2,2\n");
  const std::string ccc = "komet ccc calls.csv --no-header --no-row-labels ";
  EXPECT_EQ(shell_.output(ccc + "--threshold 9,0.4,9,1.2 --param 2/3 | cut -f 5-"),
            "allele_i\tallele_j\tvalue\tn\n0\t0\t0.703125\t4\n1\t1\t0.765625\t4\n");
  EXPECT_EQ(shell_.output(ccc + "--multiplier 16 --param 0 | cut -f 7"), "value\n5\n3\n1\n7\n");

  shell_.folder.write("ranks.csv", "gene,a,b,c,d\ng,1,2,3,4\nh,4,3,2,1\n");
  const std::string duo = "komet duo ranks.csv --param 0 --top 1 ";
  EXPECT_THAT(shell_.output(duo + "--middle missing"), HasSubstr("g\th\tlow\thigh\t2\t2\n"));
  EXPECT_THAT(shell_.output(duo), HasSubstr("g\th\tlow\thigh\t1\t4\n"));
  EXPECT_THAT(shell_.output(duo + "--quantile 1/2"), HasSubstr("g\th\tlow\thigh\t2\t4\n"));
}

TEST_F(Command, ExplainsAnEmptyResultAndATie) {
  EXPECT_THAT(shell_.run("komet ps in.csv --threshold 0.9").error, HasSubstr("no value passed"));
  shell_.folder.write("same.csv", "plot,a\nx,1\ny,1\nz,1\n");
  EXPECT_THAT(shell_.run("komet ps same.csv --top 2").error, HasSubstr("inside a tie"));
}

TEST_F(Command, WritesAHistogramAndAReport) {
  shell_.folder.write("\xff.csv", shell_.folder.read("in.csv"));
  shell_.output(
      "komet ps \xff.csv --threshold 0.6 --kernel portable --threads 1 --histogram h.tsv --report r.json");
  const std::vector<Row> buckets = rows_of(shell_.folder.read("h.tsv"));
  ASSERT_EQ(buckets.size(), 1000);
  EXPECT_EQ(buckets[545], (Row{{"min", "0.545"}, {"PS", "1"}}));

  const auto report = nlohmann::json::parse(shell_.folder.read("r.json"));
  EXPECT_EQ(report.at("kernel").get<std::string>(), "portable");
  EXPECT_EQ(report.at("threads").get<int>(), 1);
  EXPECT_EQ(report.at("settings").at("threshold").dump(), "[0.6]");
  EXPECT_EQ(report.at("counts").at("rows").get<int>(), 1);
  EXPECT_DOUBLE_EQ(report.at("comparisons_per_second").get<double>(),
                   9 / report.at("seconds").at("total").get<double>());
  EXPECT_GT(report.at("peak_memory_bytes").get<double>(), 1e6);
}

TEST_F(Command, ItsPeakMemoryIsItsOwn) {
  const auto peak_after = [&](const std::string& before) {
    shell_.output(before + "exec komet ps in.csv --report r.json");
    return nlohmann::json::parse(shell_.folder.read("r.json")).at("peak_memory_bytes").get<double>();
  };
  EXPECT_LT(peak_after("large=$(seq 12000000) && "), peak_after("") + 3e7);
}

TEST_F(Command, KeepsItsThreadsWhenOpenMpPinsThem) {
  const auto threads_with = [&](const char* setting) {
    return shell_.output(fmt::format("env -u OMP_NUM_THREADS {} komet info | grep ^threads", setting));
  };
  for (const char* setting : {"OMP_PROC_BIND=spread", "OMP_PLACES=threads"}) {
    EXPECT_EQ(threads_with(setting), threads_with("-u OMP_PROC_BIND -u OMP_PLACES")) << setting;
  }
}

TEST_F(Command, HelpsWithExamples) {
  for (const char* command : {"", "ccc", "duo", "ps", "generate"}) {
    EXPECT_THAT(shell_.output(fmt::format("komet {} --help", command)),
                HasSubstr(fmt::format("Examples:\n  komet {}", command)));
  }
  EXPECT_THAT(shell_.output("komet --version"), testing::MatchesRegex("komet [0-9.]+\n"));
}

TEST_F(Command, GeneratesTheSameBytesOnAnyThreadCount) {
  const std::string generate =
      "komet generate array_missing sequencing expression counts --vectors 701 --samples 37 ";
  const std::string checksum = " && cat *.bed *.bim *.fam *.npy | cksum";
  // A fixed sum, since the bytes must also be the same on every machine.
  const std::string expected = "649076285 251428\n";
  EXPECT_EQ(shell_.output(generate + "--threads 1" + checksum), expected);
  EXPECT_EQ(shell_.output(generate + "--threads 3" + checksum), expected);
  EXPECT_NE(shell_.output(generate + "--seed 99" + checksum), expected);
}

TEST_F(Command, FindsThePlantedPairsAndNoOthers) {
  shell_.output("komet generate example expression counts -o new/data --vectors 300 --samples 2000");
  for (const char* run :
       {"ccc new/data/example.bed --threshold 0.7", "duo new/data/expression.npy --threshold 0.5",
        "ps new/data/counts.npy --threshold 0.8"}) {
    std::set<int> groups;
    for (const Row& row : rows_of(shell_.output(fmt::format("komet {}", run)))) {
      const int i = std::stoi(row.at("i"));
      const int j = std::stoi(row.at("j"));
      EXPECT_TRUE(i / 50 == j / 50 && j % 50 <= 2) << run << " found " << i << " and " << j;
      groups.insert(i / 50);
    }
    // A near copy of a rare variant stays below 0.7.
    EXPECT_GE(groups.size(), 3) << run;
  }
}

TEST_F(Command, CccIsTheSameHoweverRun) {
  shell_.output("komet generate example --vectors 131 --samples 257 --missing 0.02");
  expect_the_same_bytes_however_run("ccc", "example.bed --threshold 0.55");
}

TEST_F(Command, DuoIsTheSameHoweverRun) {
  shell_.output("komet generate expression --vectors 131 --samples 257 --missing 0.02");
  expect_the_same_bytes_however_run("duo", "expression.npy --middle missing --threshold 0.55");
}

TEST_F(Command, PsIsTheSameHoweverRun) {
  shell_.output("komet generate expression --vectors 131 --samples 257");
  expect_the_same_bytes_however_run("ps", "expression.npy --threshold 0.45");
}

using CommandOnPublicData = WithTestData;

TEST_F(CommandOnPublicData, FindsBlocBustersEdges) {
  const Shell shell;
  const std::string stem = data_path("data/genotypes/eur");
  std::map<std::set<std::string>, double> expected;
  for (const Row& row : rows_of(shell.output("cat '" + stem + ".blocbuster_edges.tsv'"))) {
    expected[{row.at("snp1") + row.at("allele1"), row.at("snp2") + row.at("allele2")}] =
        std::stod(row.at("ccc"));
  }
  ASSERT_EQ(expected.size(), 1094);
  for (const Row& row : rows_of(shell.output("komet ccc '" + stem + ".bed' --threshold 0.7"))) {
    const auto edge =
        expected.extract({row.at("id_i") + row.at("allele_i"), row.at("id_j") + row.at("allele_j")});
    ASSERT_FALSE(edge.empty()) << row.at("id_i") << ' ' << row.at("id_j");
    EXPECT_NEAR(std::stod(row.at("value")), edge.mapped(), 1e-6);
  }
  EXPECT_EQ(expected.size(), 0);
}

TEST_F(CommandOnPublicData, AgreesWithVeganOnBarroColorado) {
  const std::string table = data_path("data/tables/BCI.csv");
  for (const auto& [precision, tolerance] : {std::pair{"single", 1e-7}, {"double", 1e-10}}) {
    const auto rows = rows_of(Shell().output(fmt::format("komet ps '{}' --precision {}", table, precision)));
    ASSERT_EQ(rows.size(), 50 * 49 / 2);
    EXPECT_NEAR(std::stod(rows[0].at("value")), 0.7293318233, tolerance);
    double sum = 0;
    for (const Row& row : rows) sum += std::stod(row.at("value"));
    EXPECT_NEAR(sum, 667.2834887063, 100 * tolerance);
  }
}

}  // namespace
}  // namespace komet::test
