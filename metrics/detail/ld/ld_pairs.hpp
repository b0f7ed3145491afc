#pragma once

#include <memory>

#include <komet/metrics/detail/tiles/comparison.hpp>
#include <komet/metrics/metrics.hpp>

namespace komet::detail {

std::unique_ptr<Comparison> compare_ld_pairs(const ComparisonParts& parts, const Ld& metric);

}  // namespace komet::detail
