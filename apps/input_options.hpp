#pragma once

#include <komet/apps/options.hpp>
#include <komet/apps/requests.hpp>

namespace komet::app {

/// How to read and filter an input for this metric.
void add_input_options(const Section& add, const Metric& metric, InputOptions& reading);

}  // namespace komet::app
