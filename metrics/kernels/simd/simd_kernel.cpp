// The blocking loops and the threads around every host micro-kernel.

#include <algorithm>
#include <memory>

#include <komet/metrics/kernels/kernel_list.hpp>
#include <komet/metrics/kernels/simd/micro_kernel.hpp>

namespace komet::detail {
namespace {

/// Enough rows to repay a strip's set-up, and few enough that the lookups' running sums fill half the L2
/// cache.
Index tile_rows_for(Caches caches) { return caches.level_2 / 256; }

constexpr Index tile_columns = 2048;

template <class Product>
class SimdKernel final : public Kernel<Product> {
 public:
  using Operand = Product::Operand;
  using Sum = Product::Sum;

  /// `special` takes the operands that suit it, and `general` the rest.
  SimdKernel(const ExecutionSpace& space, Layout layout, Index tile_rows, const MicroKernel<Product>& special,
             const MicroKernel<Product>& general)
      : space_(space), layout_(layout), tile_rows_(tile_rows), special_(special), general_(general) {}

  [[nodiscard]] KernelShape shape() const override {
    return {.rows = tile_rows_,
            .columns = std::max(tile_columns,
                                std::max(special_.strip_columns, general_.strip_columns) * wanted_tasks()),
            .depth = special_.depth,
            .packed_bytes = std::max(divide_up(special_.unit_bytes, special_.unit_elements),
                                     divide_up(general_.unit_bytes, general_.unit_elements))};
  }

  /// No special micro-kernel makes more additions in a row than a pass of the general one.
  [[nodiscard]] Index additions(Index length) const override {
    return std::min(length, general_.depth) + divide_up(length, general_.depth) +
           divide_up(length, special_.depth);
  }

  void accumulate(const Operand& all_rows, const Operand& columns, const Tile<Sum>& whole) override {
    const Range wanted = whole.wanted_rows({0, whole.sums.columns});
    if (wanted.size() <= 0 || whole.sums.columns == 0) return;
    const Operand rows = some_vectors(all_rows, wanted);
    Tile<Sum> tile = whole.part(wanted, {0, whole.sums.columns});

    const MicroKernel<Product>& micro =
        special_.suits(rows, columns, special_.unit_elements) ? special_ : general_;
    const Index length = rows.vectors.columns;
    for (Index pass = 0; pass < divide_up(length, micro.depth); ++pass, tile.fresh = false) {
      const Range part = piece_of({0, length}, micro.depth, pass);
      sweep(micro, some_elements(rows, part), some_elements(columns, part), tile);
    }
  }

 private:
  [[nodiscard]] Index wanted_tasks() const { return Index{4} * space_.concurrency(); }

  void sweep(const MicroKernel<Product>& micro, const Operand& rows, const Operand& columns,
             const Tile<Sum>& tile) {
    const PackedRows packed = pack(micro, rows);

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

  PackedRows pack(const MicroKernel<Product>& micro, const Operand& rows) {
    const Index count = rows.vectors.rows;
    const Index units = divide_up(rows.vectors.columns, micro.unit_elements);
    const Index bytes = micro.unit_bytes;
    // An odd number of units along the longer stride keeps it off a single cache set.
    const Index stride = ((layout_ == Layout::soa ? count + spare_rows : units) | 1) * bytes;
    const PackedRows packed =
        layout_ == Layout::soa
            ? PackedRows{workspace_.reserve(units * stride), bytes, stride, micro.unit_elements}
            : PackedRows{workspace_.reserve((count + spare_rows) * stride), stride, bytes,
                         micro.unit_elements};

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
  MicroKernel<Product> special_;
  MicroKernel<Product> general_;
  Workspace<std::byte> workspace_{"komet::simd::rows"};
};

template <class Product>
KernelFactory<Product> factory_of(Caches caches, const MicroKernel<Product>& special,
                                  const MicroKernel<Product>& general) {
  return [=](const ExecutionSpace& space, Layout layout) {
    return std::make_unique<SimdKernel<Product>>(space, layout, tile_rows_for(caches), special, general);
  };
}

KernelEntry entry_for(const InstructionSet& set, const std::string& name, const std::string& description) {
  const Caches caches = cache_sizes();
  return {
      .name = name,
      .description = description,
      .best_layout = Layout::soa,
      .calls = factory_of(caches, bit_lookup_micro_kernel(set.target), trit_lookup_micro_kernel(set.target)),
      .minima = factory_of(caches, sparse_counts_micro_kernel(set.target, caches),
                           minimum_micro_kernel(set.target, caches))};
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
