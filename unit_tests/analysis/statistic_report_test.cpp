// komet network and komet report on the results of LD and epistasis.

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/analysis/detail/report/p_tail.hpp>
#include <komet/core/p_values.hpp>
#include <komet/io/detail/store/chunk_writer.hpp>
#include <komet/io/detail/store/store_folder.hpp>

#include "support/command.hpp"
#include "support/stored_labels.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class StatisticReport : public testing::Test {
 protected:
  /// Variants lie 1,000 bp apart, and those from 1,000 on are on chromosome 2.
  static int chromosome_of(Index variant) { return variant < 1000 ? 1 : 2; }
  static Index position_of(Index variant) { return 1000 * (variant % 1000 + 1); }

  static Record pair(Index i, Index j, double value, int df = 0) {
    Record record{.i = i, .j = j, .value = static_cast<float>(value), .shared = 100};
    record.df = df & 7;
    return record;
  }

  /// `column` is `r` or `df`.
  void write_rows(const std::string& name, const std::string& column,
                  const std::vector<Record>& records) const {
    std::string text = "i\tj\tid_i\tid_j\tchrom_i\tpos_i\tchrom_j\tpos_j\tvalue\t" + column + "\tp\tn\n";
    for (const Record& record : records) {
      text += fmt::format("{0}\t{1}\tv{0}\tv{1}\t{2}\t{3}\t{4}\t{5}\t{6}\t{7}\t{8}\t100\n", record.i,
                          record.j, chromosome_of(record.i), position_of(record.i), chromosome_of(record.j),
                          position_of(record.j), static_cast<float>(record.value),
                          record.df > 0 ? record.df : correlation_of(record), p_value_of(record));
    }
    shell_.folder.write(name, text);
  }

  void write_store(detail::Manifest job, const std::vector<Record>& records) const {
    Labels labels;
    for (Index variant = 0; variant < 2000; ++variant) {
      labels.records.push_back(variant);
      labels.ids.push_back(fmt::format("v{}", variant));
      labels.chromosomes.push_back(std::to_string(chromosome_of(variant)));
      labels.positions.push_back(position_of(variant));
    }
    const std::string encoded = label_file_of(labels);
    job.vectors = 2000;
    job.samples = 100;
    job.labels_checksum = detail::checksum_of(encoded);
    job.blocks = job.units = 1;
    const auto folder = shell_.folder / (job.metric + ".komet");
    detail::make_store_folder(folder);
    job = detail::parse_manifest(detail::establish_manifest(folder, detail::manifest_text(job)), "manifest");
    detail::write_labels(folder, [&](const auto& take) { take(encoded); });
    detail::ChunkWriter writer(folder, job, {0, 1});
    writer.add(records);
    writer.commit(0, 0, 0, {});
    writer.close();
  }

  void write_settings(const std::string& metric, Index row_count,
                      const std::string& more_settings = "") const {
    shell_.folder.write(metric + ".json", fmt::format(R"({{"settings": {{"metric": "{}", "way": 2{}}},
      "input": {{"path": "in.bed", "vectors": 2000, "samples": 100, "notes": {{}}, "filters": {{"window": 5000}}}},
      "counts": {{"rows": {}}}, "seconds": {{"total": 1}},
      "interaction": {{"cases": 40, "controls": 60, "tests": 1e6, "max_p": 5e-8, "bonferroni": true,
        "inflation": 1.25, "sampled_pairs": 9000, "quantiles": [[0, 0], [2, 2.5]], "linked": 2, "sparse": null}}}})",
                                                      metric, more_settings, row_count));
  }

  /// The page's words, with a bar for each run of tags.
  [[nodiscard]] std::string words(const std::string& arguments) const {
    return shell_.output("komet report " + arguments +
                         R"( -o page.html && tr -d '\n' <page.html | )"
                         R"(sed -E 's/(<[^>]*>)+/|/g; s/&#178;/2/g; s/&#955;/lambda/g')");
  }

  /// The first picture of the last page.
  [[nodiscard]] std::string picture() const {
    const std::string page = shell_.folder.read("page.html");
    return page.substr(page.find("<svg"), page.find("</svg>") - page.find("<svg"));
  }

  StatisticReport() {
    write_rows("ld.tsv", "r", linked_);
    write_rows("epistasis.tsv", "df", interacting_);
  }

  Shell shell_;
  std::vector<Record> linked_{pair(0, 1, 0.6), pair(1, 1005, 0.3), pair(1010, 1011, 1),
                              pair(1010, 1012, 0.25), pair(1012, 1013, 0.5)};
  std::vector<Record> interacting_{pair(3, 1500, 45, 4), pair(4, 99, 40, 1), pair(7, 8, 3000, 2)};
};

