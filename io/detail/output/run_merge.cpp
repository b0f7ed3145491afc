#include <algorithm>

#include <komet/io/detail/output/run_merge.hpp>

namespace komet::detail {
namespace {

struct Cursor {
  std::span<const Record> records;
  SortedRun* run;
};

}  // namespace

void merge_runs(std::vector<SortedRun> runs, Index batch_size, const ResultSink& sink) {
  const auto starts_later = [](const Cursor& a, const Cursor& b) {
    return in_index_order(b.records.front(), a.records.front());
  };
  std::vector<Cursor> heap;
  for (SortedRun& run : runs) {
    if (const auto records = run(); !records.empty()) heap.push_back({records, &run});
  }
  std::ranges::make_heap(heap, starts_later);

  std::vector<Record> batch;
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, starts_later);
    Cursor& leader = heap.back();
    // A row of a tile is a long stretch of one run, and the heap rests while that run stays ahead.
    do {
      batch.push_back(leader.records.front());
      if (std::ssize(batch) == batch_size) {
        sink(batch);
        batch.clear();
      }
      leader.records = leader.records.size() > 1 ? leader.records.subspan(1) : (*leader.run)();
    } while (!leader.records.empty() && !starts_later(leader, heap.front()));

    if (leader.records.empty()) {
      heap.pop_back();
    } else {
      std::ranges::push_heap(heap, starts_later);
    }
  }
  if (!batch.empty()) sink(batch);
}

}  // namespace komet::detail
