#pragma once

#include <concepts>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/io/detail/prepare/crew.hpp>

namespace komet::detail {

/// With fewer vectors, a sample's total says more about those vectors than about its depth.
inline constexpr Index least_counted_vectors = 100;

/// Each sample's depth, in arbitrary units. Empty unless there are enough vectors, and every cell is a count
/// or NaN.
///
/// A depth is a weighted total. A plain one follows the few most abundant vectors, and dividing by it would
/// link all the others through them. So a vector's weight is the sum of its shares of the plain totals over
/// the sum of their squares: it then adds about 1 at most, and less the more it varies.
template <std::floating_point Real>
std::vector<double> depths_of_counts(const BlockSource<Real>& counts, Index memory, const Crew& crew);

/// The same, but other amounts get depths too if they show any. Estimated counts do in their weighted totals,
/// which most vectors then follow. Proportions do in how many cells are above 0.
template <std::floating_point Real>
std::vector<double> find_depths(const BlockSource<Real>& amounts, Index memory);

}  // namespace komet::detail
