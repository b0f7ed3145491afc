#pragma once

// Runs a job as the searches do, and counts what it does to each vector.

#include <komet/metrics/detail/search.hpp>

#include "run.hpp"

namespace komet::test {

struct JobForm {
  int way = 2;
  const detail::UnitList* list = nullptr;
  /// Planned as on a card, with a kernel that has tiles of `card_tile` and says that it keeps blocks packed.
  bool as_on_card = false;
};

inline constexpr Index card_tile = 128;

/// All are this rank's.
struct CountedOutcome {
  Outcome outcome;
  std::vector<int> times_read;  ///< For each vector.
  std::vector<Range> reads;
  Index summarised = 0;
  Index uploaded = 0;
};

template <class Sample, class Metric>
CountedOutcome run_counted(const Vectors<Sample>& vectors, const Metric& metric, const Selection& selection,
                           const Tuning& tuning, const JobForm& form);

}  // namespace komet::test
