#include <algorithm>
#include <utility>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/io/detail/output/run_merge.hpp>
#include <komet/io/detail/output/sorter.hpp>

namespace komet::detail {
namespace {

constexpr Index record_bytes = sizeof(Record);

/// A chunk is one thread's task, and is sorted within that core's cache.
constexpr Index largest_chunk = 8192;

/// Reading a run in smaller pieces than this costs more than another pass does.
constexpr Index smallest_read = 32;

ResultSink append_to(File& file) {
  return [&file](std::span<const Record> records) { file.write(std::as_bytes(records)); };
}

SortedRun run_in_file(const File& file, Range records, Index buffer_size) {
  return [&file, records, buffer_size, buffer = std::vector<Record>()]() mutable {
    buffer.resize(std::min(buffer_size, records.size()));
    file.read_at(records.begin * record_bytes, std::as_writable_bytes(std::span(buffer)));
    records.begin += std::ssize(buffer);
    return std::span<const Record>(buffer);
  };
}

}  // namespace

// One chunk's worth of the memory is kept for the batch that a merge fills.
Sorter::Sorter(Index memory, std::filesystem::path scratch_folder)
    : chunk_size_(std::clamp<Index>(memory / record_bytes / 8, 1, largest_chunk)),
      capacity_(std::max<Index>(memory / record_bytes / chunk_size_ - 1, 2) * chunk_size_),
      scratch_folder_(std::move(scratch_folder)) {}

double Sorter::spill_bytes(double records) const {
  return records > static_cast<double>(capacity_) ? records * record_bytes : 0;
}

void Sorter::add(std::span<const Record> records) {
  while (!records.empty()) {
    if (held_ == capacity_) spill();
    if (held_ == std::ssize(chunks_) * chunk_size_) chunks_.emplace_back().reserve(chunk_size_);
    std::vector<Record>& chunk = chunks_[held_ / chunk_size_];
    const auto taken = records.first(std::min(records.size(), chunk_size_ - chunk.size()));
    chunk.insert(chunk.end(), taken.begin(), taken.end());
    held_ += std::ssize(taken);
    records = records.subspan(taken.size());
  }
}

void Sorter::merge_chunks(const ResultSink& sink) {
  run_host_tasks("komet::sort_records", std::ssize(chunks_), [&](Index chunk, int) {
    std::ranges::sort(chunks_[chunk], [](const Record& a, const Record& b) { return in_index_order(a, b); });
  });
  std::vector<SortedRun> runs;
  runs.reserve(chunks_.size());
  for (const std::vector<Record>& chunk : chunks_) {
    runs.emplace_back([records = std::span(chunk)]() mutable { return std::exchange(records, {}); });
  }
  merge_runs(std::move(runs), chunk_size_, sink);
  for (std::vector<Record>& chunk : chunks_) chunk.clear();
  held_ = 0;
}

void Sorter::spill() {
  if (!spill_file_) spill_file_ = File::temporary(scratch_folder_);
  spilled_ += held_;
  merge_chunks(append_to(*spill_file_));
}

void Sorter::merge_spilled(Range records, Index run_length, const ResultSink& sink) const {
  const Index run_count = divide_up(records.size(), run_length);
  const Index buffer_size = std::min(capacity_ / run_count, largest_chunk);
  std::vector<SortedRun> runs;
  runs.reserve(run_count);
  for (Index run = 0; run < run_count; ++run) {
    runs.push_back(run_in_file(*spill_file_, piece_of(records, run_length, run), buffer_size));
  }
  merge_runs(std::move(runs), chunk_size_, sink);
}

void Sorter::drain(const ResultSink& sink) {
  if (!spill_file_) {
    merge_chunks(sink);
    return;
  }
  spill();
  chunks_.clear();

  const Range all{0, spilled_};
  const Index most_runs = std::max<Index>(capacity_ / smallest_read, 2);
  Index run_length = capacity_;
  for (; divide_up(all.size(), run_length) > most_runs; run_length *= most_runs) {
    File longer_runs = File::temporary(scratch_folder_);
    for (Index group = 0; group < divide_up(all.size(), run_length * most_runs); ++group) {
      merge_spilled(piece_of(all, run_length * most_runs, group), run_length, append_to(longer_runs));
    }
    spill_file_ = std::move(longer_runs);
  }
  merge_spilled(all, run_length, sink);
  spill_file_.reset();
  spilled_ = 0;
}

}  // namespace komet::detail
