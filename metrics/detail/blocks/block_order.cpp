#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>

#include <komet/core/block_source.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/detail/blocks/block_order.hpp>

namespace komet::detail {
namespace {

/// Kokkos counts teams in `int`.
constexpr Index largest_league = Index{1} << 30;

struct Sortable {
  double key;
  std::uint32_t loaded;
  bool is_second;

  /// No two are equal, so the order does not depend on the number of threads.
  friend bool operator<(const Sortable& a, const Sortable& b) {
    if (a.is_second != b.is_second) return b.is_second;
    return a.key != b.key ? a.key > b.key : a.loaded < b.loaded;
  }
};
static_assert(max_vectors(2) <= UINT32_MAX);

/// Each thread makes and sorts a run of the items, and then neighbouring runs merge in rounds.
template <class Make>
void sort_on_threads(std::span<Sortable> items, const Make& make) {
  const Range all{0, std::ssize(items)};
  Index run = std::max<Index>(divide_up(all.size(), host_worker_count()), 128);
  run_host_tasks("komet::block::sort", divide_up(all.size(), run), [&](Index number, int /*worker*/) {
    const Range own = piece_of(all, run, number);
    for (Index item = own.begin; item < own.end; ++item) items[item] = make(item);
    std::sort(items.begin() + own.begin, items.begin() + own.end);
  });
  for (; run < all.size(); run *= 2) {
    run_host_tasks("komet::block::merge", divide_up(all.size(), 2 * run), [&](Index number, int /*worker*/) {
      const Range both = piece_of(all, 2 * run, number);
      std::inplace_merge(items.begin() + both.begin, items.begin() + piece_of(both, run, 0).end,
                         items.begin() + both.end);
    });
  }
}

/// Splits a permutation into two rounds of swaps that do not touch each other, and so can run in parallel and
/// in place. Each cycle turns by one if all of it but its first row is reversed, and then all of it.
void find_partners(const std::vector<Index>& loaded_at, std::span<Index> partners) {
  const Index size = std::ssize(loaded_at);
  std::vector<bool> seen(size);
  std::vector<Index> cycle;
  for (Index first = 0; first < size; ++first) {
    cycle.clear();
    for (Index row = first; !seen[row]; row = loaded_at[row]) {
      seen[row] = true;
      cycle.push_back(row);
    }
    const Index length = std::ssize(cycle);
    for (Index place = 0; place < length; ++place) {
      partners[cycle[place]] = cycle[(length - place) % length];
      partners[size + cycle[place]] = cycle[length - 1 - place];
    }
  }
}

}  // namespace

BlockOrder::BlockOrder(const ExecutionSpace& space, Range vectors, const JobFacts& job)
    : space_(space),
      vectors_(vectors),
      sorts_(job.sorts_blocks()),
      selection_(job.selection),
      numbers_(allocate<Index>("komet::block::numbers", vectors.size())),
      partners_(allocate<Index>("komet::block::partners", sorts_ ? 2 * vectors.size() : 0)) {}

void BlockOrder::settle(const std::function<double(Index)>& key, Uploader& uploader) {
  loaded_at_.resize(size());
  std::iota(loaded_at_.begin(), loaded_at_.end(), 0);
  if (sorts_) {
    const auto memory = std::make_unique_for_overwrite<Sortable[]>(size());
    const std::span<Sortable> items(memory.get(), size());
    sort_on_threads(items, [&](Index loaded) {
      return Sortable{selection_.window ? -static_cast<double>(place_of(loaded)) : key(loaded),
                      static_cast<std::uint32_t>(loaded), is_second(loaded)};
    });
    std::ranges::transform(items, loaded_at_.begin(), &Sortable::loaded);
    find_partners(loaded_at_, uploader.stage(partners_.data(), 2 * size()));
  }
  std::ranges::transform(loaded_at_, uploader.stage(numbers_.data(), size()).begin(),
                         [&](Index loaded) { return vectors_.begin + loaded; });
}

template <class T>
void BlockOrder::arrange(MatrixRef<T> vectors) const {
  if (!sorts_) return;
  for (Index round = 0; round < 2; ++round) {
    for (Index piece = 0; piece < divide_up(vectors.rows, largest_league); ++piece) {
      const Range rows = piece_of({0, vectors.rows}, largest_league, piece);
      const Index* const partners = partners_.data() + round * vectors.rows;
      Kokkos::parallel_for(
          "komet::block::arrange",
          TeamPolicy(space_, static_cast<int>(rows.size()), Kokkos::AUTO).set_chunk_size(256),
          KOKKOS_LAMBDA(const Team& team) {
            const Index row = rows.begin + team.league_rank();
            if (partners[row] <= row) return;
            T* const here = vectors.row(row);
            T* const there = vectors.row(partners[row]);
            Kokkos::parallel_for(Kokkos::TeamThreadRange(team, vectors.columns), [&](Index column) {
              const T element = here[column];
              here[column] = there[column];
              there[column] = element;
            });
          });
    }
  }
}

template void BlockOrder::arrange(MatrixRef<CallWord>) const;
template void BlockOrder::arrange(MatrixRef<float>) const;
template void BlockOrder::arrange(MatrixRef<double>) const;

}  // namespace komet::detail
