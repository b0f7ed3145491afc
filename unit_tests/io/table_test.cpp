#include <cmath>
#include <cstring>
#include <random>

#include <fmt/format.h>
#include <zlib.h>

#include <komet/io/detail/files/line_reader.hpp>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

using namespace std::string_literals;

class Table : public testing::Test {
 protected:
  Input<double> open(std::string_view text, const InputOptions& options = {}) const {
    return open_abundances<double>(folder.write("in.csv", text), options);
  }

  /// The rows 4 0 2.5 and 1 3 2.
  void expect_clean(std::string_view text, const Strings& ids = {"x", "y"},
                    const InputOptions& options = {}) const {
    SCOPED_TRACE(text);
    const auto input = open(text, options);
    EXPECT_EQ(read_all(*input.source), std::vector<double>({4, 0, 2.5, 1, 3, 2}));
    EXPECT_EQ(input.labels.ids, ids);
  }

  void expect_refused(std::string_view text, const Strings& parts, const InputOptions& options = {}) const {
    SCOPED_TRACE(text);
    expect_refusal([&] { open(text, options); }, parts);
  }

  ScratchFolder folder;
};

TEST_F(Table, ReadsWhatProgramsSave) {
  for (const char* text : {
           "place,a,b,c\nx,4,0,2.5\ny,1,3,2\n",
           "\xEF\xBB\xBF\"place\",\"a, 1\",b,c\r\n\"x\",\"4\",0,2.5\r\ny,1,3,2",
           "place,a,b,c\rx,4,0,2.5\ry,1,3,2\r",
           "a\tb\tc\nx\t4\t0\t2.5\ny\t1\t3\t2\n",
           ",0,1,2\nx,4.0,-0.0,25e-1\ny,+1,3,2\n",
           "101\t102\t103\nx\t4\t0\t2.5\ny\t1\t3\t2\n",
           "Species name,101,102,103\nx,4,0,2.5\ny,1,3,2\n",
           "\"a\" \"b, c\" \"d\"\n\"x\" 4 0 2.5\n\"y\" 1 3 2\n",
           "sep=;\nplace;a;b;c\nx;4;0;2.5\ny;1;3;2\n",
           "Survey,,,,\n,,,,\nplace,a,b,c,\nx,4,0,2.5,\n\ny,1,3,2,\n,,,,\n",
           "place,a,b,c\nx,4,0,2.5,\ny,1,3,2,\n",
           "# made, by, a, tool\nid, a, b, c\n# first\nx, 4, 0, 2.5\n# one, more, to, go\ny, 1, 3, 2\n",
           "# From biom\n#OTU ID\t1\t2\t3\ttaxonomy\nx\t4\t0\t2.5\tk; p\ny\t1\t3\t2\t\n",
       }) {
    expect_clean(text);
  }
}

TEST_F(Table, LabelsStayText) {
  expect_clean(",a,b,c\n007,4,0,2.5\n1e3,1,3,2\n", {"007", "1e3"});
  expect_clean("gene_id,a,b,c\n10,4,0,2.5\n11,1,3,2\n", {"10", "11"});
  expect_clean("id,a,b,c\n\"two\nlines\",4,0,2.5\n\"a\t\"\"b\"\"\",1,3,2\n", {"two\nlines", "a\t\"b\""});
  expect_clean("id,a,b,c\n3\" pot,4,0,2.5\n#2,1,3,2\n", {"3\" pot", "#2"});
  expect_clean("id,a,b,c\n,4,0,2.5\n0,1,3,2\n", {"0", "0_2"});
  EXPECT_EQ(open("id,a\nx,1\nx,1\nx_2,1\nx,1\n").labels.ids, Strings({"x", "x_3", "x_2", "x_4"}));
}

