#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <memory>

#include <komet/core/block_source.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/detail/blocks/block_order.hpp>

namespace komet::detail {
namespace {

/// Kokkos counts teams in `int`.
constexpr Index largest_league = Index{1} << 30;

struct Sortable {
  double key;
  BlockRow loaded;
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
  std::vector<BlockRow> rows;
  std::vector<BlockRow> ends;
};

/// Cuts up the cycle at the end of a round's rows. A long one rotates in parts, and what their last rows then
/// hold is a shorter cycle, for the next round.
void cut_cycle(std::deque<Rotations>& rounds, std::size_t round) {
  constexpr Index longest = 32;
  Rotations& own = rounds[round];
  const Range cycle{own.ends.empty() ? 0 : own.ends.back(), std::ssize(own.rows)};
  const Index parts = divide_up(cycle.size(), longest);
  if (parts > 1 && round + 1 == rounds.size()) rounds.emplace_back();
  for (Index part = 0; part < parts; ++part) {
    own.ends.push_back(static_cast<BlockRow>(share_of(cycle, parts, part).end));
    if (parts > 1) rounds[round + 1].rows.push_back(own.rows[own.ends.back() - 1]);
  }
  if (parts > 1) cut_cycle(rounds, round + 1);
}

/// The rounds that carry out a permutation in place, and move nearly every row only once.
std::deque<Rotations> find_rotations(std::span<const BlockRow> loaded_at) {
  std::deque<Rotations> rounds(1);
  rounds[0].rows.reserve(loaded_at.size());
  std::vector<bool> seen(loaded_at.size());
  for (BlockRow first = 0; first < loaded_at.size(); ++first) {
    if (seen[first] || loaded_at[first] == first) continue;
    for (BlockRow row = first; !seen[row]; row = loaded_at[row]) {
      seen[row] = true;
      rounds[0].rows.push_back(row);
    }
    cut_cycle(rounds, 0);
  }
  return rounds;
}

/// A team to a rotation.
template <class T>
struct RotateRows {
  /// A host thread moves a stretch of columns at once; a device has a thread for each.
  static constexpr Index stretch = runs_on_host ? 8192 / sizeof(T) : 1;

  MatrixRef<T> vectors;
  const BlockRow* rows;
  const BlockRow* ends;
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
      loaded_at_(std::make_unique_for_overwrite<BlockRow[]>(vectors.size())),
      numbers_(allocate<Index>("komet::block::numbers", vectors.size())),
      moves_(allocate<BlockRow>("komet::block::moves", sorts_ ? 2 * vectors.size() : 0)) {}

void BlockOrder::settle(const std::function<double(Index)>& key, Uploader& uploader) {
  const auto memory = std::make_unique_for_overwrite<Sortable[]>(sorts_ ? size() : 0);
  if (sorts_) {
    sort_on_threads({memory.get(), memory.get() + size()}, [&](Index loaded) {
      return Sortable{selection_.window ? -static_cast<double>(place_of(loaded)) : key(loaded),
                      static_cast<BlockRow>(loaded), is_second(loaded)};
    });
  }
  const std::span<Index> numbers = uploader.stage(numbers_.data(), size());
  for_each_on_host("komet::block::number", size(), [&](Index position) {
    loaded_at_[position] = sorts_ ? memory[position].loaded : static_cast<BlockRow>(position);
    numbers[position] = number_at(position);
  });
  if (!sorts_) return;

  const std::span<BlockRow> moves = uploader.stage(moves_.data(), 2 * size());
  auto next = moves.begin();
  for (const Rotations& round : find_rotations({loaded_at_.get(), loaded_at_.get() + size()})) {
    rounds_.push_back({next - moves.begin(), std::ssize(round.rows), std::ssize(round.ends)});
    next = std::ranges::copy(round.ends, std::ranges::copy(round.rows, next).out).out;
  }
}

template <class T>
void BlockOrder::arrange(MatrixRef<T> vectors) const {
  for (const Round& round : rounds_) {
    const BlockRow* const rows = moves_.data() + round.first;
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
