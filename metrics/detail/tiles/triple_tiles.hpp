#pragma once

// Cuts a step of three blocks into tiles whose rows are pairs of vectors, folded into one.

#include <algorithm>
#include <array>
#include <vector>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/blocks/held_blocks.hpp>
#include <komet/metrics/detail/tiles/comparison.hpp>
#include <komet/metrics/detail/tiles/pair_list.hpp>
#include <komet/metrics/detail/tiles/pair_tables.hpp>
#include <komet/metrics/detail/tiles/triple_places.hpp>

namespace komet::detail {

template <class Strip, class Sum>
struct TripleTile {
  TriplePlaces<Strip, Sum> places;
  TileShape shape;
  Index triples;
};

template <class Element, class Fold>
struct FoldRows {
  const FoldedPair* pairs;
  MatrixRef<const Element> xs;
  MatrixRef<const Element> ys;
  MatrixRef<Element> folded;
  Fold fold;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Element* const x = xs.row(pairs[team.league_rank()].x);
    const Element* const y = ys.row(pairs[team.league_rank()].y);
    Element* const row = folded.row(team.league_rank());
    if constexpr (runs_on_host) {
      with_widest_vectors([&] {
        // Only copies are known not to overlap the row, which the loop needs in order to vectorize.
        const Fold own_fold = fold;
        const Index length = folded.columns;
        for (Index element = 0; element < length; ++element) row[element] = own_fold(x[element], y[element]);
      });
    } else {
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, folded.columns),
                           [&](Index element) { row[element] = fold(x[element], y[element]); });
    }
  }
};

/// Writes a row for each pair. `fold(x, y)` combines an element of each of its vectors.
template <class Element, class Fold>
MatrixRef<const Element> fold_rows(const ExecutionSpace& space, const FoldedPair* pairs,
                                   MatrixRef<const Element> xs, MatrixRef<const Element> ys,
                                   MatrixRef<Element> folded, const Fold& fold) {
  Kokkos::parallel_for("komet::triples::fold",
                       TeamPolicy(space, static_cast<int>(folded.rows), Kokkos::AUTO).set_chunk_size(8),
                       FoldRows<Element, Fold>{pairs, xs, ys, folded, fold});
  return folded.as_const();
}

/// The tiles of one step after another. Between them, they include each triple with a strong pair once.
template <class Block, class Sum>
class TripleTiles {
 public:
  using Strip = decltype(std::declval<const Block&>().strip(Range()));

  /// The forms that a kernel keeps can be entered only at a whole strip. Any other is spared the columns.
  TripleTiles(const ExecutionSpace& space, const HeldBlocks<Block>& blocks, bool prunes,
              bool kernel_keeps_forms)
      : space_(space),
        blocks_(blocks),
        prunes_(prunes),
        grain_(kernel_keeps_forms ? Reach::strip_columns : 1),
        list_(space) {}

  /// `multiply(shape, rows, columns)` gives the products of two strips, and `make_test(rows, columns)` their
  /// test for `PairTables::store`.
  template <class Multiply, class MakeTest>
  void begin_step(const WorkUnit& step, TileLimit limit, const Multiply& multiply,
                  const MakeTest& make_test) {
    tables_.start(step);
    passes_ = distinct_passes();
    for (const Pass& pass : passes_) {
      const Strip rows = whole(pass[0]);
      const Strip columns = whole(pass[1]);
      tables_.store(space_, pass[0], pass[1], multiply(tables_.shape(pass[0], pass[1]), rows, columns),
                    make_test(rows, columns));
    }

    // A triple comes up once for each of its strong pairs, so those must be few for this to gain anything.
    Index strong_work = 0;
    for (int pass = 0; pass < std::ssize(passes_) && prunes_; ++pass) {
      strong_pairs_[pass] = list_.count_strong(pass, pairs_of(passes_[pass]), strong_of(passes_[pass]));
      strong_work += strong_pairs_[pass] * tables_.size(passes_[pass][2]);
    }
    only_strong_ = prunes_ && strong_work < step.tuples();
    if (!only_strong_) passes_.resize(1);
    work_ = only_strong_ ? strong_work : step.tuples();
    done_ = 0;
    limit_ = limit;
    pass_ = -1;
    rows_ = columns_ = {};
    pair_count_ = 0;
  }

