#include "support/command.hpp"

#include <algorithm>

#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/lattice/lattice.hpp>

namespace komet::test {
namespace {

class LatticeCommand : public testing::Test {
 protected:
  void SetUp() override { shell_.output("komet-lattice generate g --lattice 2x4x2x4 --seed 1"); }

  void expect_failure(const std::string& script, int status, const std::string& message) const {
    EXPECT_THAT(shell_.expect_failure(script, status, message), testing::StartsWith("komet-lattice: "));
  }

  Shell shell_;
};

TEST_F(LatticeCommand, GivesOnePionInEveryForm) {
  const std::string pion = "komet-lattice pion g --kappa 0.12 --time-boundary ";
  const std::vector<Row> usual = rows_of(shell_.output(pion + "periodic"));
  const std::vector<Row> light =
      rows_of(shell_.output(pion + "periodic --precision single --links 12 --layout soa"));
  ASSERT_EQ(usual.size(), 4);
  for (int time = 0; time < 4; ++time) {
    EXPECT_EQ(usual[time].at("t"), std::to_string(time));
    EXPECT_NEAR(std::stod(light.at(time).at("value")) / std::stod(usual[time].at("value")), 1, 1e-4);
  }
  EXPECT_NE(light, usual);
  EXPECT_NE(rows_of(shell_.output(pion + "antiperiodic")), usual);
}

TEST_F(LatticeCommand, GivesTheFreeFieldAPlaquetteOfOne) {
  const std::vector<Row> rows =
      rows_of(shell_.output("komet-lattice generate u --unit --lattice 2x2x4x2 --links 12 --precision single "
                            "&& komet-lattice plaquette u"));
  EXPECT_EQ(rows.at(0).at("value"), "2x2x4x2");
  EXPECT_EQ(std::stod(rows.at(2).at("value")), 1);
  EXPECT_EQ(std::stod(rows.at(3).at("value")), 1);
  EXPECT_THAT(shell_.file_names(), testing::ElementsAre("g", "u"));
}

TEST_F(LatticeCommand, PrintsNothingIntoItsInput) {
  expect_failure("komet-lattice plaquette g >> g", 2, "would overwrite the input g");
  expect_failure("komet-lattice pion g --kappa 0.1 --time-boundary periodic >> g", 2, "the input g");
}

TEST_F(LatticeCommand, WarnsOfValuesBelowTheTolerance) {
  shell_.output("komet-lattice generate long --unit --lattice 4x4x4x32");
  const std::string pion = " --kappa 0.05 --time-boundary periodic --quiet 2>&1";
  EXPECT_NE(shell_.output("komet-lattice pion long" + pion).find("lower --tolerance"), std::string::npos);
  EXPECT_EQ(shell_.output("komet-lattice pion g" + pion).find("warning"), std::string::npos);
}

TEST_F(LatticeCommand, TimesEveryForm) {
  const std::vector<Row> rows =
      rows_of(shell_.output("komet-lattice bench --lattice 4x4x4x4 --seconds 0 --threads 1"));
  std::set<std::string> forms;
  for (const Row& row : rows) {
    forms.insert(row.at("layout") + row.at("precision") + row.at("links"));
    EXPECT_GT(std::stod(row.at("of_hop")), 0);
  }
  EXPECT_EQ(forms.size(), 8);
}

TEST_F(LatticeCommand, RefusesADamagedFile) {
  const std::string good = shell_.folder.read("g");
  const auto with_line = [&](const std::string& key, const std::string& line) {
    const std::size_t start = good.find(key);
    return std::string(good).replace(start, good.find('\n', start) - start, line);
  };
  std::string flipped = good;
  flipped.back() ^= 1;
  const std::pair<std::string, std::string> cases[] = {
      {"", "no NERSC gauge file"},
      {good.substr(0, 50), "no END_HEADER"},
      {good.substr(0, good.size() - 1), "36864 bytes, but 36863 follow"},
      {flipped, "CHECKSUM"},
      {with_line("DIMENSION_4", "DIMENSION_4 = 8192"), "2x4x2x8192"},
      {with_line("DIMENSION_1", "DIMENSION_1 = 3"), "DIMENSION_1 is '3'"},
      {with_line("CHECKSUM", "CHECKSUM ="), "lacks CHECKSUM"},
      {with_line("DATATYPE", "DATATYPE = 4D_SU2_GAUGE"), "DATATYPE is"},
      {with_line("FLOATING_POINT", "FLOATING_POINT = VAX"), "FLOATING_POINT is"},
      {with_line("PLAQUETTE", "PLAQUETTE = nan"), "PLAQUETTE is nan"},
      {with_line("LINK_TRACE", "LINK_TRACE = 0.5"), "LINK_TRACE is 0.5"}};
  for (const auto& [content, message] : cases) {
    shell_.folder.write("bad", content);
    expect_failure("komet-lattice plaquette bad", 1, message);
  }
}

TEST_F(LatticeCommand, WritesEveryNumberThatGridParses) {
  const std::string file = shell_.folder.read("g");
  for (const char* key : {"DIMENSION_4", "LINK_TRACE", "PLAQUETTE", "CHECKSUM", "SEQUENCE_NUMBER"}) {
    EXPECT_THAT(file.substr(0, file.find("END_HEADER")),
                testing::ContainsRegex(std::string(key) + " = [-0-9a-f]"));
  }
}

TEST_F(LatticeCommand, FindsTheByteOrderThatAHeaderLeavesOut) {
  const struct {
    const char* options;
    std::ptrdiff_t number_bytes;
    const char* line;
  } cases[] = {{"--precision single --links 12", 4, "FLOATING_POINT = IEEE32\n"},
               {"--precision single --links 12", 4, ""},
               {"--precision single --unit", 4, "FLOATING_POINT = IEEE32\n"},
               {"", 8, "FLOATING_POINT = IEEE64\n"}};
  for (const auto& [options, number_bytes, line] : cases) {
    const std::string expected = shell_.output(std::string("komet-lattice generate h --lattice 2x2x2x4 ") +
                                               options + " && komet-lattice plaquette h");
    const std::string file = shell_.folder.read("h");
    const std::string header = file.substr(0, file.find("FLOATING_POINT")) + line + "END_HEADER\n";
    std::string links = file.substr(file.find("END_HEADER") + 11);
    for (const char* order : {"big", "little"}) {
      shell_.folder.write("bare", header + links);
      EXPECT_EQ(shell_.output("komet-lattice plaquette bare"), expected) << options << ' ' << order;
      for (auto number = links.begin(); number != links.end(); number += number_bytes)
        std::reverse(number, number + number_bytes);
    }
  }
}

TEST_F(LatticeCommand, SaysWhatAnUnsetChecksumShouldBe) {
  std::string file = shell_.folder.read("g");
  const std::size_t digits = file.find("CHECKSUM = ") + 11;
  const std::string checksum = file.substr(digits, 8);
  shell_.folder.write("unset", file.replace(digits, 8, "0"));
  expect_failure("komet-lattice plaquette unset", 1, checksum + "; some programs leave it 0");
}

TEST_F(LatticeCommand, RefusesWhatCannotBeDone) {
  const std::string pion = "komet-lattice pion g --kappa 0.12 --time-boundary periodic ";
  expect_failure("komet-lattice", 2, "see komet-lattice --help");
  expect_failure("komet-lattice pion g --time-boundary periodic", 2, "--kappa is required");
  expect_failure("komet-lattice pion g --kappa 0.12", 2, "--time-boundary is required");
  expect_failure(pion + "--tolerance 0", 2, "--tolerance");
  expect_failure(pion + "--grid 1,1,2", 2, "number of ranks, 1");
  expect_failure(pion + "--max-iterations 1", 1, "did not converge");
  expect_failure("komet-lattice bench --lattice 4x4x4", 2, "four extents");
  expect_failure("komet-lattice bench --lattice 4x4x4x5", 2, "even");
  expect_failure("komet-lattice generate h --lattice 8192x8192x8192x8192", 1, "GiB for each rank");
  expect_failure("komet-lattice generate absent/h --lattice 2x2x2x2", 1, "cannot create");
  expect_failure("komet-lattice plaquette absent", 1, "cannot open absent");
  expect_failure("komet-lattice plaquette .", 1, "not a regular file");
}

TEST(LatticeLibrary, GivesACorrelatorAndRefusesSettingsThatWouldSpoilIt) {
  const ScratchFolder folder;
  const std::filesystem::path gauge = folder / "unit.nersc";
  komet::lattice::generate_gauge(gauge, {.extents = {2, 2, 2, 4}, .unit = true});
  EXPECT_DOUBLE_EQ(komet::lattice::verify_gauge(gauge).plaquette, 1);
  // With no hopping, M is 1, and the source's 12 components stay where they are.
  EXPECT_THAT(komet::lattice::pion_correlator({.gauge = gauge, .kappa = 0}).correlator,
              testing::ElementsAre(12, 0, 0, 0));
  EXPECT_THROW(komet::lattice::pion_correlator({.gauge = gauge}), UsageError);
  EXPECT_THROW(komet::lattice::pion_correlator({.gauge = gauge, .kappa = 0.1, .tolerance = 2}), UsageError);
}

}  // namespace
}  // namespace komet::test
