#pragma once

#include <cmath>
#include <string>

#include <fmt/format.h>

#include <komet/io/text.hpp>

namespace komet::detail {

/// A statistic in so many digits, or `NA`.
inline std::string statistic_text(double value, int digits = 6) {
  return std::isnan(value) ? "NA" : fmt::format("{:.{}g}", value, digits);
}

inline std::string percent_text(double share) {
  return statistic_text(100 * share, share > 0.995 ? 3 : 2) + "%";
}

/// `0.3`, `1,417`: a mean of counts.
inline std::string mean_text(double mean) {
  return mean < 100 ? statistic_text(mean, 3) : count_text(std::round(mean));
}

}  // namespace komet::detail
