#pragma once

// Cuts a step of three blocks into tiles whose rows are pairs of vectors, folded into one.

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <komet/metrics/driver/held_blocks.hpp>
#include <komet/metrics/driver/worker.hpp>
#include <komet/metrics/triples/pair_tables.hpp>
#include <komet/metrics/triples/triple_places.hpp>

namespace komet::detail {

template <class Strip, class Sum>
struct TripleTile {
  TriplePlaces<Strip, Sum> places;
  TileShape shape;
  double floor;  ///< From `Worker::agree_on_floor`.
};

/// Writes a row for each pair. `fold(x, y)` combines an element of each of its vectors.
template <class Element, class Fold>
MatrixRef<const Element> fold_rows(const ExecutionSpace& space, const FoldedPair* pairs,
                                   MatrixRef<const Element> xs, MatrixRef<const Element> ys,
                                   MatrixRef<Element> folded, const Fold& fold) {
  Kokkos::parallel_for(
      "komet::triples::fold",
      TeamPolicy(space, static_cast<int>(folded.rows), Kokkos::AUTO).set_chunk_size(64),
      KOKKOS_LAMBDA(const Team& team) {
        const Element* const x = xs.row(pairs[team.league_rank()].x);
        const Element* const y = ys.row(pairs[team.league_rank()].y);
        Element* const row = folded.row(team.league_rank());
        const Fold own_fold = fold;
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, folded.columns),
                             [&](Index element) { row[element] = own_fold(x[element], y[element]); });
      });
  return folded.as_const();
}

template <class Block, class Sum>
class TripleTiles {
 public:
  using Strip = decltype(std::declval<const Block&>().strip(Range()));
  using Visit = std::function<void(const TripleTile<Strip, Sum>&)>;

  TripleTiles(const JobContext& job, const HeldBlocks<Block>& blocks) : job_(job), blocks_(blocks) {}

  /// Comes first in each step. `multiply(shape, rows, columns)` gives the products of two strips, and
  /// `make_test(rows, columns)` their test for `PairTables::store`.
  template <class Multiply, class MakeTest>
  void find_pairs(const WorkUnit& step, const Multiply& multiply, const MakeTest& make_test) {
    tables_.start(step);
    for (const Pass& pass : distinct_passes()) {
      const Strip rows = whole(pass[0]);
      const Strip columns = whole(pass[1]);
      tables_.store(job_.space, pass[0], pass[1], multiply(tables_.shape(pass[0], pass[1]), rows, columns),
                    make_test(rows, columns));
    }
  }

  /// Visits tiles that between them include each triple with a strong pair once.
  void for_each_tile(const WorkUnit& step, Worker& worker, const Visit& visit) {
    if (!device_pairs_ || std::ssize(device_pairs_->host()) < worker.plan().tile_rows) {
      device_pairs_.emplace("komet::triples::pairs", worker.plan().tile_rows);
    }
    // A triple comes up once for each of its strong pairs, so those must be few for this to gain anything.
    const Index strong_work = job_.prunes ? count_strong_work() : step.tuples();
    only_strong_ = strong_work < step.tuples();
    work_ = only_strong_ ? strong_work : step.tuples();
    done_ = 0;

    for (const Pass& pass : only_strong_ ? distinct_passes() : std::vector<Pass>{{0, 1, 2}}) {
      std::vector<FoldedPair> pairs;
      for_each_pair(pass, only_strong_, [&](FoldedPair pair) {
        pairs.push_back(pair);
        if (std::ssize(pairs) < worker.plan().tile_rows) return;
        visit_band(worker, pass, pairs, visit);
        pairs.clear();
      });
      if (!pairs.empty()) visit_band(worker, pass, pairs, visit);
    }
  }

 private:
  /// The places in the step of the blocks of x, y and z.
  using Pass = std::array<int, 3>;

  [[nodiscard]] Strip whole(int place) const { return blocks_[place].strip({0, tables_.size(place)}); }

