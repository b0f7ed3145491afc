#pragma once

#include <cstdint>

#include <komet/core/detail/counter.hpp>
#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>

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

/// What a kernel of calls also is, if it can apply this screen as it multiplies, so that the tile is never
/// stored.
template <class Screen>
class Screening {
 public:
  virtual ~Screening() = default;

  /// Like `Kernel::accumulate`, but no later call can add to the sums.
  virtual void screen(const CallProduct::Operand& rows, const CallProduct::Operand& columns,
                      const CandidateList<Screen>& list) = 0;
};

/// Null if the kernel cannot.
template <class Screen>
Screening<Screen>* screening_of(Kernel<CallProduct>& kernel) {
  return dynamic_cast<Screening<Screen>*>(&kernel);
}

template <class Whole, class Screen>
class ScreenByLaunch : public Screening<Screen> {
 public:
  void screen(const CallProduct::Operand& rows, const CallProduct::Operand& columns,
              const CandidateList<Screen>& list) final {
    static_cast<Whole&>(*this).launch(rows, columns, list);
  }

 private:
  friend Whole;
  ScreenByLaunch() = default;
};

/// Adds screens to a kernel that has `launch(rows, columns, output)` for any `CandidateList`. A kernel thus
/// knows no metric: whoever lists it says which screens it gets.
template <class Base, class... Screens>
class Fused final : public Base, public ScreenByLaunch<Fused<Base, Screens...>, Screens>... {
 public:
  using Base::Base;
};

}  // namespace komet::detail
