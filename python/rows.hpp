#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <komet/core/labels.hpp>
#include <komet/core/metric_list.hpp>
#include <komet/core/record.hpp>
#include <komet/io/input.hpp>
#include <komet/python/watch.hpp>

namespace komet::python {

using Numbers =
    std::variant<std::vector<Index>, std::vector<std::int32_t>, std::vector<float>, std::vector<double>>;

/// What a search or a store gave.
struct Rows {
  const MetricInfo* metric = nullptr;
  bool double_precision = false;
  Index covariates = 0;
  std::optional<Index> neighbors{};
  std::vector<std::string> columns{};  ///< Empty if the rows went to a file.
  Labels labels{};
  std::deque<Record> records{};  ///< It grows without a second copy.
  Index count = 0;               ///< Those in a file too.

  std::string summary{};
  std::vector<InputNote> notes{};
  std::string warning{};

  /// Into the order of text output, unless they are a ranking.
  void sort(const Watch& watch);

  /// A column that comes from the records. `i`, `j` and `k` are places in the labels, and an allele is 0
  /// or 1.
  [[nodiscard]] Numbers numbers(std::string_view column) const;
};

}  // namespace komet::python