  [[nodiscard]] std::vector<Pass> distinct_passes() const {
    std::vector<Pass> passes{{0, 1, 2}};
    if (!tables_.same(1, 2)) passes.push_back({0, 2, 1});
    if (!tables_.same(0, 1)) passes.push_back({1, 2, 0});
    return passes;
  }

  /// By rising y.
  template <class Take>
  void for_each_pair(const Pass& pass, bool only_strong, const Take& take) const {
    for (std::int32_t y = 0; y < tables_.size(pass[1]); ++y) {
      const std::uint8_t* const strong =
          only_strong ? tables_.strong_on_host(pass[1], pass[0]).row(y) : nullptr;
      const Index xs = tables_.same(pass[0], pass[1]) ? y : tables_.size(pass[0]);
      for (std::int32_t x = 0; x < xs; ++x) {
        if (strong == nullptr || strong[x] != 0) take(FoldedPair{x, y});
      }
    }
  }

  Index count_strong_work() {
    tables_.download(job_.space);
    Index work = 0;
    for (const Pass& pass : distinct_passes()) {
      const Index columns = tables_.size(pass[2]);
      for_each_pair(pass, true, [&](FoldedPair /*pair*/) { work += columns; });
    }
    return work;
  }

  void visit_band(Worker& worker, const Pass& pass, const std::vector<FoldedPair>& pairs,
                  const Visit& visit) {
    std::ranges::copy(pairs, device_pairs_->host().begin());
    device_pairs_->upload(job_.space);

    // Where z must come after y in one block, later columns reach more of the rows.
    const bool is_staircase = !only_strong_ && tables_.same(1, 2);
    const Range all_columns{is_staircase ? pairs.front().y + 1 : 0, tables_.size(pass[2])};
    for (Index piece = 0; piece < divide_up(all_columns.size(), worker.plan().tile_columns); ++piece) {
      const Range columns = piece_of(all_columns, worker.plan().tile_columns, piece);
      TileShape shape = TileShape::whole(std::ssize(pairs), columns.size());
      Index triples = shape.rows * shape.columns;
      if (is_staircase) {
        std::vector<Range> strips(divide_up(columns.size(), Reach::strip_columns));
        triples = 0;
        for (Index z = columns.begin; z < columns.end; ++z) {
          shape.rows = std::ranges::lower_bound(pairs, z, {}, &FoldedPair::y) - pairs.begin();
          strips[(z - columns.begin) / Reach::strip_columns] = {0, shape.rows};
          triples += shape.rows;
        }
        shape.reach = worker.upload_reach(strips);
      }
      visit({places(pass, columns), shape, worker.agree_on_floor()});
      worker.count_product(triples);
      worker.advance(static_cast<double>(done_ += triples) / static_cast<double>(work_));
    }
  }

  [[nodiscard]] TriplePlaces<Strip, Sum> places(const Pass& pass, Range columns) const {
    const auto strong_with_z = [&](int place) {
      return only_strong_ ? tables_.strong(place, pass[2]).column_slice(columns)
                          : MatrixRef<const std::uint8_t>();
    };
    return {.strips = {whole(pass[0]), whole(pass[1]), blocks_[pass[2]].strip(columns)},
            .pairs = device_pairs_->device(),
            .xy = tables_.sums(pass[0], pass[1]),
            .xz = tables_.sums(pass[0], pass[2]).column_slice(columns),
            .yz = tables_.sums(pass[1], pass[2]).column_slice(columns),
            .strong_xz = strong_with_z(pass[0]),
            .strong_yz = strong_with_z(pass[1])};
  }

  const JobContext& job_;
  const HeldBlocks<Block>& blocks_;
  PairTables<Sum> tables_;
  std::optional<MirroredArray<FoldedPair>> device_pairs_;
  bool only_strong_ = false;
  Index work_ = 0;
  Index done_ = 0;
};

}  // namespace komet::detail
