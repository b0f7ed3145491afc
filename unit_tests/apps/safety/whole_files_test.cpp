// Files that are cut, damaged or of other data.

#include <random>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/output/gzip.hpp>

#include "support/command.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

class WholeFiles : public testing::Test {
 protected:
  WholeFiles() { shell_.folder.write("in.csv", "plot,a,b,c\nP1,1,2,0\nP2,3,1,1\nP3,2,2,4\n"); }

  [[nodiscard]] std::string text_in(const std::string& bytes) const {
    detail::LineReader lines(detail::File::open(shell_.folder.write("text.gz", bytes)));
    std::string text;
    while (const auto line = lines.next()) text.append(*line).append("\n");
    return text;
  }

  [[nodiscard]] std::string gzipped(const std::string& text) const {
    shell_.folder.write("plain", text);
    return shell_.output("gzip -c plain");
  }

  static std::string bgzf(const std::string& text) {
    return detail::bgzf_blocks(text).append(detail::bgzf_end);
  }

  Shell shell_;
};

TEST_F(WholeFiles, GzipIsAnySeriesOfWholeMembers) {
  EXPECT_EQ(text_in(gzipped("a\nb") + gzipped("") + gzipped("c\n")), "a\nbc\n");
  EXPECT_EQ(text_in(bgzf("a\n") + bgzf("") + gzipped("b\n") + bgzf("c\n")), "a\nb\nc\n");
}

TEST_F(WholeFiles, NothingElseMayFollowAMember) {
  const std::string first = gzipped("a\n");
  for (const std::string& rest : {std::string("b\n"), std::string(512, '\0'), std::string("\x1F"),
                                  gzipped("b\n").substr(0, 10), gzipped("b\n").substr(1)}) {
    EXPECT_THAT([&] { return text_in(first + rest); },
                ThrowsMessage<Error>(HasSubstr(fmt::format("starts at byte {} is no whole", first.size()))));
  }
  for (const std::string& rest : {std::string(), first}) {
    EXPECT_THAT([&] { return text_in(detail::bgzf_blocks("a\n") + rest); },
                ThrowsMessage<Error>(HasSubstr("without BGZF's end marker")));
  }
}

TEST_F(WholeFiles, NoCutOrChangedByteGivesOtherText) {
  std::mt19937 random(1);
  std::string text;
  std::string bytes;
  for (int block = 0; block < 4; ++block) {
    const std::string lines = fmt::format("{}\t{}\n{}\n", random(), random(), random());
    text += lines;
    bytes += detail::bgzf_blocks(lines);
  }
  bytes += detail::bgzf_end;
  ASSERT_EQ(text_in(bytes), text);
  for (std::size_t place = 2; place < bytes.size(); ++place) {
    EXPECT_THROW(std::ignore = text_in(bytes.substr(0, place)), Error) << place;
  }
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    std::string changed = bytes;
    changed[place] = static_cast<char>(changed[place] ^ 1 << random() % 8);
    try {
      EXPECT_EQ(text_in(changed), text) << place;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("damaged")) << place;
    }
  }
}

