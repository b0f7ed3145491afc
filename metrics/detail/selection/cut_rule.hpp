#pragma once

#include <array>

#include <komet/core/detail/place.hpp>
#include <komet/core/record.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::detail {

/// `Cuts`, in a form that a kernel can hold.
struct CutRule {
  bool is_on = false;
  bool on_score = false;
  const Index* places = nullptr;  ///< Null if there are none.
  std::array<Index, 2> edges{1, 1};
  std::array<double, 3> thresholds{};

  CutRule() = default;

  /// `own_places` are those of `cuts`, in the memory of whatever applies the rule.
  CutRule(const Cuts& cuts, const Index* own_places)
      : is_on(true), on_score(!cuts.strata.empty()), thresholds(cuts.thresholds) {
    if (cuts.places.empty()) return;
    places = own_places;
    edges = cuts.edges;
  }

  [[nodiscard]] constexpr Index place_of(Index vector) const {
    return places == nullptr ? 0 : places[vector];
  }

  /// A vector that may lie anywhere is far from every other.
  [[nodiscard]] constexpr Index distance_of(Index one, Index other) const {
    return one == unknown_place || other == unknown_place ? edges[0] : greater(one - other, other - one);
  }

  [[nodiscard]] constexpr Index distance_of(const Record& record) const {
    const Index i = place_of(record.i);
    const Index j = place_of(record.j);
    if (record.k < 0) return distance_of(i, j);
    const Index k = place_of(record.k);
    return lesser(distance_of(i, j), lesser(distance_of(i, k), distance_of(j, k)));
  }

  [[nodiscard]] constexpr int class_of(const Record& record) const {
    const Index apart = distance_of(record);
    return int{apart >= edges[0]} + int{apart >= edges[1]};
  }

  [[nodiscard]] constexpr double measure_of(const Record& record) const {
    return on_score ? record.score : record.value;
  }

  [[nodiscard]] constexpr double threshold_at(Index apart) const {
    const double near = thresholds[0];
    const double far = thresholds[1];
    const double between = thresholds[2];
    return apart < edges[0] ? near : apart < edges[1] ? far : between;
  }

  [[nodiscard]] constexpr bool keeps(const Record& record) const {
    return !is_on || measure_of(record) > threshold_at(distance_of(record));
  }
};

}  // namespace komet::detail
