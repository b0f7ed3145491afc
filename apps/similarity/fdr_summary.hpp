#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <komet/apps/similarity/fdr.hpp>

namespace komet::app {

/// Gives the closing summary its lines.
void describe_fdr(const FdrRequest& request, const FdrOutcome& outcome,
                  const std::function<void(std::string_view name, std::string_view value)>& line);

/// Empty if the run keeps some row.
std::string why_no_findings(double target, const Calibration& calibration);

}  // namespace komet::app
