#include <array>
#include <string>
#include <utility>

#include <komet/core/error.hpp>
#include <komet/metrics/metrics.hpp>

namespace komet {
namespace {

template <std::size_t... place>
auto default_metrics(std::index_sequence<place...> /*places*/) {
  return std::array{Metric(std::in_place_index<place>)...};
}

}  // namespace

std::string metric_names() {
  std::string names;
  for (const MetricInfo& metric : metric_list) {
    if (!names.empty()) names += &metric == &metric_list.back() ? " or " : ", ";
    names += metric.name;
  }
  return names;
}

Metric metric_named(std::string_view name) {
  for (const Metric& metric : default_metrics(std::make_index_sequence<metric_list.size()>())) {
    if (info_of(metric).name == name) return metric;
  }
  throw UsageError("'" + std::string(name) + "' is not " + metric_names());
}

std::optional<detail::Constants> detail::constants_of(const Metric& metric) {
  const auto of = [](const auto& own) -> std::optional<Constants> {
    if constexpr (requires { own.param; }) {
      return Constants{own.multiplier, own.param};
    } else {
      return std::nullopt;
    }
  };
  return std::visit(of, metric);
}

}  // namespace komet
