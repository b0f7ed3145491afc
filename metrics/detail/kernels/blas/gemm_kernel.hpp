#pragma once

// The product of calls as a standard GEMM: all of it but the call to a library. Sums of minima have no such
// form.

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>

#include <komet/metrics/detail/kernels/kernel.hpp>
#include <komet/metrics/detail/kernels/packing.hpp>

namespace komet::detail {

/// The number types of a GEMM: how -1, 0 and 1 are written, and up to what its sums count exactly.
struct FloatEntries {
  using Input = float;
  using Output = float;
  static constexpr Index exact_up_to = 1 << 24;
  static constexpr Input encode(int value) { return static_cast<float>(value); }
};

struct HalfEntries {
  using Input = std::uint16_t;  ///< The bits of an IEEE binary16.
  using Output = float;
  static constexpr Index exact_up_to = 1 << 24;
  static constexpr Input encode(int value) { return value == 0 ? 0 : value > 0 ? 0x3C00 : 0xBC00; }
};

struct ByteEntries {
  using Input = std::int8_t;
  using Output = std::int32_t;
  static constexpr Index exact_up_to = std::numeric_limits<Output>::max();
  static constexpr Input encode(int value) { return static_cast<Input>(value); }
};

/// C = op(A) op(B), column-major, with BLAS's names. Either A or B is transposed, never both. Every size is a
/// multiple of 16, as Tensor Cores want.
template <class Entries>
struct GemmCall {
  bool transposes_a;
  int m, n, k;
  const typename Entries::Input* a;
  const typename Entries::Input* b;
  typename Entries::Output* c;

  [[nodiscard]] int lda() const { return transposes_a ? k : m; }
  [[nodiscard]] int ldb() const { return transposes_a ? k : n; }
  [[nodiscard]] int ldc() const { return m; }
};

inline constexpr Index gemm_multiple = 16;

/// Writes each call of `operand` as a number, and adds vectors of zeros up to the multiple.
template <class Entries, Layout layout>
void expand(const ExecutionSpace& space, const CallProduct::Operand& operand,
            typename Entries::Input* memory) {
  using Input = typename Entries::Input;
  // Stored whole where the layout allows, so that a device makes a few wide stores of it.
  struct alignas(16) Run {
    std::array<Input, calls_per_word> values;
  };
  const MatrixRef<const CallWord> vectors = operand.vectors;
  const Plane plane = operand.plane;
  const Index padded = round_up(vectors.rows, gemm_multiple);
  const StripView<Input, layout> strip(memory, padded, vectors.columns * calls_per_word);
  for_each_element<layout>(
      "komet::gemm::expand", space, padded, vectors.columns, KOKKOS_LAMBDA(Index vector, Index word) {
        const CallWord digits =
            vector < vectors.rows ? plane_digits(vectors(vector, word), plane) : call_bits;
        Run run;
        for (int call = 0; call < calls_per_word; ++call) {
          run.values[call] = Entries::encode(static_cast<int>(digits >> (2 * call) & 3) - 1);
        }
        if (layout == Layout::aos) {
          *reinterpret_cast<Run*>(&strip(vector, word * calls_per_word)) = run;
        } else {
          for (int call = 0; call < calls_per_word; ++call)
            strip(vector, word * calls_per_word + call) = run.values[call];
        }
      });
}

template <class Output>
void add_to_tile(const ExecutionSpace& space, MatrixRef<Output> products, const Tile<std::int32_t>& tile) {
  Kokkos::parallel_for(
      "komet::gemm::add_to_tile", TeamPolicy(space, static_cast<int>(tile.sums.rows), Kokkos::AUTO),
      KOKKOS_LAMBDA(const Team& team) {
        const Index row = team.league_rank();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, tile.sums.columns), [&](Index column) {
          tile.update(row, column, static_cast<std::int32_t>(products(row, column)));
        });
      });
}

struct GemmShape {
  Index panel;  ///< Vectors on each side of one call. Calls that lie below the diagonal are skipped.
  Index tile;
  Index depth;
};

/// `Gemm` has `Entries`, and is called with a `GemmCall` to queue it on the execution space.
template <class Gemm, Layout layout>
class GemmKernel final : public Kernel<CallProduct> {
 public:
  using Entries = typename Gemm::Entries;

  GemmKernel(const ExecutionSpace& space, const GemmShape& shape, Gemm gemm)
      : space_(space), shape_(shape), gemm_(std::move(gemm)) {}

  [[nodiscard]] KernelShape shape() const override {
    return {.rows = shape_.tile,
            .columns = shape_.tile,
            .depth = std::min(shape_.depth, Entries::exact_up_to / calls_per_word),
            .packed_bytes = calls_per_word * sizeof(typename Entries::Input)};
  }

  void accumulate(const Operand& rows, const Operand& columns, const Tile<Sum>& tile) override {
    const Index samples = rows.vectors.columns * calls_per_word;
    const Index panel = round_up(shape_.panel, gemm_multiple);
    const Range all_rows{0, tile.sums.rows};
    const Range all_columns{0, tile.sums.columns};
    const auto padded = [](Range vectors) { return round_up(vectors.size(), gemm_multiple); };

    auto* const left = rows_.reserve(padded(all_rows) * samples);
    auto* const right = columns_.reserve(std::min(panel, padded(all_columns)) * samples);
    for (Index down = 0; down < divide_up(all_rows.end, panel); ++down) {
      const Range band = piece_of(all_rows, panel, down);
      expand<Entries, layout>(space_, some_vectors(rows, band), left + band.begin * samples);
    }

    for (Index across = 0; across < divide_up(all_columns.end, panel); ++across) {
      const Range strip = piece_of(all_columns, panel, across);
      expand<Entries, layout>(space_, some_vectors(columns, strip), right);
      // The tile's reach may lie on a card, and could spare few panels this large.
      const Index wanted_rows = clamp_to(strip.end - tile.lead - 1, all_rows.end);
      for (Index down = 0; down < divide_up(wanted_rows, panel); ++down) {
        const Range band = piece_of(all_rows, panel, down);
        const auto products = products_.matrix(padded(band), padded(strip));
        // To BLAS, the row-major product is that of the columns with the rows.
        gemm_(GemmCall<Entries>{layout == Layout::aos, static_cast<int>(products.columns),
                                static_cast<int>(products.rows), static_cast<int>(samples), right,
                                left + band.begin * samples, products.data});
        add_to_tile(space_, products, tile.part(band, strip));
      }
    }
  }

 private:
  ExecutionSpace space_;
  GemmShape shape_;
  Gemm gemm_;
  Workspace<typename Entries::Input> rows_{"komet::gemm::rows"};
  Workspace<typename Entries::Input> columns_{"komet::gemm::columns"};
  Workspace<typename Entries::Output> products_{"komet::gemm::products"};
};

/// The kernel in the layout asked for, with a `Gemm` for each layout made from the space and `arguments`.
template <class SoaGemm, class AosGemm, class... Arguments>
auto gemm_factory(const GemmShape& shape, const Arguments&... arguments) {
  return [=](const ExecutionSpace& space, Layout layout) -> std::unique_ptr<Kernel<CallProduct>> {
    if (layout == Layout::soa) {
      return std::make_unique<GemmKernel<SoaGemm, Layout::soa>>(space, shape, SoaGemm(space, arguments...));
    }
    return std::make_unique<GemmKernel<AosGemm, Layout::aos>>(space, shape, AosGemm(space, arguments...));
  };
}

}  // namespace komet::detail
