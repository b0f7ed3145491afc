#include <algorithm>

#include <komet/io/detail/output/run_merge.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {

RunMerge::RunMerge(std::span<const std::vector<Record>> runs, Index largest_piece) : runs_(runs) {
  // A piece stays in a core's cache, unless finding it in every run would then cost more than merging it.
  const Index piece_size = std::min(std::max<Index>(4096, 8 * std::ssize(runs)), largest_piece);
  const Index samples_per_piece = std::min<Index>(16, piece_size);
  const Index stride = piece_size / samples_per_piece;
  std::vector<Record> samples;
  for (Index run = 0; run < std::ssize(runs); ++run) {
    // Like runs would give like samples if all were taken at the same places.
    for (Index place = run * stride / std::ssize(runs); place < std::ssize(runs[run]); place += stride)
      samples.push_back(runs[run][place]);
  }
  std::ranges::sort(samples, by_index);
  for (Index sample = samples_per_piece; sample < std::ssize(samples); sample += samples_per_piece)
    splitters_.push_back(samples[sample]);

  starts_.resize(piece_count() + 1);
  run_tasks("komet::cut_runs", piece_count(), [&](Index piece, int /*worker*/) {
    Index end = 0;
    for (const std::vector<Record>& run : runs) end += cut(run, piece + 1);
    starts_[piece + 1] = end;
  });
}

[[gnu::flatten]] Index RunMerge::cut(std::span<const Record> run, Index piece) const {
  if (piece == 0 || run.empty()) return 0;
  if (piece == piece_count()) return std::ssize(run);
  // A run that comes from one tile lies wholly on one side of most splitters.
  const Record& splitter = splitters_[piece - 1];
  if (!by_index(run.front(), splitter)) return 0;
  if (by_index(run.back(), splitter)) return std::ssize(run);
  return std::ranges::lower_bound(run, splitter, by_index) - run.begin();
}

[[gnu::flatten]] void RunMerge::fill(Index piece, std::span<Record> records) const {
  using Rest = std::span<const Record>;
  const auto starts_later = [](Rest a, Rest b) { return by_index(b.front(), a.front()); };
  std::vector<Rest> heap;
  for (const Rest run : runs_) {
    const Rest own = run.first(cut(run, piece + 1)).subspan(cut(run, piece));
    if (!own.empty()) heap.push_back(own);
  }
  std::ranges::make_heap(heap, starts_later);

  for (auto out = records.begin(); !heap.empty();) {
    std::ranges::pop_heap(heap, starts_later);
    Rest& leader = heap.back();
    // A row of a tile is a long stretch of one run, and the heap rests while that run stays ahead.
    do {
      *out++ = leader.front();
      leader = leader.subspan(1);
    } while (!leader.empty() && !starts_later(leader, heap.front()));

    if (leader.empty()) {
      heap.pop_back();
    } else {
      std::ranges::push_heap(heap, starts_later);
    }
  }
}

}  // namespace komet::detail
