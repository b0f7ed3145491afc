#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"
#include "support/launcher.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* edges =
    "i\tj\tid_i\tid_j\tchrom_i\tpos_i\tchrom_j\tpos_j\tallele_i\tallele_j\tvalue\tn\n"
    "0\t1\ta\tb\t1\t100\t1\t250\tA\tC\t0.75\t9\n"
    "0\t1\ta\tb\t1\t100\t1\t250\tG\tT\t0.6\t9\n"
    "1\t4\tb\te\t1\t250\t2\t100000\tT\tG\t0.7\t9\n";
constexpr const char* listed_blocs = "bloc\tid\tallele\n1\ta\tG\n1\tb\tT\n1\te\tG\n2\ta\tA\n2\tb\tC\n";

class AnalysisCommand : public testing::Test {
 protected:
  AnalysisCommand() { shell_.folder.write("edges.tsv", edges); }

  void generate(const std::string& name) const {
    shell_.output(fmt::format("komet generate {} --vectors 60 --samples 300", name));
  }

  Shell shell_;
};

TEST_F(AnalysisCommand, NetworkListsBlocsAndTheirSpans) {
  EXPECT_EQ(shell_.output("komet network edges.tsv --bloc-table sizes.tsv --export net.abc"), listed_blocs);
  EXPECT_EQ(shell_.folder.read("sizes.tsv"),
            "bloc\tnodes\tedges\tdensity\tmean_value\tchromosomes\tchrom\tstart\tend\tspan\n"
            "1\t3\t2\t0.666667\t0.65\t2\tNA\tNA\tNA\tNA\n2\t2\t1\t1\t0.75\t1\t1\t100\t250\t150\n");
  EXPECT_EQ(shell_.folder.read("net.abc"), "a:A\tb:C\t0.75\na:G\tb:T\t0.6\nb:T\te:G\t0.7\n");
  // As in a run, the float nearest to 0.6 is above it, and that nearest to 0.7 is not.
  EXPECT_EQ(shell_.output("komet network edges.tsv --threshold 0.6"), listed_blocs);
  EXPECT_EQ(rows_of(shell_.output("komet network edges.tsv --threshold 0.7")).size(), 2);
}

TEST_F(AnalysisCommand, NetworkReadsAResultThatWasSavedAgain) {
  for (const char* change : {"gzip", R"(tr '\t.\n' ';,\r')", R"(sed '1i My edges, second try' | tr '\t' ,)",
                             R"(awk 'NR > 1 { printf "\"%d\"\t", NR } 1' | sed s/100000/1e+05/)",
                             "(read -r header; echo \"$header\"; tac)", "sed '1h; 2G'"}) {
    EXPECT_EQ(shell_.output(fmt::format("cat edges.tsv | {} | komet network -", change)), listed_blocs)
        << change;
  }
}

TEST_F(AnalysisCommand, NetworkRefusesDamageAndLosesNothing) {
  shell_.folder.write("out.tsv", "older");
  shell_.expect_failure("head -c -8 edges.tsv | komet network - -o out.tsv", 1, "line 4 has no line ending");
  shell_.expect_failure("sed s/0.75/high/ edges.tsv | komet network - -o out.tsv", 1,
                        "line 2: 'high' in the column value");
  shell_.expect_failure(R"(sed 's/\te\t/\ta\t/' edges.tsv | komet network - -o out.tsv)", 1,
                        "'a' is vector 4 here");
  shell_.expect_failure("komet network out.tsv", 1, "not a result of komet");
  shell_.expect_failure("komet network edges.tsv -o edges.tsv", 2, "would overwrite");
  shell_.expect_failure("komet network edges.tsv --export net.dot", 2, ".graphml");
  EXPECT_EQ(shell_.folder.read("out.tsv"), "older");
  EXPECT_THAT(shell_.file_names(), testing::ElementsAre("edges.tsv", "out.tsv"));
}

