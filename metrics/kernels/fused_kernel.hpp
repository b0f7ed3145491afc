#pragma once

#include <cstdint>
#include <variant>

#include <komet/core/cuda/intrinsics.hpp>
#include <komet/core/detail/counter.hpp>
#include <komet/metrics/kernels/kernel.hpp>
#include <komet/metrics/ps/levels.hpp>
#include <komet/metrics/tables/screen.hpp>

namespace komet::detail {

/// A sum of a tile that passed the screen.
struct Candidate {
  std::int32_t row;
  std::int32_t column;
  std::int32_t sum;
};

/// An epilogue that stands in for a `Tile`: it screens each sum while it is still in a register, and lists
/// those that pass, in no set order. `Screen` has `passes(row, column, sum)`.
template <class Screen>
struct CandidateList {
  Screen screen;
  Index lead;  ///< As in `Tile`.
  Candidate* candidates;
  Index capacity;
  AtomicCount* found;  ///< Goes on counting past `capacity`, which is how an overflow shows.
  Reach reach{};       ///< As in `Tile`.

  [[nodiscard]] constexpr bool takes(Index row, Index column, std::int32_t sum) const {
    // No short-circuit, so that the loads of many sums can be in flight together.
    return (int{row + lead < column} & int{screen.passes(row, column, sum)}) != 0;
  }

  /// `place` has been claimed from `found`.
  constexpr void write(Index place, const Candidate& candidate) const {
    if (place < capacity) candidates[place] = candidate;
  }

  KOKKOS_FORCEINLINE_FUNCTION void update(Index row, Index column, std::int32_t sum) const {
    if (!takes(row, column, sum)) return;
    write(claim_places(found, 1), {static_cast<std::int32_t>(row), static_cast<std::int32_t>(column), sum});
  }
};

using AnyCandidateList = std::variant<CandidateList<SignScreen>, CandidateList<StoppedSignScreen>,
                                      CandidateList<TripleSignScreen>, CandidateList<LevelScreen>>;

/// A kernel that can also screen as it multiplies, so that the tile is never stored.
class FusedKernel : public Kernel<CallProduct> {
 public:
  /// Like `accumulate`, but no later call can add to the sums.
  virtual void screen(const Operand& rows, const Operand& columns, const AnyCandidateList& list) = 0;
};

}  // namespace komet::detail
