#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <komet/metrics/detail/kernels/sifter.hpp>
#include <komet/metrics/detail/kernels/simd/micro_kernel.hpp>
#include <komet/metrics/detail/kernels/simd/strip_tasks.hpp>

namespace komet::detail {

/// One task of `Sifter::sift`. The strip's sums rest in the thread's scratch memory, and its **live** rows
/// are those that no checkpoint has ruled out.
class StripSifter {
 public:
  /// The planes of each side, of which the first `plane_count` are used.
  static constexpr Index plane_count(const SiftedProducts& products) { return products.by_cells ? 2 : 1; }
  static constexpr Plane plane(const SiftedProducts& products, Index number) {
    return !products.by_cells ? Plane::sign : number == 0 ? Plane::low : Plane::high;
  }

  /// `packed` has the task's rows in each plane. `scratch` has the micro-kernel's room for each product.
  StripSifter(const LookupKernel& lookups, const SiftedProducts& products,
              const CandidateList<const RowScreen*>& list, const StripTask& task,
              const std::array<PackedRows, 2>& packed, std::byte* scratch);

  /// Returns the words that it multiplied, summed over its pairs.
  Index run();

 private:
  static constexpr Index most_pieces = LookupKernel::widest_strip / RowScreen::most_columns;
  /// So many rows are screened at once.
  static constexpr Index batch_rows = 8;
  /// For each piece of the strip and each row of a batch, a bit for each column.
  using Passers = std::array<std::array<std::uint64_t, batch_rows>, most_pieces>;

  [[nodiscard]] std::uint16_t* totals(Index product, Index row) const;
  void multiply(Range words);

  /// Brings a batch's sums into `sums_`.
  void read(Range batch);
  [[nodiscard]] std::int32_t* sums(Index own_row, Index product);
  [[nodiscard]] Passers screen(Range batch, int stop);

  /// Drops rows in which nothing can pass. Returns how many pairs at most are left.
  Index thin_out(int stop);

  /// Lists what passes in the live rows, once the pairs that may have been finished one by one.
  void finish(int stop);
  void finish_batch(Range batch, int stop);

  const LookupKernel& lookups_;
  const SiftedProducts& products_;
  const CandidateList<const RowScreen*>& list_;
  StripTask task_;
  std::array<PackedRows, 2> packed_;
  std::byte* scratch_;
  Index planes_;

  std::vector<Range> live_;
  std::vector<RowRun> runs_;
  Index rounds_ = 0;
  Index multiplied_ = 0;
  alignas(cache_line) std::array<std::int32_t, batch_rows * 4 * LookupKernel::widest_strip> sums_;
};

}  // namespace komet::detail
