#pragma once

#include <vector>

#include <komet/metrics/detail/driver/kernel_list.hpp>

#include "random_inputs.hpp"

namespace komet::test {

/// A `Tile::lead` for which every pair is wanted.
inline constexpr Index all_wanted = -1'000'000;

/// Holds some kernels' bare products to sums taken one term at a time.
struct ProductCheck {
  std::vector<detail::KernelEntry> kernels;
  Layout layout;
  Random random{1};

  void expect_dots(const Vectors<Call>& rows, const Vectors<Call>& columns, Index lead = all_wanted,
                   detail::Plane row_plane = detail::Plane::sign,
                   detail::Plane column_plane = detail::Plane::sign) const;

  /// `error` is the relative error allowed for each addition.
  void expect_minima(const Vectors<float>& rows, const Vectors<float>& columns, Index lead,
                     double error) const;

  /// With `bound_suffices`: no sum may be too low, nor too high by more than the share `excess`.
  void expect_bounds(const Vectors<float>& rows, const Vectors<float>& columns, double excess,
                     float level_step = 0) const;

  /// Both products, exactly, on random calls and counts.
  void expect_both(Index rows, Index columns, Index samples, Index lead = all_wanted);
};

}  // namespace komet::test
