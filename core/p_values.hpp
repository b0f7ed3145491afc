#pragma once

// The columns of LD and epistasis that follow from a record.

#include <cmath>

#include <komet/core/record.hpp>

namespace komet {

/// LD's `r`.
inline double correlation_of(const Record& record) {
  return record.is_negative ? -std::sqrt(record.value) : std::sqrt(record.value);
}

/// The `p` of a record of epistasis, or of LD that is adjusted for so many covariates. It is 1 where there is
/// no degree of freedom, and 0 below 1e-307.
double p_value_of(const Record& record, Index covariates = 0);

namespace detail {

/// The chance that chi-squared with 1 to 4 degrees of freedom is above `value`.
double chi_squared_tail(double value, int df);

/// The highest float whose `chi_squared_tail` is above `p`, or -1 if there is none.
double chi_squared_cut(double p, int df);

}  // namespace detail
}  // namespace komet
