#pragma once

// `komet comet`: one function for each of CoMet's programs. docs/comet.md has their files and conventions.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/core/histogram.hpp>
#include <komet/core/record.hpp>
#include <komet/io/input.hpp>
#include <komet/metrics/metrics.hpp>

namespace komet::comet {

/// With its allele, a vector's number must fit a word of a result file.
inline constexpr Index most_vectors = (Index{1} << 31) - 1;

/// CoMet's two synthetic inputs.
enum class Problem : std::uint8_t { analytic, random };

/// The phases, or the stages: how many there are, and which to run.
struct Split {
  Index count = 1;
  Range wanted{0, 1};
};

/// What the flags of CoMet's `genomics_metric` ask for.
struct Job {
  Metric metric = Ps();
  int way = 2;
  Index vectors = 0;
  Index fields = 0;
  bool sparse = false;
  std::vector<double> thresholds{};
  bool all_to_all = false;
  bool double_precision = false;

  std::filesystem::path input{};  ///< Empty for the synthetic `problem`.
  Problem problem = Problem::analytic;
  std::string output_stub{};
  std::filesystem::path histograms{};
  bool checksum = true;

  Split phases{};
  Split stages{};
  int vector_blocks = 1;
  int field_blocks = 1;
  int replicas = 1;

  std::optional<Index> memory{};
  std::string kernel{};

  /// Those that it uses. Any others stay idle, and need no `Runtime`.
  [[nodiscard]] int ranks() const { return vector_blocks * field_blocks * replicas; }
  [[nodiscard]] bool is_ps() const { return !info_of(metric).reads_calls(); }
};

/// What all ranks did together. Seconds are their mean.
struct Totals {
  std::string kernel;
  std::string checksum;  ///< Three digits in base 2^60, as CoMet prints its own.
  Index compared = 0;
  Index records = 0;
  Index nonzero_records = 0;
  double multiplied = 0;
  Index peak_memory = 0;
  Histogram histogram;

  double setup_seconds = 0;
  double input_seconds = 0;
  double compute_seconds = 0;
  double multiply_seconds = 0;
  double checksum_seconds = 0;
  double output_seconds = 0;
  double total_seconds = 0;
};

using Warn = std::function<void(const std::string&)>;

/// What a job tells as it runs. Each callback is optional.
struct Listener {
  Warn warn{};
  /// Rank 0 hears each vector of the input, as values or as CoMet's codes.
  std::function<void(Index vector, std::span<const double> fields)> vector{};
  /// Each rank hears the records that it finds.
  ResultSink records{};
  /// The caller prints, so standard output may be neither the input nor a result file.
  bool prints = false;
};

/// Every rank makes the call, and writes its own result file.
Totals genomics_metric(const Job& job, const Communicator& world = {}, const Listener& listener = {});

/// From a .tped to binary input. `kind` is `ccc`, `duo`, `czekanowski_single` or `czekanowski_double`. It
/// returns the flags that the file is to be read with.
std::string preprocess(const std::string& kind, const std::string& tped, const std::string& output,
                       InputOptions options, const Warn& warn);

// The rest need no `Runtime`.

struct ResultFiles {
  std::string allele_labels;
  std::string line_labels;
  std::string records;
};

/// From a result file to text.
void postprocess(const Metric& metric, int way, const ResultFiles& files, const std::string& output);

// Each writes something for each line of a .tped.
void line_labels(const std::string& tped, const std::string& output);
void allele_labels(const std::string& tped, const std::string& output);
void line_indices(const std::string& tped, const std::string& output);

}  // namespace komet::comet
