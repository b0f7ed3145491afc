#pragma once

// Cuts a step of three blocks into tiles whose rows are pairs of vectors, folded into one.

#include <algorithm>
#include <array>
#include <vector>

#include <komet/metrics/driver/held_blocks.hpp>
#include <komet/metrics/driver/worker.hpp>
#include <komet/metrics/triples/pair_list.hpp>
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

  TripleTiles(const JobContext& job, const HeldBlocks<Block>& blocks)
      : job_(job), blocks_(blocks), list_(job.space) {}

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
    const std::vector<Pass> passes = distinct_passes();
    // A triple comes up once for each of its strong pairs, so those must be few for this to gain anything.
    std::array<Index, 3> strong_pairs{};
    Index strong_work = 0;
    for (int pass = 0; pass < std::ssize(passes) && job_.prunes; ++pass) {
      strong_pairs[pass] = list_.count_strong(pass, pairs_of(passes[pass]), strong_of(passes[pass]));
      strong_work += strong_pairs[pass] * tables_.size(passes[pass][2]);
    }
    only_strong_ = job_.prunes && strong_work < step.tuples();
    work_ = only_strong_ ? strong_work : step.tuples();
    done_ = 0;

    if (!only_strong_) {
      const PairOrder order = pairs_of(passes[0]);
      visit_pass(worker, passes[0], list_.list_all(order), order.size(), visit);
      return;
    }
    for (int pass = 0; pass < std::ssize(passes); ++pass) {
      if (strong_pairs[pass] == 0) continue;
      const FoldedPair* const pairs =
          list_.list_strong(pass, pairs_of(passes[pass]), strong_of(passes[pass]), strong_pairs[pass]);
      visit_pass(worker, passes[pass], pairs, strong_pairs[pass], visit);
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

  [[nodiscard]] PairOrder pairs_of(const Pass& pass) const {
    return {tables_.size(pass[0]), tables_.size(pass[1]), tables_.same(pass[0], pass[1])};
  }
  [[nodiscard]] MatrixRef<const std::uint8_t> strong_of(const Pass& pass) const {
    return tables_.strong(pass[1], pass[0]);
  }

  void visit_pass(Worker& worker, const Pass& pass, const FoldedPair* pairs, Index count,
                  const Visit& visit) {
    // Where z must come after y in one block, later columns reach more of the rows.
    const bool is_staircase = !only_strong_ && tables_.same(1, 2);
    const PairOrder order = pairs_of(pass);
    if (is_staircase) list_.make_staircase(order);
    // The forms that a kernel keeps can be entered only at a whole strip. Any other is spared the columns.
    const Index grain = job_.kernel.step_words > 0 ? Reach::strip_columns : 1;
    const Index size = tables_.size(pass[2]);
    const Index width = tile_side(size, worker.plan().tile_columns);

    for (Index band = 0; band < divide_up(count, worker.plan().tile_rows); ++band) {
      const Range rows = piece_of({0, count}, worker.plan().tile_rows, band);
      const Index first = is_staircase ? order.y_at(rows.begin) + 1 : 0;
      const Range all_columns{first < size ? first / grain * grain : size, size};
      for (Index piece = 0; piece < divide_up(all_columns.size(), width); ++piece) {
        const Range columns = piece_of(all_columns, width, piece);
        TileShape shape = TileShape::whole(rows.size(), columns.size());
        Index triples = shape.rows * shape.columns;
        if (is_staircase) {
          shape.rows = clamp_to(order.before(columns.end - 1) - rows.begin, rows.size());
          shape.reach = list_.staircase(rows.begin, columns.begin);
          triples = order.triples(rows, columns);
        }
        if (triples == 0) continue;
        visit({places(pass, pairs + rows.begin, columns), shape, worker.agree_on_floor()});
        worker.count_product(triples);
        worker.advance(static_cast<double>(done_ += triples) / static_cast<double>(work_));
      }
    }
  }

  [[nodiscard]] TriplePlaces<Strip, Sum> places(const Pass& pass, const FoldedPair* pairs,
                                                Range columns) const {
    const auto strong_with_z = [&](int place) {
      return only_strong_ ? tables_.strong(place, pass[2]).column_slice(columns)
                          : MatrixRef<const std::uint8_t>();
    };
    return {.strips = {whole(pass[0]), whole(pass[1]), blocks_[pass[2]].strip(columns)},
            .pairs = pairs,
            .xy = tables_.sums(pass[0], pass[1]),
            .xz = tables_.sums(pass[0], pass[2]).column_slice(columns),
            .yz = tables_.sums(pass[1], pass[2]).column_slice(columns),
            .strong_xz = strong_with_z(pass[0]),
            .strong_yz = strong_with_z(pass[1])};
  }

  const JobContext& job_;
  const HeldBlocks<Block>& blocks_;
  PairTables<Sum> tables_;
  PairList list_;
  bool only_strong_ = false;
  Index work_ = 0;
  Index done_ = 0;
};

}  // namespace komet::detail