TEST_F(StatisticReport, CutsFloatsAsTheRunDid) {
  // The float nearest to 0.6 is above it.
  EXPECT_EQ(shell_.output("komet network ld.tsv --threshold 0.6"),
            "bloc\tid\tallele\n1\tv0\t\n1\tv1\t\n2\tv1010\t\n2\tv1011\t\n");
  EXPECT_THAT(shell_.output("komet network epistasis.tsv --threshold 45 -o net.abc && cat net.abc"),
              "v7\tv8\t3000.0\n");
}

TEST_F(StatisticReport, MapsTheLargestBlocOrTheRegionAskedFor) {
  EXPECT_THAT(
      words("ld.tsv"),
      AllOf(HasSubstr("|LD in ld.tsv|"), HasSubstr("Linkage in 2:6000-14000, at bloc 1"),
            HasSubstr("|v1010 and v1012: r2 0.25|"), Not(HasSubstr("v0 and v1")), HasSubstr("|Mean r2|")));
  // Of the five variants there, these are the second and the third.
  EXPECT_THAT(picture(), HasSubstr(R"(<path d="M1 2v1h1v-1z" fill="#7a0c1c"><title>v1010 and v1011)"));
  EXPECT_THAT(words("ld.tsv --region CHR1:1,000-2e3"),
              AllOf(HasSubstr("|v0 and v1: r2 0.6|"), Not(HasSubstr("v1010 and"))));
  shell_.output("cut -f 1-4,9- ld.tsv >bare.tsv && sed -n '1p; 3p' ld.tsv >apart.tsv");
  EXPECT_THAT(words("bare.tsv --region 1-1005"),
              AllOf(HasSubstr("Linkage in variants 1-1005"), HasSubstr("|v1 and v1005:")));
  EXPECT_THAT(words("bare.tsv"), HasSubstr("with --region FROM-TO"));
  EXPECT_THAT(words("apart.tsv"), HasSubstr("there is no region to draw"));
}

TEST_F(StatisticReport, BinsALongRegionByItsHighestValues) {
  std::mt19937 random(7);
  std::vector<Record> records;
  for (Index i = 0; i < 900; ++i) {
    for (Index j = i + 1; j < std::min<Index>(i + 20, 900); ++j)
      records.push_back(pair(i, j, i == 600 && j == 613 ? 0.95 : static_cast<double>(random() % 500) / 1000));
  }
  write_rows("long.tsv", "r", records);
  EXPECT_THAT(words("long.tsv"), HasSubstr("drawn: 120 here"));
  EXPECT_THAT(words("long.tsv --region 1:1-1e9"),
              AllOf(HasSubstr("A column holds 6 of them"), HasSubstr("|v600 and v613: r2 0.95|")));
  const std::string drawn = picture();
  EXPECT_THAT(drawn, HasSubstr(R"(<path d="M100 102v1h1v-1z" fill="#7a0c1c">)"));
  EXPECT_LT(drawn.size(), 100'000);

  std::ranges::shuffle(records, random);
  write_rows("long.tsv", "r", records);
  shell_.output("komet report long.tsv --region 1:1-1e9 -o page.html");
  EXPECT_TRUE(picture() == drawn);
}

TEST_F(StatisticReport, RefusesWhatDoesNotApply) {
  for (const char* region : {"1", "1:5", ":1-2", "1:-5", "1:5-"})
    shell_.expect_failure(fmt::format("komet report ld.tsv --region {}", region), 2, "is not CHR:FROM-TO");
  shell_.expect_failure("komet report ld.tsv --region 1:a-9", 2, "whole number");
  shell_.expect_failure("komet report ld.tsv --region 1:9-5", 2, "ends before it starts");
  shell_.expect_failure("komet report ld.tsv --region 1-9", 2, "has positions");
  shell_.expect_failure("cut -f 1-4,9- ld.tsv | komet report - --region 1:1-9", 2, "has no positions");
  shell_.expect_failure("komet report ld.tsv --region 2:1-11000", 1, "lie in 2:6000-14000");
  shell_.expect_failure("komet report ld.tsv --region 1-2:1-11000", 1, "on chromosome '1-2'");
  shell_.expect_failure("komet report ld.tsv --region 1:1-9 --threshold 1", 1, "no row to draw");
  shell_.expect_failure("komet report epistasis.tsv --region 1:1-9", 2, "not a result of komet ld");
  write_settings("ld", 5);
  write_settings("ps", 5);
  shell_.expect_failure("komet report epistasis.tsv --settings ld.json", 1, "a run of komet ld");
  shell_.expect_failure("komet report ld.tsv --settings ps.json", 1, "2-way PS run");
  shell_.expect_failure("sed 's/\t45\t4/\t45\t0/' epistasis.tsv | komet network -", 1,
                        "line 2: its value and df");
  shell_.expect_failure("sed 's/\t0.6\t/\t6\t/' ld.tsv | komet network -", 1,
                        "line 2: its value is not from 0 to 1");
  shell_.folder.write("groups.csv", "a,x\n");
  shell_.expect_failure(
      "komet network ld.tsv -o blocs.tsv && komet carriers blocs.tsv in.bed --groups groups.csv", 1,
      "only the blocs of CCC and DUO");
}

TEST_F(StatisticReport, KeepsLabelsAsText) {
  for (const char* name : {"ld.tsv", "epistasis.tsv"}) {
    shell_.output(fmt::format(
        "sed '1!s/\tv/\t<i>/g; s/\t2\t\\([0-9]*000\\)/\t<i>\t\\1/g' {} | komet report - -o page.html", name));
    EXPECT_THAT(shell_.folder.read("page.html"), Not(HasSubstr("<i>")));
  }
}

TEST_F(StatisticReport, RanksTheRowsByPAmongAllTheTests) {
  write_settings("epistasis", 3);
  EXPECT_THAT(
      words("epistasis.tsv --settings epistasis.json"),
      AllOf(HasSubstr("|Epistasis in in.bed|"), HasSubstr("rank divided by 1,000,000 tests"),
            HasSubstr("the cut, p = 5e-08"), HasSubstr("lambda is 1.25"), HasSubstr("too small throughout"),
            HasSubstr("withheld 2 pairs in linkage"), HasSubstr("40 cases and 60 controls"),
            HasSubstr("as triangles"), Not(HasSubstr("cut by G")),
            HasSubstr(" 1e-307|v4|1:5,000|v99|1:100,000|40.0|1|2.5e-10|v3|"), Not(HasSubstr("fdr")),
            Not(HasSubstr("shuffled"))));
  EXPECT_THAT(words("epistasis.tsv --settings epistasis.json --threshold 42"), HasSubstr("cut by G"));
  EXPECT_THAT(words("epistasis.tsv"), AllOf(HasSubstr("assumes all 1,125,750 pairs of 1,501 variants"),
                                            HasSubstr("an assumed 1,125,750 tests"), Not(HasSubstr("fdr"))));
}

TEST_F(StatisticReport, KeepsExactRanksOfManyRows) {
  std::mt19937 random(11);
  std::vector<Record> records;
  std::vector<double> p_values;
  for (Index row = 0; row < 5000; ++row) {
    records.push_back(
        pair(row % 100, 100 + row / 100,
             row < 120 ? 2000 + static_cast<double>(row) : 20 + static_cast<double>(random() % 9000) / 1000,
             1 << row % 3));
    p_values.push_back(p_value_of(records.back()));
  }
  write_rows("many.tsv", "df", records);
  std::ranges::sort(p_values);
  const detail::PTail tail(detail::RunNetwork(shell_.folder / "many.tsv", {.keep_edges = true}), {});
  EXPECT_EQ(tail.strongest.front().link.value, 2119);
  ASSERT_FALSE(tail.rest.empty());
  EXPECT_LT(tail.rest.size(), 300);
  EXPECT_EQ(tail.rest.back().rank, 5000);
  for (const detail::PTail::Step& step : tail.rest) EXPECT_EQ(step.p, p_values[step.rank - 1]);
  shell_.output("komet report many.tsv -o page.html");
  EXPECT_THAT(picture(), AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
}

TEST_F(StatisticReport, DrawsTheSampleWhereThereIsNoRow) {
  write_rows("none.tsv", "df", {});
  write_settings("epistasis", 0);
  EXPECT_THAT(words("none.tsv --settings epistasis.json"),
              AllOf(HasSubstr("No pair is reported with a p of at most 5e-08"),
                    HasSubstr("random sample of 9,000 pairs")));
  EXPECT_THAT(words("none.tsv"), AllOf(HasSubstr("Give --settings"), Not(HasSubstr("Save as SVG"))));
}

TEST_F(StatisticReport, ReadsTheSettingsOfAStoreAndOfAReport) {
  write_store({.metric = "ld", .settings = {{"covariates", "3 (ab)"}, {"window", "5000 (places cd)"}}},
              linked_);
  write_settings("ld", 5, R"(, "covariates": 3, "pcs": null)");
  std::vector<std::string> pictures;
  for (const char* arguments : {"ld.komet", "ld.tsv --settings ld.json"}) {
    EXPECT_THAT(words(arguments), AllOf(HasSubstr("2,000 variants in 100 samples, at most 5,000 bp apart"),
                                        HasSubstr("adjusted for 3 covariates"), HasSubstr("|window|5,000|")));
    pictures.push_back(picture());
  }
  EXPECT_EQ(pictures[0], pictures[1]);

  write_store(
      {.metric = "epistasis",
       .settings = {{"groups", "40 cases, 60 controls (ab)"}, {"max-p", "5e-08"}, {"tests", "1000000"}}},
      interacting_);
  EXPECT_THAT(words("epistasis.komet"),
              AllOf(HasSubstr("which is 0.05 divided by"), HasSubstr("rank divided by 1,000,000 tests"),
                    HasSubstr("40 cases and 60 controls"), HasSubstr("A store has only the tail"),
                    HasSubstr("|40.0|1|2.5e-10|")));
}

}  // namespace
}  // namespace komet::test
