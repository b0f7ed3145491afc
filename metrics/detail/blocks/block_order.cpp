#include <algorithm>
#include <array>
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

/// Rotations that do not touch each other, and so can run in parallel. In each, every row takes what the next
/// held, and the last what the first held.
struct Rotations {
  std::vector<Index> rows;
  std::vector<Index> ends;
};

/// A long cycle rotates in parts. What their last rows then hold is a shorter cycle, for the next round.
void add_cycle(std::vector<Index>& cycle, std::vector<Rotations>& rounds) {
  constexpr Index longest = 32;
  for (std::size_t round = 0; cycle.size() > 1; ++round) {
    if (round == rounds.size()) rounds.emplace_back();
    Rotations& own = rounds[round];
    const Range all{0, std::ssize(cycle)};
    const Index parts = divide_up(all.size(), longest);
    const Index before = std::ssize(own.rows);
    own.rows.insert(own.rows.end(), cycle.begin(), cycle.end());
    for (Index part = 0; part < parts; ++part) {
      const Index end = share_of(all, parts, part).end;
      own.ends.push_back(before + end);
      cycle[part] = cycle[end - 1];
    }
    cycle.resize(parts);
  }
}

/// The rounds that carry out a permutation in place, and move nearly every row only once.
std::vector<Rotations> find_rotations(const std::vector<Index>& loaded_at) {
  std::vector<Rotations> rounds;
  std::vector<bool> seen(loaded_at.size());
  std::vector<Index> cycle;
  for (Index first = 0; first < std::ssize(loaded_at); ++first) {
    cycle.clear();
    for (Index row = first; !seen[row]; row = loaded_at[row]) {
      seen[row] = true;
      cycle.push_back(row);
    }
    add_cycle(cycle, rounds);
  }
  return rounds;
}

/// A team to a rotation.
template <class T>
struct RotateRows {
  /// A host thread moves a stretch of columns at once; a device has a thread for each.
  static constexpr Index stretch = runs_on_host ? 8192 / sizeof(T) : 1;

  MatrixRef<T> vectors;
  const Index* rows;
  const Index* ends;
  Index first_rotation;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index rotation = first_rotation + team.league_rank();
    const Range own{rotation == 0 ? 0 : ends[rotation - 1], ends[rotation]};
    Kokkos::parallel_for(
        Kokkos::TeamThreadRange(team, divide_up(vectors.columns, stretch)), [&](Index piece) {
          const MatrixRef<T> part = vectors.column_slice(piece_of({0, vectors.columns}, stretch, piece));
          const auto copy = [length = runs_on_host ? part.columns : 1](const T* from, T* to) {
            for (Index column = 0; column < length; ++column) to[column] = from[column];
          };
          std::array<T, stretch> first;
          copy(part.row(rows[own.begin]), first.data());
          for (Index place = own.begin + 1; place < own.end; ++place)
            copy(part.row(rows[place]), part.row(rows[place - 1]));
          copy(first.data(), part.row(rows[own.end - 1]));
        });
  }
};

}  // namespace

BlockOrder::BlockOrder(const ExecutionSpace& space, Range vectors, const JobFacts& job)
    : space_(space),
      vectors_(vectors),
      sorts_(job.sorts_blocks()),
      selection_(job.selection),
      numbers_(allocate<Index>("komet::block::numbers", vectors.size())),
      moves_(allocate<Index>("komet::block::moves", sorts_ ? 2 * vectors.size() : 0)) {}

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
    const std::span<Index> moves = uploader.stage(moves_.data(), 2 * size());
    auto next = moves.begin();
    for (const Rotations& round : find_rotations(loaded_at_)) {
      rounds_.push_back({next - moves.begin(), std::ssize(round.rows), std::ssize(round.ends)});
      next = std::ranges::copy(round.ends, std::ranges::copy(round.rows, next).out).out;
    }
  }
  std::ranges::transform(loaded_at_, uploader.stage(numbers_.data(), size()).begin(),
                         [&](Index loaded) { return vectors_.begin + loaded; });
}

template <class T>
void BlockOrder::arrange(MatrixRef<T> vectors) const {
  for (const Round& round : rounds_) {
    const Index* const rows = moves_.data() + round.first;
    for (Index piece = 0; piece < divide_up(round.rotations, largest_league); ++piece) {
      const Range some = piece_of({0, round.rotations}, largest_league, piece);
      Kokkos::parallel_for("komet::block::arrange",
                           TeamPolicy(space_, static_cast<int>(some.size()), Kokkos::AUTO).set_chunk_size(1),
                           RotateRows<T>{vectors, rows, rows + round.rows, some.begin});
    }
  }
}

template void BlockOrder::arrange(MatrixRef<CallWord>) const;
template void BlockOrder::arrange(MatrixRef<float>) const;
template void BlockOrder::arrange(MatrixRef<double>) const;

}  // namespace komet::detail