TEST_F(AnalysisCommand, AStoreGivesTheNetworkOfItsText) {
  generate("example expression");
  for (const char* search : {"ccc example.bed --top 50", "duo expression.npy --top 50",
                             "ps expression.npy --top 50", "ccc example.bed --way 3 --top 50"}) {
    shell_.output(fmt::format("rm -rf run.komet; komet {0} -o run.komet && komet {0} -o run.tsv", search));
    const auto network = [&](const char* run) {
      return shell_.output(fmt::format("komet network {} --export net.gml && sort net.gml", run));
    };
    EXPECT_THAT(network("run.tsv"), AllOf(HasSubstr("edge [ source"), network("run.komet"))) << search;
  }
}

TEST_F(AnalysisCommand, LabelsStayText) {
  shell_.folder.write("in.csv", "plot,a,b\n\"<script>\"\"x\"\"</script>\",1,2\n\"#é&amp;\ty\",1,2\n");
  shell_.output(
      "komet ps in.csv -o run.tsv --report run.json && komet network run.tsv --export net.graphml --export "
      "net.gml "
      "--export net.abc && komet report run.tsv --settings run.json --title '<script>' -o page.html");
  for (const char* file : {"net.graphml", "net.gml", "page.html"}) {
    EXPECT_THAT(shell_.folder.read(file),
                AllOf(HasSubstr("&lt;script&gt;&quot;x&quot;&lt;/script&gt;"),
                      HasSubstr("#&#233;&amp;amp;&#9;y"), Not(HasSubstr("<script"))));
  }
  EXPECT_EQ(shell_.folder.read("net.abc"), "<script>\"x\"</script>\t%23é&amp;%09y\t1.0\n");
}

TEST_F(AnalysisCommand, FdrPicksAThresholdThatNoTuningChanges) {
  generate("example expression");
  for (const char* search :
       {"ccc example.bed", "duo expression.npy", "ps expression.npy", "ccc example.bed --way 3"}) {
    const std::string command =
        fmt::format("komet {} --fdr 0.3 --permutations 3 --fdr-table fdr.tsv", search);
    const std::string rows = shell_.output(command + " --threads 1");
    const std::string table = shell_.folder.read("fdr.tsv");
    std::size_t kept = 0;
    for (const Row& row : rows_of(table)) {
      if (row.at("used") != "1") continue;
      kept += std::stoul(row.at("real_edges"));
      if (row.contains("class")) continue;
      const std::string by_value =
          shell_.output(fmt::format("komet {} --threshold {}", search, row.at("threshold")));
      EXPECT_EQ(rows_of(by_value).size(), kept);
    }
    EXPECT_GT(kept, 0) << search;
    EXPECT_EQ(rows_of(rows).size(), kept);

    EXPECT_EQ(shell_.output(command + " --threads 2 --memory 64K"), rows);
    EXPECT_EQ(shell_.folder.read("fdr.tsv"), table);
    shell_.output(command + " --seed 2");
    EXPECT_NE(shell_.folder.read("fdr.tsv"), table);
  }
}

#ifdef KOMET_WITH_MPI
TEST_F(AnalysisCommand, FdrIsTheSameOnAnyRanks) {
  if (!has_launcher()) GTEST_SKIP() << "there is no mpiexec";
  generate("example");
  shell_.output("awk '{ print $2, NR % 3 }' example.fam >groups.txt");
  const std::string command =
      "komet ccc example.bed --fdr 0.3 --permutations 2 --groups groups.txt --fdr-table fdr.tsv";
  const std::string expected = shell_.output(command + " && cat fdr.tsv && rm fdr.tsv");
  for (const char* grid : {"3,1,1", "1,3,1"}) {
    EXPECT_EQ(shell_.output(
                  fmt::format("{} {} --grid {} && cat fdr.tsv && rm fdr.tsv", launcher(3), command, grid)),
              expected);
  }
}
#endif