TEST_F(WholeFiles, BlocksStateTheirSizesEvenIfNothingCompresses) {
  std::mt19937 random(2);
  std::string noise(200'000, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  const std::string bytes = bgzf(noise);
  int blocks = 0;
  const auto byte_at = [&](std::size_t place) { return static_cast<unsigned char>(bytes.at(place)); };
  for (std::size_t start = 0; start != bytes.size(); ++blocks) {
    ASSERT_EQ(bytes.substr(start + 10, 6), detail::bgzf_end.substr(10, 6));
    start += 1 + byte_at(start + 16) + 256 * byte_at(start + 17);
  }
  EXPECT_EQ(blocks, 5);
  shell_.folder.write("noise.gz", bytes);
  EXPECT_TRUE(shell_.output("gzip -dc noise.gz") == noise);
}

TEST_F(WholeFiles, EveryCompressedOutputHasTheEndMarker) {
  shell_.output(
      "komet ps in.csv -o rows.gz --histogram counts.gz --report facts.gz && komet ps in.csv --threshold "
      "0.99 "
      "-o none.gz && komet ps in.csv --matrix distance -o matrix.gz && komet network rows.gz -o blocs.gz");
  for (const char* name : {"rows.gz", "counts.gz", "facts.gz", "none.gz", "matrix.gz", "blocs.gz"}) {
    EXPECT_THAT(shell_.folder.read(name), EndsWith(std::string(detail::bgzf_end))) << name;
  }
  shell_.expect_failure("head -c -28 rows.gz | komet network -", 1, "without BGZF's end marker");
  EXPECT_EQ(shell_.output("gzip -dc rows.gz | gzip | komet network -"), shell_.output("gzip -dc blocs.gz"));
}

TEST_F(WholeFiles, ATableOfKometsEndsItsLastLine) {
  shell_.folder.write("calls.csv", "id,a,b,c,d\nx,0,2,2,0\ny,0,2,2,0\n");
  shell_.folder.write("groups.csv", "sample,group\na,ill\nb,ill\nc,well\nd,well");
  shell_.output(
      "komet ps in.csv -o rows.tsv && komet ccc calls.csv --threshold 0.5 | komet network - -o blocs.tsv && "
      "komet carriers blocs.tsv calls.csv --groups groups.csv -o carriers.tsv");
  const std::string cut = "has no line ending, so the file was cut short";
  shell_.expect_failure("head -c -3 rows.tsv | komet network -", 1, "line 4 " + cut);
  shell_.expect_failure("head -c -3 rows.tsv | komet report -", 1, cut);
  shell_.expect_failure("head -n 1 rows.tsv | head -c -1 | komet network -", 1, "line 1 " + cut);
  shell_.expect_failure("head -c -1 blocs.tsv | komet carriers - calls.csv --groups groups.csv", 1, cut);
  shell_.expect_failure("head -c -1 carriers.tsv | komet report rows.tsv --carriers -", 1, cut);
}

TEST_F(WholeFiles, ATableSavedByOthersNeedNot) {
  const std::string blocs = shell_.output("komet ps in.csv -o rows.tsv && komet network rows.tsv");
  for (const char* saving : {"tr '\\t' , < rows.tsv | head -c -1", "sed 's/$/\\r/' rows.tsv | head -c -2",
                             "cut -f 3- rows.tsv | head -c -1"}) {
    EXPECT_EQ(shell_.output(fmt::format("{} | komet network -", saving)), blocs) << saving;
  }
}

TEST_F(WholeFiles, LabelsOfOtherDataAreRefused) {
  shell_.folder.write("other.csv", "plot,a,b,c\nP3,2,2,4\nP2,3,1,1\nP1,1,2,0\n");
  shell_.output("komet convert in.csv -o x.npy && komet convert other.csv -o y.npy && cp y.npy x.npy");
  shell_.expect_failure("komet ps x.npy", 1, "x.npy.rows: it was written for other data than x.npy");
  shell_.expect_failure("rm x.npy.rows; komet ps x.npy --transpose", 1, "x.npy.columns: it was written for");
  shell_.output("cut -f 1,2 x.npy.columns > kept && mv kept x.npy.columns");
  EXPECT_EQ(shell_.output("komet ps x.npy --transpose"), shell_.output("komet ps other.csv --transpose"));
  shell_.expect_failure("truncate -s -4 y.npy.rows; komet ps y.npy", 1, "line 4 is cut short");

  shell_.output(
      "komet generate example --vectors 9 --samples 40 && komet convert example.bed -o z.bed && "
      "komet generate example --vectors 9 --samples 40 --seed 2 && cp example.bed z.bed");
  shell_.expect_failure("komet ccc z.bed", 1, "z.bed.rows: it was written for other data");
}

TEST_F(WholeFiles, LabelsOutlastCopyingAndEditing) {
  shell_.output(
      "komet convert in.csv -o x.npy && sed -i s/P1/Q1/ x.npy.rows in.csv && touch -d 2001-01-01 x.npy.*");
  const std::string rows = shell_.output("komet ps in.csv");
  const Result checked = shell_.run("komet ps x.npy");
  EXPECT_EQ(checked.out, rows);
  EXPECT_THAT(checked.error, Not(HasSubstr("older")));

  shell_.folder.write("x.npy.rows", "id\nQ1\nP2\nP3");
  EXPECT_THAT(shell_.run("komet ps x.npy").error, Not(HasSubstr("older")));
  const Result unchecked = shell_.run("touch -d 2001-01-01 x.npy.rows; komet ps x.npy");
  EXPECT_EQ(unchecked.out, rows);
  EXPECT_THAT(unchecked.error,
              AllOf(HasSubstr("3 labels taken from x.npy.rows"), HasSubstr("older than x.npy")));
}

}  // namespace
}  // namespace komet::test
