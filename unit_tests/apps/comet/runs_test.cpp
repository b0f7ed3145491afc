#include "runs.hpp"

#include <array>

#include <komet/run/detail/comet/analytic_answer.hpp>

namespace komet::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Kind = detail::CometProblem::Kind;

using CometCommandCases = WithTestData;

TEST_F(CometCommandCases, EveryCaseGivesCometsFiles) {
  CometShell().expect_every_case(data_path("cases/comet"), "", 1);
}

/// Six evenly spaced samples of the last vector but one.
std::vector<Index> some_of(const detail::CometProblem& problem, bool values) {
  std::vector<Index> some;
  for (Index place = 0; place < 6; ++place) {
    const Index sample = place * (problem.samples / 6);
    some.push_back(values ? problem.value(problem.vectors - 2, sample)
                          : problem.code(problem.vectors - 2, sample));
  }
  return some;
}

// The numbers were worked out from the published formulas, in exact arithmetic.
TEST(CometProblem, FollowsTheFormulas) {
  EXPECT_THAT(some_of({Kind::random, 5, 11}, false), ElementsAre(0, 2, 0, 2, 0, 2));
  EXPECT_THAT(some_of({Kind::random, 5, 11}, true), ElementsAre(48745, 144992, 241239, 94380, 190627, 43768));
  EXPECT_THAT(some_of({Kind::random, 5, 11, 2, 53}, true),
              ElementsAre(1559861, 4639775, 7719678, 3020177, 6100080, 1400579));
  EXPECT_THAT(some_of({Kind::analytic, 5, 11}, false), ElementsAre(0, 0, 1, 3, 0, 0));
  EXPECT_THAT(some_of({Kind::analytic, 5, 11}, true), ElementsAre(5, 1, 2, 4, 5, 1));
  EXPECT_THAT(some_of({Kind::analytic, 100'003, 50'021}, false), testing::Each(2));
  EXPECT_THAT(some_of({Kind::analytic, 100'003, 50'021, 2, 53}, false), ElementsAre(3, 1, 0, 2, 1, 0));
  EXPECT_THAT(some_of({Kind::analytic, 100'003, 50'021}, true), testing::Each(167));
  EXPECT_THAT(some_of({Kind::analytic, 100'003, 50'021, 3}, true), testing::Each(83));
}

class CometCommand : public testing::Test {
 protected:
  CometCommand() {
    const std::array<float, 9> values{1, 2, 0, 3, 1, 1, 2, 2, 4};
    shell_.folder.write("ps.bin", {reinterpret_cast<const char*>(values.data()), sizeof values});
    // Codes 0,1,3,1 and 0,1,3,3.
    shell_.folder.write("ccc.bin", "\x74\xF4");
  }

  [[nodiscard]] std::string comet(const std::string& flags) const {
    return shell_.output("komet comet " + flags);
  }

  const std::string ps_ = "--num_vector 3 --num_field 3 --input_file ps.bin ";
  const std::string ccc_ = "--metric_type ccc --num_vector 2 --num_field 4 --input_file ccc.bin ";
  CometShell shell_;
};

TEST_F(CometCommand, PrintsMoreAtEachVerbosity) {
  EXPECT_EQ(comet(ccc_ + "--verbosity 0"), "");
  EXPECT_THAT(comet(ccc_), StartsWith("metrics checksum "));
  EXPECT_THAT(comet(ccc_ + "--verbosity 2 --threshold 0.75 --checksum no"),
              StartsWith("element (0,1) (1,1): value: 7.65625000000000000e-01\nctime "));
  EXPECT_THAT(comet(ps_ + "--verbosity 2 --num_way 3"),
              StartsWith("element (0,1,2): value: 6.56250000000000000e-01\n"));
  EXPECT_THAT(comet(ccc_ + "--verbosity 3"), StartsWith("vec_proc 0 vec 0 field_proc 0 field 0 value 00\n"
                                                        "vec_proc 0 vec 0 field_proc 0 field 1 value 01\n"));
  EXPECT_THAT(comet(ps_ + "--verbosity 3"),
              HasSubstr("vec_proc 0 vec 2 field_proc 0 field 2 value 4.0000000000000000e+00\nelement "));
}

