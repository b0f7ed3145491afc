#pragma once

#include <memory>
#include <span>
#include <vector>

#include <komet/comm/detail/process_grid.hpp>
#include <komet/metrics/detail/selection/collector.hpp>

namespace komet::detail {

/// Raises a rank's floor for `top`, or its bars for `neighbors`, by what the other ranks have found.
///
/// The ranks reduce a few numbers in one round after another, while they work. A floor is true of the whole
/// job whenever it arrives, so the timing of the rounds changes no result. Until `finish`, the ranks must
/// start no other collective call of the world.
class SharedFloors {
 public:
  SharedFloors(const ProcessGrid& grid, Collector& collector);

  /// For the time between two tiles. It never waits.
  void advance();

  /// Collective. It takes part in the rounds until all ranks have come here.
  void finish();

 private:
  void start_round(bool is_working);
  /// Returns whether any rank was still working.
  bool end_round();

  /// A round of `top` adds up how many records lie between each two of these values.
  [[nodiscard]] std::vector<double> edges() const;
  void take_counts(std::span<const double> counts);

  /// A round of `neighbors` finds the highest bars of these vectors.
  [[nodiscard]] Range round_vectors() const;
  [[nodiscard]] Index rounds_for_all_vectors() const;

  const ProcessGrid& grid_;
  Collector& collector_;
  bool is_needed_;
  std::shared_ptr<std::vector<double>> numbers_;  ///< The last says whether a rank is working.
  Pending round_;
  Index rounds_ = 0;
  Index tiles_to_rest_ = 0;
  double floor_ = 0;  ///< The same on every rank after the same round.
};

}  // namespace komet::detail
