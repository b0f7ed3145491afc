// The blocking loops and the threads around every host micro-kernel.

#include <algorithm>
#include <atomic>
#include <memory>
#include <stdexcept>

#include <komet/metrics/detail/kernels/kernel_entry.hpp>
#include <komet/metrics/detail/kernels/simd/micro_kernel.hpp>
#include <komet/metrics/detail/kernels/simd/rounding_scale.hpp>
#include <komet/metrics/detail/kernels/simd/strip_sifter.hpp>

namespace komet::detail {
namespace {

/// Enough rows to repay a strip's set-up. The lookups' running sums then take half the L2 cache on AVX2, and
/// all of it on AVX-512, where fewer rows are no faster.
Index band_rows_for(Caches caches) { return caches.level_2 / 256; }

template <class Product>
class SimdKernel : public Kernel<Product> {
 public:
  using Operand = Product::Operand;
  using Sum = Product::Sum;

  /// Operands go to the first of `micros` that accepts them. The first is the deepest, and the last takes
  /// all.
  SimdKernel(const ExecutionSpace& space, Layout layout, Index band_rows,
             std::vector<MicroKernel<Product>> micros)
      : space_(space), layout_(layout), band_rows_(band_rows), micros_(std::move(micros)) {}

  [[nodiscard]] KernelShape shape() const final {
    const StripDealer widest = dealer(std::ranges::max(micros_, {}, &MicroKernel<Product>::strip_columns), 1);
    KernelShape shape{.rows = widest.best_tile().rows,
                      .columns = widest.best_tile().columns,
                      .depth = micros_.front().depth,
                      .packed_bytes = 0,
                      .least_side = widest.least_side()};
    for (const MicroKernel<Product>& micro : micros_)
      shape.packed_bytes = std::max(shape.packed_bytes, divide_up(micro.unit_bytes, micro.unit_elements));
    return shape;
  }

  /// The last micro-kernel makes the most within a pass. None adds to the tile more often than the 16-bit
  /// one.
  [[nodiscard]] Index additions(Index length) const final {
    const Index depth = micros_.back().depth;
    return std::min(length, depth) + divide_up(length, std::min(depth, 2 * rounded_run_samples)) +
           divide_up(length, micros_.front().depth);
  }

  void accumulate(const Operand& all_rows, const Operand& columns, const Tile<Sum>& whole) final {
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

 protected:
  /// Calls `work(task, scratch)` for each task of a tile. A task keeps the sums of `planes` squared products.
  template <class Work>
  void run_tasks(const MicroKernel<Product>& micro, const TileShape& shape, Index planes, const Work& work) {
    const std::vector<StripTask> tasks = dealer(micro, planes).deal(shape);
    Index rows = 0;
    for (const StripTask& task : tasks) rows = std::max(rows, task.rows.size());
    const auto bytes = static_cast<int>(micro.scratch_bytes + micro.scratch_per_row * planes * planes * rows);
    // Each thread starts on its own stretch of the tasks, and so on the same part of the tile in every pass.
    Kokkos::parallel_for("komet::simd::multiply",
                         TeamPolicy(space_, static_cast<int>(tasks.size()), 1)
                             .set_chunk_size(1)
                             .set_scratch_size(1, Kokkos::PerTeam(bytes + 2 * int{cache_line})),
                         [&](const Team& team) {
                           std::size_t room = bytes + cache_line;
                           void* scratch = team.team_scratch(1).get_shmem(room);
                           std::align(cache_line, bytes, scratch, room);
                           work(tasks[team.league_rank()], static_cast<std::byte*>(scratch));
                         });
    space_.fence();
  }

  /// What was in the slot is lost.
  PackedRows pack(const MicroKernel<Product>& micro, float scale, const Operand& rows, Index slot = 0) {
    const Index count = rows.vectors.rows;
    const Index units = divide_up(rows.vectors.columns, micro.unit_elements);
    const Index bytes = micro.unit_bytes;
    Workspace<std::byte>& memory = packed_[slot];
    // An odd number of units along the longer stride keeps it off a single cache set.
    const Index stride = ((layout_ == Layout::soa ? count + spare_rows : units) | 1) * bytes;
    const PackedRows packed =
        layout_ == Layout::soa
            ? PackedRows{memory.reserve(units * stride), bytes, stride, micro.unit_elements, scale}
            : PackedRows{memory.reserve((count + spare_rows) * stride), stride, bytes, micro.unit_elements,
                         scale};

    constexpr Index task_rows = 8;
    const Index tasks = divide_up(count, task_rows);
    Kokkos::parallel_for("komet::simd::pack", RangePolicy(space_, 0, tasks + 1), [&](Index task) {
      if (task < tasks) {
        const Range part = piece_of({0, count}, task_rows, task);
        return micro.pack_rows(some_vectors(rows, part), packed.from(part.begin));
      }
      for (Index unit = 0; unit < units; ++unit) {
        for (Index row = count; row < count + spare_rows; ++row)
          std::fill_n(packed.at(row, unit), bytes, std::byte{});
      }
    });
    space_.fence();
    return packed;
  }

 private:
  [[nodiscard]] StripDealer dealer(const MicroKernel<Product>& micro, Index planes) const {
    return {space_.concurrency(), micro.strip_columns, band_rows_ / planes};
  }

  void sweep(const MicroKernel<Product>& micro, float scale, const Operand& rows, const Operand& columns,
             const Tile<Sum>& tile) {
    const PackedRows packed = pack(micro, scale, rows);
    run_tasks(micro, tile.shape(), 1, [&](const StripTask& task, std::byte* scratch) {
      micro.multiply_strip({packed.from(task.rows.begin), some_vectors(rows, task.rows),
                            some_vectors(columns, task.columns), tile.part(task.rows, task.columns),
                            scratch});
    });
  }

  ExecutionSpace space_;
  Layout layout_;
  Index band_rows_;
  std::vector<MicroKernel<Product>> micros_;
  std::array<Workspace<std::byte>, 2> packed_{Workspace<std::byte>("komet::simd::rows"),
                                              Workspace<std::byte>("komet::simd::rows")};
};

class SimdCallKernel final : public SimdKernel<CallProduct>, public Sifter {
 public:
  SimdCallKernel(const ExecutionSpace& space, Layout layout, Index band_rows, const LookupKernel& bits,
                 const LookupKernel& signs)
      : SimdKernel(space, layout, band_rows, {bits.micro, signs.micro}), bits_(bits), signs_(signs) {}

