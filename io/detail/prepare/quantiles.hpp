#pragma once

#include <memory>

#include <komet/core/block_source.hpp>
#include <komet/io/detail/prepare/crew.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// Cuts each vector into low and high, after scaling counts for depth if the options ask, and notes what it
/// did. The crew reads the values in shares, for the depths and `CallTraits::often_absent`.
///
/// With r = floor(share * present cells), a cell is low if at most r cells are less than or equal to it, and
/// high if at most r are greater than or equal to it. Among amounts, which are never negative and not all 0,
/// a 0 is always low. NaN is missing, and so is the whole of a vector with neither a low nor a high cell.
Input<CallWord> call_quantiles(Input<double> values, const Quantiles& quantiles, const InputOptions& options,
                               const Crew& crew);

}  // namespace komet::detail
