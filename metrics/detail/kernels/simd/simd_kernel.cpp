// The blocking loops and the threads around every host micro-kernel.

#include <algorithm>
#include <memory>

#include <komet/metrics/detail/kernels/kernel_entry.hpp>
#include <komet/metrics/detail/kernels/simd/micro_kernel.hpp>
#include <komet/metrics/detail/kernels/simd/rounding_scale.hpp>

namespace komet::detail {
namespace {

/// Enough rows to repay a strip's set-up. The lookups' running sums then take half the L2 cache on AVX2, and
/// all of it on AVX-512, where fewer rows are no faster.
Index tile_rows_for(Caches caches) { return caches.level_2 / 256; }

constexpr Index tile_columns = 2048;

template <class Product>
class SimdKernel final : public Kernel<Product> {
 public:
  using Operand = Product::Operand;
  using Sum = Product::Sum;

  /// Operands go to the first of `micros` that accepts them. The first is the deepest, and the last takes
  /// all.
  SimdKernel(const ExecutionSpace& space, Layout layout, Index tile_rows,
             std::vector<MicroKernel<Product>> micros)
      : space_(space), layout_(layout), tile_rows_(tile_rows), micros_(std::move(micros)) {}

  [[nodiscard]] KernelShape shape() const override {
    KernelShape shape{
        .rows = tile_rows_, .columns = tile_columns, .depth = micros_.front().depth, .packed_bytes = 0};
    for (const MicroKernel<Product>& micro : micros_) {
      shape.columns = std::max(shape.columns, micro.strip_columns * wanted_tasks());
      shape.packed_bytes = std::max(shape.packed_bytes, divide_up(micro.unit_bytes, micro.unit_elements));
    }
    return shape;
  }

  /// The last micro-kernel makes the most within a pass. None adds to the tile more often than the 16-bit
  /// one.
  [[nodiscard]] Index additions(Index length) const override {
    const Index depth = micros_.back().depth;
    return std::min(length, depth) + divide_up(length, std::min(depth, 2 * rounded_run_samples)) +
           divide_up(length, micros_.front().depth);
  }

  void accumulate(const Operand& all_rows, const Operand& columns, const Tile<Sum>& whole) override {
    const Range wanted = whole.wanted_rows({0, whole.sums.columns});
    if (wanted.size() <= 0 || whole.sums.columns == 0) return;
    const Operand rows = some_vectors(all_rows, wanted);
    Tile<Sum> tile = whole.part(wanted, {0, whole.sums.columns});

    const Index length = rows.vectors.columns;
    for (const MicroKernel<Product>& micro : micros_) {
      const std::optional<float> scale =
          micro.accepts != nullptr ? micro.accepts(rows, columns, micro.unit_elements) : 1;
      if (!scale) continue;
      for (Index pass = 0; pass < divide_up(length, micro.depth); ++pass, tile.fresh = false) {
        const Range part = piece_of({0, length}, micro.depth, pass);
        sweep(micro, *scale, some_elements(rows, part), some_elements(columns, part), tile);
      }
      return;
    }
  }

 private:
  [[nodiscard]] Index wanted_tasks() const { return Index{4} * space_.concurrency(); }

