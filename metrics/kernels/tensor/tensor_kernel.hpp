#pragma once

// What surrounds a Tensor Core tile program: packing, and the grid of thread blocks.
//
// Nothing in this folder names an instruction. A program asks its `Thread` for them, and a `Launcher`
// supplies the threads: those of a GPU (kernels/cuda/), or those of the tests' model of one.

#include <memory>

#include <komet/core/cuda/intrinsics.hpp>
#include <komet/metrics/kernels/fused_kernel.hpp>
#include <komet/metrics/kernels/packing.hpp>

namespace komet::detail {

inline constexpr int warp_size = 32;

/// Packed vectors in either layout.
template <class Element>
struct PackedVectors {
  Element* data;
  int count;
  Index vector_stride;
  Index element_stride;

  /// A block that hangs over the tile's edge reads the last vector again, and drops those sums.
  [[nodiscard]] constexpr Element* at(int vector, Index element) const {
    return data + (vector < count ? vector : count - 1) * vector_stride + element * element_stride;
  }
};

struct Corner {
  int row;
  int column;
};

/// Blocks that run together go down a band of eight before they go across, so they share reads in the L2
/// cache.
constexpr Corner place_block(int block, int blocks_down, int blocks_across) {
  constexpr int band = 8;
  const int first_row = block / (band * blocks_across) * band;
  const int rows = blocks_down - first_row < band ? blocks_down - first_row : band;
  const int within = block % (band * blocks_across);
  return {first_row + within % rows, within / rows};
}

/// One launch of `Program`. `Output` is a `Tile` or a `CandidateList`.
template <class Program, class Output>
struct TensorGrid {
  using Shared = typename Program::Shared;
  static constexpr int threads = Program::threads;

  PackedVectors<typename Program::Element> rows;
  PackedVectors<typename Program::Element> columns;
  int steps;
  Output output;

  [[nodiscard]] constexpr int blocks_down() const { return (rows.count - 1) / Program::block_rows + 1; }
  [[nodiscard]] constexpr int blocks_across() const {
    return (columns.count - 1) / Program::block_columns + 1;
  }
  [[nodiscard]] constexpr int blocks() const { return blocks_down() * blocks_across(); }

  template <class Thread>
  KOKKOS_FORCEINLINE_FUNCTION void run(int block, Thread& thread, Shared& shared) const {
    const Corner place = place_block(block, blocks_down(), blocks_across());
    const Corner corner{place.row * Program::block_rows, place.column * Program::block_columns};
    if (corner.row + output.lead >= corner.column + Program::block_columns - 1) return;
    const Range block_rows{corner.row, corner.row + Program::block_rows};
    const Range block_columns = piece_of({0, columns.count}, Program::block_columns, place.column);
    if (output.reach.narrow(block_rows, block_columns).size() == 0) return;
    Program::run(thread, shared, *this, corner);
  }

  KOKKOS_FORCEINLINE_FUNCTION void put(int row, int column, std::int32_t sum) const {
    if (row < rows.count && column < columns.count) output.update(row, column, sum);
  }
};

template <class Program>
PackedVectors<typename Program::Element> pack_steps(const ExecutionSpace& space, Layout layout,
                                                    const CallProduct::Operand& operand, Index steps,
                                                    Workspace<typename Program::Element>& workspace) {
  const Index vectors = operand.vectors.rows;
  const Index elements = steps * Program::elements_per_step;
  const bool soa = layout == Layout::soa;
  const PackedVectors<typename Program::Element> packed{workspace.reserve(vectors * elements),
                                                        static_cast<int>(vectors), soa ? 1 : elements,
                                                        soa ? vectors : 1};
  for_each_element<Layout::soa>(
      "komet::tensor::pack", space, vectors, elements, KOKKOS_LAMBDA(Index vector, Index element) {
        *packed.at(static_cast<int>(vector), element) = Program::pack(operand, vector, element);
      });
  return packed;
}

template <class Program, class Launcher>
class TensorKernel final : public FusedKernel {
 public:
  TensorKernel(const ExecutionSpace& space, Layout layout, Index tile)
      : space_(space), layout_(layout), tile_(tile) {}

  [[nodiscard]] KernelShape shape() const override {
    // A float counts exactly up to 2^24.
    return {.rows = tile_,
            .columns = tile_,
            .depth = (1 << 24) / calls_per_word,
            .packed_bytes = sizeof(CallWord)};
  }

  void accumulate(const Operand& rows, const Operand& columns, const Tile<Sum>& tile) override {
    launch(rows, columns, tile);
  }

  void screen(const Operand& rows, const Operand& columns, const CandidateList& list) override {
    launch(rows, columns, list);
  }

 private:
  template <class Output>
  void launch(const Operand& rows, const Operand& columns, const Output& output) {
    const Index steps = divide_up(rows.vectors.columns, Program::words_per_step);
    Launcher::launch(
        space_, TensorGrid<Program, Output>{pack_steps<Program>(space_, layout_, rows, steps, rows_),
                                            pack_steps<Program>(space_, layout_, columns, steps, columns_),
                                            static_cast<int>(steps), output});
  }

  ExecutionSpace space_;
  Layout layout_;
  Index tile_;
  Workspace<typename Program::Element> rows_{"komet::tensor::rows"};
  Workspace<typename Program::Element> columns_{"komet::tensor::columns"};
};

template <class Program, class Launcher>
auto tensor_factory(Index tile) {
  return [=](const ExecutionSpace& space, Layout layout) -> std::unique_ptr<Kernel<CallProduct>> {
    return std::make_unique<TensorKernel<Program, Launcher>>(space, layout, tile);
  };
}

}  // namespace komet::detail
