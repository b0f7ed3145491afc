#pragma once

#include <memory>
#include <string>
#include <vector>

#include <komet/metrics/detail/tiles/comparison.hpp>

namespace komet::detail {

/// The kernel that a run asked for, and the tiles that it fills.
template <class Product>
class TileMultiplier {
 public:
  using Operand = typename Product::Operand;
  using Sum = typename Product::Sum;

  /// A slot takes no memory until it is used.
  TileMultiplier(const ComparisonParts& parts, int slots)
      : name_(parts.kernel.name),
        layout_(parts.layout),
        length_(parts.job.length),
        fields_(parts.fields),
        kernel_(parts.kernel.factory<Product>()(parts.space, layout_)),
        slots_(slots, Workspace<Sum>("komet::tile")) {}

  [[nodiscard]] Kernel<Product>& kernel() const { return *kernel_; }

  [[nodiscard]] KernelOutline outline() const {
    const KernelShape shape = kernel_->shape();
    return {.name = name_,
            .layout = layout_,
            .tile_rows = shape.rows,
            .tile_columns = shape.columns,
            .bytes_per_sum = static_cast<Index>(slots_.size() * sizeof(Sum)),
            .packed_bytes_per_vector = std::min(length_, shape.depth) * shape.packed_bytes,
            .least_side = shape.least_side};
  }

  /// The most additions that any one term of a sum goes through, if a tile is multiplied in so many parts. It
  /// is the same on all the ranks that divide the samples, which call this together.
  [[nodiscard]] Index additions(Index parts) const {
    const Index own = kernel_->additions(length_) + 2 * (divide_up(length_, slice()) + parts);
    return fields_.ranks().reduced(own, Reduction::most) + fields_.ranks().size();
  }

  /// The tile's wanted sums over the operands' samples on all ranks, valid until the slot's next use.
  MatrixRef<const Sum> multiply(const Overlap& overlap, const TileShape& shape, int slot, const Operand& rows,
                                const Operand& columns) {
    const MatrixRef<Sum> sums = multiply_part(overlap, shape, slot, rows, columns, {0, rows.vectors.columns});
    fields_.add_up(sums);
    return sums.as_const();
  }

  /// Adds these of this rank's elements to the sums of those before them.
  MatrixRef<Sum> multiply_part(const Overlap& overlap, const TileShape& shape, int slot, const Operand& rows,
                               const Operand& columns, Range elements) {
    const MatrixRef<Sum> sums = slots_[slot].padded_matrix(shape.rows, shape.columns);
    for (Index piece = 0; piece < divide_up(elements.size(), slice()); ++piece) {
      const Range part = piece_of(elements, slice(), piece);
      const Tile<Sum> tile{.sums = sums, .lead = shape.lead, .fresh = part.begin == 0, .reach = shape.reach};
      overlap([&] { kernel_->multiply(some_elements(rows, part), some_elements(columns, part), tile); });
    }
    return sums;
  }

 private:
  /// Long vectors go in slices, so that other ranks are not kept waiting.
  [[nodiscard]] Index slice() const { return round_up(4096, kernel_->shape().depth); }

  std::string name_;
  Layout layout_;
  Index length_;
  FieldGroup& fields_;
  std::unique_ptr<Kernel<Product>> kernel_;
  std::vector<Workspace<Sum>> slots_;
};

}  // namespace komet::detail
