#pragma once

#include <array>
#include <cmath>

#include <Kokkos_ScatterView.hpp>

#include <komet/core/detail/counter.hpp>
#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/core/histogram.hpp>
#include <komet/core/record.hpp>
#include <komet/metrics/detail/selection/cut_rule.hpp>
#include <komet/metrics/detail/selection/floors.hpp>

namespace komet::detail {

/// What is counted besides the values. `Summary` explains them.
enum Tally : std::uint8_t { undefined_tally, linked_tally, sparse_tally, tallies_before_histogram };

/// Counters with a copy for each host thread, or with atomic updates on a device.
using Tallies = Kokkos::Experimental::ScatterView<AtomicCount*, Kokkos::LayoutRight, ExecutionSpace>;

constexpr Index bucket_of(double value, Index buckets) {
  return static_cast<Index>(clamp_to(value * Histogram::buckets_per_unit, static_cast<double>(buckets - 1)));
}

/// Where one scan of a tile puts what it finds, in the execution space's memory.
struct Outlet {
  Record* records = nullptr;
  Index capacity = 0;
  AtomicCount* found = nullptr;  ///< Goes on counting past `capacity`, which is how an overflow shows.

  Tallies tallies;
  Index buckets = 0;  ///< 0 without a histogram.
  Index histogram_columns = 0;
  Index first_untallied_row = 0;  ///< Earlier rows are being scanned again, after an overflow.

  const Index* places = nullptr;  ///< As in `Selection`, or null.
  Index least_distance = 0;
  Index window = -1;  ///< Negative for none.
  const std::uint8_t* sets = nullptr;
  CutRule cuts;
  Floors floors;

  bool admits_undefined = false;
  bool ranked = false;
  bool has_runner_up = false;
  Record runner_up;
};

/// One thread's findings in a stretch of one row. A host thread claims room in the outlet once for all of
/// them, since its atomics are slow; a device's are quick, and its local memory is not.
template <int most_records>
class Findings {
 public:
  KOKKOS_FUNCTION Findings(const Outlet& outlet, Index row)
      : outlet_(outlet), tallies_(outlet.tallies.access()), tallied_(row >= outlet.first_untallied_row) {}

  /// Whether the selection has any use for these vectors.
  template <std::size_t way>
  [[nodiscard]] KOKKOS_FUNCTION bool admits(const std::array<Index, way>& numbers) const {
    bool has_both_sets = outlet_.sets == nullptr;
    KOMET_UNROLL
    for (std::size_t member = 0; member < way; ++member) {
      const Index one = numbers[member];
      const Index other = numbers[(member + 1) % way];
      if (outlet_.places != nullptr && !admits_places(outlet_.places[one], outlet_.places[other]))
        return false;
      has_both_sets = has_both_sets || outlet_.sets[one] != outlet_.sets[other];
    }
    return has_both_sets;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool counts_values() const { return tallied_ && outlet_.buckets > 0; }

  /// Whether a table gives only its largest cell.
  [[nodiscard]] KOKKOS_FUNCTION bool takes_one_cell() const { return outlet_.floors.exist(); }

  KOKKOS_FUNCTION void count_value(double value, int column) {
    tallies_(tallies_before_histogram + bucket_of(value, outlet_.buckets) * outlet_.histogram_columns +
             column) += 1;
  }

  KOKKOS_FUNCTION void count(Tally tally) {
    if (tallied_) tallies_(int{tally}) += 1;
  }

  /// Counts an undefined pair or triple, and says whether it is to be scored all the same.
  KOKKOS_FUNCTION bool admit_undefined() {
    count(undefined_tally);
    return outlet_.admits_undefined;
  }

  KOKKOS_FUNCTION void add(const Record& record) {
    if (!outlet_.cuts.keeps(record) || !outlet_.floors.keep(record)) return;
    const bool has_rank = !std::isnan(record.value);
    if (outlet_.ranked && !(outlet_.has_runner_up ? in_rank_order(record, outlet_.runner_up) : has_rank))
      return;
    if constexpr (runs_on_host) {
      slots_[count_++].record = record;
    } else if (const Index place = claim_places(outlet_.found, 1); place < outlet_.capacity) {
      outlet_.records[place] = record;
    }
  }

  KOKKOS_FUNCTION void hand_in() const {
    if (!runs_on_host || count_ == 0) return;
    const Index first = claim_places(outlet_.found, count_);
    if (first + count_ > outlet_.capacity) return;
    for (int slot = 0; slot < count_; ++slot) outlet_.records[first + slot] = slots_[slot].record;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION bool admits_places(Index one, Index other) const {
    const Index apart = known_distance(one, other);
    return apart >= outlet_.least_distance &&
           (outlet_.window < 0 || (apart <= outlet_.window && is_point(one) && is_point(other)));
  }

  /// Leaves its record unconstructed: most stretches fill few slots, and clearing the rest would dominate.
  union Slot {
    KOKKOS_FUNCTION Slot() {}  // NOLINT(modernize-use-equals-default): a default one would be deleted
    Record record;
  };

  const Outlet& outlet_;
  decltype(Tallies().access()) tallies_;
  bool tallied_;
  int count_ = 0;
  std::array<Slot, most_records> slots_;
};

}  // namespace komet::detail
