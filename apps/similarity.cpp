#include <algorithm>
#include <cstdio>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

#include <unistd.h>

#include <komet/apps/memory_plan.hpp>
#include <komet/apps/outcome.hpp>
#include <komet/apps/progress_bar.hpp>
#include <komet/apps/threads.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/runtime.hpp>
#include <komet/core/error.hpp>
#include <komet/io/output/defined_pairs.hpp>
#include <komet/io/output/gzip.hpp>
#include <komet/io/output/histogram_text.hpp>
#include <komet/io/output/output_files.hpp>
#include <komet/io/output/result_writer.hpp>
#include <komet/metrics/check_settings.hpp>
#include <komet/metrics/search.hpp>

namespace komet::app {
namespace {

namespace fs = std::filesystem;
using detail::RowKind;

std::vector<fs::path> input_files(const fs::path& input, Format format) {
  std::vector<fs::path> files{input == "-" ? "/dev/stdin" : input};
  if (format == Format::bed) {
    for (const char* extension : {".bim", ".fam"})
      files.push_back(fs::path(input).replace_extension(extension));
  }
  std::error_code unreadable;
  std::erase_if(files, [&](const fs::path& file) { return !fs::is_regular_file(file, unreadable); });
  return files;
}

detail::Compression compression_of(const fs::path& output) {
  if (output.extension() == ".komet") {
    throw UsageError("-o " + output.native() +
                     ": this version writes no .komet store; name a .tsv or .tsv.gz");
  }
  const bool gzip = output.extension() == ".gz";
  // Whatever opens the file next goes by its name.
  const fs::path extension = (gzip ? output.stem() : output).extension();
  for (const char* other : {".csv", ".xlsx", ".parquet", ".bz2", ".xz", ".zst", ".zip"}) {
    if (extension != other) continue;
    throw UsageError("-o " + output.native() +
                     ": the results are tab-separated text; name a .tsv or .tsv.gz");
  }
  return gzip ? detail::Compression::gzip : detail::Compression::none;
}

void write_text(detail::OutputFile& output, const std::string& text) {
  output.file().write(output.destination().name.ends_with(".gz") ? detail::gzip_member(text) : text);
}

/// The disk that was chosen for the results is the likeliest to have room.
fs::path scratch_folder_for(const detail::OutputFile& results) {
  std::error_code reported_on_first_use;
  return results.folder().empty() ? fs::temp_directory_path(reported_on_first_use) : results.folder();
}

/// Without a threshold, the number of rows is known before any pair is compared.
template <VectorElement Element>
void refuse_too_many_rows(const BlockSource<Element>& source, const Selection& selection,
                          const detail::RowFormat& format, const detail::ResultWriter& writer) {
  if (!selection.thresholds.empty() && selection.thresholds.front() >= 0) return;
  const auto rows_of = [&](double pairs) {
    const double rows = pairs * static_cast<double>(format.rows_per_pair());
    return selection.top ? std::min(rows, static_cast<double>(*selection.top)) : rows;
  };
  const auto too_many = [&](double pairs) { return !writer.has_room_for(rows_of(pairs)); };
  const double pairs = detail::pairs_among(source.vector_count());
  if (too_many(pairs) && detail::surely_has_defined_pairs(source, too_many)) {
    writer.require_room_for(rows_of(pairs));
  }
}

/// A run from the input to the last row of results.
struct Pipeline {
  const SimilarityRequest& request;
  const detail::ResultOptions& writing;
  detail::File& results;
  Outcome& outcome;

  void operator()(const Ccc& metric) const {
    compare(metric, RowKind::alleles, [&] { return open_genotypes(request.input, request.reading); });
  }

  void operator()(const Duo& metric) const {
    compare(metric, RowKind::low_high,
            [&] { return open_ranked(request.input, request.reading, request.quantiles); });
  }

  void operator()(const Ps& metric) const {
    if (request.double_precision) {
      compare(metric, RowKind::double_value,
              [&] { return open_abundances<double>(request.input, request.reading); });
    } else {
      compare(metric, RowKind::single_value,
              [&] { return open_abundances<float>(request.input, request.reading); });
    }
  }

  auto read(const auto& open) const {
    const Stopwatch opening;
    const ProgressBar bar(!request.quiet, "reading");
    auto input = open();
    outcome.open_seconds = opening.seconds();
    outcome.vectors = input.source->vector_count();
    outcome.samples = input.source->sample_count();
    outcome.notes = input.notes;
    return input;
  }

  void compare(const auto& metric, RowKind kind, const auto& open) const {
    auto input = read(open);
    const detail::RowFormat format(std::exchange(input.labels, {}), kind);
    detail::ResultWriter writer(format, results, writing);
    refuse_too_many_rows(*input.source, request.selection, format, writer);
    {
      ProgressBar bar(!request.quiet, "comparing", "comparisons", outcome.samples);
      Tuning tuning = request.tuning;
      tuning.progress = [&](Index done, Index total) { bar.update(done, total); };
      const ResultSink sink = [&](std::span<const Record> records) { writer.add(records); };
      outcome.summary = detail::search(2, *input.source, metric, request.selection, sink, tuning);
    }
    finish(writer);
  }

  void finish(detail::ResultWriter& writer) const {
    const Stopwatch finishing;
    ProgressBar bar(!request.quiet && ::isatty(results.descriptor()) == 0, "writing", "rows");
    writer.finish([&](Index done, Index total) { bar.update(done, total); });
    outcome.write_seconds = finishing.seconds();
    outcome.bytes_written = writer.bytes_written();
  }
};

}  // namespace

void run(const SimilarityRequest& request) {
  const Stopwatch whole_run;
  const detail::Runtime runtime(threads_to_start(request.threads));
  const MemoryPlan memory = plan_memory(request.memory);

  SimilarityRequest plan = request;
  plan.selection.histogram = !request.histogram.empty();
  plan.tuning.memory = memory.search;
  plan.reading.memory = memory.input;
  std::visit([&](const auto& metric) { check_settings(metric, plan.selection, plan.tuning); }, plan.metric);
  detail::ResultOptions writing{.sort = !plan.selection.top,
                                .compression = compression_of(plan.output),
                                .sort_memory = memory.sort,
                                .max_output = plan.max_output};

  Outcome outcome;
  outcome.format = plan.reading.format ? *plan.reading.format : format_of(plan.input);
  outcome.threads = detail::host_worker_count();
  outcome.memory = memory.total;

  detail::OutputFiles outputs(input_files(plan.input, outcome.format));
  detail::OutputFile& results = outputs.add(plan.output);
  detail::OutputFile* histogram = plan.histogram.empty() ? nullptr : &outputs.add(plan.histogram);
  detail::OutputFile* report = plan.report.empty() ? nullptr : &outputs.add(plan.report);
  plan.reading.scratch_folder = writing.scratch_folder = scratch_folder_for(results);

  std::visit(Pipeline{plan, writing, results.file(), outcome}, plan.metric);

  if (histogram != nullptr) write_text(*histogram, detail::histogram_text(outcome.summary.histogram));
  outcome.peak_memory = detail::peak_memory();
  outcome.total_seconds = whole_run.seconds();
  if (report != nullptr) write_text(*report, report_text(plan, outcome));
  outputs.commit();
  if (!plan.quiet) std::fputs(closing_summary(plan, outcome).c_str(), stderr);
}

}  // namespace komet::app
