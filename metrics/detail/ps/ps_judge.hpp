#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/ps/value_block.hpp>
#include <komet/metrics/detail/selection/findings.hpp>
#include <komet/metrics/detail/tiles/triple_places.hpp>

namespace komet::detail {

/// The share by which a float sum of minima may be off, if each term went through at most so many additions.
/// No term is negative, so n roundings move it by at most n u / (1 - n u), with u = 2^-24. The 16 more stand
/// for those of the input, the vectors' sums, the screen and the value.
constexpr double float_sum_error(Index additions) {
  return static_cast<double>(additions + 16) / (0x1p24 - static_cast<double>(additions + 16));
}

/// Screens and scores one PS tile. The kernel's float sums, whose last bits depend on the kernel, decide only
/// what they prove; every value that is written is computed again from the vectors.
template <class Real, class Places>
class PsJudge {
 public:
  static constexpr int way = Places::way;
  static constexpr int most_records = 1;
  static constexpr Index buckets = Histogram::buckets_per_unit;

  /// A negative `threshold` is none. `error` is from `float_sum_error`.
  PsJudge(const Places& places, MatrixRef<const float> minima, Index samples, double error, double threshold,
          double floor)
      : places_(places),
        minima_(minima),
        samples_(static_cast<std::int32_t>(samples)),
        threshold_(threshold),
        // A triple's overlap is a difference, but at least half the sum of its terms.
        error_(error * (way - 1)),
        limit_per_value_(static_cast<float>((1 - error_) / ps_factor<way>)) {
    const double limit = std::min(std::max(threshold, floor), 2.0) * (1 - error_) / ps_factor<way>;
    limit_ = limit < 1e-6 ? 0 : static_cast<float>(limit);
  }

  /// For pairs whose minima go only as far as a checkpoint. The smaller of their remaining sums bounds the
  /// rest.
  [[nodiscard]] PsJudge stopped_at(int stop) const {
    PsJudge judge = *this;
    judge.stop_ = stop;
    judge.rest_weight_ = 1;
    return judge;
  }

  /// For ranks that divide the samples, `overlaps` has the total of their `own_overlap`s. A judge that passes
  /// all and is given every overlap needs no minima.
  [[nodiscard]] PsJudge given(MatrixRef<const double> overlaps) const {
    PsJudge judge = *this;
    judge.overlaps_ = overlaps;
    return judge;
  }

  [[nodiscard]] constexpr bool passes_all() const { return limit_ == 0; }

  [[nodiscard]] constexpr std::array<Index, way> numbers(Index row, Index column) const {
    return numbers_at(places_, places_.at(row, column));
  }

  template <class Floor = NoFloor>
  [[nodiscard]] constexpr bool passes(Index row, Index column, Floor floor = {}) const {
    return passes_with(row, column, minima_(row, column), floor);
  }

  template <class Floor = NoFloor>
  [[nodiscard]] constexpr bool passes_with(Index row, Index column, float minima, Floor floor = {}) const {
    const std::array<Index, way> at = places_.at(row, column);
    const auto term = [&](int member, int stop) { return places_.strips[member].terms(stop, at[member]); };
    if constexpr (way == 2) {
      return minima + rest_weight_ * lesser(term(0, stop_), term(1, stop_)) >=
             floor.raise(limit_, limit_per_value_) * (term(0, 0) + term(1, 0));
    } else {
      return pair_minima<float>(at) >= limit_ * (term(0, 0) + term(1, 0) + term(2, 0)) + minima;
    }
  }

  /// This rank's part of the exact overlap if scoring may need it, at this floor or a higher one, and
  /// otherwise 0.
  [[nodiscard]] KOKKOS_FUNCTION double own_overlap(Index row, Index column, bool counts_values) const {
    const std::array<Index, way> at = places_.at(row, column);
    if (!places_.includes(row, column) || estimate_is_exact(at)) return 0;
    const bool is_needed =
        passes_all() || passes(row, column) || (counts_values && !settles_bucket(row, column));
    return is_needed ? count_overlap(at) : 0;
  }

