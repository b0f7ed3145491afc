#pragma once

#include <array>
#include <tuple>

#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/core/detail/views.hpp>
#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>
#include <komet/metrics/detail/kernels/packing.hpp>

namespace komet::detail {

template <class Operation, Layout layout>
StripView<typename Operation::Word, layout> pack_strip(const ExecutionSpace& space,
                                                       const typename Operation::Product::Operand& operand,
                                                       Workspace<typename Operation::Word>& workspace) {
  constexpr Index parts = std::tuple_size_v<typename Operation::Packed>;
  const auto strip = workspace.template strip<layout>(operand.vectors.rows, operand.vectors.columns * parts);
  for_each_element<layout>(
      "komet::portable::pack", space, operand.vectors.rows, operand.vectors.columns,
      KOKKOS_LAMBDA(Index vector, Index element) {
        const auto packed = Operation::pack(operand, vector, element);
        for (Index part = 0; part < parts; ++part) strip(vector, element * parts + part) = packed[part];
      });
  return strip;
}

/// How a team divides its square of the tile.
struct HostTeam {
  static constexpr int threads_across = 1;  ///< A team has the square of this many threads.
  static constexpr int thread_size = 208;   ///< Each owns a square of sums, interleaved with its neighbours',
  static constexpr int register_rows = 4;   ///< and works through it in patches that fit its registers.
  static constexpr int register_columns = 16;
  static constexpr int staged_words = 128;  ///< Words of each vector that scratch memory holds at a time,
  static constexpr int pitch = 208;  ///< this far apart: an odd number of cache lines, to use every set.
  static constexpr int scratch_level = 1;  ///< Level 0 is small on a host too.
};

struct DeviceTeam {
  static constexpr int threads_across = 16;
  static constexpr int thread_size = 8;
  static constexpr int register_rows = 8;
  static constexpr int register_columns = 8;
  static constexpr int staged_words = 32;
  static constexpr int pitch = 129;  ///< An odd number of banks.
  static constexpr int scratch_level = 0;
};

/// Either product, on any backend: a team stages a slice of its rows and columns in scratch memory, and each
/// of its threads adds that slice to the sums that it owns.
template <class Operation, Layout layout, class Shape>
struct TeamProduct {
  using Word = Operation::Word;
  using Sum = Operation::Product::Sum;

  static constexpr int words_per_element = std::tuple_size_v<typename Operation::Packed>;
  static constexpr int team_size = Shape::threads_across * Shape::threads_across;
  static constexpr int side = Shape::threads_across * Shape::thread_size;

  /// Indexed by (word, vector) in both layouts, so that the inner loop runs over consecutive columns.
  using Staged = Kokkos::View<Word[Shape::staged_words][Shape::pitch], Kokkos::LayoutRight,
                              ExecutionSpace::scratch_memory_space, Kokkos::MemoryUnmanaged>;
  using ThreadSums = std::array<std::array<Sum, Shape::thread_size>, Shape::thread_size>;

  StripView<Word, layout> rows;
  StripView<Word, layout> columns;
  Tile<Sum> tile;

  [[nodiscard]] int teams() const {
    return static_cast<int>(divide_up(tile.sums.rows, side) * divide_up(tile.sums.columns, side));
  }

  void launch(const ExecutionSpace& space) const {
    const auto scratch_bytes = static_cast<int>(2 * Staged::shmem_size());
    Kokkos::parallel_for("komet::portable::multiply",
                         TeamPolicy(space, teams(), team_size)
                             .set_scratch_size(Shape::scratch_level, Kokkos::PerTeam(scratch_bytes)),
                         *this);
  }

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const Index teams_across = divide_up(tile.sums.columns, side);
    const Range team_rows = piece_of({0, tile.sums.rows}, side, team.league_rank() / teams_across);
    const Range team_columns = piece_of({0, tile.sums.columns}, side, team.league_rank() % teams_across);
    if (overlap_of(team_rows, tile.wanted_rows(team_columns)).size() == 0) return;

    const Staged staged_rows(team.team_scratch(int{Shape::scratch_level}));
    const Staged staged_columns(team.team_scratch(int{Shape::scratch_level}));
    const Tile<Sum> part = tile.part(team_rows, team_columns);
    const Range all_words{0, static_cast<Index>(rows.extent(1))};

