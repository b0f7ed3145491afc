#pragma once

#include <memory>
#include <optional>
#include <span>

#include <komet/core/detail/mirrored_array.hpp>
#include <komet/metrics/detail/ps/levels.hpp>
#include <komet/metrics/detail/selection/candidates.hpp>
#include <komet/metrics/detail/tiles/comparison.hpp>

namespace komet::detail {

/// The screen of levels.hpp on a kernel of calls. A level is written as that many high calls, a thermometer
/// code, so the product of the high planes is the sum of the minima of the levels.
template <class Real>
class LevelSearch {
 public:
  using Values = MatrixRef<const Real>;

  /// Whether the kernel has such a screen, and the job could gain by it.
  static bool suits(const JobFacts& job, const KernelEntry& kernel);

  LevelSearch(const ExecutionSpace& space, const KernelEntry& kernel, Layout layout, Index samples);

  /// Adds its own tile and memory to those of the kernel of minima.
  void add_to(KernelOutline& outline) const;

  /// A tile's pairs that may reach a PS of `least`, valid until the next call. Unset if no levels rule out
  /// enough to beat the sums of minima.
  std::optional<std::span<const Candidate>> find(const Overlap& overlap, const TileShape& shape, Values rows,
                                                 Values columns, double least);

 private:
  /// One side of a tile, encoded.
  struct Side {
    Workspace<CallWord> codes{"komet::levels::codes"};
    Workspace<std::int32_t> needs{"komet::levels::needs"};
  };
  struct Encoded {
    CallProduct::Operand rows;
    CallProduct::Operand columns;
    LevelScreen screen;
  };

  Encoded encode(const Levels& levels, Values rows, Values columns, double least);
  std::optional<Levels> choose_levels(const TileShape& shape, Values rows, Values columns, double least);

  ExecutionSpace space_;
  Index samples_;
  double bits_per_minimum_;
  std::unique_ptr<Kernel<CallProduct>> kernel_;
  Screening<LevelScreen>* fused_;  ///< The same kernel, or null.
  Side rows_;
  Side columns_;
  MirroredArray<double> overlaps_;
  Workspace<std::int32_t> sums_{"komet::levels::sums"};
  Candidates candidates_;
};

extern template class LevelSearch<float>;
extern template class LevelSearch<double>;

}  // namespace komet::detail
