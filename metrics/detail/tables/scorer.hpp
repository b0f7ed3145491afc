#pragma once

#include <cstdint>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/selection/findings.hpp>
#include <komet/metrics/detail/tables/call_block.hpp>
#include <komet/metrics/detail/tiles/triple_places.hpp>

namespace komet::detail {

/// A table whose vectors can be put in the order of their numbers.
template <int way>
struct NumberedTable {
  std::array<Index, way> numbers;
  std::array<Factors<double>, way> factors;
  Table<way, Index> counts;

  constexpr void sort() {
    sort_neighbours<0>();
    if constexpr (way == 3) {
      sort_neighbours<1>();
      sort_neighbours<0>();
    }
  }

  template <int first>
  constexpr void sort_neighbours() {
    if (numbers[first] < numbers[first + 1]) return;
    const NumberedTable old = *this;
    numbers[first] = old.numbers[first + 1];
    numbers[first + 1] = old.numbers[first];
    factors[first] = old.factors[first + 1];
    factors[first + 1] = old.factors[first];
    KOMET_UNROLL_FULLY
    for (int cell = 0; cell < cell_count<way>; ++cell) {
      if (bit_of<way>(cell, first) != bit_of<way>(cell, first + 1))
        counts[cell] = old.counts[cell ^ (3 << (way - 2 - first))];
    }
  }
};

/// For `TableScorer::exact_sums`: one thread takes all the words.
struct CountAlone {
  template <class Sum, class AddWord>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Sum add_up(Range words, const AddWord& add_word) const {
    const auto add_all = [&] {
      Sum sum{};
      for (Index word = words.begin; word < words.end; ++word) add_word(word, sum);
      return sum;
    };
    if constexpr (runs_on_host) {
      return with_widest_vectors(add_all);
    } else {
      return add_all();
    }
  }
};

/// Turns the exact sums of a tile's pairs or triples into records.
template <class Places>
struct TableScorer {
  static constexpr int way = Places::way;
  static constexpr int most_records = cell_count<way>;
  /// Stands for the count of a cell in which two vectors that are often absent are both low.
  static constexpr Index no_value = -1;

  TableMetric metric;
  TableThresholds<way> thresholds;
  Index samples;
  Index least_shared;
  Places places;

  [[nodiscard]] constexpr std::array<Index, way> numbers(Index row, Index column) const {
    return numbers_at(places, places.at(row, column));
  }

  /// Whether all its calls have weight, so that products of signs alone give its table.
  [[nodiscard]] constexpr bool is_complete(Index row, Index column) const {
    const std::array<Index, way> at = places.at(row, column);
    bool complete = true;
    KOMET_UNROLL
    for (int member = 0; member < way; ++member)
      complete = complete && places.strips[member].sums[at[member]].weight == samples;
    return complete;
  }

  [[nodiscard]] constexpr std::array<Factors<float>, way> screen_factors(Index row, Index column) const {
    const std::array<Index, way> at = places.at(row, column);
    std::array<Factors<float>, way> factors{};
    KOMET_UNROLL_FULLY
    for (int member = 0; member < way; ++member)
      factors[member] = places.strips[member].terms.factors(at[member]);
    return factors;
  }

  /// All the products if every weight is 1, from that of the signs.
  [[nodiscard]] constexpr Table<way, Index> weightless_products(const std::array<Index, way>& at,
                                                                Index signs) const {
    const Index x = places.strips[0].sums[at[0]].sign;
    const Index y = places.strips[1].sums[at[1]].sign;
    if constexpr (way == 2) {
      return Table<way, Index>{samples, y, x, signs};
    } else {
      const Index z = places.strips[2].sums[at[2]].sign;
      return Table<way, Index>{
          samples, z, y, places.yz(at[1], at[2]), x, places.xz(at[0], at[2]), places.xy(at[0], at[1]), signs};
    }
  }

