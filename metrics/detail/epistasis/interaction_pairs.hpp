#pragma once

#include <memory>

#include <komet/metrics/detail/tiles/comparison.hpp>
#include <komet/metrics/metrics.hpp>

namespace komet::detail {

std::unique_ptr<Comparison> compare_interactions(const ComparisonParts& parts, const Epistasis& metric);

}  // namespace komet::detail