  void sweep(const MicroKernel<Product>& micro, float scale, const Operand& rows, const Operand& columns,
             const Tile<Sum>& tile) {
    const PackedRows packed = pack(micro, scale, rows);

    // Rows are divided only when there are too few strips to keep every thread busy.
    const Index strips = divide_up(tile.sums.columns, micro.strip_columns);
    const Index band_rows =
        std::clamp(divide_up(tile.sums.rows, divide_up(wanted_tasks(), strips)), tile_rows_ / 8, tile_rows_);
    const Index bands = divide_up(tile.sums.rows, band_rows);
    const auto scratch_bytes = static_cast<int>(micro.scratch_bytes + micro.scratch_per_row * band_rows);

    const auto multiply_strip = [&](const Team& team) {
      // On the diagonal the last strips are the longest, so they go first.
      const Index task = strips * bands - 1 - team.league_rank();
      const Range strip = piece_of({0, tile.sums.columns}, micro.strip_columns, task / bands);
      const Range band = piece_of(tile.wanted_rows(strip), band_rows, task % bands);
      if (band.size() <= 0) return;

      std::size_t room = scratch_bytes + cache_line;
      void* scratch = team.team_scratch(1).get_shmem(room);
      std::align(cache_line, scratch_bytes, scratch, room);
      micro.multiply_strip({packed.from(band.begin), some_vectors(rows, band), some_vectors(columns, strip),
                            tile.part(band, strip), static_cast<std::byte*>(scratch)});
    };
    Kokkos::parallel_for("komet::simd::multiply",
                         TeamPolicy(space_, static_cast<int>(strips * bands), 1)
                             .set_chunk_size(1)
                             .set_scratch_size(1, Kokkos::PerTeam(scratch_bytes + 2 * int{cache_line})),
                         multiply_strip);
    space_.fence();
  }

  PackedRows pack(const MicroKernel<Product>& micro, float scale, const Operand& rows) {
    const Index count = rows.vectors.rows;
    const Index units = divide_up(rows.vectors.columns, micro.unit_elements);
    const Index bytes = micro.unit_bytes;
    // An odd number of units along the longer stride keeps it off a single cache set.
    const Index stride = ((layout_ == Layout::soa ? count + spare_rows : units) | 1) * bytes;
    const PackedRows packed =
        layout_ == Layout::soa
            ? PackedRows{workspace_.reserve(units * stride), bytes, stride, micro.unit_elements, scale}
            : PackedRows{workspace_.reserve((count + spare_rows) * stride), stride, bytes,
                         micro.unit_elements, scale};

    constexpr Index task_rows = 16;
    Kokkos::parallel_for("komet::simd::pack", RangePolicy(space_, 0, divide_up(count, task_rows)),
                         [&](Index task) {
                           const Range part = piece_of({0, count}, task_rows, task);
                           micro.pack_rows(some_vectors(rows, part), packed.from(part.begin));
                         });
    space_.fence();
    for (Index unit = 0; unit < units; ++unit) {
      for (Index row = count; row < count + spare_rows; ++row)
        std::fill_n(packed.at(row, unit), bytes, std::byte{});
    }
    return packed;
  }

  ExecutionSpace space_;
  Layout layout_;
  Index tile_rows_;
  std::vector<MicroKernel<Product>> micros_;
  Workspace<std::byte> workspace_{"komet::simd::rows"};
};

template <class Product>
KernelFactory<Product> factory_of(Caches caches, const std::vector<MicroKernel<Product>>& micros) {
  return [=](const ExecutionSpace& space, Layout layout) {
    return std::make_unique<SimdKernel<Product>>(space, layout, tile_rows_for(caches), micros);
  };
}

KernelEntry entry_for(const InstructionSet& set, const std::string& name, const std::string& description) {
  const Caches caches = cache_sizes();
  return {.name = name,
          .description = description,
          .best_layout = Layout::soa,
          .calls = factory_of<CallProduct>(
              caches, {bit_lookup_micro_kernel(set.target), trit_lookup_micro_kernel(set.target)}),
          .minima = factory_of<MinimumProduct>(
              caches, {sparse_counts_micro_kernel(set.target, caches),
                       rounded_micro_kernel(set.target, caches), float_micro_kernel(set.target, caches)}),
          .overlap_patches = overlap_patches(set.target)};
}

}  // namespace

std::vector<KernelEntry> simd_kernels() {
  const std::vector<InstructionSet> sets = instruction_sets();
  std::vector<KernelEntry> kernels{entry_for(
      sets.front(), "simd", "Highway micro-kernels on this CPU's best instructions: " + sets.front().name)};
  for (const InstructionSet& set : sets) {
    kernels.push_back(entry_for(set, "simd-" + set.name, "the same, held to " + set.name));
  }
  return kernels;
}

}  // namespace komet::detail