TEST_F(Table, AnUnclearTableNamesTheFlagThatSettlesIt) {
  const char* bare = "4,0,2.5\n1,3,2\n";
  expect_refused(bare, {"line 1", "--no-header"});
  expect_refused(bare, {"first column", "--no-row-labels"}, {.header = false});
  expect_clean(bare, {"0", "1"}, {.header = false, .row_labels = false});
  expect_clean("# a,b,c\n"s + bare, {"0", "1"}, {.row_labels = false});
  expect_refused("a,b,c\n"s + bare, {"--row-labels"});
  expect_refused("x,4,O,2.5\ny,1,3,2\n", {"--no-header"});
  expect_clean("day,1,2,3\n7,4,0,2.5\n8,1,3,2\n", {"7", "8"}, {.header = true, .row_labels = true});

  const char* european = "id;a;b;c\nx;4;0;2,5\ny;1;3;2\n";
  expect_refused(european, {"line 2", "'2,5'", "--decimal-comma"});
  expect_clean(european, {"x", "y"}, {.decimal_comma = true});
  expect_refused("id;a\nx;1.23\n", {"'1.23'", "decimal mark"}, {.decimal_comma = true});

  const char* with_commas = "id;a, L.;b;c\nx;4;0;2,5\ny;1,0;3;2\n";
  expect_refused(with_commas, {"--delimiter ';'"});
  expect_clean(with_commas, {"x", "y"}, {.decimal_comma = true});

  const char* barred = "a|b|c\nx|4|0|2.5\ny|1|3|2\n";
  expect_refused(barred, {"--delimiter"});
  expect_clean(barred, {"x", "y"}, {.delimiter = '|'});

  const char* marked = "#day,1,2,3\nx,4,0,2.5\ny,1,3,2\n";
  expect_refused(marked, {"--header"});
  expect_clean(marked, {"x", "y"}, {.header = true});
  expect_refused("x,4,0\ny,1,3,2\n", {"--no-header"});

  const char* titled = "Survey, spring\nid,a,b,c\nx,4,0,2.5\ny,1,3,2\n";
  expect_refused(titled, {"--skip-lines"});
  expect_clean(titled, {"x", "y"}, {.skip_lines = 1});

  const char* annotated = "id,a,note,b,c\nx,4,wet,0,2.5\ny,1,dry,3,2\n";
  expect_refused(annotated, {"line 2", "'wet'", "--drop-column 'note'"});
  expect_refused(annotated, {"'notes' matches no column"}, {.drop_columns = {"notes"}});
  expect_clean(annotated, {"x", "y"}, {.drop_columns = {"note"}});
}

TEST_F(Table, NumberedLabelsAreNotValues) {
  const char* from_pandas = ",plot,a,b,c\n0,101,4,0,2.5\n1,102,1,3,2\n";
  expect_clean(from_pandas, {"101", "102"});
  EXPECT_EQ(counts_of(open(from_pandas).notes), NoteCounts({{"row_number_columns", 1}}));
  expect_clean("Plot.No\ta\tb\tc\n1\t101\t4\t0\t2.5\n2\t102\t1\t3\t2\n", {"101", "102"});

  const char* nested = "site,plot,a,b,c\nx,1,4,0,2.5\ny,2,1,3,2\n";
  expect_refused(nested, {"column 2", "--drop-column 'plot'", "--as-data"});
  expect_clean(nested, {"x", "y"}, {.drop_columns = {"plot"}});
  expect_clean("crop,IA,ID,IL\nx,4,0,2.5\ny,1,3,2\n", {"x", "y"}, {.row_labels = true});
}

TEST_F(Table, AnnotationsAreNotValues) {
  expect_clean(
      "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\tc\n"
      "x\t1;1\t5;9\t7;12\t+;+\t7\t4\t0\t2.5\ny\t2\t3\t8\t-\t6\t1\t3\t2\n");
  const char* measured = "gene,Length,b,c\nx,4,0,2.5\ny,1,3,2\n";
  expect_refused(measured, {"column 2", "--drop-column 'Length'", "--as-data"});
  expect_clean(measured, {"x", "y"}, {.row_labels = true});
  EXPECT_EQ(open(measured, {.drop_columns = {"Length"}}).samples, Strings({"b", "c"}));
}

TEST(Lines, PastTheLimitsAreRefused) {
  const auto endless = [](char letter) {
    return detail::LineReader("endless", [letter](std::span<char> buffer) {
      std::memset(buffer.data(), letter, buffer.size());
      return std::ssize(buffer);
    });
  };
  expect_refusal([&] { endless('x').next(); }, {"line 1", "limit of 268435456 bytes"});
  expect_refusal([&] { endless('\n').check_cell_count(detail::max_line_cells + 1); }, {"16777216 cells"});
}

TEST_F(Table, AnEmptyRowDoesNotShiftTheNumbersOfUnlabelledRows) {
  expect_refused("a,b,c\n4,0,2.5\n,,\n1,3,2\n", {"line 3", "write NA"}, {.row_labels = false});
  expect_clean("a,b,c\n4,0,2.5\n\n1,3,2\n,,\n", {"0", "1"}, {.row_labels = false});
  expect_clean("id,a,b,c\nx,4,0,2.5\n,,,\ny,1,3,2\n");
}

TEST_F(Table, BadRowsAndCellsAreNamed) {
  const std::string start = "id,a,b\n\nx,1,2\n";
  expect_refused(start + "y,1\n", {"in.csv", "line 4", "row 'y'", "2 cells", "line 1 has 3"});
  expect_refused(start + "y,1,2,3\n", {"line 4", "4 cells"});
  expect_refused(start + "y,1,2x\n", {"in.csv", "line 4", "row 'y'", "column 'b'", "'2x' is not a number"});
  expect_refused(start + "y,1,1e999\n", {"range of a double"});
  expect_refused(start + "y,-3,2\n", {"column 'a'", "'-3'", "non-negative"});
  expect_refused(start + "y,Inf,2\n", {"infinite"});
  expect_refused(start + "y,,2\n", {"empty cell", "--na-as-zero"});
  expect_refused(start + "\"y,1,2\n", {"line 4", "never closed"});
  expect_refused(start + "\"y,1,2\n\"z\",1,2\n", {"line 4", "quote"});
  expect_refused("", {"no rows"});
  expect_refused("id,a,b\n", {"no rows"});
  expect_refused("\xFF\xFEi\0d\0"s, {"UTF-8"});
  expect_refusal([&] { open_abundances<float>(folder.write("big.csv", start + "y,1e60,2\n")); },
                 {"--precision double"});
}

