#include <algorithm>

#include <komet/io/detail/output/gzip.hpp>
#include <komet/io/detail/output/result_writer.hpp>

namespace komet::detail {
namespace {

/// The disk takes each such part while the next is made.
constexpr Index sync_step = Index{8} << 20;

}  // namespace

ResultWriter::ResultWriter(const RowFormat& format, File& file, const ResultOptions& options)
    : file_(file),
      limit_(options.max_output, file, options.scratch_folder),
      least_row_bytes_(static_cast<double>(format.shortest_row()) /
                       (options.compression == Compression::gzip ? best_gzip_ratio : 1)),
      text_(format, options.compression, [this](std::string_view bytes) { write(bytes); }) {
  if (options.sort) sorter_.emplace(options.sort_memory, options.scratch_folder);
}

Footprint ResultWriter::least_footprint(double rows, bool all_rows) const {
  return {.rows = rows,
          .all_rows = all_rows,
          .text_bytes = std::max(rows * least_row_bytes_, static_cast<double>(bytes_written_)),
          .spill_bytes = sorter_ ? sorter_->spill_bytes(rows) : 0};
}

void ResultWriter::add(std::span<const Record> records) {
  rows_ += std::ssize(records);
  limit_.check(least_footprint(static_cast<double>(rows_), false));
  if (sorter_) {
    sorter_->add(records);
  } else {
    text_.write(records);
  }
}

void ResultWriter::finish(const std::function<void(Index, Index)>& progress) {
  if (sorter_) {
    Index done = 0;
    sorter_->drain([&](std::span<const Record> records) {
      text_.write(records);
      progress(done += std::ssize(records), rows_);
    });
  }
  text_.finish();
}

void ResultWriter::write(std::string_view bytes) {
  const Index steps_before = bytes_written_ / sync_step;
  bytes_written_ += std::ssize(bytes);
  limit_.check(least_footprint(static_cast<double>(rows_), sorter_.has_value()));
  file_.write(bytes);
  if (bytes_written_ / sync_step > steps_before) file_.start_sync();
}

}  // namespace komet::detail
