#include <utility>

#include <komet/apps/common/text_outputs.hpp>
#include <komet/apps/similarity/run.hpp>

namespace komet::app {

void search_to_text(SimilarityRun& run, detail::OutputFile* results) {
  if (results == nullptr) {
    run.search([](std::span<const Record> /*none come here*/) {});
    return;
  }
  const SimilarityRequest& request = run.request;
  const detail::RowFormat format(std::exchange(run.data->labels, {}), run.data->kind, request.way,
                                 run.outcome.rate_columns(request));
  detail::ResultWriter writer(format, results->file(),
                              {.sort = !request.selection.top,
                               .compression = compression_of(request.output),
                               .sort_memory = run.memory.sort,
                               .scratch_folder = scratch_folder_for(*results),
                               .max_output = request.max_output});
  look_ahead(run, {.limit = writer.limit(),
                   .least_footprint = [&](double rows) { return writer.least_footprint(rows); },
                   .row_bytes = format.usual_row()});
  run.search([&](std::span<const Record> records) { writer.add(records); });

  const Stopwatch finishing;
  finish_rows(writer, *results, request.quiet);
  run.outcome.write_seconds = finishing.seconds();
  run.outcome.bytes_written = writer.bytes_written();
}

}  // namespace komet::app
