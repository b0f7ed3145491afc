#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/read/held.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/npy.hpp>
#include <komet/io/detail/read/sparse_source.hpp>
#include <komet/io/held_table.hpp>

namespace komet::detail {
namespace {

/// Lines of cells at any steps, read as if they lay end to end.
class HeldLines final : public ByteSource {
 public:
  HeldLines(const void* first, Index cell_bytes, Index length, Index line_step, Index cell_step)
      : first_(static_cast<const std::byte*>(first)),
        cell_bytes_(cell_bytes),
        length_(length),
        line_step_(line_step),
        cell_step_(cell_step) {}

  void read_at(Index offset, std::span<std::byte> bytes) const override {
    for (Index cell = offset / cell_bytes_; !bytes.empty();) {
      const Index count = std::min(length_ - cell % length_, std::ssize(bytes) / cell_bytes_);
      const std::byte* from = first_ + (cell / length_ * line_step_ + cell % length_ * cell_step_);
      const Index together = cell_step_ == cell_bytes_ ? count : 1;
      for (Index done = 0; done < count; done += together)
        std::memcpy(&bytes[done * cell_bytes_], from + done * cell_step_, together * cell_bytes_);
      bytes = bytes.subspan(count * cell_bytes_);
      cell += count;
    }
  }

 private:
  const std::byte* first_;
  Index cell_bytes_;
  Index length_;
  Index line_step_;
  Index cell_step_;
};

CellType held_type(const std::string& name, const HeldNumbers& numbers) {
  if (const std::optional<CellType> type = numpy_type(numbers.type)) return *type;
  throw UsageError(fmt::format(
      "{}: the type {} is not a float of up to 64 bits, an integer or bool; convert it", name, numbers.type));
}

Matrix held_matrix(const std::string& name, const InputOptions& options, const DenseCells& cells) {
  const HeldTable& table = *options.held;
  const CellType type = held_type(name, cells.values);
  const bool column_major = std::abs(cells.column_step) > std::abs(cells.row_step);
  const auto lines = [&](Index length, Index line_step, Index cell_step) {
    return std::make_unique<HeldLines>(cells.values.first, type.size, length, line_step, cell_step);
  };
  return {.name = name,
          .bytes = column_major ? lines(table.rows, cells.column_step, cells.row_step)
                                : lines(table.columns, cells.row_step, cells.column_step),
          .type = type,
          .rows = table.rows,
          .columns = table.columns,
          .column_major = column_major,
          .spare_memory = options.memory,
          .scratch_folder = options.scratch_folder};
}

SparseMatrix held_matrix(const std::string& name, const InputOptions& options, const SparseCells& cells) {
  const HeldTable& table = *options.held;
  const auto list = [&](const HeldNumbers& numbers, Index count) -> NumberList {
    const CellType type = held_type(name, numbers);
    return {std::make_unique<HeldLines>(numbers.first, type.size, count, 0, type.size), type, count};
  };
  return {.name = name,
          .rows = table.rows,
          .columns = table.columns,
          .by_columns = cells.by_columns,
          .starts = list(cells.starts, (cells.by_columns ? table.columns : table.rows) + 1),
          .places = list(cells.places, cells.entries),
          .values = list(cells.values, cells.entries),
          .spare_memory = options.memory,
          .scratch_folder = options.scratch_folder};
}

void check_held(const std::string& name, const HeldTable& table) {
  if (table.rows < 1 || table.columns < 1) {
    throw Error(
        fmt::format("{} has {} rows and {} columns, and must not be empty", name, table.rows, table.columns));
  }
  const auto check_names = [&](const std::vector<std::string>& names, Index count, std::string_view lines) {
    if (names.empty() || std::ssize(names) == count) return;
    throw UsageError(fmt::format("{} has {} names for {} {}; give one for each, or none", name, names.size(),
                                 count, lines));
  };
  check_names(table.row_names, table.rows, "rows");
  check_names(table.column_names, table.columns, "columns");
}

}  // namespace

template <class Real>
Input<Real> read_held(const std::string& name, const InputOptions& options, const CellRule& rule) {
  const HeldTable& table = *options.held;
  check_held(name, table);
  Input<Real> input;
  if (const auto* dense = std::get_if<DenseCells>(&table.cells)) {
    input.source = read_matrix<Real>(held_matrix(name, options, *dense), options.transpose, rule);
  } else {
    input.source = read_sparse<Real>(held_matrix(name, options, std::get<SparseCells>(table.cells)),
                                     options.transpose, rule);
  }
  if (needs_labels(options)) input.labels.ids = options.transpose ? table.column_names : table.row_names;
  if (needs_sample_names(options)) input.samples = options.transpose ? table.row_names : table.column_names;
  return input;
}

template Input<float> read_held(const std::string&, const InputOptions&, const CellRule&);
template Input<double> read_held(const std::string&, const InputOptions&, const CellRule&);

}  // namespace komet::detail
