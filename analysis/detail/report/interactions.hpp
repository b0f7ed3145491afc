#pragma once

// What the page says of an epistasis run, as markup.

#include <string>

#include <komet/analysis/detail/report/page.hpp>

namespace komet::detail {

/// How far the rows can be trusted. `is_as_written` is whether they are those of the `run`.
std::string interaction_verdict(const RunNetwork& network, const RunFacts& run, bool is_as_written);

/// The quantile plot and the strongest pairs. Empty for another metric.
std::string interaction_sections(const RunNetwork& network, const ReportContents& contents);

}  // namespace komet::detail
