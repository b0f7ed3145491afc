#pragma once

#include <cstdint>

#include <komet/core/index.hpp>

namespace komet::detail {

inline constexpr Index overlap_patch_rows = 5;

/// Floats are added up in runs of so many, and so many runs in a tree, before their sum goes on in double.
inline constexpr Index float_run = 12;
inline constexpr Index float_runs = 8;

/// A register tile of `TileOverlaps`, for minima of this type.
template <class Term>
struct OverlapPatch {
  struct Work {
    const Term* rows;  ///< A term of each row side by side, and then their next term.
    const Term* columns;
    Index terms;   ///< Of floats, whole runs.
    double* sums;  ///< Row after row.
    bool fresh;    ///< They hold nothing yet.
    /// For doubles: so many times, the result is then added to the sums that lie `branch_stride` earlier, and
    /// goes there.
    int joins;
    Index branch_stride;
  };

  Index columns;
  void (*add)(const Work& work);
};

struct OverlapPatches {
  OverlapPatch<double> doubles;
  OverlapPatch<float> floats;
};

OverlapPatches overlap_patches(std::int64_t target);

}  // namespace komet::detail
