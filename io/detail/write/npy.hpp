#pragma once

#include <concepts>
#include <filesystem>
#include <span>

#include <komet/io/detail/output/output_files.hpp>
#include <komet/io/detail/prepare/scan.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// The outputs that make up a .npy array of floats: itself, and the labels of its rows and columns.
class NpyWriter {
 public:
  /// `array` is among `outputs` already.
  NpyWriter(OutputFile& array, const std::filesystem::path& name, OutputFiles& outputs);

  /// Each vector becomes a row. Columns without `names` get their numbers.
  template <std::floating_point Real>
  void write(const BlockSource<Real>& source, const Labels& labels, const std::vector<std::string>& names,
             Index memory) {
    write_header(source.vector_count(), source.sample_count(), sizeof(Real));
    for_each_batch(
        source, {0, source.vector_count()}, memory,
        [&](Range /*batch*/, std::span<const Real> cells) { array_.file().write(std::as_bytes(cells)); });
    write_labels(labels, names, source.sample_count());
  }

 private:
  void write_header(Index rows, Index columns, Index cell_bytes);
  void write_labels(const Labels& labels, const std::vector<std::string>& names, Index columns);

  OutputFile& array_;
  File& rows_;
  File& columns_;
};

}  // namespace komet::detail
