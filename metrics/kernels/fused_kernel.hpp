#pragma once

#include <cstdint>

#include <komet/core/detail/counter.hpp>
#include <komet/metrics/kernels/kernel.hpp>
#include <komet/metrics/tables/screen.hpp>

namespace komet::detail {

/// A pair of a tile that passed the screen, with its product.
struct Candidate {
  std::int32_t row;
  std::int32_t column;
  std::int32_t sum;
};

/// An epilogue that stands in for a `Tile`: it screens each sum while it is still in a register, and lists
/// those that pass, in no set order.
struct CandidateList {
  SignScreen screen;
  Index lead;  ///< As in `Tile`.
  Candidate* candidates;
  Index capacity;
  AtomicCount* found;  ///< Goes on counting past `capacity`, which is how an overflow shows.
  Reach reach{};       ///< As in `Tile`.

  KOKKOS_FORCEINLINE_FUNCTION void update(Index row, Index column, std::int32_t sum) const {
    if (row + lead >= column || !screen.passes(row, column, sum)) return;
    const Index place = claim_places(found, 1);
    if (place < capacity)
      candidates[place] = {static_cast<std::int32_t>(row), static_cast<std::int32_t>(column), sum};
  }
};

/// A kernel that can also screen as it multiplies, so that the tile is never stored.
class FusedKernel : public Kernel<CallProduct> {
 public:
  /// Like `accumulate`, but the operands must be whole vectors.
  virtual void screen(const Operand& rows, const Operand& columns, const CandidateList& list) = 0;
};

}  // namespace komet::detail
