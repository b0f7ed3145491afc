#pragma once

#include <memory>

#include <komet/metrics/detail/tiles/comparison.hpp>

namespace komet::detail {

template <class Real>
std::unique_ptr<Comparison> compare_ps_pairs(const ComparisonParts& parts);

template <class Real>
std::unique_ptr<Comparison> compare_ps_triples(const ComparisonParts& parts);

}  // namespace komet::detail
