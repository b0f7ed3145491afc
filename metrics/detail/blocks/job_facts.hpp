#pragma once

#include <komet/core/block_source.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::detail {

/// The sizes and choices that stay the same throughout a job, on one rank. The settings have been checked.
struct JobFacts {
  int way;
  const Selection& selection;
  /// Pruning is allowed, exact, and has a threshold or a ranking to go by.
  bool prunes;

  Index samples;         ///< Of a whole vector.
  bool divides_samples;  ///< Among ranks.
  Range own_samples;     ///< This rank's part of them, which may be empty.
  Index length;          ///< The elements that hold that part; at least one.

  CallTraits traits;    ///< The source's.
  Index stratum_count;  ///< 0 unless pairs are kept by their score.
  Index step_words;     ///< The kernel's; see `KernelEntry`.

  [[nodiscard]] bool has_sets() const { return !selection.in_second_set.empty(); }
  [[nodiscard]] bool sorts_blocks() const { return way == 2 && (prunes || has_sets() || selection.window); }
  /// Of calls: a pair or triple that shares fewer samples is undefined.
  [[nodiscard]] Index least_shared() const {
    return selection.least_shared > 0 ? selection.least_shared : greater<Index>(traits.least_shared, 1);
  }
  [[nodiscard]] bool may_stop_part_way() const { return way == 2 && prunes && !divides_samples; }
};

}  // namespace komet::detail
