#include <algorithm>
#include <cmath>
#include <utility>

#include <komet/io/detail/table/cells.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {
namespace {

constexpr Index cells_per_task = Index{16} << 10;

double finite_or_zero(double cell) { return std::isfinite(cell) ? cell : 0; }

}  // namespace

Cells::Cells(Index columns, const CellType& type, const InputOptions& options)
    : type_(type),
      store_(std::make_unique<ByteStore>(options.memory, options.scratch_folder)),
      column_folds_(columns) {}

Index Cells::rows_per_batch() const {
  return divide_up(tasks_for_all_workers() * cells_per_task, std::max<Index>(count(Axis::columns), 16));
}

void Cells::append(std::vector<std::vector<double>> rows) {
  constexpr Index parts = std::tuple_size_v<decltype(Fold::sums)>;
  const Index first = count(Axis::rows);
  const Index columns = count(Axis::columns);

  // Each sum meets its cells in order.
  constexpr Index strip_width = 16;
  run_tasks("komet::fold_columns", divide_up(columns, strip_width), [&](Index number, int /*worker*/) {
    const Range strip = piece_of({0, columns}, strip_width, number);
    for (Index row = 0; row < std::ssize(rows); ++row) {
      for (Index column = strip.begin; column < strip.end; ++column)
        column_folds_[column].sums[(first + row) % parts] += finite_or_zero(rows[row][column]);
    }
  });

  row_folds_.resize(first + rows.size());
  const Index offset = store_->extend(std::ssize(rows) * columns * type_.size);
  const Index step = divide_up(cells_per_task, std::max<Index>(columns, 1));
  run_tasks("komet::store_rows", divide_up(std::ssize(rows), step), [&](Index number, int /*worker*/) {
    const Range piece = piece_of({0, std::ssize(rows)}, step, number);
    std::vector<double> cells;
    for (Index row = piece.begin; row < piece.end; ++row) {
      const std::vector<double> own = std::move(rows[row]);
      for (Index column = 0; column < columns; ++column)
        row_folds_[first + row].sums[column % parts] += finite_or_zero(own[column]);
      cells.insert(cells.end(), own.begin(), own.end());
    }
    const Index place = offset + piece.begin * columns * type_.size;
    if (type_.size == sizeof(double)) return store_->write_at(place, std::as_bytes(std::span(cells)));
    std::vector<float> narrow(cells.size());
    std::ranges::transform(cells, narrow.begin(), [](double cell) { return static_cast<float>(cell); });
    store_->write_at(place, std::as_bytes(std::span(narrow)));
  });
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
  const Range all{0, axis == Axis::rows ? std::ssize(lines) : count(Axis::rows)};
  const Index step = rows_per_batch();
  for (Index number = 0; number < divide_up(all.size(), step); ++number) {
    const Range batch = piece_of(all, step, number);
    std::vector<std::vector<double>> rows(batch.size());
    run_tasks("komet::select_cells", batch.size(), [&](Index place, int /*worker*/) {
      const Index row = batch.begin + place;
      std::vector<double>& cells = rows[place];
      cells = at(axis == Axis::rows ? lines[row] : row, Axis::columns, columns);
      if (axis == Axis::rows) return;
      for (Index kept = 0; kept < std::ssize(lines); ++kept) cells[kept] = cells[lines[kept]];
      cells.resize(lines.size());
    });
    chosen.append(std::move(rows));
  }
  return chosen;
}

Matrix Cells::matrix(const std::string& name) && {
  return {name, std::move(store_), type_, count(Axis::rows), count(Axis::columns)};
}

}  // namespace komet::detail
