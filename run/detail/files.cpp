#include <system_error>

#include <unistd.h>

#include <komet/comm/detail/ranks.hpp>
#include <komet/core/error.hpp>
#include <komet/run/detail/files.hpp>

namespace komet::detail {

void check_ranks_can_share(const std::filesystem::path& input, const Communicator& ranks) {
  std::error_code unreadable;
  if (ranks.size() > 1 && (input == "-" || std::filesystem::is_other(input, unreadable))) {
    throw UsageError("several ranks cannot share standard input or a pipe; save it to a file");
  }
}

void meet_before_reading(const Communicator& ranks) {
  // A barrier would end with a quicker rank's failure to read, before rank 0 had met the same fault itself.
  ranks.together([] {});
}

std::vector<std::string> names_or_numbers(std::vector<std::string> names, Index samples) {
  while (std::ssize(names) < samples) names.push_back(std::to_string(names.size()));
  return names;
}

void take_in_turn(std::string_view own, Ranks& ranks, const std::function<void(std::string_view)>& take) {
  const std::vector<Index> sizes = ranks.gather_all(std::ssize(own));
  if (ranks.rank() > 0) {
    std::string bytes(own);
    ranks.pass(ranks.rank(), 0, std::as_writable_bytes(std::span(bytes)));
    return;
  }
  take(own);
  for (int rank = 1; rank < ranks.size(); ++rank) {
    std::string bytes(sizes[rank], '\0');
    ranks.pass(rank, 0, std::as_writable_bytes(std::span(bytes)));
    take(bytes);
  }
}

SampleGroups read_groups(const SampleSheet& sheet, const std::vector<std::string>& names,
                         const std::vector<std::string>& families, Index samples) {
  return read_sample_groups(sheet, names_or_numbers(names, samples), families);
}

Compression compression_of(const std::filesystem::path& output) {
  const bool gzip = output.extension() == ".gz";
  // Whatever opens the file next goes by its name.
  const std::filesystem::path extension = (gzip ? output.stem() : output).extension();
  for (const char* other : {".csv", ".xlsx", ".parquet", ".bz2", ".xz", ".zst", ".zip", ".komet"}) {
    if (extension != other) continue;
    throw UsageError("-o " + output.native() +
                     ": the results are tab-separated text; name a .tsv or .tsv.gz");
  }
  return gzip ? Compression::gzip : Compression::none;
}

std::filesystem::path scratch_folder_for(const OutputFile& results) {
  std::error_code reported_on_first_use;
  return results.folder().empty() ? std::filesystem::temp_directory_path(reported_on_first_use)
                                  : results.folder();
}

void finish_rows(ResultWriter& writer, OutputFile& results, Watcher& watcher) {
  // A progress bar would be drawn among the rows.
  if (::isatty(results.file().descriptor()) == 1) {
    writer.finish([&](Index /*done*/, Index /*total*/) { watcher.heed(); });
  } else {
    watcher.during(Stage::writing, [&] { writer.finish(watcher.steps()); });
  }
}

}  // namespace komet::detail