  /// From the product of the signs up to word `counted`. What that leaves open is added up by `count`.
  template <class Count>
  [[nodiscard]] KOKKOS_FUNCTION TableSums<way, Index> exact_sums(Index row, Index column, Index signs,
                                                                 Index counted, const Count& count) const {
    const std::array<Index, way> at = places.at(row, column);
    std::array<const CallWord*, way> calls{};
    KOMET_UNROLL
    for (int member = 0; member < way; ++member) calls[member] = places.strips[member].calls.row(at[member]);
    const Index words = places.strips[0].calls.columns;

    if (!is_complete(row, column)) {
      const Plane weight_plane = metric.weight_plane;
      return count.template add_up<TableSums<way, Index>>(
          {0, words},
          [&](Index word, TableSums<way, Index>& sums) { count_word<way>(calls, word, weight_plane, sums); });
    }
    if (way == 2 && counted < words) {
      signs += count.template add_up<Index>({counted, words}, [&](Index word, Index& rest) {
        rest +=
            total_of(times(read_plane(calls[0][word], Plane::sign), read_plane(calls[1][word], Plane::sign)));
      });
    }
    return {weightless_products(at, signs), samples};
  }

  template <class Findings>
  KOKKOS_FUNCTION void score_signs(Index row, Index column, Index signs, Index counted,
                                   Findings& findings) const {
    if (admits(row, column, findings))
      score(row, column, exact_sums(row, column, signs, counted, CountAlone()), findings);
  }

  template <class Findings>
  [[nodiscard]] KOKKOS_FUNCTION bool admits(Index row, Index column, const Findings& findings) const {
    return places.includes(row, column) && findings.admits(numbers(row, column));
  }

  /// A bit for each.
  [[nodiscard]] constexpr int kept_cells(const Table<way, Index>& counts, const Table<way, float>& rounded,
                                         bool only_largest) const {
    int kept = 0;
    float largest = 0;
    KOMET_UNROLL
    for (int cell = 0; cell < most_records; ++cell) {
      if (counts[cell] == no_value || !thresholds.keeps(rounded, cell)) continue;
      if (!only_largest) {
        kept |= 1 << cell;
      } else if (kept == 0 || rounded[cell] > largest) {
        kept = 1 << cell;
        largest = rounded[cell];
      }
    }
    return kept;
  }

  /// `scores` are for the records, in the order of the vectors' numbers.
  template <class Findings>
  KOKKOS_FUNCTION void score(Index row, Index column, const TableSums<way, Index>& sums, Findings& findings,
                             const Table<way, float>& scores = {}) const {
    const bool is_defined = sums.shared >= least_shared;
    if (!is_defined && !findings.admit_undefined()) return;

    const std::array<Index, way> at = places.at(row, column);
    NumberedTable<way> table{numbers_at(places, at), {}, table_counts<way>(sums.products)};
    int often_absent = 0;
    KOMET_UNROLL
    for (int member = 0; member < way; ++member) {
      const VectorSums& own = places.strips[member].sums[at[member]];
      table.factors[member] = own.factor;
      often_absent = often_absent << 1 | int{own.often_absent};
    }
    KOMET_UNROLL
    for (int cell = 0; cell < most_records; ++cell) {
      if (class_of(often_absent & ~cell) >= 2) table.counts[cell] = no_value;
    }
    table.sort();

    Table<way, double> values =
        table_values<way>(table.counts, is_defined ? sums.shared : 0, table.factors, metric.multiplier);
    Table<way, float> rounded{};
    KOMET_UNROLL
    for (int cell = 0; cell < most_records; ++cell) {
      if (table.counts[cell] == no_value) values[cell] = 0;
      rounded[cell] = static_cast<float>(values[cell]);
    }

    if (findings.counts_values()) {
      KOMET_UNROLL
      for (int cell = 0; cell < most_records; ++cell) {
        if (table.counts[cell] != no_value) findings.count_value(values[cell], class_of(cell));
      }
      findings.count_value(values[0] + values[most_records - 1], sum_class<way>);
    }
    const int kept = kept_cells(table.counts, rounded, findings.takes_one_cell());
    KOMET_UNROLL
    for (int cell = 0; cell < most_records; ++cell) {
      if ((kept >> cell & 1) == 0) continue;
      findings.add(Record{.i = table.numbers[0],
                          .j = table.numbers[1],
                          .k = way == 3 ? table.numbers[way - 1] : -1,
                          .value = rounded[cell],
                          .shared = static_cast<std::int32_t>(sums.shared),
                          .allele_i = static_cast<std::uint8_t>(bit_of<way>(cell, 0)),
                          .allele_j = static_cast<std::uint8_t>(bit_of<way>(cell, 1)),
                          .allele_k = static_cast<std::uint8_t>(way == 3 ? cell & 1 : 0),
                          .score = scores[cell]});
    }
  }
};

}  // namespace komet::detail
