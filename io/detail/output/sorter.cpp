#include <algorithm>
#include <queue>
#include <utility>

#include <komet/io/detail/output/run_merge.hpp>
#include <komet/io/detail/output/sorter.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {
namespace {

using Runs = std::vector<std::vector<Record>>;

constexpr Index record_bytes = sizeof(Record);

/// It is sorted, or read, within a core's cache.
constexpr Index usual_chunk = 4096;

/// Reading a run in smaller pieces than this costs more than another pass does.
constexpr Index smallest_read = 32;

/// Merges the runs into the file, from this record on, and returns where they end.
Index merge_to_file(const Runs& runs, Index largest_piece, File& file, Index start) {
  const RunMerge merge(runs, largest_piece);
  Runs buffers(worker_count());
  run_tasks("komet::spill_records", merge.piece_count(), [&](Index piece, int worker) {
    const Range place = merge.place_of(piece);
    buffers[worker].resize(place.size());
    merge.fill(piece, buffers[worker]);
    file.write_at((start + place.begin) * record_bytes, std::as_bytes(std::span(buffers[worker])));
  });
  return start + merge.place_of(merge.piece_count() - 1).end;
}

/// `batch` is room that is meant to be used again.
void merge_to_sink(const Runs& runs, Index batch_size, std::vector<Record>& batch, const ResultSink& sink) {
  const RunMerge merge(runs, batch_size);
  for (Range pieces; pieces.end < merge.piece_count();) {
    pieces = {pieces.end, pieces.end + 1};
    const Index start = merge.place_of(pieces.begin).begin;
    while (pieces.end < merge.piece_count() && merge.place_of(pieces.end).end - start <= batch_size)
      ++pieces.end;
    const Index size = merge.place_of(pieces.end - 1).end - start;
    if (size > std::ssize(batch)) {
      batch = std::vector<Record>();
      lengthen(batch, pieces.end < merge.piece_count() ? std::max(size, batch_size) : size);
    }
    run_tasks("komet::merge_records", pieces.size(), [&](Index number, int /*worker*/) {
      const Range place = merge.place_of(pieces.begin + number);
      merge.fill(pieces.begin + number, std::span(batch).subspan(place.begin - start, place.size()));
    });
    if (size > 0) sink(std::span(batch).first(size));
  }
}

/// Sorted runs in a file, which it gives back in rounds: no record comes before one of an earlier round.
class SpilledRuns {
 public:
  /// A round has about `capacity` records at most.
  SpilledRuns(const File& file, Range records, Index run_length, Index capacity) : file_(file) {
    for (Index run = 0; run < divide_up(records.size(), run_length); ++run)
      unread_.push_back(piece_of(records, run_length, run));
    step_ = std::max<Index>(capacity / (4 * std::ssize(unread_)), 1);
  }

  /// False if no record is left.
  bool read_round(Runs& chunks) {
    std::erase_if(unread_, [](Range run) { return run.size() == 0; });
    if (unread_.empty()) return false;
    std::vector<Index> ends;
    const Record last = choose_last(ends);

    std::vector<std::pair<Index, Range>> reads;
    for (Index run = 0; run < std::ssize(unread_); ++run) {
      const Range wanted{unread_[run].begin, ends[run]};
      for (Index read = 0; read < divide_up(wanted.size(), usual_chunk); ++read)
        reads.emplace_back(run, piece_of(wanted, usual_chunk, read));
    }
    chunks.resize(reads.size());
    run_tasks("komet::read_runs", std::ssize(reads), [&](Index read, int /*worker*/) {
      std::vector<Record>& chunk = chunks[read];
      const Range records = reads[read].second;
      if (std::cmp_greater(chunk.capacity(), 2 * records.size())) chunk = std::vector<Record>();
      chunk.resize(records.size());
      file_.read_at(records.begin * record_bytes, std::as_writable_bytes(std::span(chunk)));
      chunk.erase(std::ranges::upper_bound(chunk, last, by_index), chunk.end());
    });
    for (Index read = 0; read < std::ssize(reads); ++read)
      unread_[reads[read].first].begin += std::ssize(chunks[read]);
    return true;
  }

