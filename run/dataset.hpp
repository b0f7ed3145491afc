#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/io/input.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/run/observer.hpp>

namespace komet {

namespace detail {
struct OpenDataset;
}

/// A file, and how to make vectors of it for a metric.
struct DataRequest {
  std::filesystem::path path{};  ///< `-` is standard input. Any more are `reading.further_inputs`.
  Metric metric{};
  /// The format, the layout and the filters. Its `memory` and `with_labels` follow from the last two fields.
  InputOptions reading{};
  Quantiles quantiles{};          ///< For a metric on ranks.
  bool double_precision = false;  ///< For a metric on abundances.
  /// Each rank's bytes for the input, a search and sorting. Default: three quarters of its share of its node.
  std::optional<Index> memory{};
  /// Each of them makes the same calls, from `open_dataset` to the last `run`.
  Communicator ranks{};
};

/// The first and the last of some names. Vectors or samples that have none go by their numbers.
struct NameRange {
  Index count = 0;
  std::string first{};
  std::string last{};
};

/// What was read. Rows and columns that are no data would show among the first and last names.
struct InputSummary {
  NameRange vectors{};
  NameRange samples{};
  std::vector<InputNote> notes{};

  /// `4 vectors, 'a' to 'd'; 2 samples, 'x' to 'y'`.
  [[nodiscard]] std::string text() const;
};

/// What a sample sheet gave, in words. All is empty without a sheet.
struct GroupSummary {
  std::string description{};  ///< The column, the groups' sizes, and what was assumed.
  std::string ungrouped{};    ///< The samples without a group, if any.
  std::vector<InputNote> notes{};
};

/// An open and filtered input, which any number of searches can use, one at a time. Copies share it.
class Dataset {
 public:
  /// Internal.
  explicit Dataset(std::shared_ptr<const detail::OpenDataset> state);

  [[nodiscard]] Index vector_count() const;
  [[nodiscard]] Index sample_count() const;

  // Only rank 0 has the names.

  /// A record's `i`, `j` and `k` are places in these lists.
  [[nodiscard]] const Labels& labels() const;
  /// Their names; empty if the input has none.
  [[nodiscard]] const std::vector<std::string>& samples() const;
  [[nodiscard]] InputSummary summary() const;

  /// Internal.
  [[nodiscard]] const detail::OpenDataset& state() const { return *state_; }

 private:
  std::shared_ptr<const detail::OpenDataset> state_;
};

/// A .bed or a .npy is read in place, so it must stay as it is while the dataset is in use. A run refuses a
/// dataset whose files have changed.
Dataset open_dataset(const DataRequest& request, const Observer& observer = {});

}  // namespace komet
