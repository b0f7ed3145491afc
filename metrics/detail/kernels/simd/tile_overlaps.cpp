// `sum_overlap` deals the samples to eight strands, adds up each in order, and adds those in a fixed tree.
// Here a vector register holds one strand of several pairs, so the additions in double are the same. Floats
// have one strand.

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <memory>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/detail/kernels/simd/tile_overlaps.hpp>

namespace komet::detail {
namespace {

constexpr std::array<Index, 8> strands_in_tree_order{0, 4, 2, 6, 1, 5, 3, 7};

/// A stretch of a task's rows stays in the L2 cache, and one of a patch's columns in the L1 cache.
constexpr Index overlap_task_rows = 24 * overlap_patch_rows;
constexpr Index overlap_task_columns = 64;
constexpr Index stretch_terms = 3 * float_runs * float_run;

/// Groups of `width` vectors side by side: strand after strand, and in each term after term. The zeros that
/// pad them change no sum.
template <class Term>
struct Strands {
  static constexpr Index count = std::same_as<Term, double> ? std::ssize(strands_in_tree_order) : 1;

  Term* data;
  Index width;
  Index terms;

  /// For the group that starts with this vector.
  [[nodiscard]] Term* at(Index vector, Index strand, Index term) const {
    return data + (vector * count + strand * width) * terms + term * width;
  }
};

template <class Term, class Real>
Strands<Term> pack_strands(MatrixRef<const Real> vectors, Index width, Workspace<std::byte>& memory) {
  constexpr Index count = Strands<Term>::count;
  const Index samples = round_up(vectors.columns, count == 1 ? float_run : count);
  const Index groups = divide_up(vectors.rows, width);
  std::byte* const bytes = memory.reserve(groups * width * samples * Index{sizeof(Term)});
  const Strands<Term> packed{reinterpret_cast<Term*>(bytes), width, samples / count};

  run_host_tasks("komet::overlaps::pack", groups, [&](Index group, int /*worker*/) {
    // A cache line or so of one vector after another, since the lines of all may fall in one cache set.
    constexpr Index step = 16;
    for (Index piece = 0; piece < divide_up(samples, step); ++piece) {
      const Range some = piece_of({0, samples}, step, piece);
      for (Index vector = group * width; vector < (group + 1) * width; ++vector) {
        const Index end = vector < vectors.rows ? vectors.columns : 0;
        for (Index sample = some.begin; sample < some.end; ++sample) {
          packed.at(group * width, sample % count, sample / count)[vector - group * width] =
              sample < end ? vectors(vector, sample) : 0;
        }
      }
    }
  });
  return packed;
}

template <class Term>
void multiply_task(const OverlapPatch<Term>& patch, const Strands<Term>& rows, const Strands<Term>& columns,
                   Range own_rows, Range own_columns, MatrixRef<double> sums) {
  // The sums, patch after patch, of the strand under way and of each whole branch of the tree before it.
  constexpr Index branch_size = overlap_task_rows * overlap_task_columns;
  const auto branches = std::make_unique_for_overwrite<double[]>(4 * branch_size);
  const auto for_each_patch = [&](const auto& visit) {
    Index place = 0;
    for (Index column = own_columns.begin; column < own_columns.end; column += patch.columns) {
      for (Index row = own_rows.begin; row < own_rows.end; row += overlap_patch_rows) {
        visit(row, column, place);
        place += overlap_patch_rows * patch.columns;
      }
    }
  };

  const Index stretches = divide_up(rows.terms, stretch_terms);
  for (unsigned leaf = 0; leaf < Strands<Term>::count; ++leaf) {
    const Index strand = strands_in_tree_order[leaf];
    const int level = std::popcount(leaf);
    for (Index stretch = 0; stretch < stretches; ++stretch) {
      const Range terms = piece_of({0, rows.terms}, stretch_terms, stretch);
      // As in counting, each trailing one of the leaf's number carries into a branch.
      const int joins = stretch + 1 == stretches ? std::countr_one(leaf) : 0;
      for_each_patch([&](Index row, Index column, Index place) {
        patch.add({rows.at(row, strand, terms.begin), columns.at(column, strand, terms.begin), terms.size(),
                   &branches[level * branch_size + place], stretch == 0, joins, branch_size});
      });
    }
  }

  for_each_patch([&](Index row, Index column, Index place) {
    const Index width = std::min(patch.columns, own_columns.end - column);
    for (Index own = 0; own < std::min(overlap_patch_rows, own_rows.end - row); ++own)
      std::copy_n(&branches[place + own * patch.columns], width, &sums(row + own, column));
  });
}

template <class Term, class Real>
void multiply_in_parts(const OverlapPatch<Term>& patch, MatrixRef<const Real> rows,
                       MatrixRef<const Real> columns, const Tile<double>& tile,
                       Workspace<std::byte>& row_memory, Workspace<std::byte>& column_memory) {
  const Index side_bytes = Index{host_worker_count()} << 23;
  const Index side =
      round_up(divide_up(side_bytes, rows.columns * Index{sizeof(Term)}), overlap_task_columns);

  for (Index across = 0; across < divide_up(columns.rows, side); ++across) {
    const Range some_columns = piece_of({0, columns.rows}, side, across);
    const Range wanted = tile.wanted_rows(some_columns);
    if (wanted.size() <= 0) continue;
    const auto packed_columns =
        pack_strands<Term>(columns.row_slice(some_columns), patch.columns, column_memory);
    for (Index down = 0; down < divide_up(wanted.size(), side); ++down) {
      const Range some_rows = piece_of(wanted, side, down);
      const auto packed_rows = pack_strands<Term>(rows.row_slice(some_rows), overlap_patch_rows, row_memory);
      const Tile<double> part = tile.part(some_rows, some_columns);
      const Index strips = divide_up(some_columns.size(), overlap_task_columns);
      const Index tasks = divide_up(some_rows.size(), overlap_task_rows) * strips;
      run_host_tasks("komet::overlaps::multiply", tasks, [&](Index task, int /*worker*/) {
        const Range own_rows = piece_of({0, some_rows.size()}, overlap_task_rows, task / strips);
        const Range own_columns = piece_of({0, some_columns.size()}, overlap_task_columns, task % strips);
        const Range needed = overlap_of(own_rows, part.wanted_rows(own_columns));
        if (needed.size() == 0) return;
        multiply_task(patch, packed_rows, packed_columns, {own_rows.begin, needed.end}, own_columns,
                      part.sums);
      });
    }
  }
}

}  // namespace

template <class Real>
void TileOverlaps::multiply(MatrixRef<const Real> rows, MatrixRef<const Real> columns,
                            const Tile<double>& tile) {
  multiply_in_parts(patches_.doubles, rows, columns, tile, rows_, columns_);
}

template void TileOverlaps::multiply(MatrixRef<const float>, MatrixRef<const float>, const Tile<double>&);
template void TileOverlaps::multiply(MatrixRef<const double>, MatrixRef<const double>, const Tile<double>&);

void TileOverlaps::multiply_in_floats(MatrixRef<const float> rows, MatrixRef<const float> columns,
                                      const Tile<double>& tile) {
  multiply_in_parts(patches_.floats, rows, columns, tile, rows_, columns_);
}

}  // namespace komet::detail