    ThreadSums sums{};
    for (Index slice = 0; slice < divide_up(all_words.end, Shape::staged_words); ++slice) {
      const Range words = piece_of(all_words, Shape::staged_words, slice);
      stage(team, rows, team_rows, words, staged_rows);
      stage(team, columns, team_columns, words, staged_columns);
      team.team_barrier();
      for (int column = 0; column < Shape::thread_size; column += Shape::register_columns) {
        for (int row = 0; row < Shape::thread_size; row += Shape::register_rows) {
          if (row_of(team, row) >= part.sums.rows || column_of(team, column) >= part.sums.columns) break;
          const Word* const patch_rows = &staged_rows(0, row_of(team, row));
          const Word* const patch_columns = &staged_columns(0, column_of(team, column));
          const auto length = static_cast<int>(words.size());
          if constexpr (runs_on_host) {
            with_widest_vectors([&] { add_patch(patch_rows, patch_columns, length, sums, row, column); });
          } else {
            add_patch(patch_rows, patch_columns, length, sums, row, column);
          }
        }
      }
      team.team_barrier();
    }

    KOMET_UNROLL
    for (int row = 0; row < Shape::thread_size; ++row) {
      KOMET_UNROLL
      for (int column = 0; column < Shape::thread_size; ++column) {
        if (row_of(team, row) < part.sums.rows && column_of(team, column) < part.sums.columns) {
          part.update(row_of(team, row), column_of(team, column), sums[row][column]);
        }
      }
    }
  }

 private:
  /// Where a thread's own row or column lies in the team's square.
  template <class Member>
  KOKKOS_FUNCTION static int row_of(const Member& team, int row) {
    return row * Shape::threads_across + team.team_rank() / Shape::threads_across;
  }
  template <class Member>
  KOKKOS_FUNCTION static int column_of(const Member& team, int column) {
    return column * Shape::threads_across + team.team_rank() % Shape::threads_across;
  }

  /// Neighbouring threads, or the steps of a lone one, read consecutive addresses of the strip.
  template <class Member>
  KOKKOS_FUNCTION static void stage(const Member& team, const StripView<Word, layout>& strip, Range vectors,
                                    Range words, const Staged& staged) {
    constexpr bool soa = layout == Layout::soa;
    const auto vector_count = static_cast<int>(vectors.size());
    const auto word_count = static_cast<int>(words.size());
    if constexpr (soa && Shape::threads_across == 1) {
      for (int word = 0; word < word_count; ++word)
        stage_run(&strip(vectors.begin, words.begin + word), vector_count, &staged(word, 0));
    } else {
      for (int slow = row_of(team, 0); slow < (soa ? word_count : side); slow += Shape::threads_across) {
        for (int fast = column_of(team, 0); fast < (soa ? side : word_count); fast += Shape::threads_across) {
          const int vector = soa ? fast : slow;
          const int word = soa ? slow : fast;
          staged(word, vector) =
              vector < vector_count ? strip(vectors.begin + vector, words.begin + word) : Word{};
        }
      }
    }
  }

  /// A lone thread's copies then vectorize.
  KOKKOS_FUNCTION static void stage_run(const Word* from, int count, Word* to) {
    for (int vector = 0; vector < count; ++vector) to[vector] = from[vector];
    for (int vector = count; vector < side; ++vector) to[vector] = Word{};
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_patch(const Word* patch_rows, const Word* patch_columns,
                                                    int words, ThreadSums& sums, int first_row,
                                                    int first_column) {
    std::array<std::array<Sum, Shape::register_columns>, Shape::register_rows> patch;
    for_each_sum(
        [&](int row, int column) { patch[row][column] = sums[first_row + row][first_column + column]; });
    for (int word = 0; word < words; word += words_per_element) {
      for_each_sum([&](int row, int column) {
        patch[row][column] += Operation::term(patch_rows + row * Shape::threads_across,
                                              patch_columns + column * Shape::threads_across, Shape::pitch);
      });
      patch_rows += words_per_element * Shape::pitch;
      patch_columns += words_per_element * Shape::pitch;
    }
    for_each_sum(
        [&](int row, int column) { sums[first_row + row][first_column + column] = patch[row][column]; });
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_sum(const Visit& visit) {
    KOMET_UNROLL
    for (int row = 0; row < Shape::register_rows; ++row) {
      KOMET_VECTORIZE
      for (int column = 0; column < Shape::register_columns; ++column) visit(row, column);
    }
  }
};

}  // namespace komet::detail
