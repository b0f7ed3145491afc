#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <komet/core/detail/matrix_ref.hpp>
#include <komet/metrics/detail/selection/floors.hpp>
#include <komet/metrics/detail/tables/thresholds.hpp>
#include <komet/metrics/detail/tiles/triple_places.hpp>

namespace komet::detail {

/// Some vectors' `VectorSums` in float, with a row for each term, so that a screen reads them by the vector.
struct ScreenTerms {
  enum Term : std::uint8_t { sign, present, low_factor, high_factor, often_absent, count };

  MatrixRef<const float> rows;

  [[nodiscard]] constexpr float get(Index term, Index vector) const { return rows(term, vector); }
  [[nodiscard]] constexpr Factors<float> factors(Index vector) const {
    return {get(low_factor, vector), get(high_factor, vector)};
  }

  /// Two more terms follow for each checkpoint but the last. Of the signs after it, they are the length along
  /// (1, 1, ...) and the length across it.
  static constexpr Index along(int stop) { return count + 2 * (Index{stop} - 1); }
  static constexpr Index across(int stop) { return along(stop) + 1; }
};

/// A cheap test in float that every table with a kept cell passes, as does every undefined one.
template <int way>
class TableScreen {
 public:
  /// `least` is from `TableThresholds`.
  TableScreen(const ByClass<way, double>& least, double multiplier, Index samples, Index least_shared)
      // Counts are at most 2^way a sample, and the roundings on the way to one add up to less than half of
      // this.
      : slack_(static_cast<float>(samples) * cell_count<way> * 0x1p-21F),
        too_few_shared_(static_cast<float>(least_shared - 1)),
        limit_per_value_(static_cast<float>(std::min(cell_count<way> * (1 - 0x1p-18) / multiplier, 1e10))) {
    for (int kind = 0; kind <= sum_class<way>; ++kind) {
      const double limit = cell_count<way> * least[kind] / multiplier;
      // Lowering a limit is always safe, and out-of-range floats are not.
      limits_[kind] = limit < 1e20 ? static_cast<float>(std::max(limit, 0.0)) : 1e20F;
      passes_all_ = passes_all_ || least[kind] < 1e-20 || limit < 1e-20;
    }
  }

  [[nodiscard]] constexpr bool passes_all() const { return passes_all_; }
  [[nodiscard]] constexpr float slack() const { return slack_; }
  [[nodiscard]] constexpr float too_few_shared() const { return too_few_shared_; }
  [[nodiscard]] constexpr float limit(int kind) const { return limits_[kind]; }

  /// The sums may be bounds: `table_counts` of them from above, and `shared` from below. `has_low` is 0
  /// where the all-low cell is known to have no value.
  template <class Floor = NoFloor>
  [[nodiscard]] constexpr bool passes(TableSums<way, float> sums,
                                      const std::array<Factors<float>, way>& factors, float has_low = 1,
                                      Floor floor = {}) const {
    const auto raised = [&](int kind) { return floor.raise(limits_[kind], limit_per_value_); };
    sums.products[0] += slack_;
    Table<way, float> cells = table_counts<way>(sums.products);
    cells[0] *= has_low;
    const float shared = sums.shared - slack_;
    // No short-circuit, so that the loop around this vectorizes.
    int any = int{shared <= too_few_shared_} | int{floor.lets_all_pass(passes_all_)};
    KOMET_UNROLL_FULLY
    for (int cell = 0; cell < cell_count<way>; ++cell) {
      cells[cell] *= cell_factor<way>(factors, cell);
      any |= int{cells[cell] >= raised(class_of(cell)) * shared};
    }
    return (any | int{cells[0] + cells[cell_count<way> - 1] >= raised(sum_class<way>) * shared}) != 0;
  }

 private:
  ByClass<way, float> limits_{};  ///< On count x factors, for each shared sample.
  float slack_;
  float too_few_shared_;
  float limit_per_value_;
  bool passes_all_ = false;
};

/// The screen of a tile of pairs whose only product is that of the signs. Where all calls have weight, that
/// is all there is to know. Elsewhere, weight planes of all ones can only raise each count, and at worst the
/// two vectors' missing samples never coincide.
struct SignScreen {
  TableScreen<2> screen;
  float samples;
  ScreenTerms rows;
  ScreenTerms columns;

  /// The product is within `doubt` of `sign_sign`.
  template <class Floor>
  [[nodiscard]] constexpr bool passes_within(Index row, Index column, float sign_sign, float doubt,
                                             Floor floor) const {
    const float shared =
        rows.get(ScreenTerms::present, row) - samples + columns.get(ScreenTerms::present, column);
    const Table<2, float> products{samples + doubt, columns.get(ScreenTerms::sign, column),
                                   rows.get(ScreenTerms::sign, row), sign_sign};
    return screen.passes(TableSums<2, float>{products, shared},
                         std::array{rows.factors(row), columns.factors(column)}, 1, floor);
  }

  template <class Floor = NoFloor>
  [[nodiscard]] constexpr bool passes(Index row, Index column, std::int32_t sign_sign,
                                      Floor floor = {}) const {
    return passes_within(row, column, static_cast<float>(sign_sign), 0, floor);
  }

  /// For a product that stopped at a checkpoint. The Cauchy-Schwarz inequality bounds the rest.
  template <class Floor = NoFloor>
  [[nodiscard]] constexpr bool may_pass(Index row, Index column, std::int32_t so_far, int stop,
                                        Floor floor = {}) const {
    const float along =
        rows.get(ScreenTerms::along(stop), row) * columns.get(ScreenTerms::along(stop), column);
    const float across =
        rows.get(ScreenTerms::across(stop), row) * columns.get(ScreenTerms::across(stop), column);
    return passes_within(row, column, static_cast<float>(so_far) + along, across + screen.slack(), floor);
  }
};

struct StoppedSignScreen {
  SignScreen signs;
  int stop;

  [[nodiscard]] constexpr bool passes(Index row, Index column, std::int32_t so_far) const {
    return signs.may_pass(row, column, so_far, stop);
  }
};

/// What `SignScreen` is to pairs. `TriplePlaces` explains the members.
struct TripleSignScreen {
  TableScreen<3> screen;
  float samples;
  ScreenTerms xs;
  ScreenTerms ys;
  ScreenTerms zs;
  const FoldedPair* pairs;
  MatrixRef<const std::int32_t> xy;
  MatrixRef<const std::int32_t> xz;
  MatrixRef<const std::int32_t> yz;

  [[nodiscard]] constexpr bool passes(Index row, Index z, std::int32_t signs) const {
    const Index x = pairs[row].x;
    const Index y = pairs[row].y;
    const Table<3, float> products{samples,
                                   zs.get(ScreenTerms::sign, z),
                                   ys.get(ScreenTerms::sign, y),
                                   static_cast<float>(yz(y, z)),
                                   xs.get(ScreenTerms::sign, x),
                                   static_cast<float>(xz(x, z)),
                                   static_cast<float>(xy(x, y)),
                                   static_cast<float>(signs)};
    const float shared = xs.get(ScreenTerms::present, x) - samples + ys.get(ScreenTerms::present, y) -
                         samples + zs.get(ScreenTerms::present, z);
    return screen.passes(TableSums<3, float>{products, shared},
                         std::array{xs.factors(x), ys.factors(y), zs.factors(z)});
  }
};

}  // namespace komet::detail
