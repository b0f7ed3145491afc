#include <regex>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"

namespace komet::test {
namespace {

class SmallBudget : public testing::Test {
 protected:
  /// Of small counts, in which every vector differs.
  void write_array(long vectors, long samples) const {
    std::string cells(vectors * samples, '\0');
    for (long cell = 0; cell < vectors * samples; ++cell)
      cells[cell] = static_cast<char>(cell % (cell / samples + 3) % 3);
    const std::string header =
        fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {}), }}", vectors, samples);
    shell_.folder.write("x.npy",
                        std::string("\x93NUMPY\1\0\x76\0", 10) + fmt::format("{:117}\n", header) + cells);
  }

  /// The command must be refused for this cause, and give its usual output with the memory that it asks for.
  void follow_advice(const std::string& command, const std::string& cause,
                     const std::string& then = "") const {
    const std::string message = shell_.expect_failure(command + " --memory 1M", 1, cause);
    std::smatch advice;
    ASSERT_TRUE(std::regex_search(message, advice, std::regex(" --memory [0-9]+M"))) << message;
    const std::string output = shell_.output(command + advice.str() + then);
    EXPECT_GT(output.size(), 10);
    EXPECT_TRUE(output == shell_.output(command + then));
  }

  Shell shell_;
};

TEST_F(SmallBudget, LongVectorsAreRefusedWithAnAmountThatDoes) {
  write_array(4, 600'000);
  for (const char* command : {"ps x.npy --precision double", "ps x.npy --way 3", "duo x.npy --top 3",
                              "ccc x.npy --permutations 1 --threshold 0.1", "ps x.npy --matrix distance"}) {
    follow_advice(std::string("komet ") + command, "vectors of 600,000 samples");
  }
  EXPECT_EQ(shell_.output("komet ccc x.npy --memory 1M"), shell_.output("komet ccc x.npy"));
}

TEST_F(SmallBudget, AConversionHoldsOneVector) {
  write_array(1, 1'200'000);
  follow_advice("komet convert x.npy -o y.npy", "vectors of 1,200,000 samples", " && cksum y.npy");
}

TEST_F(SmallBudget, ARankingOrAMatrixIsRefusedWithAnAmountThatDoes) {
  write_array(1000, 4);
  follow_advice("komet ps x.npy --top 400000 --threshold 0.999", "--top 400000");
  follow_advice("komet ps x.npy --matrix distance -o m.npy", "a matrix of 1,000 vectors", " && cksum m.npy");
}

TEST(ClaimedSize, TakesNoMemoryUntilTheFileBearsItOut) {
  const Shell shell;
  if (shell.run("test -x /usr/bin/time && komet eig --help").status != 0)
    GTEST_SKIP() << "it needs eig and GNU time";
  const auto peak_kibibytes = [&](const std::string& text, const std::string& complaint) {
    shell.folder.write("a.mtx", "%%MatrixMarket matrix " + text);
    shell.expect_failure("/usr/bin/time -q -f %M -o peak komet eig a.mtx", 1, complaint);
    return std::stol(shell.folder.read("peak"));
  };
  // The matrix would take 125,000.
  const long most = peak_kibibytes("array real general\n2 2\n1\n", "ends before") + 40'000;
  EXPECT_LT(peak_kibibytes("array real general\n4000 4000\n1\n", "ends before"), most);
  EXPECT_LT(peak_kibibytes("array complex hermitian\n3000 3000\n1 0\n", "ends before"), most);
  EXPECT_LT(peak_kibibytes("coordinate real symmetric\n4000 4000 9\n1 1 1\n", "ends before"), most);
  EXPECT_LT(peak_kibibytes("coordinate real symmetric\n4000 4000 2\n2 1 1\n1 2 1\n", "given again"), most);
  EXPECT_LT(peak_kibibytes("coordinate pattern general\n4000 4000 1\n1 1\n2 2\n", "more entries"), most);
}

}  // namespace
}  // namespace komet::test
