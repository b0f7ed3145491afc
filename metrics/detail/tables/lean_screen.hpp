#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include <komet/metrics/detail/tables/screen.hpp>

namespace komet::detail {

/// `SignScreen` for a host, in two thirds of its instructions: on short vectors they take as long as the
/// product. It measures each cell against its limit, and tests only the largest.
class LeanSignScreen {
 public:
  /// That screen must not pass all.
  explicit LeanSignScreen(const SignScreen& signs) : signs_(signs) {
    for (int cell = 0; cell < cell_count<2>; ++cell) {
      // One of two cells has half their sum.
      const float by_sum = signs.screen.limit(sum_class<2>) / 2;
      const float own = signs.screen.limit(class_of(cell));
      per_limit_[cell] = 1 / (class_of(cell) == 1 ? own : std::min(own, by_sum));
    }
  }

  [[nodiscard]] bool passes(Index row, Index column, std::int32_t sign_sign) const {
    return passes_within(row, column, static_cast<float>(sign_sign), signs_.samples + signs_.screen.slack());
  }

  [[nodiscard]] bool may_pass(Index row, Index column, std::int32_t so_far, int stop) const {
    const auto both = [&](Index term) {
      return signs_.rows.get(term, row) * signs_.columns.get(term, column);
    };
    return passes_within(row, column, static_cast<float>(so_far) + both(ScreenTerms::along(stop)),
                         signs_.samples + 2 * signs_.screen.slack() + both(ScreenTerms::across(stop)));
  }

 private:
  /// Positive floats are in the order of their bits, whose maximum, unlike theirs, vectorizes.
  static float larger(float a, float b) {
    return std::bit_cast<float>(std::max(std::bit_cast<std::int32_t>(a), std::bit_cast<std::int32_t>(b)));
  }

  /// `weights` is the samples, and the doubt in `sign_sign`.
  [[nodiscard]] bool passes_within(Index row, Index column, float sign_sign, float weights) const {
    const ScreenTerms& rows = signs_.rows;
    const ScreenTerms& columns = signs_.columns;
    const Table<2, float> counts = table_counts<2>(Table<2, float>{
        weights, columns.get(ScreenTerms::sign, column), rows.get(ScreenTerms::sign, row), sign_sign});
    const auto of_cell = [&](int cell) {
      return counts[cell] * (std::abs(rows.factors(row)[cell / 2]) * per_limit_[cell]);
    };
    const auto of_allele = [&](int allele) {
      return larger(of_cell(allele), of_cell(2 + allele)) * std::abs(columns.factors(column)[allele]);
    };
    const float shared = rows.get(ScreenTerms::present, row) - signs_.samples - signs_.screen.slack() +
                         columns.get(ScreenTerms::present, column);
    // No short-circuit, so that the loop around this vectorizes. An overflow may have left no number.
    return (int{!(larger(of_allele(0), of_allele(1)) < shared)} |
            int{shared <= signs_.screen.too_few_shared()}) != 0;
  }

  SignScreen signs_;
  Table<2, float> per_limit_{};
};

}  // namespace komet::detail
