#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/names/name_list.hpp>

#include "support/command.hpp"

namespace komet::test {
namespace {

using Strings = std::vector<std::string>;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct People {
  Strings names;
  Strings families{};
};

class Lists : public testing::Test {
 protected:
  /// The listed ones, and after a bar the strays.
  std::string read(const People& people, std::string_view text, const std::string& column = "",
                   const std::string& file = "list.txt") const {
    const detail::Roster roster(people.names, people.families);
    const detail::NameList list = reader(shell.folder.write(file, text), roster, {column});
    std::string listed;
    for (Index place = 0; place < roster.size(); ++place) {
      if (list.listed[place]) listed += (listed.empty() ? "" : ",") + roster.full_name(place);
    }
    return list.strays.count() == 0 ? listed : listed + "|" + list.strays.examples();
  }

  void expect_refusal(const People& people, std::string_view text, const std::string& words) const {
    EXPECT_THAT([&] { read(people, text); }, ThrowsMessage<Error>(HasSubstr(words))) << text;
  }

  Shell shell;
  decltype(&detail::read_sample_list) reader = detail::read_sample_list;
  People siblings{{"1", "2", "1", "2", "3"}, {"1", "1", "2", "2", "2"}};
  People numbered{{"1", "2", "3", "4", "5"}};
  People plain{{"s1", "s2", "s3"}};
  People households{{"s1", "s2", "s3"}, {"f", "f", "g"}};
};

TEST_F(Lists, TwoColumnsAreFamilyAndName) {
  EXPECT_EQ(read(siblings, "1 2\n2 3\n2 4\n"), "1 2,2 3|'2 4'");
  EXPECT_EQ(read(siblings, "2 4\n"), "|'2 4'");
  EXPECT_EQ(read(siblings, "1 7\n2 8\n"), "|'1 7', '2 8'");
  EXPECT_EQ(read({{"1", "2", "3"}, {"1", "1", "2"}}, "1 2\n2 9\n3 8\n"), "1 2|'2 9', '3 8'");
  EXPECT_EQ(read(households, "g s1\nf\t\ts2\ns3\n"), "f s2,g s3|'g s1'");
}

TEST_F(Lists, FamiliesMayBeOnOneSideOnly) {
  EXPECT_EQ(read(plain, "f s1\ng s3\n"), "s1,s3");
  EXPECT_EQ(read(numbered, "0 2\n0 5\n"), "2,5");
  EXPECT_EQ(read(households, "0 s1\n"), "f s1");
  EXPECT_EQ(read({{"f_1", "f_2", "g_1"}}, "f 2\ng 1\ng 2\n"), "f_2,g_1|'g 2'");
  EXPECT_EQ(read(siblings, "1_2\n2_3\n"), "1 2,2 3");
  EXPECT_EQ(read({{"s1", "s2"}, {"s1", "s2"}}, "s2 moved\n"), "s2");
}

TEST_F(Lists, MayBeWhatOtherProgramsWrite) {
  for (const char* text :
       {"#FID\tIID\nf\ts1\ng\ts3\n", "#IID\ns1\ns3\n", "FID IID\nf s1\ng s3\n",
        "#FID\tIID\tPAT\tMAT\tSEX\nf\ts1\ts2\t0\t1\ng\ts3\t0\t0\t2\n", "f s1 s2 0 1 -9\ng s3 0 0 2 -9\n",
        "#IID\tPC1\ns1\t-0.2\ns3\t0.1\n", "sample-id\tmother\n#q2:types\tcategorical\ns1\ts2\ns3\t\n",
        "Run,Assay Type,Sample Name\nSRR1,WGS,s1\nSRR2,WGS,s3\n", "\"\",\"x\"\n\"1\",\"s1\"\n\"2\",\"s3\"\n",
        "\"x\"\n\"1\" \"s1\"\n\"2\" \"s3\"\n", ",0\n0,s1\n1,s3\n", "Sample\r\n\r\n s1\xC2\xA0\r\ns3",
        "# not s2\ns1 duplicate of s2\ns3 moved away\n"}) {
    EXPECT_EQ(read(plain, text), "s1,s3") << text;
    EXPECT_EQ(read(households, text), "f s1,g s3") << text;
  }
  EXPECT_EQ(read(households, "f s9 s1 s2 1 -9\n", "", "child.fam"), "|'f s9'");
}

TEST_F(Lists, OtherNumbersAreNoNames) {
  EXPECT_EQ(read(numbered, ",0\n0,4\n1,5\n2,9\n"), "4,5|'9'");
  EXPECT_EQ(read(numbered, "visit,sample\n1,4\n2,9\n3,8\n"), "4|'9', '8'");
  EXPECT_EQ(read(numbered, "Wave 2 exclusions\n4\n5\n"), "4,5");
  EXPECT_EQ(read(numbered, "Wave 2\nsample,why\n4,a\n5,b\n"), "4,5");
  EXPECT_EQ(read(numbered, "who,sex\n3,1\n4,1\n9,2\n8,2\n"), "3,4|'9', '8'");
}

TEST_F(Lists, AbsentPeopleAreNotTakenForOthers) {
  const People unique{{"1", "2", "3", "4", "5"}, {"1", "1", "2", "2", "2"}};
  const People doubled{numbered.names, numbered.names};
  for (const auto& [people, text] : {std::pair{unique, "5 1\n4 1\n3 2\n"},
                                     {doubled, "1 101\n2 102\n"},
                                     {numbered, "1 NA101\n2 NA102\n"}}) {
    expect_refusal(people, text, "--list-column 2 if they are FID and IID");
    EXPECT_THAT(read(people, text, "2"), testing::StartsWith("|")) << text;
  }
  EXPECT_EQ(read(unique, "individual,family\n1,5\n2,7\n"), "|'5 1', '7 2'");
  expect_refusal(unique, "house,child\n2,9\n", "one of 'house', 'child'");
}

TEST_F(Lists, ANameMayBeFollowedByARemark) {
  EXPECT_EQ(read(numbered, "3 withdrew consent\n5 moved in 2020\n"), "3,5");
  EXPECT_EQ(read({{"1", "2", "3"}, {"1", "1", "2"}}, "2 withdrew\n"), "1 2");
  EXPECT_EQ(read(households, "s1 0.93\ns3 45\n"), "f s1,g s3");
  expect_refusal(households, "s1 withdrew\ng s3\n", "write all lines alike");
}

TEST_F(Lists, TitlesSayWhichIsTheFamily) {
  for (const std::string header : {"individual,family\n", "ID,FamilyID\n", "who,FID\n"}) {
    EXPECT_EQ(read(siblings, header + "2,1\n3,2\n"), "1 2,2 3") << header;
    EXPECT_EQ(read(siblings, header + "2,1\n"), "1 2") << header;
  }
  const std::string untold = "child,house\n2,1\n3,2\n";
  expect_refusal(siblings, untold, "If two are FID and IID, give them those titles");
  EXPECT_THAT([&] { read(siblings, untold, "child"); },
              ThrowsMessage<Error>(HasSubstr("under those titles")));
  EXPECT_EQ(read(households, "house,child\nf,s2\ng,s3\n"), "f s2,g s3");
  EXPECT_EQ(read(households, "tree,family\ns1,Fagaceae\n"), "f s1");
}

TEST_F(Lists, TheFirstColumnIsNotPassedOver) {
  expect_refusal(plain, "s1 s2\ns1 s3\ns1 s4\n", "--list-column 2 if");
  expect_refusal(numbered, "3 1\n4 1\n9 2\n8 2\n", "--list-column 2 if");
  const std::string duplicates = "name,duplicate_of\ns9,s1\ns10,s2\n";
  expect_refusal(plain, duplicates, "one of 'name', 'duplicate_of'");
  EXPECT_EQ(read(plain, duplicates, "name"), "|'s9', 's10'");
}

TEST_F(Lists, ColumnNumbersOfPandasNameNobody) {
  for (const char* column : {"", "2"}) EXPECT_EQ(read(siblings, "0,1\n1,2\n2,3\n", column), "1 2,2 3");
  EXPECT_EQ(read(numbered, "0,1\n0,3\n"), "1,3");
  expect_refusal(numbered, "0,1\n7,3\n", "move it to the end");
  EXPECT_EQ(read(numbered, "7,3\n0,1\n"), "1,3");
  EXPECT_THAT([&] { read(siblings, "1,2\n0,1\n", "2"); }, ThrowsMessage<Error>(HasSubstr("list only IIDs")));
}

TEST_F(Lists, TwoReadingsAreRefusedAndTheOptionSettlesThem) {
  expect_refusal(numbered, "1 4\n2 9\n", "--list-column 2 if they are FID and IID, or 1 if");
  EXPECT_EQ(read(numbered, "1 4\n2 9\n", "2"), "4|'2 9'");
  EXPECT_EQ(read(numbered, "1 4\n2 9\n", "1"), "1,2");
  expect_refusal(numbered, "1 8\n2 9\n", "--list-column 2 if");
  expect_refusal(numbered, "plot,year\n1,1\n3,20\n", "--list-column one of 'plot', 'year'");
  EXPECT_EQ(read(numbered, "plot,year\n1,1\n3,20\n", "plot"), "1,3");
  expect_refusal(plain, "sample,mother\ns9,s1\n", "--list-column one of 'sample', 'mother'");
  EXPECT_EQ(read(plain, "sample,mother\ns9,s1\n", "sample"), "|'s9'");
  expect_refusal(households, "#FID1\tIID1\tFID2\tIID2\nf\ts1\tg\ts3\n", "one of 'IID1', 'IID2'");
  expect_refusal(plain, "s1,s9,s3\n", "put each on a line of its own");
  expect_refusal(siblings, "3\n2\n", "line 2: '2' is the IID of 2 samples");
  EXPECT_EQ(read(siblings, "3\n2\n", "1"), "1 2,2,2 3");
}

TEST_F(Lists, NamesAreComparedInOneForm) {
  EXPECT_EQ(read({{"Jos\xC3\xA9", "Ann"}}, "Jose\xCC\x81\xE2\x80\x8B\n"), "Jos\xC3\xA9");
  EXPECT_EQ(read({{"Jos\xC3\xA9", "Jose\xCC\x81"}}, "Jose\xCC\x81\n"), "Jose\xCC\x81");
  EXPECT_EQ(read({{"Acer, red", "Acer", "oak tree"}}, "Acer, blue\noak tree\n"), "oak tree|'Acer, blue'");
  EXPECT_EQ(read(plain, "a\nb\nb\nc\nd\ns1x\n"), "|'a', 'b', 'c', ...");
}

TEST_F(Lists, OfVectorsTakeEveryFieldOrOneColumn) {
  reader = detail::read_vector_list;
  EXPECT_EQ(read(plain, "s1 s9,s3\n"), "s1,s3|'s9'");
  EXPECT_EQ(read(plain, "s1 s2\ns3 s9\n"), "s1,s2,s3|'s9'");
  EXPECT_EQ(read(plain, "1\ts1\t0\t5\tA\tG\n1\ts9\t0\t7\tA\tG\n"), "s1|'s9'");
  EXPECT_EQ(read(numbered, "bloc\tid\tallele\n1\t4\tA\n2\t5\tC\n"), "4,5");
  EXPECT_EQ(read(numbered, "i\tj\tid_i\tid_j\tvalue\n1\t2\t4\t5\t1\n"), "4,5");
  expect_refusal(numbered, "gene,rank\n4,1\n5,2\n", "--list-column one of 'gene', 'rank'");
  EXPECT_EQ(read(numbered, "gene,rank\n4,1\n5,2\n", "gene"), "4,5");
}

TEST_F(Lists, TheOptionSparesAListThatIsClear) {
  shell.folder.write("in.csv", "gene,a,b,c\n1,1,2,3\n2,4,5,6\n7,7,8,9\n");
  shell.folder.write("genes", "2 1\n7 40\n");
  shell.folder.write("people", "f a\nf x\nf c\n");
  const std::string command = "komet ps in.csv --extract genes --keep people";
  shell.expect_failure(command, 1, "give --list-column one of 1, 2");
  const Result result = shell.run(command + " --list-column 1");
  EXPECT_THAT(result.out, HasSubstr("1\t2\t2\t7\t0.7692308\n"));
  EXPECT_THAT(result.error, HasSubstr("1 name in people (--keep) not found in the input: 'f x'"));
}

/// Five families of four, of whom some are listed, and some are not in the input.
struct Study {
  Study(std::mt19937& random, bool repeats_names) {
    for (unsigned person = 0; person < 20; ++person) {
      const std::string family = std::to_string(1 + person / 4);
      const std::string name = std::to_string(1 + (repeats_names ? person % 4 : person));
      const bool is_listed = random() % 4 == 0;
      if (is_listed) list += fmt::format("{} {}\n", family, name);
      if (random() % 4 == 0) continue;
      people.families.push_back(family);
      people.names.push_back(name);
      if (!is_listed) continue;
      expected += expected.empty() ? "" : ",";
      expected += family == name ? name : fmt::format("{} {}", family, name);
    }
  }

