#pragma once

#include <algorithm>
#include <cstdint>

#include <komet/core/detail/matrix_ref.hpp>
#include <komet/metrics/detail/kernels/planes.hpp>
#include <komet/metrics/detail/kernels/tile_shape.hpp>

namespace komet::detail {

class KeptForms;

/// The exact dot product of two planes of calls, behind CCC and DUO.
struct CallProduct {
  using Sum = std::int32_t;
  struct Operand {
    MatrixRef<const CallWord> vectors;
    Plane plane = Plane::sign;
    KeptForms* kept = nullptr;  ///< Those of the block that `vectors` is a slice of, if it is one.
  };
};

/// The sum of minima of non-negative floats, behind PS, in any order of addition.
struct MinimumProduct {
  using Sum = float;
  struct Operand {
    MatrixRef<const float> vectors;
    /// If both operands say so, a kernel may overstate any sum, even to infinity, unless a vector is all
    /// zeros.
    bool bound_suffices = false;
    /// If both have the same one too, it may do so by rounding the values to levels this far apart. 0 for
    /// none.
    float level_step = 0;
  };
};

template <class Operand>
constexpr Operand some_vectors(Operand operand, Range vectors) {
  operand.vectors = operand.vectors.row_slice(vectors);
  return operand;
}

template <class Operand>
constexpr Operand some_elements(Operand operand, Range elements) {
  operand.vectors = operand.vectors.column_slice(elements);
  return operand;
}

/// The products of some row vectors with some column vectors.
template <class Sum>
struct Tile {
  MatrixRef<Sum> sums;
  /// The row's number in the source less the column's, at the tile's corner. Only pairs whose row comes first
  /// are wanted; a kernel may skip the other sums or compute them.
  Index lead = 0;
  /// The sums hold nothing yet: overwrite them instead of adding to them.
  bool fresh = true;
  /// Likewise, only pairs within reach are wanted.
  Reach reach{};

  [[nodiscard]] constexpr TileShape shape() const { return {sums.rows, sums.columns, lead, reach}; }
  [[nodiscard]] constexpr Range wanted_rows(Range columns) const { return shape().wanted_rows(columns); }

  [[nodiscard]] constexpr Tile part(Range rows, Range columns) const {
    return {sums.row_slice(rows).column_slice(columns), lead + rows.begin - columns.begin, fresh,
            reach.from(rows.begin, columns.begin)};
  }

  constexpr void update(Index row, Index column, Sum sum) const {
    sums(row, column) = fresh ? sum : sums(row, column) + sum;
  }
};

/// The sizes that a kernel works at.
struct KernelShape {
  Index rows;  ///< The tile at which it is fastest. It takes any other too.
  Index columns;
  Index depth;  ///< The most elements of a vector that it takes at once; its narrow sums allow no more.
  Index packed_bytes;    ///< Its workspace for each element of each vector that it is given.
  Index least_side = 0;  ///< A square tile of fewer vectors would leave some of the host's threads idle.
};

/// One way to compute a product. It packs what it is given into its own form, and owns its workspace.
template <class Product>
class Kernel {
 public:
  using Operand = Product::Operand;
  using Sum = Product::Sum;

  virtual ~Kernel() = default;

  [[nodiscard]] virtual KernelShape shape() const = 0;

  /// Accumulates the products into the tile, on the kernel's execution space, without waiting for it. The
  /// operands are equally long, and no longer than `shape().depth`.
  virtual void accumulate(const Operand& rows, const Operand& columns, const Tile<Sum>& tile) = 0;

  /// The same for vectors of any length.
  void multiply(const Operand& rows, const Operand& columns, Tile<Sum> tile) {
    const Index length = rows.vectors.columns;
    const Index depth = shape().depth;
    for (Index pass = 0; pass < divide_up(length, depth); ++pass) {
      const Range part = piece_of({0, length}, depth, pass);
      accumulate(some_elements(rows, part), some_elements(columns, part), tile);
      tile.fresh = false;
    }
  }

  /// The most additions that any one term goes through in `multiply`, which bounds a float sum's error.
  [[nodiscard]] virtual Index additions(Index length) const {
    return std::min(length, shape().depth) + divide_up(length, shape().depth);
  }
};

}  // namespace komet::detail
