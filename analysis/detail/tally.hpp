#pragma once

// Counts the records of real and shuffled data above each of many thresholds.

#include <array>
#include <functional>
#include <vector>

#include <komet/analysis/fdr.hpp>
#include <komet/metrics/detail/search.hpp>

namespace komet::detail {

inline constexpr int class_count = 3;
template <class T>
using ByDistance = std::array<T, class_count>;

/// For each class and each threshold from the class's floor on, the records above it.
using Tally = ByDistance<std::vector<Index>>;

/// Runs the search on a round of shuffled data, or on the real data for `real_data`.
using RoundSearch =
    std::function<void(Index round, const Selection&, const ResultSink&, const Tuning&, const UnitList*)>;
inline constexpr Index real_data = -1;

/// Each rank counts the records that it finds, and only the counts travel. Records below a floor are never
/// made, where a histogram would have to score every pair. All of it is collective.
class Tallier {
 public:
  /// `selection` must have cuts, whose thresholds are ignored. The arguments must outlive this.
  Tallier(const RoundSearch& search, const std::vector<double>& thresholds, Selection selection,
          const Tuning& tuning, const RoundLog& log, Index expected_runs);

  /// Floors are places among the thresholds.
  Tally count(Index round, const ByDistance<Index>& floors);

  /// Of the so many highest values of the first round, in all classes together.
  std::vector<Index> count_highest(Index top);

  void expect_more_runs(Index runs) { runs_ += runs; }

 private:
  Tally recall_or_search(Index round, const ByDistance<Index>& floors, std::optional<Index> top);
  std::vector<Index> search(Index round, const ByDistance<Index>& floors, std::optional<Index> top);

  const RoundSearch& search_;
  const std::vector<double>& thresholds_;
  Selection selection_;
  const Tuning& tuning_;
  const RoundLog& log_;
  Index runs_;
  Index runs_done_ = 0;
};

}  // namespace komet::detail
