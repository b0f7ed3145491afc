#pragma once

#include <string>
#include <string_view>

#include <komet/analysis/detail/report/page.hpp>

namespace komet::detail {

/// The top of the page, as markup: how many edges there are, and how far they can be trusted.
std::string findings(const RunNetwork& network, const ReportContents& contents);

/// `Between chromosomes`.
std::string_view title_of(Distance distance);

/// Moves each class's `used` to the report's own threshold on the value, if the table has a row for what is
/// left.
void follow_threshold(FdrTable& table, const RunNetwork& network, double threshold);

}  // namespace komet::detail