  People people;
  std::string list;
  std::string expected;
};

TEST_F(Lists, NumberedFamiliesGiveTheListedPeopleOrARefusal) {
  std::mt19937 random(18);
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Study study(random, trial % 2 == 0);
    const std::string text = (trial % 3 == 0 ? "#FID IID\n" : "") + study.list;
    std::string found;
    try {
      found = read(study.people, text);
    } catch (const Error&) {
      ++refused;
      found = read(study.people, text, "2");
    }
    ASSERT_EQ(found.substr(0, found.find('|')), study.expected) << text;
  }
  EXPECT_LT(refused, 50);
}

TEST_F(Lists, RandomPairsGiveTheSamplesThatHaveBothOrARefusal) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 600; ++trial) {
    std::vector<std::pair<std::size_t, std::size_t>> pairs(1 + random() % 5);
    std::string text;
    for (auto& [family, name] : pairs) {
      family = 1 + random() % 9;
      name = random() % 3 == 0 ? family : 1 + random() % 15;
      text += fmt::format("{} {}\n", family, name);
    }
    People people;
    std::string expected;
    for (std::size_t person = 0; person < 12; ++person) {
      const std::size_t family = 1 + (trial % 3 == 0 ? person : person / 3);
      const std::size_t name = 1 + (trial % 3 == 1 ? person % 3 : person);
      people.families.push_back(std::to_string(family));
      people.names.push_back(std::to_string(name));
      if (std::ranges::count(pairs, std::pair(family, name)) == 0) continue;
      expected += expected.empty() ? "" : ",";
      expected += family == name ? people.names.back() : fmt::format("{} {}", family, name);
    }
    const std::string advised = read(people, text, "2");
    ASSERT_EQ(advised.substr(0, advised.find('|')), expected) << text;
    try {
      ASSERT_EQ(read(people, text), advised) << text;
    } catch (const Error& error) {
      ASSERT_THAT(error.what(), HasSubstr("--list-column 2 if they are FID and IID")) << text;
    }
  }
}

}  // namespace
}  // namespace komet::test
