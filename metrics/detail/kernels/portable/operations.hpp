#pragma once

// What the team kernel needs to know of each product: how an element is packed, and one term of the sum,
// from two packed elements whose words lie `stride` apart.

#include <array>
#include <cstdint>

#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/core/detail/views.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>

namespace komet::detail {

/// 32 calls become two masks, and their dot product is the bits that agree less the bits that differ.
struct CountBits {
  using Product = CallProduct;
  using Word = std::uint32_t;
  using Packed = std::array<Word, 2>;
  static constexpr Index depth = 512;

  static constexpr Packed pack(const Product::Operand& operand, Index vector, Index element) {
    const Trits trits = read_plane(operand.vectors(vector, element), operand.plane);
    return {fold_bits(trits.nonzero), fold_bits(trits.negative)};
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::int32_t term(const Word* a, const Word* b, Index stride) {
    const Word both = a[0] & b[0];
    const Word differ = both & (a[stride] ^ b[stride]);
    if (!runs_on_host) return popcount(both) - 2 * popcount(differ);

    // Shifts and masks vectorize on any CPU. Counting the complement turns the difference into a sum, so the
    // two counts share their later steps.
    Word sum = count_by_nibble(both ^ differ) + count_by_nibble(~differ);
    sum = (sum & 0x0F0F'0F0F) + (sum >> 4 & 0x0F0F'0F0F);
    return static_cast<std::int32_t>(sum * 0x0101'0101 >> 24) - 32;
  }

 private:
  static constexpr Word count_by_nibble(Word bits) {
    const Word pairs = bits - (bits >> 1 & 0x5555'5555);
    return (pairs & 0x3333'3333) + (pairs >> 2 & 0x3333'3333);
  }
};

struct AddMinima {
  using Product = MinimumProduct;
  using Word = float;
  using Packed = std::array<Word, 1>;
  static constexpr Index depth = 512;

  static constexpr Packed pack(const Product::Operand& operand, Index vector, Index element) {
    return {operand.vectors(vector, element)};
  }

  static constexpr float term(const Word* a, const Word* b, Index /*stride*/) { return *a < *b ? *a : *b; }
};

}  // namespace komet::detail
