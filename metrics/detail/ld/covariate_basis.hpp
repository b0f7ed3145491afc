#pragma once

#include <span>
#include <vector>

#include <komet/core/calls.hpp>
#include <komet/metrics/metrics.hpp>

namespace komet::detail {

/// Throws `Error` unless each has a finite value for every sample, and adds something to those before it.
void check_covariates(const std::vector<Covariate>& covariates, Index samples);

/// An orthonormal basis of the centred covariates. Its entries are whole multiples of `unit`, so that a sum
/// over the samples is exact, and the same however ranks divide them.
class CovariateBasis {
 public:
  /// No sum of a unit vector's entries is above the root of `max_samples`, so twice one fits 63 bits.
  static constexpr double unit = 0x1p-45;

  /// It keeps the entries of the `own` samples. It throws as `check_covariates` does.
  CovariateBasis(const std::vector<Covariate>& covariates, Index samples, Range own);

  [[nodiscard]] Index size() const { return size_; }

  /// For each vector of the basis, the sum over the own samples of its products with the calls' signs, and
  /// then for each its sum where the calls are missing. `common` is the call that need not be visited.
  void project(const CallWord* calls, Call common, std::span<Index> sums) const;

 private:
  /// So many vectors of the basis lie side by side, and are summed in registers.
  static constexpr Index lanes = 8;

  Index size_;
  Index samples_;
  std::vector<Index> entries_;
  std::vector<Index> totals_;
};

}  // namespace komet::detail
