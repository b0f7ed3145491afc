#include <fmt/format.h>

#include <komet/io/detail/read/label_file.hpp>
#include <komet/io/detail/write/npy.hpp>
#include <komet/io/detail/write/npy_header.hpp>

namespace komet::detail {

NpyWriter::NpyWriter(OutputFile& array, const std::filesystem::path& name, OutputFiles& outputs)
    : array_(array),
      rows_(outputs.add(row_labels_of(name)).file()),
      columns_(outputs.add(column_labels_of(name)).file()) {}

void NpyWriter::write_header(Index rows, Index columns, Index cell_bytes) {
  array_.file().write(npy_header(fmt::format("f{}", cell_bytes), rows, columns));
}

void NpyWriter::write_labels(const Labels& labels, const std::vector<std::string>& names, Index columns) {
  write_label_file(labels, !labels.positions.empty(), array_.draft(), rows_);
  Labels of_columns;
  for (Index column = 0; column < columns; ++column) {
    of_columns.records.push_back(column);
    of_columns.ids.push_back(names.empty() ? std::to_string(column) : names[column]);
  }
  write_label_file(of_columns, false, array_.draft(), columns_);
}

}  // namespace komet::detail