TEST_F(CometCommand, SummaryCountsTheWork) {
  EXPECT_THAT(comet(ccc_ + "--threshold 0.5 --output_file_stub out"),
              ContainsRegex(
                  "^metrics checksum [0-9]+-[0-9]+-[0-9]+ ctime .* vcmp 1 vacmp 1 vcmpout 2 cmp 16 acmp 16 "
                  "ecmp 4 eacmp 4 .* ment 4 mentc 4 me 4 mezero 2 fracnonzero 5.000000e-01 .* prec single "));
  EXPECT_EQ(shell_.records("out", 2), (CometResults{{{0, 2}, 0.703125F}, {{1, 3}, 0.765625F}}));
  EXPECT_THAT(comet(ccc_), Not(HasSubstr("vcmpout")));
}

TEST_F(CometCommand, OnlyTheResultChangesTheChecksum) {
  const auto checksum = [&](const std::string& flags) {
    return summary_field(
        comet("--metric_type ccc --num_field 70 --problem_type random --all2all yes " + flags), "checksum");
  };
  const std::string usual = checksum("--num_vector 40");
  EXPECT_EQ(checksum("--num_vector 9 --num_vector_local 40 --ccc_param 2/3 --threshold -1"), usual);
  EXPECT_EQ(checksum("--num_vector 40 --kernel portable --memory 64K --num_phase 7"), usual);
  EXPECT_EQ(checksum("--num_vector 40 --compute_method GPU --tc 4 --num_tc_steps 2 --fastnodes "
                     "--metrics_shrink 10 --nopreflight"),
            usual);
  EXPECT_NE(checksum("--num_vector 40 --ccc_param 0.666"), usual);
  EXPECT_NE(checksum("--num_vector 40 --sparse yes"), usual);
}

TEST_F(CometCommand, PhasesAndStagesAddUpToTheWhole) {
  const auto lowest_digit = [](const std::string& output) {
    const std::string checksum = summary_field(output, "checksum");
    return std::stoull(checksum.substr(checksum.rfind('-') + 1));
  };
  for (const int way : {2, 3}) {
    const std::string job = fmt::format("--num_way {} --num_vector 23 --num_field 9 --all2all yes ", way);
    const std::uint64_t whole = lowest_digit(comet(job + "--output_file_stub whole"));
    CometResults parts;
    std::uint64_t sum = 0;
    for (const char* part : {"--phase_max 0", "--phase_min 1 --stage_max 0", "--phase_min 1 --stage_min 1"}) {
      const std::string output = comet(job + part + " --num_phase 3 --num_stage 2 --output_file_stub part");
      EXPECT_THAT(output, ContainsRegex("^(Completed phase [0-2] stage [01]\n){2}metrics"));
      EXPECT_NE(summary_field(output, "vcmpout"), "0");
      sum += lowest_digit(output);
      shell_.add_records("part_0.bin", way, parts);
    }
    EXPECT_EQ(parts, shell_.records("whole", way));
    EXPECT_EQ(parts.size(), way == 2 ? 253U : 1771U);
    EXPECT_EQ(sum % (std::uint64_t{1} << 60), whole);
  }
}

TEST_F(CometCommand, APhaseMayBeEmpty) {
  EXPECT_EQ(summary_field(comet(ccc_ + "--all2all yes --num_phase 50 --phase_min 49 --output_file_stub out "
                                       "--histograms_file h.tsv"),
                          "vacmp"),
            "0");
  EXPECT_EQ(shell_.folder.read("out_0.bin"), "");
  EXPECT_THAT(shell_.folder.read("h.tsv"), StartsWith("min\tLL\tLH\tHH\tLL+HH\n0.000\t0\t0\t0\t0\n"));
}

