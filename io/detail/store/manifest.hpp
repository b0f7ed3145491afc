#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include <komet/core/index.hpp>
#include <komet/io/detail/output/row_format.hpp>

namespace komet::detail {

/// The job that a store belongs to. It says nothing of where, when or on how many ranks, so that every run of
/// the job writes the same one.
struct Manifest {
  std::string metric;  ///< A name in `metric_list`.
  int way = 2;
  bool double_precision = false;
  std::optional<Index> top{};
  bool histogram = false;
  /// Whatever else changes a record, by the name of its option. Readers compare these, and look for `fdr`,
  /// `covariates`, `tests` and `neighbors`.
  std::map<std::string, std::string> settings{};

  Index vectors = 0;
  Index samples = 0;
  std::uint64_t fingerprint = 0;
  std::uint32_t labels_checksum = 0;

  Index blocks = 0;
  Index units = 0;

  /// Of the text that this was parsed from. Each chunk file repeats it, to show where it belongs.
  std::uint32_t checksum = 0;

  [[nodiscard]] const MetricInfo& info() const { return *find_metric(metric); }
  [[nodiscard]] RowKind row_kind() const { return row_kind_of(info(), double_precision); }
  [[nodiscard]] RateColumns rate_columns() const;
  /// The number that a setting starts with, or 0.
  [[nodiscard]] Index count_in(const std::string& setting) const;
  /// 0 unless the search was for them.
  [[nodiscard]] Index neighbors() const { return count_in("neighbors"); }
};

std::string manifest_text(const Manifest& manifest);

/// `name` is that of the file, for messages.
Manifest parse_manifest(const std::string& text, const std::string& name);

/// In words, the first thing that keeps `now` from going on with `stored`, and the way out. Empty if they are
/// the same job.
std::string first_difference(const Manifest& stored, const Manifest& now);

}  // namespace komet::detail
