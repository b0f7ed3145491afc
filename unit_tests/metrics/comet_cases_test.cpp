// ORNL CoMet's own results, under its conventions.

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include <komet/io/read/comet_binary.hpp>

#include "run.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

using std::filesystem::path;

/// A case's folder holds CoMet's flags, its input, and its output as text.
class CometCase {
 public:
  explicit CometCase(path folder) : folder_(std::move(folder)) {
    std::ifstream arguments(folder_ / "args.txt");
    for (std::string flag, value; arguments >> flag >> value;) flags_[flag] = value;
    std::ifstream(folder_ / "precision.txt") >> precision_;
  }

  [[nodiscard]] int way() const { return std::stoi(flags_.at("--num_way")); }
  [[nodiscard]] bool is_ps() const { return flags_.at("--metric_type") == "czekanowski"; }

  [[nodiscard]] Outcome run_with(const Tuning& tuning) const {
    Selection selection{.histogram = flags_.contains("--histograms_file"), .undefined = Undefined::as_comet};
    std::istringstream list(flags_.contains("--threshold") ? flags_.at("--threshold") : "");
    for (std::string item; std::getline(list, item, ',');) selection.thresholds.push_back(std::stod(item));

    const path input = folder_ / "input.bin";
    const Index vectors = std::stol(flags_.at("--num_vector"));
    const Index samples = std::stol(flags_.at("--num_field"));
    if (is_ps()) {
      return precision_ == "double"
                 ? run(*open_comet_values<double>(input, vectors, samples), Ps(), selection, tuning, way())
                 : run(*open_comet_values<float>(input, vectors, samples), Ps(), selection, tuning, way());
    }
    const double param = number("--ccc_param", Ccc().param);
    if (flags_.at("--metric_type") == "duo") {
      return run(*open_comet_calls(input, vectors, samples, CometCoding::duo),
                 Duo{number("--duo_multiplier", Duo().multiplier), param}, selection, tuning, way());
    }
    const auto coding = flags_.at("--sparse") == "yes" ? CometCoding::ccc_sparse : CometCoding::ccc_dense;
    return run(*open_comet_calls(input, vectors, samples, coding),
               Ccc{number("--ccc_multiplier", Ccc().multiplier), param}, selection, tuning, way());
  }

  void expect_its_result(const Outcome& outcome) const {
    const Vectors<double> rows = table("expected.tsv");
    ASSERT_EQ(outcome.records.size(), rows.size());
    const double tolerance = is_ps() && precision_ == "single" ? 3e-6 : 2e-7;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Record& record = outcome.records[row];
      std::vector<Index> key{record.i, record.j, record.k, record.allele_i, record.allele_j, record.allele_k};
      if (way() == 2) key.erase(key.begin() + 2);
      ASSERT_TRUE(std::equal(rows[row].begin(), rows[row].end() - 1, key.begin())) << record;
      ASSERT_NEAR(record.value, rows[row].back(), tolerance * rows[row].back()) << record;
    }

    std::vector<Index> counts;
    for (const auto& bucket : table("histograms.tsv"))
      counts.insert(counts.end(), bucket.begin() + 1, bucket.end());
    EXPECT_EQ(outcome.summary.histogram.counts, counts);
  }

 private:
  [[nodiscard]] double number(const std::string& flag, double otherwise) const {
    return flags_.contains(flag) ? std::stod(flags_.at(flag)) : otherwise;
  }

  /// The numbers below the header.
  [[nodiscard]] Vectors<double> table(const char* name) const {
    std::ifstream file(folder_ / name);
    std::string line;
    std::getline(file, line);
    Vectors<double> rows;
    while (std::getline(file, line)) {
      std::istringstream cells(line);
      auto& row = rows.emplace_back();
      for (std::string cell; cells >> cell;) row.push_back(std::stod(cell));
    }
    return rows;
  }

  path folder_;
  std::map<std::string, std::string> flags_;
  std::string precision_;
};

using CometCases = WithTestData;

TEST_F(CometCases, EveryCaseOnEveryKernel) {
  int cases = 0;
  for (const auto& folder : std::filesystem::directory_iterator(data_path("cases/comet"))) {
    if (!folder.is_directory()) continue;
    const CometCase comet(folder.path());
    ++cases;
    for (const Tuning& tuning : all_tunings(comet.is_ps())) {
      SCOPED_TRACE(folder.path().filename().string() + " on " + tuning.kernel);
      comet.expect_its_result(comet.run_with(tuning));
    }
  }
  EXPECT_GE(cases, 24);
}

}  // namespace
}  // namespace komet::test
