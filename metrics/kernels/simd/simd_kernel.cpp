// The blocking loops and the threads around every host micro-kernel.

#include <algorithm>
#include <memory>

#include <komet/metrics/kernels/kernel_list.hpp>
#include <komet/metrics/kernels/simd/micro_kernel.hpp>

namespace komet::detail {
namespace {

constexpr int cache_line = 64;

/// Enough rows to repay a strip's set-up, and few enough that their running sums stay in the L2 cache.
constexpr Index tile_rows = 2048;

template <class Product>
class SimdKernel final : public Kernel<Product> {
 public:
  using Operand = Product::Operand;
  using Sum = Product::Sum;

  SimdKernel(const ExecutionSpace& space, Layout layout, const MicroKernel<Product>& micro)
      : space_(space), layout_(layout), micro_(micro) {}

  [[nodiscard]] KernelShape shape() const override {
    return {.rows = tile_rows,
            .columns = std::max(tile_rows, micro_.strip_columns * wanted_tasks()),
            .depth = micro_.depth,
            .packed_bytes = divide_up(micro_.unit_bytes, micro_.unit_elements)};
  }

  void accumulate(const Operand& rows, const Operand& columns, const Tile<Sum>& tile) override {
    const PackedRows packed = pack(rows);

    // Rows are divided only when there are too few strips to keep every thread busy.
    const Index strips = divide_up(tile.sums.columns, micro_.strip_columns);
    const Index band_rows =
        std::clamp(divide_up(tile.sums.rows, divide_up(wanted_tasks(), strips)), tile_rows / 8, tile_rows);
    const Index bands = divide_up(tile.sums.rows, band_rows);
    const auto scratch_bytes = static_cast<int>(micro_.scratch_bytes + micro_.scratch_per_row * band_rows);

    const auto multiply_strip = [&](const Team& team) {
      const Range strip = piece_of({0, tile.sums.columns}, micro_.strip_columns, team.league_rank() / bands);
      const Range band = piece_of(tile.wanted_rows(strip), band_rows, team.league_rank() % bands);
      if (band.size() <= 0) return;

      std::size_t room = scratch_bytes + cache_line;
      void* scratch = team.team_scratch(1).get_shmem(room);
      std::align(cache_line, scratch_bytes, scratch, room);
      micro_.multiply_strip(packed.from(band.begin), some_vectors(columns, strip), tile.part(band, strip),
                            static_cast<std::byte*>(scratch));
    };
    Kokkos::parallel_for("komet::simd::multiply",
                         TeamPolicy(space_, static_cast<int>(strips * bands), 1)
                             .set_chunk_size(1)
                             .set_scratch_size(1, Kokkos::PerTeam(scratch_bytes + 2 * cache_line)),
                         multiply_strip);
    space_.fence();
  }

 private:
  [[nodiscard]] Index wanted_tasks() const { return Index{4} * space_.concurrency(); }

  PackedRows pack(const Operand& rows) {
    const Index count = rows.vectors.rows;
    const Index units = divide_up(rows.vectors.columns, micro_.unit_elements);
    const Index bytes = micro_.unit_bytes;
    // An odd number of units along the longer stride keeps it off a single cache set.
    const Index stride = ((layout_ == Layout::soa ? count + spare_rows : units) | 1) * bytes;
    const PackedRows packed =
        layout_ == Layout::soa ? PackedRows{workspace_.reserve(units * stride), bytes, stride}
                               : PackedRows{workspace_.reserve((count + spare_rows) * stride), stride, bytes};

    constexpr Index task_rows = 16;
    Kokkos::parallel_for("komet::simd::pack", RangePolicy(space_, 0, divide_up(count, task_rows)),
                         [&](Index task) {
                           const Range part = piece_of({0, count}, task_rows, task);
                           micro_.pack_rows(some_vectors(rows, part), packed.from(part.begin));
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
  MicroKernel<Product> micro_;
  Workspace<std::byte> workspace_{"komet::simd::rows"};
};

template <class Product>
KernelFactory<Product> factory_of(const MicroKernel<Product>& micro) {
  return [micro](const ExecutionSpace& space, Layout layout) {
    return std::make_unique<SimdKernel<Product>>(space, layout, micro);
  };
}

KernelEntry entry_for(const InstructionSet& set, const std::string& name, const std::string& description) {
  return {.name = name,
          .description = description,
          .best_layout = Layout::soa,
          .calls = factory_of(table_lookup_micro_kernel(set.target)),
          .minima = factory_of(minimum_micro_kernel(set.target))};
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
