#pragma once

#include <memory>

#include <komet/metrics/detail/tables/formula.hpp>
#include <komet/metrics/detail/tiles/comparison.hpp>

namespace komet::detail {

std::unique_ptr<Comparison> compare_table_pairs(const ComparisonParts& parts, const TableMetric& metric);
std::unique_ptr<Comparison> compare_table_triples(const ComparisonParts& parts, const TableMetric& metric);

}  // namespace komet::detail