TEST_F(AnalysisCommand, FdrSaysWhenNoThresholdReachesIt) {
  generate("example");
  const Result result = shell_.run(
      "komet ccc example.bed --way 3 --fdr 1e-4 -q -o run.tsv --fdr-table fdr.tsv --report run.json");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.error, HasSubstr("no threshold reaches --fdr 0.0001"));
  EXPECT_EQ(shell_.output("komet network run.tsv | tee blocs.tsv"), "bloc\tid\tallele\n");
  EXPECT_EQ(rows_of(shell_.output("komet carriers blocs.tsv example.bed --groups example.fam")).size(), 0);
  EXPECT_THAT(shell_.output("komet report run.tsv --fdr-table fdr.tsv --settings run.json"),
              HasSubstr("No threshold reaches a false discovery rate of 0.01%"));

  shell_.expect_failure("komet ccc example.bed --fdr 5", 2, "0.05");
  shell_.expect_failure("komet ccc example.bed --fdr 0.05 --threshold 0.7", 2, "leave out --threshold");
  shell_.expect_failure("komet ccc example.bed --top 1 --seed 3", 2, "give --fdr");
  shell_.expect_failure("echo s0,a >g.csv; komet ccc example.bed --fdr 0.1 --groups g.csv --fdr-table g.csv",
                        2, "overwrite");
}

TEST_F(AnalysisCommand, CarriersComparesGroups) {
  shell_.folder.write("in.csv", "gene,p,q,r,s,t,u\na,1,2,3,4,5,6\nb,1,3,2,4,6,5\n");
  shell_.folder.write("blocs.tsv", "bloc\tid\tallele\n1\ta\thigh\n1\tb\thigh\n");
  shell_.folder.write("groups.csv", "p,x\nq,x\nr,y\ns,y\nt,z\nu,z\n");
  const std::string command = "komet carriers blocs.tsv in.csv --groups groups.csv --quantile 1/3";
  EXPECT_THAT(shell_.output(command), HasSubstr("\n1\t2\tz\t2\t2\tall others\t0\t4\t45\t"));
  EXPECT_THAT(shell_.output(command + " --reference x"),
              AllOf(HasSubstr("\tz\t2\t2\tx\t0\t2\t25\t"), HasSubstr("\ty\t0\t2\tx\t0\t2\tNA\t")));
  shell_.expect_failure(command + " --reference w", 1, "no group 'w'");
  shell_.expect_failure(command + " -o c.tsv && komet report edges.tsv --carriers c.tsv", 1,
                        "its bloc 1 is not that of");
  shell_.expect_failure("sed -i s/^b/c/ in.csv; " + command, 1, "it has no 'b'");
}

using PublicGenotypes = WithTestData;

TEST_F(PublicGenotypes, GiveBlocBustersBlocsAndCarriers) {
  using Members = std::set<std::string>;
  std::map<int, std::pair<Members, std::string>> theirs;
  std::ifstream listing(data_path("data/genotypes/eur.blocbuster_carriers.txt"));
  int bloc = 0;
  for (std::string line; std::getline(listing, line);) {
    std::string first;
    std::string second;
    std::string third;
    if (!(std::istringstream(line) >> first >> second >> third) || first == "Number") continue;
    if (first == "Bloc") {
      bloc = std::stoi(second);
    } else if (second == "Cases" || second == "Controls") {
      theirs[bloc].second += first + " ";
    } else {
      theirs[bloc].first.insert(third + second);
    }
  }

  const Shell shell;
  const std::string carriers =
      shell.output(fmt::format("komet ccc '{0}.bed' --threshold 0.7 | komet network - -o blocs.tsv && "
                               "komet carriers blocs.tsv '{0}.bed' --groups '{0}.fam' --group-column 5",
                               data_path("data/genotypes/eur").native()));
  std::map<int, std::pair<Members, std::string>> ours;
  for (const Row& row : rows_of(shell.folder.read("blocs.tsv"))) {
    ours[std::stoi(row.at("bloc"))].first.insert(row.at("id") + row.at("allele"));
  }
  for (const Row& row : rows_of(carriers)) ours[std::stoi(row.at("bloc"))].second += row.at("carriers") + " ";

  const auto unnumbered = [](const auto& numbered) {
    std::map<Members, std::string> counts;
    for (const auto& entry : numbered) counts.insert(entry.second);
    return counts;
  };
  EXPECT_EQ(ours.size(), 185);
  EXPECT_EQ(unnumbered(ours), unnumbered(theirs));
}

}  // namespace
}  // namespace komet::test
