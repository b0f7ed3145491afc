#include <algorithm>

#include <komet/core/block_source.hpp>
#include <komet/core/detail/neighborhoods.hpp>

namespace komet::detail {
namespace {

static_assert(max_vectors(2) <= UINT32_MAX);

constexpr Index possible_neighbors(Index vectors, Index wanted) {
  return std::min(wanted, std::max<Index>(vectors - 1, 1));
}

}  // namespace

Neighborhoods::Neighborhoods(Index vectors, Index wanted)
    : wanted_(possible_neighbors(vectors, wanted)),
      heaps_(std::make_unique_for_overwrite<Neighbor[]>(vectors * wanted_)),
      counts_(vectors),
      bars_(vectors) {}

double Neighborhoods::bytes_for(Index vectors, Index wanted) {
  const auto neighbors = static_cast<double>(possible_neighbors(vectors, wanted));
  return static_cast<double>(vectors) * (neighbors * sizeof(Neighbor) + sizeof(std::uint32_t) + sizeof(Bar));
}

void Neighborhoods::add(std::span<const Record> records) {
  for (const Record& record : records) {
    offer(record.i, record.j, record);
    offer(record.j, record.i, record);
  }
}

void Neighborhoods::offer(Index vector, Index other, const Record& record) {
  if (!bars_[vector].is_reached_by(record.value, other)) return;
  const auto is_nearer = [](const Neighbor& a, const Neighbor& b) {
    return a.value != b.value ? a.value > b.value : a.other < b.other;
  };
  Neighbor* const heap = &heaps_[vector * wanted_];
  std::uint32_t& count = counts_[vector];
  if (count == wanted_) std::pop_heap(heap, heap + count--, is_nearer);
  heap[count++] = {record.value,    static_cast<std::uint32_t>(other),
                   record.shared,   record.allele_i,
                   record.allele_j, record.is_negative};
  std::push_heap(heap, heap + count, is_nearer);
  if (count == wanted_ && bars_[vector].is_reached_by(heap->value, heap->other))
    bars_[vector] = {heap->value, heap->other};
}

void Neighborhoods::raise_bars(Index first, std::span<const double> values) {
  for (Index place = 0; place < std::ssize(values); ++place) {
    if (Bar& bar = bars_[first + place]; values[place] > bar.value) bar = {values[place], std::ssize(bars_)};
  }
}

void Neighborhoods::give(const ResultSink& sink) const {
  const Range all{0, std::ssize(bars_)};
  give(all, all, sink);
}

void Neighborhoods::give(Range one, Range other, const ResultSink& sink) const {
  constexpr std::size_t batch_size = 1 << 14;
  std::vector<Record> batch;
  const auto give_kept_by = [&](Range owners, Range partners) {
    for (Index owner = owners.begin; owner < owners.end; ++owner) {
      for (const Neighbor& kept : std::span(&heaps_[owner * wanted_], counts_[owner])) {
        const Index partner = kept.other;
        if (partner < partners.begin || partner >= partners.end) continue;
        if (!bars_[owner].is_reached_by(kept.value, partner)) continue;
        // Of two that keep each other, the first gives the pair.
        if (partner < owner && bars_[partner].is_reached_by(kept.value, owner)) continue;
        batch.push_back({.i = std::min(owner, partner),
                         .j = std::max(owner, partner),
                         .value = kept.value,
                         .shared = kept.shared,
                         .allele_i = kept.allele_i,
                         .allele_j = kept.allele_j,
                         .is_negative = kept.is_negative});
        if (batch.size() < batch_size) continue;
        sink(batch);
        batch.clear();
      }
    }
  };
  give_kept_by(one, other);
  if (other != one) give_kept_by(other, one);
  if (!batch.empty()) sink(batch);
}

}  // namespace komet::detail
