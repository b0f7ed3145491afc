#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <komet/core/histogram.hpp>
#include <komet/core/labels.hpp>
#include <komet/core/metric_list.hpp>
#include <komet/core/record.hpp>

namespace komet {

namespace detail {
class StoreReader;
}

/// Which of a store's rows to read. It chooses among those that the search kept, by whatever `top`, false
/// discovery rate or p-value that had.
struct RowChoice {
  /// `--threshold`: those with a value above it. One below the search's own is a `UsageError`.
  std::optional<double> threshold{};

  // As in `Filters`. All the vectors of a row must lie there.

  std::vector<std::string> chromosomes{};
  std::optional<Index> from_bp{};
  std::optional<Index> to_bp{};

  friend bool operator==(const RowChoice&, const RowChoice&) = default;
};

/// The results of a finished search, in a `.komet` folder. It needs no `Runtime`.
class Store {
 public:
  /// Checks every chunk. Throws an `Error` that says what is wrong if a work unit is missing or damaged.
  explicit Store(const std::filesystem::path& folder);

  [[nodiscard]] const MetricInfo& metric() const;
  [[nodiscard]] int way() const;
  [[nodiscard]] bool is_double_precision() const;
  /// The search's own, if it had them.
  [[nodiscard]] std::optional<Index> top() const;
  [[nodiscard]] std::optional<Index> neighbors() const;
  /// How many LD was adjusted for, which `p_value_of` needs.
  [[nodiscard]] Index covariate_count() const;
  /// Empty unless the search counted its values.
  [[nodiscard]] const Histogram& histogram() const;
  /// A record's `i`, `j` and `k` are places in these lists. Each call reads them.
  [[nodiscard]] Labels labels() const;
  /// The names of the columns of its text. They depend on its `labels`.
  [[nodiscard]] std::vector<std::string> columns(const Labels& labels) const;

  [[nodiscard]] Index record_count() const;

  /// All of them at once, in the order of the text output.
  [[nodiscard]] std::vector<Record> records(const RowChoice& choice = {}) const;

  /// A batch at a time: in rank order if the search had a `top`, and otherwise in no set order. Returns a
  /// warning if rows that the search left out may meet the choice too, and otherwise nothing.
  std::string read(const ResultSink& sink, const RowChoice& choice = {}) const;

 private:
  std::shared_ptr<const detail::StoreReader> reader_;
};

}  // namespace komet
