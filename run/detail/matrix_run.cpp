#include <fmt/format.h>

#include <komet/core/stopwatch.hpp>
#include <komet/io/detail/output/file_kind.hpp>
#include <komet/io/detail/write/npy.hpp>
#include <komet/io/detail/write/square_matrix.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {
namespace {

bool names_array(const std::filesystem::path& output) { return kind_of(output) == ".npy"; }

template <class Real>
void search_and_write(SearchRun& run, OutputFile& results, OutputFiles& outputs) {
  const Labels& labels = run.data.labels;
  const Index size = run.data.vectors;
  std::optional<NpyWriter> array;
  if (names_array(run.output.path)) array.emplace(results, run.output.path, outputs);
  const bool gzip = compression_of(run.output.path) == Compression::gzip;

  const OutputLimit limit(run.output.max_output, results.file(), scratch_folder_for(results));
  const auto check_room = [&](Index bytes) {
    limit.check({static_cast<double>(size), true, static_cast<double>(bytes)});
  };
  const Index least_bytes = size * size * (array ? Index{sizeof(Real)} : gzip ? 0 : 2);
  check_room(least_bytes);

  SquareMatrix<Real> matrix(size, run.output.matrix == MatrixOf::distance);
  run.compare_all([&](std::span<const Record> records) { matrix.add(records); });

  const Stopwatch writing;
  if (array) {
    array->write(matrix, labels, labels.ids, run.data.budget.input);
    run.outcome.bytes_written = least_bytes;
  } else {
    matrix.write_text(labels.ids, gzip, run.data.budget.input, [&](const std::string& text) {
      check_room(run.outcome.bytes_written += std::ssize(text));
      results.file().write(text);
    });
  }
  run.outcome.write_seconds = writing.seconds();
}

}  // namespace

void check_matrix_request(const MetricInfo& metric, const Search& search, const Output& output) {
  if (names_array(output.path) && output.path.extension() == ".gz") {
    throw UsageError(
        fmt::format("-o {}: arrays are not compressed; name a .npy or a .tsv.gz", output.path.native()));
  }
  if (!output.matrix) {
    if (!names_array(output.path)) return;
    throw UsageError(fmt::format("-o {}: only komet ps --matrix writes an array; add that, or name a .tsv",
                                 output.path.native()));
  }
  if (!metric.has_distance)
    throw UsageError(fmt::format("{} has no square matrix; leave out --matrix", metric.title));
  if (output.records) throw UsageError("--matrix is written to a file; give the output a path");
  if (!search.thresholds.empty() || search.top || search.neighbors || search.fdr.target || search.way != 2 ||
      search.pair_filters != PairFilters()) {
    throw UsageError(
        "--matrix holds every pair; leave out --threshold, --top, --neighbors, --fdr, --way 3 and the "
        "filters on pairs");
  }
  if (output.is_store()) {
    throw UsageError("--matrix is no store; give -o a .tsv, a .tsv.gz or a .npy");
  }
}

void search_to_matrix(SearchRun& run, OutputFile& results, OutputFiles& outputs) {
  (run.data.request.double_precision ? search_and_write<double> : search_and_write<float>)(run, results,
                                                                                           outputs);
}

}  // namespace komet::detail
