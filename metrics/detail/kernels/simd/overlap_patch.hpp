#pragma once

#include <cstdint>

#include <komet/core/index.hpp>

namespace komet::detail {

/// The register tile of `ExactOverlaps`.
struct OverlapPatch {
  static constexpr Index rows = 5;

  struct Work {
    const double* rows;  ///< A term of each row side by side, and then their next term.
    const double* columns;
    Index terms;
    double* sums;  ///< Row after row.
    bool fresh;    ///< They hold nothing yet.
    /// So many times, the result is then added to the sums that lie `branch_stride` earlier, and goes there.
    int joins;
    Index branch_stride;
  };

  Index columns;
  void (*add)(const Work& work);
};

OverlapPatch overlap_patch(std::int64_t target);

}  // namespace komet::detail