  template <class Findings>
  KOKKOS_FUNCTION void score(Index row, Index column, Findings& findings) const {
    const std::array<Index, way> at = places_.at(row, column);
    if (!has_value(row, column, findings)) return;
    if (minima_.data == nullptr) return keep(at, ps_value<way>(overlaps_(row, column), total(at)), findings);
    double value = estimate(row, column);
    if (!estimate_is_exact(at)) {
      if (!passes(row, column) && settles_bucket(row, column)) {
        if (findings.counts_values()) findings.count_value(value, 0);
        return;
      }
      value =
          ps_value<way>(overlaps_.data != nullptr ? overlaps_(row, column) : count_overlap(at), total(at));
    }
    keep(at, value, findings);
  }

  /// The same without a look at the minima, for what another screen has passed.
  template <class Findings>
  KOKKOS_FUNCTION void score_afresh(Index row, Index column, Findings& findings) const {
    const std::array<Index, way> at = places_.at(row, column);
    if (has_value(row, column, findings)) keep(at, ps_value<way>(count_overlap(at), total(at)), findings);
  }

 private:
  using Positions = std::array<Index, way>;

  /// Whether it is wanted and defined. One that is only wanted is dealt with here.
  template <class Findings>
  KOKKOS_FUNCTION bool has_value(Index row, Index column, Findings& findings) const {
    const Positions at = places_.at(row, column);
    if (!places_.includes(row, column) || !findings.admits(numbers_at(places_, at))) return false;
    if (total(at) != 0) return true;
    if (findings.admit_undefined() && threshold_ < 0)
      findings.add(record(at, std::numeric_limits<double>::quiet_NaN()));
    return false;
  }

  template <class Findings>
  KOKKOS_FUNCTION void keep(const Positions& at, double value, Findings& findings) const {
    if (findings.counts_values()) findings.count_value(value, 0);
    const auto rounded = static_cast<Real>(value);
    if (rounded > threshold_) findings.add(record(at, rounded));
  }

  template <class T>
  [[nodiscard]] constexpr T pair_minima(const Positions& at) const {
    return T{places_.xy(at[0], at[1])} + T{places_.xz(at[0], at[2])} + T{places_.yz(at[1], at[2])};
  }

  [[nodiscard]] constexpr double total(const Positions& at) const {
    std::array<double, way> sums{};
    KOMET_UNROLL
    for (int member = 0; member < way; ++member) sums[member] = places_.strips[member].sums[at[member]].sum;
    return sum_total(sums);
  }

  [[nodiscard]] constexpr double estimate(Index row, Index column) const {
    const Positions at = places_.at(row, column);
    if constexpr (way == 2) {
      return ps_value<way>(minima_(row, column), total(at));
    } else {
      return ps_value<way>(pair_minima<double>(at) - minima_(row, column), total(at));
    }
  }

  [[nodiscard]] constexpr bool estimate_is_exact(const Positions& at) const {
    bool is_exact = stop_ == 0;
    KOMET_UNROLL
    for (int member = 0; member < way; ++member)
      is_exact = is_exact && places_.strips[member].sums[at[member]].small_counts;
    return is_exact;
  }

  [[nodiscard]] KOKKOS_FUNCTION double count_overlap(const Positions& at) const {
    std::array<const Real*, way> vectors{};
    KOMET_UNROLL
    for (int member = 0; member < way; ++member)
      vectors[member] = places_.strips[member].values.row(at[member]);
    const auto add_up = [&] { return sum_overlap(vectors, places_.strips[0].values.columns); };
    if constexpr (runs_on_host) {
      return with_widest_vectors(add_up);
    } else {
      return add_up();
    }
  }

  [[nodiscard]] constexpr bool settles_bucket(Index row, Index column) const {
    const double sum = total(places_.at(row, column));
    if (sum < least_float_sum || sum > largest_float_sum) return false;
    const double value = estimate(row, column);
    return bucket_of(value * (1 - 2 * error_), buckets) == bucket_of(value * (1 + 2 * error_), buckets);
  }

  [[nodiscard]] constexpr Record record(const Positions& at, double value) const {
    const Positions numbers = sorted(numbers_at(places_, at));
    return Record{.i = numbers[0],
                  .j = numbers[1],
                  .k = way == 3 ? numbers[way - 1] : -1,
                  .value = value,
                  .shared = samples_};
  }

  Places places_;
  MatrixRef<const float> minima_;
  MatrixRef<const double> overlaps_;
  std::int32_t samples_;
  double threshold_;
  double error_;
  float limit_per_value_;
  float limit_ = 0;  ///< On the overlap, as a share of the vectors' sums.
  int stop_ = 0;     ///< 0 for whole vectors.
  float rest_weight_ = 0;
};

}  // namespace komet::detail
