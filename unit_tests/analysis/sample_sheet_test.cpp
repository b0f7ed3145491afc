#include <functional>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/names/sample_sheet.hpp>

#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class GroupCodes : public testing::Test {
 protected:
  static constexpr int samples = 240;

  /// A sheet whose rows are a sample's name and then `cells`. In a .fam, the name is there twice.
  detail::SampleGroups read(const std::string& file, const std::string& header,
                            const std::function<std::string(int)>& cells, const std::string& column = "") {
    std::string text = header.empty() ? "" : header + "\n";
    std::vector<std::string> names;
    for (int sample = 0; sample < samples; ++sample) {
      names.push_back(fmt::format("s{}", sample));
      text += fmt::format(fmt::runtime(file.ends_with("csv") ? "{0},{1}\n" : "{0} {0} {1}\n"), names.back(),
                          cells(sample));
    }
    return detail::read_sample_groups({folder_.write(file, text), "", column}, names);
  }

  /// The codes in turn.
  static auto cycle(const std::vector<std::string>& codes, const std::string& before = "") {
    return [=](int sample) { return before + codes[sample % codes.size()]; };
  }

  std::string between(int least, int most) { return std::to_string(least + random_() % (most - least + 1)); }

 private:
  ScratchFolder folder_;
  std::mt19937 random_{7};
};

TEST_F(GroupCodes, AContinuousColumnIsRefused) {
  const auto expect_refusal = [&](const std::string& file, const std::string& header,
                                  const std::function<std::string(int)>& cells,
                                  const std::string& column = "") {
    EXPECT_THAT([&] { read(file, header, cells, column); },
                ThrowsMessage<Error>(AllOf(HasSubstr("is continuous"), HasSubstr("low and high"))))
        << header;
  };
  const auto bmi = [&](int) { return between(18, 35) + "." + between(0, 9); };
  expect_refusal("a.csv", "id,x", bmi);
  expect_refusal("a.csv", "id,years", [&](int sample) { return sample == 5 ? ">89" : between(20, 80); });
  expect_refusal("a.csv", "id,Age", [&](int) { return between(1, 17); });
  expect_refusal("a.csv", "id,PC1,PC2", [&](int sample) { return fmt::format("-0.0{},{}", sample, bmi(0)); });
  expect_refusal("a.csv", "id,status,x", [&](int) { return between(1, 2) + "," + bmi(0); }, "x");
  expect_refusal("a.fam", "", [&](int) { return "0 0 " + between(1, 2) + " " + bmi(0); });
}

TEST_F(GroupCodes, AContinuousColumnIsNoRival) {
  const auto cells = [&](int sample) { return fmt::format("{},{}", between(20, 80), 1 + sample % 2); };
  EXPECT_THAT(read("a.csv", "id,years,arm", cells).description, HasSubstr("120 in '1', 120 in '2'"));
}

TEST_F(GroupCodes, NumbersMayBeGroups) {
  EXPECT_EQ(read("a.csv", "id,x", [](int sample) { return std::to_string(1 + sample % 40); }).names.size(),
            40);
  EXPECT_EQ(
      read("a.csv", "id,plate", [](int sample) { return std::to_string(501 + sample % 80); }).names.size(),
      80);
  EXPECT_THAT(read("a.csv", "id,dose", cycle({"0", "0.5", "2.5"})).names, ElementsAre("0", "0.5", "2.5"));
}

TEST_F(GroupCodes, PlinksUnknownsAreInNoGroup) {
  const std::vector<std::string> codes{"1", "2", "0", "-9"};
  for (const detail::SampleGroups& groups :
       {read("a.fam", "", cycle(codes, "0 0 0 ")), read("a.txt", "FID IID x", cycle(codes)),
        read("a.csv", "id,x", cycle(codes)), read("a.txt", "", cycle({"1", "2", "0", "0"})),
        read("a.csv", "id,pheno", cycle({"1", "2", "0", "0"}))}) {
    EXPECT_THAT(groups.names, ElementsAre("1", "2"));
    EXPECT_THAT(std::vector(groups.of_sample.begin(), groups.of_sample.begin() + 4),
                ElementsAre(0, 1, -1, -1));
    EXPECT_THAT(groups.ungrouped, HasSubstr("no group to 120 "));
    EXPECT_THAT(groups.description, HasSubstr("0 taken as unknown"));
  }
  const auto few_zeros = [](int sample) { return std::to_string(sample < 9 ? 0 : 1 + sample % 2); };
  EXPECT_THAT(read("a.csv", "id,x", few_zeros).names, ElementsAre("1", "2"));
}

TEST_F(GroupCodes, APlainSheetKeepsItsZero) {
  EXPECT_THAT(read("a.csv", "id,status", cycle({"0", "1", "-9"})).names, ElementsAre("0", "1"));
  EXPECT_THAT(read("a.csv", "id,x", cycle({"0", "1", "2", "3"})).names, ElementsAre("0", "1", "2", "3"));
  EXPECT_THAT(read("a.csv", "id,x", cycle({"0", "1", "2"})).description,
              AllOf(HasSubstr("80 in '0'"), HasSubstr("0 was taken as a group")));
}

}  // namespace
}  // namespace komet::test
