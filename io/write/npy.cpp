#include <fmt/core.h>

#include <komet/io/detail/label_file.hpp>
#include <komet/io/write/npy.hpp>

namespace komet::detail {

NpyWriter::NpyWriter(OutputFile& array, const std::filesystem::path& name, OutputFiles& outputs)
    : array_(array.file()),
      rows_(outputs.add(row_labels_of(name)).file()),
      columns_(outputs.add(column_labels_of(name)).file()) {}

void NpyWriter::start(Index rows, Index columns, Index cell_bytes, const Labels& labels,
                      const std::vector<std::string>& names) {
  write_label_file(labels, !labels.positions.empty(), rows_);
  columns_.write("record\tid\n");
  write_lines(columns_, columns, [&](Index column, std::string& text) {
    text += std::to_string(column) + '\t';
    append_cell(names.empty() ? std::to_string(column) : names[column], text);
  });

  // Version 1: ten bytes, then a dictionary that is padded so that the cells start at a multiple of 64.
  constexpr char dictionary_bytes = 118;
  const std::string dictionary = fmt::format(
      "{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}, {}), }}", cell_bytes, rows, columns);
  array_.write("\x93NUMPY" + std::string{1, 0, dictionary_bytes, 0} +
               fmt::format("{:{}}\n", dictionary, dictionary_bytes - 1));
}

}  // namespace komet::detail
