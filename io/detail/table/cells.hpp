#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <komet/io/detail/files/byte_store.hpp>
#include <komet/io/detail/read/matrix_source.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// A line is a row or a column, and its places are the columns or the rows.
enum class Axis : std::uint8_t { rows, columns };

constexpr Axis other(Axis axis) { return axis == Axis::rows ? Axis::columns : Axis::rows; }

/// The sums of every fourth finite cell of a line. Lines that add up have folds that add up, and few others
/// do.
struct Fold {
  std::array<double, 4> sums{};

  [[nodiscard]] double total() const { return sums[0] + sums[1] + sums[2] + sums[3]; }

  /// As `total`, but that sums of either sign do not cancel.
  [[nodiscard]] double size() const {
    return std::abs(sums[0]) + std::abs(sums[1]) + std::abs(sums[2]) + std::abs(sums[3]);
  }

  /// Adds `factor` times the other.
  Fold& add(const Fold& other, double factor = 1) {
    for (std::size_t part = 0; part < sums.size(); ++part) sums[part] += factor * other.sums[part];
    return *this;
  }
};

/// The numbers of a table, stored as floats or doubles, with the fold of each row and column.
class Cells {
 public:
  Cells(Index columns, const CellType& type, const InputOptions& options);

  void append(std::vector<std::vector<double>> rows);

  /// So many give `append` work for all threads.
  [[nodiscard]] Index rows_per_batch() const;

  [[nodiscard]] Index count(Axis axis) const { return std::ssize(folds(axis)); }
  [[nodiscard]] const std::vector<Fold>& folds(Axis axis) const {
    return axis == Axis::rows ? row_folds_ : column_folds_;
  }

  /// What these lines of `axis` hold at one place.
  [[nodiscard]] std::vector<double> at(Index place, Axis axis, Range lines) const;

  /// A copy with only these lines, which rise.
  [[nodiscard]] Cells select(Axis axis, std::span<const Index> lines, const InputOptions& options) const;

  [[nodiscard]] Matrix matrix(const std::string& name) &&;

 private:
  CellType type_;
  std::unique_ptr<ByteStore> store_;
  std::vector<Fold> row_folds_;
  std::vector<Fold> column_folds_;
};

}  // namespace komet::detail
