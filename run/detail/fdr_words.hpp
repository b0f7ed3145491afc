#pragma once

// What the shuffles showed, for people.

#include <string>
#include <vector>

#include <komet/run/outcome.hpp>

namespace komet::detail {

/// Among which samples the shuffles were.
std::string strata_text(const FdrOutcome& outcome, bool of_genotypes, bool across_all, bool has_few_vectors);

/// Empty if the run keeps some row.
std::string why_no_findings(double target, const Calibration& calibration);

/// A line for each class of distance.
std::vector<std::string> rates_text(const Calibration& calibration, bool has_target);

}  // namespace komet::detail
