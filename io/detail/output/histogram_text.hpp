#pragma once

#include <string>

#include <komet/core/histogram.hpp>

namespace komet::detail {

/// A tab-separated table with a row for every bucket: its lower edge, then its counts.
std::string histogram_text(const Histogram& histogram);

}  // namespace komet::detail