TEST_F(CometCommand, TheAnalyticProblemPassesItsOwnCheck) {
  for (const char* metric :
       {"czekanowski", "czekanowski --precision double", "ccc", "ccc --sparse yes", "duo --sparse yes"}) {
    for (const int way : {2, 3}) {
      const std::string flags =
          fmt::format("--metric_type {} --num_way {} --num_vector 13 --num_field 43", metric, way);
      EXPECT_EQ(summary_field(comet(flags), "vacmp"), way == 2 ? "78" : "286");
    }
  }
}

TEST(CometProblem, TheAnalyticCheckNoticesAWrongValue) {
  komet::comet::Job flags;
  flags.vectors = 5;
  flags.fields = 11;
  Record record{.i = 1, .j = 3};
  record.value = static_cast<float>(analytic_ps(flags, record));
  EXPECT_TRUE(has_analytic_value(flags, record));
  record.value *= 1.00001;
  EXPECT_FALSE(has_analytic_value(flags, record));
}

TEST_F(CometCommand, WarnsOfWhatCometPassesOverInSilence) {
  shell_.folder.write("out_1.bin", "older");
  const Result result =
      shell_.run("komet comet " + ps_ + "--num_field 2 --output_file_stub out --histograms_file h.tsv");
  EXPECT_EQ(result.status, 0);
  for (const char* words :
       {"only the first 24 are read", "writes no --histograms_file", "out_1.bin is from an earlier"}) {
    EXPECT_THAT(result.error, HasSubstr(words));
  }
  EXPECT_FALSE(shell_.file_names().contains("h.tsv"));
}

TEST_F(CometCommand, RefusesBadFlagsAndLeavesOlderResults) {
  shell_.folder.write("out_0.bin", "older");
  const auto files = shell_.file_names();
  const struct {
    const char* flags;
    int status;
    const char* message;
  } cases[] = {{"--threshold abc", 2, "--threshold: 'abc' is not a number"},
               {"--threshold 1,1,1,1,1", 2, "four, for LL"},
               {"--treshold 1", 2, "unknown flag --treshold"},
               {"--sparse --num_way 2", 2, "--sparse needs a value"},
               {"--sparse yes no", 2, "unexpected argument 'no'"},
               {"--num_way 4", 2, "from 2 to 3"},
               {"--num_way 3", 2, "at least 3 vectors"},
               {"--num_vector 2x", 2, "'2x' is not a whole number"},
               {"--ccc_param -1", 2, "0 or more"},
               {"--compute_method TPU", 2, "GPU, CPU, REF"},
               {"--metric_type duo", 2, "--sparse yes"},
               {"--num_phase 2", 2, "--all2all yes"},
               {"--all2all yes --num_phase 2 --phase_max 2", 2, "from 0 to 1"},
               {"--num_proc_field 2", 2, "mpiexec -n 2"},
               {"--histograms_file ccc.bin", 2, "overwrite the input"},
               {"--num_vector 3", 1, "too few"},
               {"--input_file absent.bin", 1, "absent.bin"}};
  for (const auto& [flags, status, message] : cases) {
    const Result result = shell_.run("komet comet --output_file_stub out " + ccc_ + flags);
    EXPECT_EQ(result.status, status) << flags;
    EXPECT_EQ(result.out, "") << flags;
    EXPECT_THAT(result.error, HasSubstr(message));
    EXPECT_EQ(shell_.file_names(), files) << flags;
    EXPECT_EQ(shell_.folder.read("out_0.bin"), "older") << flags;
  }
  EXPECT_THAT(shell_.run("komet comet --num_field 3").error, HasSubstr("give --num_vector"));
  EXPECT_THAT(comet("--help"), HasSubstr("--output_file_stub"));
}

}  // namespace
}  // namespace komet::test
