#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/names/sample_sheet.hpp>

#include "support/command.hpp"

namespace komet::test {
namespace {

using Strings = std::vector<std::string>;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Sheets : public testing::Test {
 protected:
  detail::SampleGroups read(std::string_view text, const std::string& sample_column = "",
                            const std::string& group_column = "") const {
    return detail::read_sample_groups({shell.folder.write("sheet.txt", text), sample_column, group_column},
                                      names, families);
  }

  void expect_refusal(std::string_view text, const std::string& words) const {
    EXPECT_THAT([&] { read(text); }, ThrowsMessage<Error>(HasSubstr(words))) << text;
  }

  Shell shell;
  Strings names{"1", "2", "3", "4"};
  Strings families;
};

TEST_F(Sheets, MatchByFamilyAndName) {
  names = {"1", "2", "1", "2"};
  families = {"1", "1", "2", "2"};
  for (const char* text :
       {"FID IID arm\n2 2 x\n2 1 y\n1 2 y\n1 1 x\n", "2 2 x\n2 1 y\n1 2 y\n1 1 x\n",
        "arm,IID,FID\nx,2,2\ny,1,2\ny,2,1\nx,1,1\n", "sample,family,arm\n2,2,x\n1,2,y\n2,1,y\n1,1,x\n",
        "individual,family,arm\n2,2,x\n1,2,y\n2,1,y\n1,1,x\n",
        ",family,person,arm\n0,2,2,x\n1,2,1,y\n2,1,2,y\n3,1,1,x\n", "2_2 x\n2_1 y\n1_2 y\n1_1 x\n"}) {
    EXPECT_THAT(read(text).of_sample, ElementsAre(0, 1, 1, 0)) << text;
  }
  EXPECT_THAT(read("individual,family,arm\n2,1,x\n1,2,y\n", "", "arm").of_sample, ElementsAre(-1, 0, 1, -1));
  const std::string untold = "house,person,arm\n1,2,x\n2,1,y\n2,2,y\n";
  expect_refusal(untold, "--sample-column one of 'house', 'person'");
  EXPECT_THAT(read(untold, "person", "arm").of_sample, ElementsAre(-1, 0, 1, 1));
  expect_refusal("sample,arm\n1,x\n2,y\n",
                 "line 2: the input has 2 samples called '1'; give the sheet a column");
}

TEST_F(Sheets, TheColumnWithMostMatchesDoesNotWin) {
  const std::string rows = "1,4,x\n2,3,y\n3,2,y\n4,9,x\n";
  for (const char* header : {"order,sample,arm\n", ",subject,arm\n", "id,#SampleID,arm\n"}) {
    const detail::SampleGroups groups = read(header + rows);
    EXPECT_THAT(groups.of_sample, ElementsAre(-1, 1, 1, 0)) << header;
    EXPECT_THAT(groups.ungrouped, HasSubstr("1 of the input's samples ('1')"));
    EXPECT_THAT(groups.notes.at(0).text, AllOf(HasSubstr("1 name in "), HasSubstr(": '9'")));
  }
  expect_refusal("order,subject,arm\n" + rows, "--sample-column one of 'order', 'subject'");
  expect_refusal("id,subject,arm\n" + rows, "--sample-column one of 'id', 'subject'");
  EXPECT_THAT(read("order,subject,arm\n" + rows, "subject").of_sample, ElementsAre(-1, 1, 1, 0));
  expect_refusal("arm,subject\n1,4\n2,3\n2,2\n1,1\n", "--sample-column one of 'arm', 'subject'");
  EXPECT_THAT(read("subject,arm\n4,1\n3,2\n2,2\n1,1\n").of_sample, ElementsAre(0, 1, 1, 0));
}

TEST_F(Sheets, MayStartWithTheirGroupsButNotWithOtherNames) {
  names = {"s1", "s2", "s3"};
  EXPECT_THAT(read("arm,who\nx,s1\ny,s2\nx,s3\n").description, HasSubstr("the names are in column 'who'"));
  expect_refusal("name,duplicate_of,arm\ns7,s1,x\ns8,s2,y\ns9,s3,x\n", "one of 'name', 'duplicate_of'");
}

TEST_F(Sheets, ZeroAndOneAreControlsAndCases) {
  const std::string text = "FID IID case sex\nf 1 0 1\nf 2 1 1\ng 3 1 2\ng 4 0 2\n";
  expect_refusal(text, "--group-column one of 'case', 'sex'");
  EXPECT_THAT(read(text, "", "case").of_sample, ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(read("FID IID status\nf 1 0\nf 2 1\ng 3 1\ng 4 -9\n").of_sample, ElementsAre(0, 1, 1, -1));
  const auto psam = shell.folder.write("a.psam", "#IID\tSEX\tcase\n1\t1\t0\n2\t1\t1\n3\t0\t1\n4\t1\t0\n");
  EXPECT_THAT(detail::read_sample_groups({psam, "", "case"}, names).of_sample, ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(detail::read_sample_groups({psam, "", "SEX"}, names).of_sample, ElementsAre(0, 0, -1, 0));
}

TEST_F(Sheets, UnknownCodesDoNotLeaveTheChoiceToTheSexes) {
  expect_refusal("FID IID case sex\nf 1 2 1\nf 2 -9 1\ng 3 2 2\ng 4 0 2\n", "one of 'case', 'sex'");
  const auto fam = shell.folder.write("a.fam", "0 1 0 0 1 0\n0 2 0 0 1 1\n0 3 0 0 2 1\n0 4 0 0 2 0\n");
  EXPECT_THAT(detail::read_sample_groups({fam}, names).description,
              AllOf(HasSubstr("column 6 "), HasSubstr("2 in '1' (0 taken as unknown")));
}

TEST_F(Sheets, MayBeWhatOtherProgramsWrite) {
  names = {"s1", "s2", "s3"};
  for (const char* text :
       {"#SampleID\tarm\n#q2:types\tcategorical\n# s2 was late\ns1\tx\ns2\ty\ns3\tx\n",
        "Run,Assay Type,Sample Name,arm\ns1,WGS,a,x\ns2,WGS,b,y\ns3,WGS,c,x\n",
        "\"\",\"arm\"\n\"s1\",\"x\"\n\"s2\",\"y\"\n\"s3\",\"x\"\n",
        "\"arm\"\n\"s1\" \"x\"\n\"s2\" \"y\"\n\"s3\" \"x\"\n", ",who,arm\n0,s1,x\n1,s2,y\n2,s3,x\n",
        "#FID\tIID\tarm\nf\ts1\tx\nf\ts2\ty\ng\ts3\tx\n", "#IID\tarm\ns1\tx\ns2\ty\ns3\tx\n"}) {
    for (const char* column : {"", "arm"}) {
      const detail::SampleGroups groups = read(text, "", column);
      EXPECT_THAT(groups.of_sample, ElementsAre(0, 1, 0)) << text;
      EXPECT_TRUE(groups.notes.empty()) << text;
    }
  }
  EXPECT_EQ(read("s9 z\ns1 x\ns2 y\n").notes.at(0).count, 1);
}

TEST_F(Sheets, GroupsThatLookAlikeAreOne) {
  const detail::SampleGroups groups = read("id,arm\n1,s\xC3\xA9v\n2,se\xCC\x81v\xC2\xA0\n3,b\n4,b\n");
  EXPECT_THAT(groups.names, ElementsAre("b", "s\xC3\xA9v"));
  EXPECT_THAT(groups.of_sample, ElementsAre(1, 1, 0, 0));
  expect_refusal("id,arm\n1,\xC3\xA9\n2,\xC3\x89\n", "differ only in case");
  expect_refusal("id,arm\n1,sham\n2,sham.\n", "a final point");
  expect_refusal("id,arm\n1,a\n2,\xEF\xBD\x81\n", "width");
}

TEST_F(Sheets, EveryCommandKnowsTheFamilies) {
  shell.folder.write("in.tfam", "f 1 0 0 1 2\nf 2 0 0 2 2\ng 1 0 0 1 1\ng 2 0 0 2 1\nh 1 0 0 1 -9\n");
  shell.folder.write("in.tped", "1 a 0 1 A A A G G G G G A A\n2 b 0 1 C T C C T T T T C C\n");
  shell.folder.write("blocs.tsv", "bloc\tid\tallele\n1\ta\tA\n1\tb\tC\n");
  EXPECT_THAT(shell.output("komet carriers blocs.tsv in.tped --groups in.tfam --reference 1"),
              HasSubstr("1\t2\t2\t2\t2\t1\t0\t2\t25\t"));
  shell.folder.write("sheet", "f 1 x\nf 2 x\ng 1 y\ng 2 y\ng 3 y\n");
  for (const char* command :
       {"carriers blocs.tsv in.tped", "pca in.tped --components 2 -o pcs", "ccc in.tped --permutations 1"}) {
    EXPECT_THAT(shell.run(fmt::format("komet {} --groups sheet", command)).error,
                AllOf(HasSubstr("2 in 'x', 2 in 'y'"), HasSubstr("samples: 'g 3'"), HasSubstr("('h 1')")));
  }
}

}  // namespace
}  // namespace komet::test
