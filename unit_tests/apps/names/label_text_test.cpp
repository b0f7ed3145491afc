#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/io/detail/output/tsv_cell.hpp>
#include <komet/io/detail/results/result_text.hpp>
#include <komet/io/detail/shell_word.hpp>

#include "support/command.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Short, so that many differ in little.
std::set<std::string> awkward_labels(std::size_t count) {
  constexpr std::array pieces{"=",        "+",         "-",        "@", "'",   "\"", "\t",   "\r",
                              "\n",       " ",         "1",        "a", "\\x", "1B", "\x1B", "\xE9",
                              "\xC3\xA9", "e\xCC\x81", "\xC2\x9B", "#", "%23", "$(", ":",    "\\"};
  std::mt19937 random(18);
  std::set<std::string> labels;
  while (labels.size() < count) {
    std::string label;
    for (auto length = 1 + random() % 4; length > 0; --length) label += pieces[random() % pieces.size()];
    labels.insert(label);
  }
  return labels;
}

TEST(LabelText, OrdinaryLabelsKeepTheirBytes) {
  for (const char* label :
       {"rs1", "-", "+", "-9", "-1.5e-3", "5'UTR", "'Gala'", "a=b", "caf\xE9", "C:\\x1"}) {
    EXPECT_EQ(detail::tsv_cell(label), label);
  }
  for (const std::string label : {"=1+1", "+A1", "-A1", "-2+3", "-inf", "@SUM(A1)", " =1", "'=1"}) {
    EXPECT_EQ(detail::tsv_cell(label), "'" + label);
  }
  EXPECT_EQ(detail::tsv_cell("\ta"), "\"'\ta\"");
  EXPECT_EQ(detail::tsv_cell("a\x1B[2J"), "'a\\x1B[2J");
}

TEST(LabelText, AnyLabelComesBackFromAResult) {
  const std::set<std::string> labels = awkward_labels(5000);
  std::string text = "id_i\tid_j\tvalue\n";
  for (const std::string& label : labels) {
    const std::string cell = detail::tsv_cell(label);
    ASSERT_THAT(cell, Not(testing::ContainsRegex("^\"? *[=@\t]|[\r\x1B]")));
    text += cell + "\thub\t1\n";
  }
  const ScratchFolder folder;
  detail::RunLabels read;
  detail::read_result_text(folder.write("run.tsv", text), read, [](std::span<const Record>) {});
  std::set<std::string> found;
  for (const detail::RunLabels::Vector& vector : read.vectors) found.insert(vector.id);
  found.erase("hub");
  EXPECT_EQ(found, labels);
}

TEST(LabelText, NoTwoNodesShareAName) {
  const Shell shell;
  std::string text = "id_i\tid_j\tallele_i\tallele_j\tvalue\nx:y\tx\tz\ty:z\t1\n";
  for (const std::string& label : awkward_labels(600)) text += detail::tsv_cell(label) + "\tx\tA\ty:z\t1\n";
  shell.folder.write("run.tsv", text + "\\xE9\tx\tA\ty:z\t1\n");
  const std::string nodes = shell.output(
      "komet network run.tsv --export n.graphml --export n.gml --export n.abc -o blocs.tsv && "
      "grep -c '<node ' n.graphml");
  EXPECT_GE(std::stoi(nodes), 602);
  for (const char* names : {R"(grep -o '<node id="[^"]*"' n.graphml)", R"(grep -o 'label "[^"]*"' n.gml)",
                            R"(tr '\t' '\n' <n.abc | grep -avx '1\.0')"}) {
    EXPECT_EQ(shell.output(fmt::format("export LC_ALL=C; {} | sort -u | wc -l", names)), nodes) << names;
  }
}

TEST(LabelText, FormulasStayTextThroughEveryCommand) {
  const Shell shell;
  shell.folder.write("in.csv", "id,=s1,@s2,s3,s4\n=a,1,2,3,9\n'=a,1,2,4,8\n-b,9,3,2,1\n");
  shell.folder.write("sheet.csv", "sample,arm\n=s1,=x\n@s2,=x\ns3,+y\ns4,+y\n");
  shell.output(
      "komet duo in.csv --threshold 0.1 -o run.tsv && komet duo in.csv --threshold 0.1 -o run.komet && "
      "komet view run.komet -o view.tsv && komet network run.tsv -o blocs.tsv && "
      "komet carriers blocs.tsv in.csv --groups sheet.csv --reference +y -o carriers.tsv && "
      "komet report run.tsv --carriers carriers.tsv -o page.html && "
      "komet ps in.csv --matrix distance -o matrix.tsv && komet convert in.csv -o in.npy");
  for (const char* file :
       {"run.tsv", "view.tsv", "blocs.tsv", "carriers.tsv", "matrix.tsv", "in.npy.rows", "in.npy.columns"}) {
    EXPECT_THAT(shell.folder.read(file),
                AllOf(HasSubstr("\t'="), Not(testing::ContainsRegex("[\t\n][-=@+]"))))
        << file;
  }
  EXPECT_THAT(shell.folder.read("page.html"), HasSubstr("=x against +y"));
  EXPECT_EQ(shell.output("komet network run.komet"), shell.folder.read("blocs.tsv"));
  EXPECT_EQ(shell.output("komet ps in.npy"), shell.output("komet ps in.csv"));
  EXPECT_THAT(shell.output("komet ps in.csv | sed -n 3p | cut -f 3,4 >list; komet ps in.csv --extract list"),
              HasSubstr("value\n0\t2\t'=a\t'-b\t"));
}

TEST(LabelText, AdviceCanBePasted) {
  const Shell shell;
  std::string script;
  std::string expected;
  for (const std::string& label : awkward_labels(300)) {
    script += fmt::format("printf '%s|' {}\n", detail::shell_word(label));
    expected += label + "|";
  }
  shell.folder.write("script", script);
  EXPECT_THAT(script, Not(HasSubstr("\x1B")));
  EXPECT_EQ(shell.output("bash script"), expected);

  shell.folder.write("in.csv", "id,1,2,3\na,1,2,3\nb,3,2,1\n");
  shell.folder.write("list", "mum's $(no),other\n1,2\n3,1\n");
  const std::string command = "komet ps in.csv --header --keep list";
  const std::string word = R"('mum'\''s $(no)')";
  shell.expect_failure(command, 1, "--list-column one of " + word);
  EXPECT_THAT(shell.output(command + " --list-column " + word), HasSubstr("a\tb\t0.5\n"));
}

TEST(LabelText, MessagesHoldNoControlCharacters) {
  EXPECT_EQ(printable("\xC3\xA9\x1B\x7F\xC2\x9B\xE9\r\n"), "\xC3\xA9\\x1B\\x7F\\xC2\\x9B\\xE9\\x0D\n");
  const Shell shell;
  shell.folder.write("in.csv", "id,s1,s2\na,1,2\nb,2,1\n");
  shell.folder.write("list",
                     "s1\nx\xC2\x9B"
                     "2J\n");
  EXPECT_THAT(shell.run("komet ps in.csv --keep list").error, HasSubstr("'x\\xC2\\x9B2J'"));
  shell.expect_failure("sed -i 1d list; komet ps in.csv --keep list", 1, "'x\\xC2\\x9B2J'");
}

}  // namespace
}  // namespace komet::test
