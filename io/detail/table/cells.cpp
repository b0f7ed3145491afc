#include <algorithm>
#include <cmath>

#include <komet/io/detail/table/cells.hpp>

namespace komet::detail {

Cells::Cells(Index columns, const CellType& type, const InputOptions& options)
    : type_(type),
      store_(std::make_unique<ByteStore>(options.memory, options.scratch_folder)),
      column_folds_(columns) {}

void Cells::append(std::span<const double> row) {
  Fold fold;
  const std::size_t part = row_folds_.size() % fold.sums.size();
  for (std::size_t column = 0; column < row.size(); ++column) {
    const double cell = std::isfinite(row[column]) ? row[column] : 0;
    fold.sums[column % fold.sums.size()] += cell;
    column_folds_[column].sums[part] += cell;
  }
  row_folds_.push_back(fold);

  if (type_.size == sizeof(double)) return store_->append(std::as_bytes(row));
  narrow_.resize(row.size());
  std::ranges::transform(row, narrow_.begin(), [](double cell) { return static_cast<float>(cell); });
  store_->append(std::as_bytes(std::span(narrow_)));
}

std::vector<double> Cells::at(Index place, Axis axis, Range lines) const {
  const Index row_bytes = count(Axis::columns) * type_.size;
  const Index stride = axis == Axis::rows ? row_bytes : type_.size;
  const Index offset = place * (axis == Axis::rows ? type_.size : row_bytes) + lines.begin * stride;
  std::vector<std::byte> bytes(lines.size() * type_.size);
  store_->read_rows(offset, stride, type_.size, bytes);
  std::vector<double> cells(lines.size());
  type_.read(bytes, cells);
  return cells;
}

Cells Cells::select(Axis axis, std::span<const Index> lines, const InputOptions& options) const {
  const Range columns{0, count(Axis::columns)};
  Cells chosen(axis == Axis::columns ? std::ssize(lines) : columns.size(), type_, options);
  if (axis == Axis::rows) {
    for (const Index row : lines) chosen.append(at(row, Axis::columns, columns));
    return chosen;
  }
  std::vector<double> kept(lines.size());
  for (Index row = 0; row < count(Axis::rows); ++row) {
    const std::vector<double> cells = at(row, Axis::columns, columns);
    std::ranges::transform(lines, kept.begin(), [&](Index column) { return cells[column]; });
    chosen.append(kept);
  }
  return chosen;
}

Matrix Cells::matrix(const std::string& name) && {
  return {name, std::move(store_), type_, count(Axis::rows), count(Axis::columns)};
}

}  // namespace komet::detail
