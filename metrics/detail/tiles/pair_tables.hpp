#pragma once

#include <array>
#include <cstdint>

#include <komet/comm/detail/schedule.hpp>
#include <komet/metrics/detail/kernels/packing.hpp>
#include <komet/metrics/detail/kernels/tile_shape.hpp>

namespace komet::detail {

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
    sums_ = sum_space_.matrix(size, size);
    flags_ = flag_space_.matrix(size, size);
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
    const MatrixRef<Sum> sums = sums_;
    const MatrixRef<std::uint8_t> flags = flags_;
    const Index first_row = spans_[first].begin;
    const Index first_column = spans_[second].begin;
    for_each_element<Layout::aos>(
        "komet::triples::store_pairs", space, products.rows, products.columns,
        KOKKOS_LAMBDA(Index row, Index column) {
          const Index one = first_row + row;
          const Index other = first_column + column;
          if (one > other) return;
          const Sum product = one < other ? products(row, column) : 0;
          sums(one, other) = sums(other, one) = product;
          flags(one, other) = flags(other, one) = one < other && is_strong(row, column, product) ? 1 : 0;
        });
  }

  [[nodiscard]] MatrixRef<const Sum> sums(int rows, int columns) const { return part(sums_, rows, columns); }
  [[nodiscard]] MatrixRef<const std::uint8_t> strong(int rows, int columns) const {
    return part(flags_, rows, columns);
  }

 private:
  template <class T>
  [[nodiscard]] MatrixRef<const T> part(MatrixRef<T> matrix, int rows, int columns) const {
    return matrix.row_slice(spans_[rows]).column_slice(spans_[columns]).as_const();
  }

  std::array<Range, 3> spans_{};
  Workspace<Sum> sum_space_{"komet::triples::pair_sums"};
  MatrixRef<Sum> sums_;
  Workspace<std::uint8_t> flag_space_{"komet::triples::strong"};
  MatrixRef<std::uint8_t> flags_;
};

}  // namespace komet::detail
