#pragma once

#include <memory>
#include <optional>
#include <span>

#include <komet/metrics/driver/job_outline.hpp>
#include <komet/metrics/driver/worker.hpp>
#include <komet/metrics/ps/levels.hpp>
#include <komet/metrics/selection/candidates.hpp>

namespace komet::detail {

/// The screen of levels.hpp on a kernel of calls. A level is written as that many high calls, a thermometer
/// code, so the product of the high planes is the sum of the minima of the levels.
template <class Real>
class LevelSearch {
 public:
  using Values = MatrixRef<const Real>;

  /// Whether the job's kernel has such a screen, and the job could gain by it.
  static bool suits(const JobContext& job);

  explicit LevelSearch(const JobContext& job);

  /// Adds its own tile and memory to those of the kernel of minima.
  void add_to(KernelOutline& outline) const;

  /// A tile's pairs that may reach a PS of `least`, valid until the next call. Unset if no levels rule out
  /// enough to beat the sums of minima.
  std::optional<std::span<const Candidate>> find(Worker& worker, const TileShape& shape, Values rows,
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

  const JobContext& job_;
  std::unique_ptr<Kernel<CallProduct>> kernel_;
  FusedKernel* fused_;  ///< The same kernel, or null.
  Side rows_;
  Side columns_;
  MirroredArray<double> overlaps_;
  Workspace<std::int32_t> sums_{"komet::levels::sums"};
  Candidates candidates_;
};

extern template class LevelSearch<float>;
extern template class LevelSearch<double>;

}  // namespace komet::detail
