#pragma once

// The host's side of the `wgmma` kernel: from two planes to products of bits.

#include <array>
#include <vector>

#include <komet/metrics/detail/kernels/kept_forms.hpp>
#include <komet/metrics/detail/kernels/tensor/tensor_kernel.hpp>
#include <komet/metrics/detail/kernels/tensor/warpgroup_grid.hpp>

namespace komet::detail {

/// A product of two planes in terms of planes of 0 and 1. `BitTerms` explains the factors.
struct BitRecipe {
  std::vector<Plane> rows;
  std::vector<Plane> columns;
  std::int32_t early_factor = 1;
  std::int32_t last_factor = 1;
};

/// A sign is high - low, and s.s' = 2 (high.high' + low.low') - extreme.extreme'.
inline BitRecipe bit_recipe(Plane rows, Plane columns) {
  if (rows == Plane::sign && columns == Plane::sign) {
    const std::vector planes{Plane::high, Plane::low, Plane::extreme};
    return {planes, planes, -2, -1};
  }
  if (rows == Plane::sign) return {{Plane::low, Plane::high}, {columns, columns}, -1};
  if (columns == Plane::sign) return {{rows, rows}, {Plane::low, Plane::high}, -1};
  return {{rows}, {columns}};
}

/// `Launcher` also has `multiprocessors(space)`. Four stages are all that a multiprocessor has room for.
template <class Launcher, int stages = 4>
class WarpgroupKernel : public Kernel<CallProduct> {
 public:
  static constexpr Index step_words = Panel::words;

  WarpgroupKernel(const ExecutionSpace& space, Layout layout, Index tile)
      : space_(space), layout_(layout), tile_(tile), multiprocessors_(Launcher::multiprocessors(space)) {}

  [[nodiscard]] KernelShape shape() const override {
    return {.rows = tile_,
            .columns = tile_,
            .depth = tensor_depth,
            .packed_bytes = BitTerms::most * sizeof(std::uint32_t)};
  }

  void accumulate(const Operand& rows, const Operand& columns, const Tile<Sum>& tile) override {
    launch(rows, columns, tile);
  }

  /// `Output` is a `Tile` or a `CandidateList`.
  template <class Output>
  void launch(const Operand& rows, const Operand& columns, const Output& output) {
    const BitRecipe recipe = bit_recipe(rows.plane, columns.plane);
    const std::vector<Panels> row_panels = pack(rows, recipe.rows, rows_);
    const std::vector<Panels> column_panels = pack(columns, recipe.columns, columns_);
    BitTerms product{{}, static_cast<int>(recipe.rows.size()), recipe.early_factor, recipe.last_factor};
    for (int term = 0; term < product.count; ++term)
      product.terms[term] = {row_panels[term], column_panels[term]};

    Launcher::launch(space_,
                     WarpgroupGrid<stages, Output>{
                         product,
                         static_cast<int>(divide_up(rows.vectors.columns, step_words)),
                         {static_cast<int>(rows.vectors.rows), static_cast<int>(columns.vectors.rows)},
                         multiprocessors_,
                         output});
  }

 private:
  /// From the operand's block where it can be, and otherwise into the workspace.
  std::vector<Panels> pack(const Operand& operand, const std::vector<Plane>& planes,
                           Workspace<Panel>& workspace) const {
    std::vector<Panels> packed;
    KeptForms* const kept = operand.kept;
    if (kept != nullptr && kept->can_serve(operand.vectors, Panel::vectors, step_words)) {
      // A plane of bits is half the size of the calls, so there is room for all four.
      for (const Plane plane : planes) {
        const auto lay_out = [&](Panel* memory) { return Panels::lay_out(memory, kept->calls(), layout_); };
        auto* const form = kept->find<Panel>(
            plane, 2 * KeptForms::most_copies, Panels::size_for(kept->calls()),
            [&](Panel* memory) { pack_panels(space_, kept->calls(), plane, lay_out(memory)); });
        packed.push_back(
            lay_out(form).from(kept->first_vector(operand.vectors), kept->first_word(operand.vectors)));
      }
      return packed;
    }

    const Index size = Panels::size_for(operand.vectors);
    Panel* const memory = workspace.reserve(std::ssize(planes) * size);
    for (Index term = 0; term < std::ssize(planes); ++term) {
      const bool repeats = term > 0 && planes[term] == planes[term - 1];
      packed.push_back(repeats ? packed.back()
                               : Panels::lay_out(memory + term * size, operand.vectors, layout_));
      if (!repeats) pack_panels(space_, operand.vectors, planes[term], packed.back());
    }
    return packed;
  }

  ExecutionSpace space_;
  Layout layout_;
  Index tile_;
  int multiprocessors_;
  Workspace<Panel> rows_{"komet::warpgroup::rows"};
  Workspace<Panel> columns_{"komet::warpgroup::columns"};
};

}  // namespace komet::detail
