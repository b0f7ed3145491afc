#include <algorithm>
#include <csignal>
#include <initializer_list>
#include <string>

#include <gmock/gmock.h>

#include <komet/apps/program/option_values.hpp>
#include <komet/core/error.hpp>

#include "support/command.hpp"

namespace komet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class CommandFailure : public testing::Test {
 protected:
  CommandFailure() {
    shell_.folder.write("in.csv", "plot,a,b,c\nP1,1,2,0\nP2,3,1,1\nP3,2,2,4\n");
    shell_.folder.write("out.tsv", "older");
  }

  /// One message that holds `words`, this status, and the folder as it was.
  void expect_refusal(const std::string& script, int status, std::initializer_list<const char*> words) const {
    SCOPED_TRACE(script);
    const auto files_before = shell_.file_names();
    const Result result = shell_.run(script);
    EXPECT_EQ(result.status, status);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.error, StartsWith("komet: "));
    EXPECT_EQ(std::ranges::count(result.error, '\n'), 1) << result.error;
    for (const char* word : words) EXPECT_THAT(result.error, HasSubstr(word));
    EXPECT_EQ(shell_.file_names(), files_before);
    EXPECT_EQ(shell_.folder.read("out.tsv"), "older");
  }

  void generate_example() const { shell_.output("komet generate example --vectors 400 --samples 40"); }

  Shell shell_;
};

TEST_F(CommandFailure, MissingFile) {
  expect_refusal("komet ccc absent.bed -o out.tsv --report run.json --histogram h.tsv", 1, {"absent.bed"});
}

TEST_F(CommandFailure, BedOfTheWrongSize) {
  generate_example();
  shell_.output("printf x >> example.bed");
  expect_refusal("komet ccc example.bed -o out.tsv", 1, {"example.bed", "4003", "4004"});
}

TEST_F(CommandFailure, FileOfAnotherKind) {
  generate_example();
  expect_refusal("komet ccc example", 2, {"the .bed file"});
  expect_refusal("komet ccc example.bim", 2, {"the .bed file"});
  expect_refusal("komet ccc cohort.bgen", 2, {"--make-bed"});
  expect_refusal("komet ccc cohort.pvar.zst", 2, {"name the .pgen file"});
  expect_refusal("komet ps plots.xlsx", 2, {"plots.xlsx", "as .csv"});
}

TEST_F(CommandFailure, BadTable) {
  shell_.folder.write("ragged.csv", "plot,a,b\nP1,1,2\nP2,3\nP3,1,1\n");
  expect_refusal("komet ps ragged.csv -o new.tsv", 1, {"ragged.csv", "line 3"});
  shell_.folder.write("negative.csv", "plot,a,b\nP1,1,2\nP2,3,-4\n");
  expect_refusal("komet ps negative.csv -o out.tsv", 1, {"negative.csv", "line 3", "P2", "-4"});
  shell_.folder.write("word.csv", "plot,a,b\nP1,1,2\nP2,3,many\n");
  expect_refusal("komet ps word.csv", 1, {"word.csv", "line 3", "many"});
}

TEST_F(CommandFailure, WrongUsage) {
  expect_refusal("komet", 2, {"komet --help"});
  expect_refusal("komet pss in.csv", 2, {"pss"});
  expect_refusal("komet ps", 2, {"INPUT", "komet ps --help"});
  expect_refusal("komet ps in.csv -o out.tsv --treshold 0.5", 2, {"unknown option --treshold"});
  expect_refusal("komet ps in.csv --threshold 0.5x", 2, {"--threshold", "0.5x"});
  expect_refusal("komet ps in.csv --way 4", 2, {"--way", "2 nor 3"});
  expect_refusal("komet ps in.csv --layout rows", 2, {"--layout", "soa"});
  expect_refusal("komet ps in.csv -o out.tsv --resume", 2, {"--resume", ".komet"});
  expect_refusal("komet ps in.csv -o run.komet --phase 0/2", 2, {"--phase", "from 1 to 2"});
  expect_refusal("komet ps in.csv --grid 2,1", 2, {"--grid", "three numbers"});
  expect_refusal("komet ps in.csv --grid 2,1,1", 2, {"--grid", "number of ranks, 1"});
  expect_refusal("komet ps in.csv -o pairs.csv.gz", 2, {"pairs.csv.gz", "tab-separated"});
  expect_refusal("komet ps in.csv -o pairs.tsv.zst", 2, {"pairs.tsv.zst", ".tsv.gz"});
  expect_refusal("komet duo in.csv --quantile 0.6", 2, {"--quantile"});
  expect_refusal("komet generate example arrays -o new", 2, {"arrays", "array_missing"});
}

TEST_F(CommandFailure, SettingsAreCheckedBeforeTheInput) {
  expect_refusal("komet ccc absent.bed --kernel quantum", 2, {"quantum", "portable"});
  expect_refusal("komet ccc absent.bed --threshold 0.1,0.2", 2, {"threshold"});
  expect_refusal("komet ccc absent.bed -o absent/out.tsv", 1, {"absent/out.tsv"});
}

