#pragma once

// What surrounds a Tensor Core tile program: packing, and the grid of thread blocks.
//
// Nothing in this folder names an instruction. A program asks its `Thread` for them, and a `Launcher`
// supplies the threads: those of a GPU (kernels/cuda/), or those of the tests' model of one.

#include <memory>

#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/metrics/detail/kernels/fused_kernel.hpp>
#include <komet/metrics/detail/kernels/kept_forms.hpp>
#include <komet/metrics/detail/kernels/kernel_entry.hpp>
#include <komet/metrics/detail/kernels/packing.hpp>
#include <komet/metrics/detail/kernels/tensor/block_grid.hpp>

namespace komet::detail {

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

/// One launch of `Program`. `Output` is a `Tile` or a `CandidateList`.
template <class Program, class Output>
struct TensorGrid {
  using Shared = typename Program::Shared;
  using Blocks = BlockGrid<Program::block_rows, Program::block_columns>;
  static constexpr int threads = Program::threads;

  PackedVectors<typename Program::Element> rows;
  PackedVectors<typename Program::Element> columns;
  int steps;
  bool has_signs;  ///< Either plane has values of -1.
  Output output;

  [[nodiscard]] constexpr Blocks tile() const { return {rows.count, columns.count}; }
  [[nodiscard]] constexpr int blocks() const { return tile().count(); }

  template <class Thread>
  KOKKOS_FORCEINLINE_FUNCTION void run(int block, Thread& thread, Shared& shared) const {
    const Corner corner = tile().corner(block);
    if (tile().is_wanted(corner, output)) Program::run(thread, shared, *this, corner);
  }

  KOKKOS_FORCEINLINE_FUNCTION void put(int row, int column, std::int32_t sum) const {
    if (tile().holds(row, column)) output.update(row, column, sum);
  }
};

template <class Program>
void pack_steps(const ExecutionSpace& space, const CallProduct::Operand& operand, Index elements,
                const PackedVectors<typename Program::Element>& packed) {
  for_each_element<Layout::soa>(
      "komet::tensor::pack", space, packed.count, elements, KOKKOS_LAMBDA(Index vector, Index element) {
        *packed.at(static_cast<int>(vector), element) = Program::pack(operand, vector, element);
      });
}

/// A float counts exactly up to 2^24.
inline constexpr Index tensor_depth = (1 << 24) / calls_per_word;

template <class Program, class Launcher>
class TensorKernel : public Kernel<CallProduct> {
 public:
  static constexpr Index step_words = Program::words_per_step;

  TensorKernel(const ExecutionSpace& space, Layout layout, Index tile)
      : space_(space), layout_(layout), tile_(tile) {}

  [[nodiscard]] KernelShape shape() const override {
    return {.rows = tile_, .columns = tile_, .depth = tensor_depth, .packed_bytes = sizeof(CallWord)};
  }

  void accumulate(const Operand& rows, const Operand& columns, const Tile<Sum>& tile) override {
    launch(rows, columns, tile);
  }

  /// `Output` is a `Tile` or a `CandidateList`.
  template <class Output>
  void launch(const Operand& rows, const Operand& columns, const Output& output) {
    Launcher::launch(space_, TensorGrid<Program, Output>{
                                 pack(rows, rows_), pack(columns, columns_),
                                 static_cast<int>(divide_up(rows.vectors.columns, step_words)),
                                 rows.plane == Plane::sign || columns.plane == Plane::sign, output});
  }

 private:
  using Element = typename Program::Element;

  static Index elements_in(Index words) { return divide_up(words, step_words) * Program::elements_per_step; }

  [[nodiscard]] PackedVectors<Element> lay_out(Element* memory, MatrixRef<const CallWord> calls) const {
    const bool soa = layout_ == Layout::soa;
    return {memory, static_cast<int>(calls.rows), soa ? 1 : elements_in(calls.columns), soa ? calls.rows : 1};
  }

  /// From the operand's block where it can be, and otherwise into the workspace.
  PackedVectors<Element> pack(const Operand& operand, Workspace<Element>& workspace) const {
    const auto size_of = [](MatrixRef<const CallWord> calls) {
      return calls.rows * elements_in(calls.columns);
    };
    const auto fill = [&](Element* memory, MatrixRef<const CallWord> calls) {
      pack_steps<Program>(space_, {calls, operand.plane}, elements_in(calls.columns), lay_out(memory, calls));
    };
    if (KeptForms* const kept = operand.kept;
        kept != nullptr && kept->can_serve(operand.vectors, 1, step_words)) {
      auto* const form = kept->find<Element>(operand.plane, KeptForms::most_copies, size_of(kept->calls()),
                                             [&](Element* memory) { fill(memory, kept->calls()); });
      if (form != nullptr) {
        const PackedVectors<Element> whole = lay_out(form, kept->calls());
        return {whole.at(static_cast<int>(kept->first_vector(operand.vectors)),
                         elements_in(kept->first_word(operand.vectors))),
                static_cast<int>(operand.vectors.rows), whole.vector_stride, whole.element_stride};
      }
    }
    Element* const memory = workspace.reserve(size_of(operand.vectors));
    fill(memory, operand.vectors);
    return lay_out(memory, operand.vectors);
  }

  ExecutionSpace space_;
  Layout layout_;
  Index tile_;
  Workspace<Element> rows_{"komet::tensor::rows"};
  Workspace<Element> columns_{"komet::tensor::columns"};
};

/// `Tensor` is a `TensorKernel` or a `WarpgroupKernel`, with or without screens.
template <class Tensor>
KernelEntry tensor_entry(const std::string& name, const std::string& description, Index tile) {
  return {
      .name = name,
      .description = description,
      .best_layout = Layout::soa,
      .calls = [tile](const ExecutionSpace& space, Layout layout) -> std::unique_ptr<Kernel<CallProduct>> {
        return std::make_unique<Tensor>(space, layout, tile);
      },
      .minima = {},
      .step_words = Tensor::step_words};
}

}  // namespace komet::detail
