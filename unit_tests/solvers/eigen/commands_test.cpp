#include <cmath>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/io/detail/matrices/dense_matrix.hpp>
#include <komet/io/detail/write/npy_header.hpp>

#include "support/command.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

std::vector<double> numbers_in(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<double>(words), std::istream_iterator<double>()};
}

template <class Real>
std::string npy(const char* type, const std::vector<Real>& parts) {
  return detail::npy_header(type, 2, 2) +
         std::string(reinterpret_cast<const char*>(parts.data()), parts.size() * sizeof(Real));
}

TEST(Eig, ReadsEachFormOfOneMatrix) {
  const Shell shell;
  for (const char* text : {
           "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 2\n2 1 1\n2 2 2\n",
           ("%%MatrixMarket MATRIX Coordinate Real Hermitian\r\n%% x\r\n\r\n"
            "  2\t2 3\r\n 1 1 +2.\r\n1 2 .1D1\r\n2 2 2"),
           "%%MatrixMarket matrix array complex hermitian\n2 2\n2 1e-400\n1 0.1234567-100\n0.2+001 0\n",
           "%%MatrixMarket matrix array unsigned-integer general\n2 2\n2\n1\n1\n2\n",
           "%%MatrixMarket matrix array complex hermitian\n2 2\n2 0\n0 -1\n2 0\n",
       }) {
    shell.folder.write("a.mtx", text);
    EXPECT_THAT(numbers_in(shell.output("komet eig a.mtx")), Pointwise(DoubleNear(1e-14), {1., 3.})) << text;
  }
  shell.folder.write("a.npy", npy<float>("f4", {2, 1, 1, 2}));
  EXPECT_THAT(numbers_in(shell.output("komet eig a.npy --smallest 1 --precision single")),
              Pointwise(DoubleNear(1e-6), {1.}));
}

TEST(Eig, WritesTheVectorsOfAComplexArray) {
  const Shell shell;
  // By rows: 2, i; -i, 2. The vector of 3 is a multiple of (1, -i), and that of 1 of (1, i).
  shell.folder.write("a.npy", npy<double>("c16", {2, 0, 0, 1, 0, -1, 2, 0}));
  EXPECT_THAT(shell.output("komet eig a.npy --largest 1"), testing::MatchesRegex("[23]\\.[0-9]{16}e\\+00\n"));
  shell.output(
      "komet eig a.npy --vectors x.mtx && komet eig a.npy --vectors x.npy && komet eig a.npy --vectors "
      "x.tsv");
  const detail::DenseMatrix x = detail::read_matrix_market(shell.folder / "x.mtx");
  EXPECT_NEAR((x(1, 0) / x(0, 0)).imag(), 1, 1e-14);
  EXPECT_NEAR((x(1, 1) / x(0, 1)).imag(), -1, 1e-14);
  EXPECT_EQ(shell.folder.read("x.npy").substr(128), npy("c16", x.parts).substr(128));
  EXPECT_THAT(shell.folder.read("x.npy"), HasSubstr("'<c16', 'fortran_order': True"));
  EXPECT_THAT(shell.folder.read("x.tsv"), testing::MatchesRegex("([-+.e0-9]+j\t[-+.e0-9]+j\n){2}"));
}

