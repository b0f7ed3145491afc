#pragma once

#include <string>
#include <utility>

#include <komet/apps/program/options.hpp>
#include <komet/core/metric_list.hpp>
#include <komet/metrics/kernels.hpp>

namespace komet::app {

/// The needs of a command line that runs or lists kernels.
inline Needs kernel_needs(Place place, std::string kernel = {}) {
  Needs needs{place, std::move(kernel)};
  for (const KernelInfo& own : available_kernels()) {
    std::string metrics;
    for (const MetricInfo& metric : metric_list) {
      if (metric.reads_calls() || own.runs_ps) metrics.append(metrics.empty() ? "" : ",").append(metric.name);
    }
    needs.kernels.push_back({own.name, metrics, own.description});
  }
  return needs;
}

}  // namespace komet::app
