#include <komet/core/stopwatch.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {

void search_to_text(SearchRun& run, OutputFile* results) {
  if (results == nullptr) {
    run.compare_all([](std::span<const Record> /*none come here*/) {});
    return;
  }
  const RowFormat format(run.data.labels, row_kind_of(run.data.metric(), run.data.request.double_precision),
                         run.search.way, run.rate_columns(), run.outcome.covariates);
  run.release_labels();
  ResultWriter writer(format, results->file(),
                      {.sort = !run.selection.top,
                       .compression = compression_of(run.output.path),
                       .sort_memory = run.data.budget.sort,
                       .scratch_folder = scratch_folder_for(*results),
                       .max_output = run.output.max_output});
  look_ahead(run, {.limit = writer.limit(),
                   .least_footprint = [&](double rows) { return writer.least_footprint(rows); },
                   .row_bytes = format.usual_row()});
  run.compare_all([&](std::span<const Record> records) { writer.add(records); });

  const Stopwatch finishing;
  finish_rows(writer, *results, run.watcher);
  run.outcome.write_seconds = finishing.seconds();
  run.outcome.bytes_written = writer.bytes_written();
}

}  // namespace komet::detail