TEST(Eig, RefusesBadMatricesByName) {
  const Shell shell;
  shell.folder.write("a.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n2\n1\n2\n");
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"array real general\n2 2\n2\n1\n0\n2",
            "b.mtx is not symmetric (Hermitian): row 2, column 1 is 1, but"},
           {"array complex symmetric\n2 2\n2 0\n0 1\n2 0", "b.mtx is not Hermitian: row 2, column 1"},
           {"array complex hermitian\n1 1\n2 1", "which is not real"},
           {"array real symmetric\n2 2\n2\nnan\n2", "b.mtx is not finite: row 2, column 1"},
           {"array real symmetric\n2 2\n1\n2\n1",
            "b.mtx is not positive definite: its leading minor of order 2"},
           {"array real symmetric\n2 2\n7\n7\n7", "b.mtx is not positive definite"},
           {"array real symmetric\n1 1\n1e400", "b.mtx is not finite"},
           {"array real symmetric\n1 1\n1", "a.mtx has the order 2 and b.mtx the order 1"},
           {"array real general\n2 3\n", "only a square one"},
           {"array real symmetric\n2 2\n1\n0", "b.mtx, line 4: the file ends"},
           {"array real symmetric\n1 1\n1\n0", "b.mtx, line 4: there are more entries"},
           {"coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1",
            "b.mtx, line 4: row 1, column 2 is given again"},
           {"coordinate real symmetric\n2 2 1\n3 1 1", "b.mtx, line 3: 3 is beyond"},
           {"coordinate real symmetric\n2 2 1\n1 1 1,5", "'1,5' is not a finite number"},
           {"coordinate real symmetric\n9000000000 9000000000 1\n", "more memory"},
       }) {
    shell.folder.write("b.mtx", std::string("%%MatrixMarket matrix ") + text);
    shell.expect_failure("komet eig a.mtx b.mtx", 1, message);
  }
  shell.expect_failure("komet eig a.mtx --largest 3", 2, "a.mtx has only 2 eigenvalues");
  shell.expect_failure("komet eig a.mtx -o values.npy", 2, "as text");
  shell.expect_failure("komet eig a.mtx --vectors x.CSV.gz", 2, "name one of those");
  shell.folder.write("tiny.mtx", "%%MatrixMarket matrix array real symmetric\n1 1\n1e-50\n");
  shell.expect_failure("komet eig tiny.mtx --precision single", 1, "too small for single precision");
}

TEST(Pca, OrdinatesATableAndKeepsItsNamesAsText) {
  const Shell shell;
  shell.folder.write("t.csv", "plot,x,y\n<a>,0,10\nb,1,9\nc,2,8\nd,9,1\n");
  shell.folder.write("sheet.csv", "plot,soil\n<a>,<wet>\nb,<wet>\nc,dry\nd,dry\n");
  shell.output("komet pca t.csv --components 2 --groups sheet.csv -o t");
  EXPECT_THAT(shell.folder.read("t.eigenvec"), testing::StartsWith("#IID\tPC1\tPC2\n<a>\t-0.3\t"));
  EXPECT_THAT(shell.folder.read("t.svg"),
              testing::AllOf(HasSubstr("PC1 (100.0%)"), HasSubstr("wet"), testing::Not(HasSubstr("<wet>")),
                             testing::Not(HasSubstr("<a>"))));
  shell.expect_failure("komet pca t.csv --components 5 -o u", 2, "from 1 to 4");
  shell.expect_failure("komet pca t.csv --method streamed -o u", 2, "is for genotypes");
  shell.expect_failure("komet pca t.csv -o ./", 2, "give -o STEM");
  shell.folder.write("zeros.csv", "plot,x,y\na,0,0\nb,1,9\nc,0,0\n");
  shell.expect_failure("komet pca zeros.csv -o u", 1, "a and c hold only zeros");
  shell.folder.write("calls.csv", "id,s,t\na,0,NA\nb,NA,1\n");
  shell.expect_failure("komet pca calls.csv --genotypes -o u", 1, "both of the samples s and t");
  EXPECT_FALSE(shell.file_names().contains("u.eigenvec"));
}

