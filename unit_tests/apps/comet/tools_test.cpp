#include "runs.hpp"

namespace komet::test {
namespace {

using testing::HasSubstr;

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

using CometToolCases = WithTestData;

TEST_F(CometToolCases, GiveCometsBytes) {
  const Shell shell;
  shell.output(fmt::format("cp '{}'/* .", data_path("cases/comet/tped_ccc2_pipeline").native()));
  for (const auto& [tool, theirs] :
       {std::pair("preprocess ccc input.tped", "input.bin"),
        std::pair("line_labels.sh input.tped", "line_labels.txt"),
        std::pair("allele_labels.sh input.tped", "allele_labels.txt"),
        std::pair("postprocess ccc 2 allele_labels.txt line_labels.txt out_0.bin", "postprocessed.txt")}) {
    shell.output(fmt::format("komet comet {} ours", tool));
    EXPECT_EQ(shell.folder.read("ours"), shell.folder.read(theirs)) << tool;
  }
}

class CometTools : public testing::Test {
 protected:
  /// What a tool writes, given this as the file `in`.
  [[nodiscard]] std::string made(const std::string& tool, const std::string& input) const {
    shell_.folder.write("in", input);
    shell_.output("komet comet " + tool + " in out");
    return shell_.folder.read("out");
  }

  void expect_refusal(const std::string& tool, const std::string& input, const char* message) const {
    shell_.folder.write("in", input);
    const Result result = shell_.run("komet comet " + tool + " in refused");
    EXPECT_NE(result.status, 0) << tool;
    EXPECT_THAT(result.error, HasSubstr(message));
    EXPECT_FALSE(shell_.file_names().contains("refused")) << tool;
  }

  Shell shell_;
};

TEST_F(CometTools, PreprocessPacksAsCometDoes) {
  EXPECT_EQ(made("preprocess ccc", "1 a 0 1 T T A T 0 0 A A T A\n"), "\x27\x01");
  EXPECT_EQ(made("preprocess duo", "1 a 0 1 2 1 0 2 2\n"), "\x61\x01");
  EXPECT_EQ(made("preprocess czekanowski_single", "1 a 0 1 0.1 2\n"), bytes_of<float>({0.1F, 2}));
  EXPECT_EQ(made("preprocess czekanowski_double", "1 a 0 1 0.1 2\n"), bytes_of<double>({0.1, 2}));
  EXPECT_EQ(made("preprocess czekanowski_single --na-as-zero", "1 a 0 1 NA 2\n"), bytes_of<float>({0, 2}));
}

TEST_F(CometTools, AllAgreeOnTheLinesOfAnUntidyFile) {
  const std::string tped =
      "1 a 0 1  G G A G\r\n\r\n# note\n1 long 0 2 0 0 0 0\n1 c 0 3 C C C C\n1 d 0 4 AT AT A AT";
  EXPECT_EQ(made("preprocess ccc", tped), bytes_of<char>({7, 10, 0, 7}));
  EXPECT_EQ(made("line_labels", tped), "a   \nlong\nc   \nd   \n");
  EXPECT_EQ(made("allele_labels", tped), "AG\n00\nCC\nA AT\n");
  EXPECT_EQ(made("line_indices", tped), bytes_of<std::int64_t>({0, 27, 46, 62}));
}

TEST_F(CometTools, RefuseWhatCometMisreads) {
  expect_refusal("preprocess czekanowski_single", "1 a 0 1 NA 2\n", "missing value");
  expect_refusal("preprocess ccc", "1 a 0 1 A A A G\n1 b 0 2 A A\n", "line 2");
  expect_refusal("preprocess ccc", "1 a 0 1 A A A G\n1 b 0 2 A C G G\n1 c 0 3 A A A A\n", "site 2");
  expect_refusal("allele_labels", "1 a 0 1 A C G G\n", "more than two alleles");
  expect_refusal("line_labels", "a,b\n", "give a .tped");
  expect_refusal("line_indices", "", "empty");
  expect_refusal("preprocess pearson", "", "czekanowski_single");
  expect_refusal("preprocess", "", "usage: komet comet preprocess");
  expect_refusal("process", "", "--help");
}

TEST_F(CometTools, PostprocessNamesTheVectorsInFallingOrder) {
  shell_.folder.write("ids", "a  \n{}%s\n007\n");
  shell_.folder.write("alleles", "AG\nCC\nA AT\n");
  constexpr std::uint32_t half = 0x3F00'0000;
  const auto words = bytes_of<std::uint32_t>;
  EXPECT_EQ(made("postprocess ccc 3 alleles ids", words({3, 5, 0, half})),
            "2 1 1 1 0 0 007_AT {}%s_X a_A 0.500000\n");
  EXPECT_EQ(made("postprocess czekanowski 2 unused ids", words({0, 2, half})), "2 0 007 a 0.500000\n");
  EXPECT_EQ(made("postprocess duo 2 alleles ids", ""), "");

  expect_refusal("postprocess ccc 2 alleles ids", words({3, 5, 0, half}), "no whole number of 2-way records");
  expect_refusal("postprocess czekanowski 2 unused ids", words({0, 3, half}), "record 1 does not name");
  expect_refusal("postprocess ccc 2 ids ids", "", "not two alleles");
  shell_.folder.write("alleles", "AG\n");
  expect_refusal("postprocess ccc 2 alleles ids", "", "the same .tped");
}

}  // namespace
}  // namespace komet::test
