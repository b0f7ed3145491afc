#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include <komet/core/record.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/output/output_limit.hpp>
#include <komet/io/detail/output/row_format.hpp>
#include <komet/io/detail/output/sorter.hpp>
#include <komet/io/detail/output/text_writer.hpp>

namespace komet::detail {

struct ResultOptions {
  bool sort = true;  ///< Into index order. Otherwise rows are written as they come.
  Compression compression = Compression::none;
  Index sort_memory = Index{1} << 26;
  std::filesystem::path scratch_folder{};
  std::optional<Index> max_output{};
};

/// The sink of a run with text output: it sorts, formats and writes, and stops the run as soon as the rows
/// are sure to pass the output limit.
class ResultWriter {
 public:
  /// `format` and `file` must outlive the writer.
  ResultWriter(const RowFormat& format, File& file, const ResultOptions& options);
  ResultWriter(const ResultWriter&) = delete;
  ResultWriter& operator=(const ResultWriter&) = delete;

  [[nodiscard]] const OutputLimit& limit() const { return limit_; }
  [[nodiscard]] Footprint least_footprint(double rows, bool all_rows = true) const;

  void add(std::span<const Record> records);

  /// Writes all that is held. `progress` hears of the rows done so far, and the rows in all.
  void finish(const std::function<void(Index done, Index total)>& progress);

  [[nodiscard]] Index bytes_written() const { return bytes_written_; }

 private:
  void write(std::string_view bytes);

  File& file_;
  OutputLimit limit_;
  double least_row_bytes_;
  std::optional<Sorter> sorter_;
  TextWriter text_;
  Index rows_ = 0;
  Index bytes_written_ = 0;
};

}  // namespace komet::detail
