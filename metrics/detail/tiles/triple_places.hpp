#pragma once

#include <array>
#include <cstdint>

#include <komet/core/detail/matrix_ref.hpp>

namespace komet::detail {

/// The two vectors, x and y, that are folded into one row of a tile, by position in their blocks. The one
/// with the lower number is x.
struct FoldedPair {
  std::int32_t x;
  std::int32_t y;
};

/// Where a tile's triples come from: each row is a pair, and each column a third vector, z.
template <class Strip, class Sum>
struct TriplePlaces {
  static constexpr int way = 3;

  std::array<Strip, 3> strips;
  const FoldedPair* pairs;
  MatrixRef<const Sum> xy;
  MatrixRef<const Sum> xz;
  MatrixRef<const Sum> yz;
  /// Null if the rows are all the pairs. Otherwise they are the strong ones, each against every other vector.
  MatrixRef<const std::uint8_t> strong_xz;
  MatrixRef<const std::uint8_t> strong_yz;

  /// Each vector's position in its strip.
  [[nodiscard]] constexpr std::array<Index, 3> at(Index row, Index column) const {
    return {pairs[row].x, pairs[row].y, column};
  }

  /// A triple i < j < k belongs to the row of the first of ij, ik and jk that has one.
  [[nodiscard]] constexpr bool includes(Index row, Index column) const {
    const FoldedPair pair = pairs[row];
    const Index x = strips[0].numbers[pair.x];
    const Index y = strips[1].numbers[pair.y];
    const Index z = strips[2].numbers[column];
    if (z > y) return true;
    if (strong_xz.data == nullptr || z == x || z == y || strong_xz(pair.x, column) != 0) return false;
    return z > x || strong_yz(pair.y, column) == 0;
  }
};

/// For both kinds of places: the vectors' numbers in their source.
template <class Places>
constexpr std::array<Index, Places::way> numbers_at(const Places& places,
                                                    const std::array<Index, Places::way>& at) {
  if constexpr (Places::way == 2) {
    return {places.strips[0].numbers[at[0]], places.strips[1].numbers[at[1]]};
  } else {
    return {places.strips[0].numbers[at[0]], places.strips[1].numbers[at[1]],
            places.strips[2].numbers[at[2]]};
  }
}

}  // namespace komet::detail
