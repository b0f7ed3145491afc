#pragma once

// The metrics and their constants. docs/metrics.md has the formulas.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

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

/// A number for each sample.
struct Covariate {
  std::string name;  ///< For messages.
  std::vector<double> values;
};

/// The square of Pearson's correlation, on genotypes. docs/ld.md has the rest.
struct Ld {
  /// Each variant takes its mean where it has no call, and is replaced by its residuals on these.
  std::vector<Covariate> covariates{};
};

enum class Status : std::int8_t { unknown, control, affected };

/// G of BOOST's test of interaction, on genotypes. docs/epistasis.md has the rest.
struct Epistasis {
  std::vector<Status> status{};  ///< Of each sample.
};

/// Any of them, in the order of `metric_list`.
using Metric = std::variant<Ccc, Duo, Ps, Ld, Epistasis>;
static_assert(std::variant_size_v<Metric> == metric_list.size());

constexpr const MetricInfo& info_of(const Metric& metric) { return metric_list[metric.index()]; }

/// `ccc, duo, ps, ld or epistasis`.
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
