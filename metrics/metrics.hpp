#pragma once

// The metrics and their constants. docs/metrics.md has the formulas.

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <komet/core/metric_list.hpp>

namespace komet {

/// The Custom Correlation Coefficient, on genotypes.
struct Ccc {
  double multiplier = 4.5;
  double param = 2.0 / 3.0;
};

/// DUO, on calls of low and high. A `Call::middle` counts as present and carries neither.
struct Duo {
  double multiplier = 4.0;
  double param = 2.0 / 3.0;
};

/// Proportional Similarity, on finite values of 0 or more. Values have the precision of the source.
struct Ps {};

/// Any of them, in the order of `metric_list`.
using Metric = std::variant<Ccc, Duo, Ps>;
static_assert(std::variant_size_v<Metric> == metric_list.size());

constexpr const MetricInfo& info_of(const Metric& metric) { return metric_list[metric.index()]; }

/// `ccc, duo or ps`.
std::string metric_names();

/// The metric of this name, with its default constants. Throws `UsageError` if there is none.
Metric metric_named(std::string_view name);

namespace detail {

struct Constants {
  double multiplier;
  double param;
};

/// Unset for a metric that has none.
std::optional<Constants> constants_of(const Metric& metric);

}  // namespace detail
}  // namespace komet