TEST_F(Table, MissingCellsAreZeroOnRequest) {
  const auto input = open("id,a,b,c\nx,NA,,-0\ny,nan,#N/A,1\n", {.na_as_zero = true});
  const std::vector<double> values = read_all(*input.source);
  EXPECT_EQ(values, std::vector<double>({0, 0, 0, 0, 0, 1}));
  EXPECT_FALSE(std::signbit(values[2]));
  EXPECT_EQ(counts_of(input.notes), NoteCounts({{"missing_cells", 4}}));
}

TEST_F(Table, DoubtfulRowsAreNoted) {
  EXPECT_EQ(counts_of(open("Title\nid,a,b\n#1,1,1\nx,1,1\n").notes),
            NoteCounts({{"title_lines", 1}, {"marked_rows", 1}}));
}

TEST_F(Table, TotalsAreNotReadAsData) {
  expect_refused("id,a\nx,1\ny,2\nTotal,3\n", {"--drop-row 'Total'"});
  expect_refused("id,a,All\nx,1,1\nAll,1,1\n", {"--drop-column 'All'"});
  expect_clean("id,a,b,c\nAML,4,0,2.5\nALL,1,3,2\n", {"AML", "ALL"});
  const char* summed = "id,a,b,c,Sum\nx,4,0,2.5,6.5\ny,1,3,2,6\n";
  expect_refused(summed, {"--drop-column 'Sum'"});
  expect_clean(summed, {"x", "y"}, {.drop_columns = {"Sum"}});
}

TEST_F(Table, AlleleCountsAreGenotypes) {
  const auto input = open_genotypes(folder.write("in.csv", "id,a,b,c,d\nx,0,1,2,NA\ny,2.0,,0,1\n"));
  EXPECT_EQ(calls_of(*input.source), Strings({"012.", "2.01"}));
  EXPECT_THAT(input.labels.alleles[1], testing::ElementsAre("0", "1"));
  expect_refusal([&] { open_genotypes(folder.write("in.csv", "id,a\nx,1.00000001\n")); },
                 {"line 2", "komet duo", "komet ps"});
}

TEST_F(Table, RoundTripsEitherWayUnderAnyBudget) {
  constexpr Index rows = 301;
  constexpr Index columns = 127;
  std::mt19937_64 random(2);
  std::vector<double> by_row(rows * columns);
  std::vector<double> by_column(rows * columns);
  std::string text = "id";
  for (Index column = 0; column < columns; ++column) text += fmt::format(",c{}", column);
  for (Index row = 0; row < rows; ++row) {
    text += fmt::format("\r\nr{}", row);
    for (Index column = 0; column < columns; ++column) {
      const double value = std::ldexp(static_cast<double>(random()), static_cast<int>(random() % 99) - 99);
      by_row[row * columns + column] = by_column[column * rows + row] = value;
      text += fmt::format(",{}", value);
    }
  }

  for (const Index memory : {1, 100'000, 1 << 30}) {
    EXPECT_TRUE(read_all(*open(text, {.memory = memory}).source, 299) == by_row);
    const auto turned = open(text, {.transpose = true, .memory = memory});
    EXPECT_TRUE(read_all(*turned.source, 100) == by_column);
    EXPECT_EQ(turned.labels.ids.back(), "c126");
  }
  expect_refused(text, {"absent"}, {.memory = 100'000, .scratch_folder = folder / "absent"});
}

TEST_F(Table, CountsLinesAcrossReads) {
  // With an odd line length, some CRLF straddles the end of a read whatever power of two its size is.
  std::string text = "id,a\r\nx,1\r\n";
  for (int line = 0; line < 300'000; ++line) text += " \r\n";
  expect_refused(text + "y,z\r\n", {"line 300003,"});
}

TEST_F(Table, ReadsGzipAndRefusesItsTruncation) {
  gzFile file = gzopen((folder / "in.tsv.gz").c_str(), "wb");
  gzputs(file, "id\ta\nx\t1\ny\t2\n");
  ASSERT_EQ(gzclose(file), Z_OK);
  EXPECT_EQ(read_all(*open_abundances<float>(folder / "in.tsv.gz").source), std::vector<float>({1, 2}));

  const std::string whole = folder.read("in.tsv.gz");
  for (std::size_t size = 2; size < whole.size(); ++size)
    expect_refused(whole.substr(0, size), {"truncated"});
}

}  // namespace
}  // namespace komet::test
