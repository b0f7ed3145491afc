// `sum_overlap` deals the samples to eight strands, adds up each in order, and adds those in a fixed tree.
// Here a vector register holds one strand of several pairs, so the additions are the same.

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/detail/kernels/simd/exact_overlaps.hpp>

namespace komet::detail {
namespace {

constexpr std::array<Index, 8> strands_in_tree_order{0, 4, 2, 6, 1, 5, 3, 7};
constexpr Index strand_count = std::ssize(strands_in_tree_order);

/// A task's columns of one strand stay in the L2 cache, and a patch's rows in the L1 cache.
constexpr Index overlap_task_rows = 16 * OverlapPatch::rows;
constexpr Index overlap_task_columns = 64;
constexpr Index most_terms = 256;

/// Groups of `width` vectors side by side: strand after strand, and in each term after term. The zeros that
/// pad them change no sum.
struct Strands {
  const double* data;
  Index width;
  Index terms;

  [[nodiscard]] const double* at(Index vector, Index strand, Index term) const {
    return data + (vector * strand_count + strand * width) * terms + term * width;
  }
};

template <class Real>
Strands pack_strands(MatrixRef<const Real> vectors, Index width, Workspace<double>& memory) {
  const Index terms = divide_up(vectors.columns, strand_count);
  const Index group_size = width * strand_count * terms;
  const Index groups = divide_up(vectors.rows, width);
  double* const start = memory.reserve(groups * group_size);

  run_host_tasks("komet::overlaps::pack", groups, [&](Index group, int /*worker*/) {
    const MatrixRef<const Real> own = vectors.row_slice(piece_of({0, vectors.rows}, width, group));
    for (Index sample = 0; sample < terms * strand_count; ++sample) {
      double* const term =
          start + group * group_size + (sample % strand_count * terms + sample / strand_count) * width;
      const Index present = sample < own.columns ? own.rows : 0;
      for (Index vector = 0; vector < present; ++vector) term[vector] = own(vector, sample);
      for (Index vector = present; vector < width; ++vector) term[vector] = 0;
    }
  });
  return {start, width, terms};
}

/// A task's sums, patch after patch: of the strand under way, and of the whole branches of the tree before
/// it.
constexpr Index branch_size = overlap_task_rows * overlap_task_columns;
using Branches = std::array<double, 4 * branch_size>;

void multiply_task(const OverlapPatch& patch, const Strands& rows, const Strands& columns, Range own_rows,
                   Range own_columns, Branches& branches, MatrixRef<double> sums) {
  const Index patch_size = OverlapPatch::rows * patch.columns;
  const auto for_each_patch = [&](const auto& visit) {
    Index place = 0;
    for (Index row = own_rows.begin; row < own_rows.end; row += OverlapPatch::rows) {
      for (Index column = own_columns.begin; column < own_columns.end; column += patch.columns) {
        visit(row, column, place);
        place += patch_size;
      }
    }
  };

  const Index runs = divide_up(rows.terms, most_terms);
  for (unsigned leaf = 0; leaf < strand_count; ++leaf) {
    const Index strand = strands_in_tree_order[leaf];
    const int level = std::popcount(leaf);
    for (Index run = 0; run < runs; ++run) {
      const Range terms = piece_of({0, rows.terms}, most_terms, run);
      // As in counting, each trailing one of the leaf's number carries into a branch.
      const int joins = run + 1 == runs ? std::countr_one(leaf) : 0;
      for_each_patch([&](Index row, Index column, Index place) {
        patch.add({rows.at(row, strand, terms.begin), columns.at(column, strand, terms.begin), terms.size(),
                   &branches[level * branch_size + place], run == 0, joins, branch_size});
      });
    }
  }

  for_each_patch([&](Index row, Index column, Index place) {
    const Index width = std::min(patch.columns, own_columns.end - column);
    for (Index own = 0; own < std::min(OverlapPatch::rows, own_rows.end - row); ++own)
      std::copy_n(&branches[place + own * patch.columns], width, &sums(row + own, column));
  });
}

void multiply_strands(const OverlapPatch& patch, const Strands& rows, const Strands& columns,
                      const Tile<double>& tile) {
  const Index strips = divide_up(tile.sums.columns, overlap_task_columns);
  const Index tasks = divide_up(tile.sums.rows, overlap_task_rows) * strips;
  run_host_tasks("komet::overlaps::multiply", tasks, [&](Index task, int /*worker*/) {
    const Range own_rows = piece_of({0, tile.sums.rows}, overlap_task_rows, task / strips);
    const Range own_columns = piece_of({0, tile.sums.columns}, overlap_task_columns, task % strips);
    const Range needed = overlap_of(own_rows, tile.wanted_rows(own_columns));
    if (needed.size() == 0) return;
    const auto branches = std::make_unique_for_overwrite<Branches>();
    multiply_task(patch, rows, columns, {own_rows.begin, needed.end}, own_columns, *branches, tile.sums);
  });
}

}  // namespace

template <class Real>
void ExactOverlaps::multiply(MatrixRef<const Real> rows, MatrixRef<const Real> columns,
                             const Tile<double>& tile) {
  const Index side_bytes = Index{host_worker_count()} << 23;
  const Index side = round_up(divide_up(side_bytes, bytes_per_vector(rows.columns)), overlap_task_columns);

  for (Index across = 0; across < divide_up(columns.rows, side); ++across) {
    const Range some_columns = piece_of({0, columns.rows}, side, across);
    const Range wanted = tile.wanted_rows(some_columns);
    if (wanted.size() <= 0) continue;
    const Strands packed_columns = pack_strands(columns.row_slice(some_columns), patch_.columns, columns_);
    for (Index down = 0; down < divide_up(wanted.size(), side); ++down) {
      const Range some_rows = piece_of(wanted, side, down);
      const Strands packed_rows = pack_strands(rows.row_slice(some_rows), OverlapPatch::rows, rows_);
      multiply_strands(patch_, packed_rows, packed_columns, tile.part(some_rows, some_columns));
    }
  }
}

template void ExactOverlaps::multiply(MatrixRef<const float>, MatrixRef<const float>, const Tile<double>&);
template void ExactOverlaps::multiply(MatrixRef<const double>, MatrixRef<const double>, const Tile<double>&);

}  // namespace komet::detail