  /// As `Comparison::next_tile`.
  bool next() {
    while (next_columns() || next_rows() || next_pass()) {
      if (columns_.size() == 0) continue;
      tile_ = tile_at_cursor();
      done_ += tile_.triples;
      if (tile_.triples > 0) return true;
    }
    return false;
  }

  [[nodiscard]] const TripleTile<Strip, Sum>& tile() const { return tile_; }

  /// Triples never stop part of the way.
  [[nodiscard]] TileDone done() const {
    return {tile_.triples, 1, static_cast<double>(done_) / static_cast<double>(work_)};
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

  /// Where z must come after y in one block, later columns reach more of the rows.
  [[nodiscard]] bool is_staircase() const { return !only_strong_ && tables_.same(1, 2); }
  [[nodiscard]] Index z_count() const { return tables_.size(passes_[pass_][2]); }

  // The cursor moves along the columns of a band of rows, then down the bands of a pass, then to the next
  // pass. It starts each with no columns, and a pass with no rows either.

  bool next_columns() {
    if (rows_.size() == 0 || columns_.end == z_count()) return false;
    columns_ = piece_of({columns_.end, z_count()}, tile_side(z_count(), limit_.columns), 0);
    return true;
  }

  bool next_rows() {
    if (rows_.end == pair_count_) return false;
    rows_ = piece_of({rows_.end, pair_count_}, limit_.rows, 0);
    const Index after_y = is_staircase() ? pairs_of(passes_[pass_]).y_at(rows_.begin) + 1 : 0;
    const Index first = after_y < z_count() ? after_y / grain_ * grain_ : z_count();
    columns_ = {first, first};
    return true;
  }

  bool next_pass() {
    if (pass_ + 1 == std::ssize(passes_)) return false;
    const Pass& pass = passes_[++pass_];
    const PairOrder order = pairs_of(pass);
    pair_count_ = only_strong_ ? strong_pairs_[pass_] : order.size();
    rows_ = columns_ = {};
    if (pair_count_ == 0) return true;
    pairs_ =
        only_strong_ ? list_.list_strong(pass_, order, strong_of(pass), pair_count_) : list_.list_all(order);
    if (is_staircase()) list_.make_staircase(order);
    return true;
  }

  [[nodiscard]] TripleTile<Strip, Sum> tile_at_cursor() const {
    TileShape shape = TileShape::whole(rows_.size(), columns_.size());
    Index triples = shape.rows * shape.columns;
    if (is_staircase()) {
      const PairOrder order = pairs_of(passes_[pass_]);
      shape.rows = clamp_to(order.before(columns_.end - 1) - rows_.begin, rows_.size());
      shape.reach = list_.staircase(rows_.begin, columns_.begin);
      triples = order.triples(rows_, columns_);
    }
    return {places(passes_[pass_], pairs_ + rows_.begin, columns_), shape, triples};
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

  ExecutionSpace space_;
  const HeldBlocks<Block>& blocks_;
  bool prunes_;
  Index grain_;
  PairTables<Sum> tables_;
  PairList list_;

  TileLimit limit_;
  std::vector<Pass> passes_;
  std::array<Index, 3> strong_pairs_{};
  bool only_strong_ = false;
  Index work_ = 0;
  Index done_ = 0;

  int pass_ = -1;
  const FoldedPair* pairs_ = nullptr;  ///< The rows of that pass.
  Index pair_count_ = 0;
  Range rows_;
  Range columns_;
  TripleTile<Strip, Sum> tile_{};
};

}  // namespace komet::detail