 private:
  /// Takes a step in the run that is furthest behind, three times for each run. It returns the round's last
  /// record, and gives each run an end beyond which it has no earlier one.
  Record choose_last(std::vector<Index>& ends) const {
    using Fence = std::pair<Record, Index>;
    const auto is_later = [](const Fence& a, const Fence& b) { return by_index(b.first, a.first); };
    std::priority_queue<Fence, std::vector<Fence>, decltype(is_later)> fences(is_later);
    const auto take_step = [&](Index run) {
      if (ends[run] == unread_[run].end) return;
      ends[run] = std::min(ends[run] + step_, unread_[run].end);
      Record fence;
      file_.read_at((ends[run] - 1) * record_bytes, std::as_writable_bytes(std::span(&fence, 1)));
      fences.emplace(fence, run);
    };
    for (Index run = 0; run < std::ssize(unread_); ++run) {
      ends.push_back(unread_[run].begin);
      take_step(run);
    }
    for (Index left = 3 * std::ssize(unread_);; --left) {
      const auto [last, run] = fences.top();
      fences.pop();
      take_step(run);
      if (left == 1 || fences.empty()) return last;
    }
  }

  const File& file_;
  std::vector<Range> unread_;
  Index step_;
};

}  // namespace

Sorter::Sorter(Index memory, std::filesystem::path scratch_folder)
    : batch_size_(std::clamp<Index>(memory / record_bytes / 8, 1, 4 * tasks_for_all_workers() * usual_chunk)),
      capacity_(std::max<Index>(memory / record_bytes / 8 * 7, 2)),
      scratch_folder_(std::move(scratch_folder)) {}

double Sorter::spill_bytes(double records) const {
  return records > static_cast<double>(capacity_) ? records * record_bytes : 0;
}

void Sorter::add(std::span<const Record> records) {
  while (!records.empty()) {
    if (held_ == capacity_) spill();
    const Range places{held_, std::min(held_ + std::ssize(records), capacity_)};
    // Chunks grow, so that there are never too many to merge at once.
    for (Index end = chunk_starts_.back(); end < places.end; end = chunk_starts_.back())
      chunk_starts_.push_back(std::min(end + std::max(usual_chunk, end / 256), capacity_));
    chunks_.resize(chunk_starts_.size() - 1);

    const auto chunk_of = [&](Index place) -> Index {
      return std::ranges::upper_bound(chunk_starts_, place) - chunk_starts_.begin() - 1;
    };
    const Range chunks{chunk_of(places.begin), chunk_of(places.end - 1) + 1};
    run_tasks("komet::hold_records", chunks.size(), [&](Index number, int /*worker*/) {
      const Index chunk = chunks.begin + number;
      const Range room{chunk_starts_[chunk], chunk_starts_[chunk + 1]};
      const Range own = overlap_of(room, places);
      const auto taken = records.subspan(own.begin - places.begin, own.size());
      chunks_[chunk].reserve(room.size());
      chunks_[chunk].insert(chunks_[chunk].end(), taken.begin(), taken.end());
    });
    held_ = places.end;
    records = records.subspan(places.size());
  }
}

void Sorter::sort_chunks() {
  run_tasks("komet::sort_records", std::ssize(chunks_),
            [&](Index chunk, int /*worker*/) { std::ranges::sort(chunks_[chunk], by_index); });
}

void Sorter::spill() {
  if (!spill_file_) spill_file_ = File::temporary(scratch_folder_);
  sort_chunks();
  spilled_ = merge_to_file(chunks_, batch_size_, *spill_file_, spilled_);
  for (std::vector<Record>& chunk : chunks_) chunk.clear();
  held_ = 0;
}

void Sorter::drain(const ResultSink& sink) {
  std::vector<Record> batch;
  if (spill_file_) {
    spill();
    const Range all{0, spilled_};
    const Index most_runs = std::max<Index>(capacity_ / smallest_read, 2);
    Index run_length = capacity_;
    for (; divide_up(all.size(), run_length) > most_runs; run_length *= most_runs) {
      File longer_runs = File::temporary(scratch_folder_);
      for (Index written = 0; written < all.size();) {
        const Range group{written, std::min(written + run_length * most_runs, all.end)};
        for (SpilledRuns runs(*spill_file_, group, run_length, capacity_); runs.read_round(chunks_);)
          written = merge_to_file(chunks_, batch_size_, longer_runs, written);
      }
      spill_file_ = std::move(longer_runs);
    }
    for (SpilledRuns runs(*spill_file_, all, run_length, capacity_); runs.read_round(chunks_);)
      merge_to_sink(chunks_, batch_size_, batch, sink);
  } else {
    sort_chunks();
    merge_to_sink(chunks_, batch_size_, batch, sink);
  }
  spill_file_.reset();
  chunks_.clear();
  chunk_starts_.resize(1);
  held_ = spilled_ = 0;
}

}  // namespace komet::detail