TEST_F(CommandFailure, OutputThatIsAnInputOrAnotherOutput) {
  generate_example();
  expect_refusal("komet ccc example.bed -o ./example.bim", 2, {"example.bim"});
  expect_refusal("komet ps in.csv >> in.csv", 2, {"in.csv"});
  expect_refusal("komet ps in.csv -o out.tsv --report out.tsv", 2, {"same file"});
}

TEST_F(CommandFailure, FullDisk) {
  expect_refusal("komet ps in.csv -o /dev/full --report run.json", 1, {"/dev/full", "disk is full"});
  expect_refusal("komet ps in.csv -o out.tsv --histogram /dev/full", 1, {"/dev/full", "disk is full"});
  expect_refusal("komet ps in.csv > /dev/full", 1, {"standard output"});
}

TEST_F(CommandFailure, FileSizeLimit) {
  generate_example();
  expect_refusal("ulimit -f 64; komet ccc example.bed --threshold 0 -o out.tsv", 1, {"out.tsv", "ulimit -f"});
  expect_refusal("ulimit -f 64; komet generate triples", 1, {"triples.bed", "ulimit -f"});
}

TEST_F(CommandFailure, TooMuchOutput) {
  shell_.output("(echo plot,a,b,c; seq -f 'P%.0f,1,2,3' 50000) > same.csv");
  expect_refusal("komet ps same.csv -o out.tsv --max-output 1G", 1,
                 {"1,249,975,000 rows", "--top", "--histogram", "--max-output"});
  expect_refusal("komet ps same.csv -o out.tsv --max-output 1M --threshold 0.5", 1,
                 {"an estimated 1,249,975,000 rows", "--top"});
  expect_refusal("komet ps same.csv -o run.komet --max-output 1G", 1, {"run.komet", "1,249,975,000 rows"});
  expect_refusal("ulimit -f 64; komet ps same.csv -o run.komet --threshold 0.5 --max-output 1T", 1,
                 {"an estimated", "ulimit -f"});
  expect_refusal("head -n 1001 same.csv | komet ps - --format csv --way 3 --max-output 1G", 1,
                 {"166,167,000 rows"});
  // Too few vectors for a trial.
  expect_refusal("head -n 1000 same.csv | komet ps - --format csv -o out.tsv --max-output 1M --threshold 0.5",
                 1, {"the first", "--top"});
}

TEST_F(CommandFailure, ClosedPipeEndsQuietly) {
  generate_example();
  const auto files_before = shell_.file_names();
  const Result result = shell_.run("(komet ccc example.bed --report run.json; echo $? >&2) | head -n 1");
  EXPECT_EQ(result.error, std::to_string(128 + SIGPIPE) + '\n');
  EXPECT_EQ(shell_.file_names(), files_before);
}

TEST_F(CommandFailure, SignalLeavesNothingBehind) {
  shell_.output("mkfifo slow.csv");
  const auto files_before = shell_.file_names();
  for (const int signal : {SIGINT, SIGTERM}) {
    // The pipe opens once komet has made its outputs and begun to read.
    const Result result = shell_.run(
        "env --default-signal komet ps slow.csv -o out.tsv --report run.json & exec 3> slow.csv; kill -" +
        std::to_string(signal) + " $!; wait $!");
    EXPECT_EQ(result.status, 128 + signal);
    EXPECT_EQ(shell_.file_names(), files_before);
    EXPECT_EQ(shell_.folder.read("out.tsv"), "older");
  }
}

TEST(OptionValues, AreReadWholeOrRefused) {
  EXPECT_EQ(app::parse_number("2/3"), 2.0 / 3.0);
  EXPECT_THAT(app::parse_numbers("9,.4,-1,1e-2"), ElementsAre(9, 0.4, -1, 0.01));
  for (const char* text :
       {"", "nan", "inf", "1/0", "1/inf", "1/", "0x10", " 1", "0.7,", "1,,2", "1e999", "1/2/3"}) {
    EXPECT_THROW(app::parse_numbers(text), UsageError) << text;
  }
  EXPECT_EQ(app::parse_size("4096"), 4096);
  EXPECT_EQ(app::parse_size("64k"), 65'536);
  EXPECT_EQ(app::parse_size("1.5GiB"), Index{3} << 29);
  for (const char* text : {"", "0", "-1M", "G", "1X", "1Mx", "1e30"}) {
    EXPECT_THROW(app::parse_size(text), UsageError) << text;
  }
  for (const char* text : {"", "0", "1.5", "11", "99999999999999999999"}) {
    EXPECT_THROW(app::parse_count(text, 1, 10), UsageError) << text;
  }
}

}  // namespace
}  // namespace komet::test