  [[nodiscard]] Index longest() const override { return std::min(bits_.micro.depth, signs_.micro.depth); }

  double sift(const SiftedProducts& products, const CandidateList<const RowScreen*>& list) override {
    const LookupKernel& lookups = products.by_cells ? bits_ : signs_;
    if (products.checkpoints.count > 1 && products.checkpoints.grain % lookups.micro.unit_elements != 0)
      throw std::logic_error("a checkpoint lies inside a round of lookups");
    const Index planes = StripSifter::plane_count(products);
    std::array<PackedRows, 2> packed{};
    for (Index plane = 0; plane < planes; ++plane)
      packed[plane] = pack(lookups.micro, 1, {products.rows, StripSifter::plane(products, plane)}, plane);

    std::atomic<Index> pairs = 0;
    std::atomic<Index> words = 0;
    const TileShape shape{products.rows.rows, products.columns.rows, list.lead, list.reach};
    run_tasks(lookups.micro, shape, planes, [&](const StripTask& task, std::byte* scratch) {
      if (claim_places(list.found, 0) > list.capacity) return;
      const std::array own{packed[0].from(task.rows.begin), packed[planes - 1].from(task.rows.begin)};
      words += StripSifter(lookups, products, list, task, own, scratch).run();
      pairs += task.rows.size() * task.columns.size();
    });
    return static_cast<double>(words) / static_cast<double>(std::max<Index>(pairs, 1));
  }

 private:
  LookupKernel bits_;
  LookupKernel signs_;
};

KernelEntry entry_for(const InstructionSet& set, const std::string& name, const std::string& description) {
  const Caches caches = cache_sizes();
  const std::int64_t target = set.target;
  return {.name = name,
          .description = description,
          .best_layout = Layout::soa,
          .calls =
              [=](const ExecutionSpace& space, Layout layout) {
                return std::make_unique<SimdCallKernel>(space, layout, band_rows_for(caches),
                                                        bit_lookups(target), sign_lookups(target));
              },
          .minima =
              [=](const ExecutionSpace& space, Layout layout) {
                return std::make_unique<SimdKernel<MinimumProduct>>(
                    space, layout, band_rows_for(caches),
                    std::vector{sparse_counts_micro_kernel(target, caches), byte_levels_micro_kernel(target),
                                rounded_micro_kernel(target, caches), float_micro_kernel(target, caches)});
              },
          .overlap_patches = overlap_patches(target),
          .level_step = has_quick_byte_differences ? level_step : nullptr};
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