/// The numbers are those of `plink2 --bfile array_missing --pca 3`, version 2.0.0-a.6.9.
TEST(Pca, MatchesPlinkWhereCallsAreMissing) {
  const Shell shell;
  shell.output(
      "komet generate array_missing --vectors 400 --samples 60 -o . && sed -i 's/^[^ ]*/0/' "
      "array_missing.fam && komet pca array_missing.bed --components 3 -o pcs");
  EXPECT_THAT(numbers_in(shell.folder.read("pcs.eigenval")),
              Pointwise(DoubleNear(1e-5), {2.04358, 1.92316, 1.86502}));
  shell.expect_failure("ln -s array_missing.fam x.eigenval && komet pca array_missing.bed -o x", 2,
                       "array_missing.fam");
  const Row first = rows_of(shell.folder.read("pcs.eigenvec")).at(0);
  EXPECT_EQ(first.at("#FID"), "0");
  EXPECT_NEAR(std::abs(std::stod(first.at("PC1"))), 0.106645, 1e-6);
  EXPECT_NEAR(std::abs(std::stod(first.at("PC2"))), 0.310476, 1e-6);
}

TEST(Pca, StreamsWhereTheMatrixDoesNotFitAndSaysSo) {
  const Shell shell;
  shell.output("komet generate array_missing --vectors 400 --samples 600 -o .");
  EXPECT_THAT(shell.output("komet pca array_missing.bed --components 2 --memory 3M -o pcs 2>&1"),
              testing::AllOf(HasSubstr("streamed in"), HasSubstr("for missing calls")));
  shell.expect_failure("komet pca array_missing.bed --method exact --memory 3M -o pcs", 1,
                       "give more --memory");
}

using PcaOfGenomes = WithTestData;

TEST_F(PcaOfGenomes, AreTheSameStreamed) {
  const Shell shell;
  const std::string command = fmt::format("komet pca '{}' ", data_path("data/genotypes/1kg.bed").native());
  shell.output(command + "--method exact -o exact");
  EXPECT_THAT(shell.output(command + "--method streamed -o streamed 2>&1"),
              HasSubstr("clear of the rest: PC1 to PC"));
  EXPECT_THAT(numbers_in(shell.folder.read("streamed.eigenval")),
              Pointwise(DoubleNear(1e-4), numbers_in(shell.folder.read("exact.eigenval"))));
  const auto scores = [&](const char* stem) {
    return numbers_in(shell.output(fmt::format("tail -n +2 {}.eigenvec | cut -f 3-", stem)));
  };
  ASSERT_GT(scores("exact").size(), 10'000U);
  EXPECT_THAT(scores("streamed"), Pointwise(DoubleNear(1e-5), scores("exact")));
}

TEST_F(PcaOfGenomes, MatchesPlink) {
  const Shell shell;
  const std::string stem = data_path("data/genotypes/1kg");
  shell.output(fmt::format("komet pca '{}.bed' --components 10 -o pcs", stem));
  const std::vector<double> values = numbers_in(shell.folder.read("pcs.eigenval"));
  const std::vector<double> expected =
      numbers_in(shell.output(fmt::format("cat '{}.plink2.eigenval'", stem)));
  const std::vector<Row> rows = rows_of(shell.folder.read("pcs.eigenvec"));
  const std::vector<Row> expected_rows = rows_of(shell.output(fmt::format("cat '{}.plink2.eigenvec'", stem)));
  ASSERT_EQ(values.size(), 10U);
  ASSERT_EQ(rows.size(), expected_rows.size());
  EXPECT_EQ(rows.back().at("#FID"), expected_rows.back().at("#FID"));
  EXPECT_EQ(rows.back().at("IID"), expected_rows.back().at("IID"));
  for (std::size_t component = 0; component < values.size(); ++component) {
    EXPECT_NEAR(values[component], expected.at(component), 1e-5 * expected.at(component));
    const std::string name = fmt::format("PC{}", component + 1);
    double same = 0;
    double opposite = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      same += std::abs(std::stod(rows[row].at(name)) - std::stod(expected_rows[row].at(name)));
      opposite += std::abs(std::stod(rows[row].at(name)) + std::stod(expected_rows[row].at(name)));
    }
    EXPECT_LT(std::min(same, opposite), 1e-5) << name;
  }
}

}  // namespace
}  // namespace komet::test
