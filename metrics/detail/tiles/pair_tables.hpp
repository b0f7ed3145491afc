#pragma once

#include <array>
#include <cstdint>

#include <komet/comm/detail/schedule.hpp>
#include <komet/core/detail/views.hpp>
#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/kernels/tile_shape.hpp>

namespace komet::detail {

/// Copies and judges the products of two blocks, a team to a row.
template <class Sum, class IsStrong>
struct StorePairs {
  /// A host thread takes a stretch of columns with vector instructions; a device has a thread for each.
  static constexpr Index stretch = runs_on_host ? 256 : 1;

  MatrixRef<const Sum> products;
  bool is_one_block;
  IsStrong is_strong;
  MatrixRef<Sum> sums;
  MatrixRef<std::uint8_t> flags;

  KOKKOS_FUNCTION void store(Index row, Range columns) const {
    const Sum* const from = products.row(row) + columns.begin;
    Sum* const own_sums = sums.row(row) + columns.begin;
    std::uint8_t* const own_flags = flags.row(row) + columns.begin;
    // Only a local array is known not to overlap the test, which the loop needs in order to vectorize.
    std::array<int, stretch> verdicts;
    for (Index offset = 0; offset < columns.size(); ++offset)
      verdicts[offset] = is_strong(row, columns.begin + offset, from[offset]);
    for (Index offset = 0; offset < columns.size(); ++offset) own_sums[offset] = from[offset];
    for (Index offset = 0; offset < columns.size(); ++offset)
      own_flags[offset] = static_cast<std::uint8_t>(verdicts[offset]);
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index row = team.league_rank();
    const Range later{is_one_block ? row + 1 : 0, products.columns};
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, divide_up(later.size(), stretch)), [&](Index piece) {
      if constexpr (runs_on_host) {
        with_widest_vectors([&] { store(row, piece_of(later, stretch, piece)); });
      } else {
        store(row, piece_of(later, stretch, piece));
      }
    });
  }
};

/// The product of each pair of vectors in a step of three blocks, and whether the pair is **strong**: a
/// triple without a strong pair has no record and is defined. Blocks go by their place in the step, in either
/// order.
template <class Sum>
class PairTables {
 public:
  void start(const WorkUnit& step) {
    Index size = 0;
    for (int place = 0; place < 3; ++place) {
      const bool repeats = place > 0 && step.blocks[place] == step.blocks[place - 1];
      spans_[place] = repeats ? spans_[place - 1] : Range{size, size + step.blocks[place].size()};
      size = spans_[place].end;
    }
    sums_ = sum_space_.padded_matrix(size, size);
    flags_ = flag_space_.padded_matrix(size, size);
  }

  [[nodiscard]] Index size(int place) const { return spans_[place].size(); }
  [[nodiscard]] bool same(int one, int other) const { return spans_[one] == spans_[other]; }

  /// The products that `store` needs for these two blocks.
  [[nodiscard]] TileShape shape(int first, int second) const {
    return same(first, second) ? TileShape{size(first), size(second), 0}
                               : TileShape::whole(size(first), size(second));
  }

  /// `is_strong(row, column, product)` runs in the execution space.
  template <class IsStrong>
  void store(const ExecutionSpace& space, int first, int second, MatrixRef<const Sum> products,
             const IsStrong& is_strong) {
    const bool is_one_block = same(first, second);
    const MatrixRef<Sum> sums = part(sums_, first, second);
    const MatrixRef<std::uint8_t> flags = part(flags_, first, second);
    Kokkos::parallel_for("komet::triples::store_pairs",
                         TeamPolicy(space, static_cast<int>(products.rows), Kokkos::AUTO).set_chunk_size(4),
                         StorePairs<Sum, IsStrong>{products, is_one_block, is_strong, sums, flags});

    const MatrixRef<Sum> mirrored_sums = part(sums_, second, first);
    const MatrixRef<std::uint8_t> mirrored_flags = part(flags_, second, first);
    // Neighbouring columns share their cache lines, and so go to one thread.
    Kokkos::parallel_for(
        "komet::triples::mirror_pairs",
        TeamPolicy(space, static_cast<int>(products.columns), Kokkos::AUTO).set_chunk_size(8),
        KOKKOS_LAMBDA(const Team& team) {
          const Index column = team.league_rank();
          Sum* const own_sums = mirrored_sums.row(column);
          std::uint8_t* const own_flags = mirrored_flags.row(column);
          const MatrixRef<Sum> from_sums = sums;
          const MatrixRef<std::uint8_t> from_flags = flags;
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, is_one_block ? column : sums.rows),
                               [&](Index row) {
                                 own_sums[row] = from_sums(row, column);
                                 own_flags[row] = from_flags(row, column);
                               });
          if (is_one_block && team.team_rank() == 0) {
            own_sums[column] = 0;
            own_flags[column] = 0;
          }
        });
  }

  [[nodiscard]] MatrixRef<const Sum> sums(int rows, int columns) const {
    return part(sums_, rows, columns).as_const();
  }
  [[nodiscard]] MatrixRef<const std::uint8_t> strong(int rows, int columns) const {
    return part(flags_, rows, columns).as_const();
  }

 private:
  template <class T>
  [[nodiscard]] MatrixRef<T> part(MatrixRef<T> matrix, int rows, int columns) const {
    return matrix.row_slice(spans_[rows]).column_slice(spans_[columns]);
  }

  std::array<Range, 3> spans_{};
  Workspace<Sum> sum_space_{"komet::triples::pair_sums"};
  MatrixRef<Sum> sums_;
  Workspace<std::uint8_t> flag_space_{"komet::triples::strong"};
  MatrixRef<std::uint8_t> flags_;
};

}  // namespace komet::detail
