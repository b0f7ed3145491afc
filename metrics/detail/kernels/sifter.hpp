#pragma once

// Screening on the host, while a strip's sums are still in the cache of the core that made them.

#include <cstdint>

#include <komet/metrics/detail/kernels/checkpoints.hpp>
#include <komet/metrics/detail/kernels/fused_kernel.hpp>

namespace komet::detail {

/// A metric's screen, as a kernel calls it from many threads.
class RowScreen {
 public:
  static constexpr Index most_columns = 64;

  virtual ~RowScreen() = default;

  /// For each of some rows of a tile, writes a bit for each of these columns that may yet pass with it.
  /// `sums` has each row's products in turn, which go as far as checkpoint `stop`.
  virtual void find_passers(Range rows, Range columns, MatrixRef<const std::int32_t> sums, int stop,
                            std::uint64_t* passers) const = 0;
};

/// The products that a screen is shown.
struct SiftedProducts {
  MatrixRef<const CallWord> rows;
  MatrixRef<const CallWord> columns;
  /// In place of the signs' product, those of the low and high planes, in the order of a table's cells. They
  /// have no checkpoint but the end.
  bool by_cells;
  Checkpoints checkpoints;
};

/// What a kernel of calls also is, if it can screen as it multiplies and drop a row of a strip at the first
/// checkpoint that rules it out.
class Sifter {
 public:
  virtual ~Sifter() = default;

  /// The most words that a vector may have.
  [[nodiscard]] virtual Index longest() const = 0;

  /// Lists the pairs that pass, each with the whole product of its signs, and gives up once the list has
  /// overflowed. Returns how many words it multiplied, on average.
  virtual double sift(const SiftedProducts& products, const CandidateList<const RowScreen*>& list) = 0;
};

}  // namespace komet::detail
