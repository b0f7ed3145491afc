#include <algorithm>
#include <cmath>
#include <concepts>
#include <functional>
#include <limits>
#include <numeric>

#include <fmt/core.h>

#include <komet/analysis/detail/shuffled_source.hpp>
#include <komet/analysis/fdr.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/check_settings.hpp>
#include <komet/metrics/search.hpp>

namespace komet {
namespace {

/// Runs the search on a round of shuffled data, or on the real data for `real_data`.
using Search = std::function<void(Index round, const Selection&, const ResultSink&, const Tuning&)>;
constexpr Index real_data = -1;

/// So many shuffled values lie above the first floor: enough for a steady rate, and few enough to rank.
constexpr Index first_tail = 20'000;

/// Round numbers from 0 to above `largest`, and those of `extra`.
std::vector<double> thresholds_up_to(double largest, const std::vector<double>& extra) {
  constexpr int steps = 10'000;
  const double steps_per_unit = std::pow(10, 3 - std::floor(std::log10(largest > 0 ? largest : 1)));
  std::vector<double> thresholds(steps + 1);
  for (int step = 0; step <= steps; ++step) thresholds[step] = step / steps_per_unit;
  for (const double threshold : extra) {
    const auto place = std::ranges::lower_bound(thresholds, threshold);
    if (threshold > 0 && (place == thresholds.end() || *place != threshold))
      thresholds.insert(place, threshold);
  }
  return thresholds;
}

/// Counts records above a floor, where a histogram would have to score every pair.
class Counter {
 public:
  Counter(const Search& search, const std::vector<double>& thresholds, const Selection& selection,
          const Tuning& tuning, Index expected_runs)
      : search_(search),
        thresholds_(thresholds),
        selection_(selection),
        tuning_(tuning),
        runs_(expected_runs) {}

  /// For each threshold from number `floor` on, the records above it.
  std::vector<Index> count(Index round, Index floor, std::optional<Index> top = {}) {
    selection_.thresholds = {thresholds_[floor]};
    selection_.top = top;
    selection_.histogram = false;
    Tuning tuning = tuning_;
    if (tuning.progress) {
      tuning.progress = [&](Index done, Index total) {
        // The runs' triples together may not fit an Index.
        const double share = static_cast<double>(done) / static_cast<double>(std::max<Index>(total, 1));
        const double all = (static_cast<double>(runs_done_) + share) / static_cast<double>(runs_);
        tuning_.progress(static_cast<Index>(all * static_cast<double>(total)), total);
      };
    }

    std::vector<Index> counts(thresholds_.size());
    const ResultSink sink = [&](std::span<const Record> records) {
      for (const Record& record : records) {
        ++counts[std::lower_bound(thresholds_.begin() + floor + 1, thresholds_.end(), record.value) -
                 thresholds_.begin() - 1];
      }
    };
    search_(round, selection_, sink, tuning);
    ++runs_done_;
    detail::Ranks& ranks = tuning_.communicator.ranks();
    ranks.together([&] { ranks.reduce(std::span(counts), detail::Reduction::sum); });
    std::partial_sum(counts.rbegin(), counts.rend(), counts.rbegin());
    return counts;
  }

  void expect_more_runs(Index runs) { runs_ += runs; }

 private:
  const Search& search_;
  const std::vector<double>& thresholds_;
  Selection selection_;
  const Tuning& tuning_;
  Index runs_;
  Index runs_done_ = 0;
};

FdrRow row_of(double threshold, Index real, Index shuffled, Index rounds) {
  const double fdr =
      static_cast<double>(shuffled + 1) / (static_cast<double>(rounds) * static_cast<double>(real));
  return {threshold, real, static_cast<double>(shuffled) / static_cast<double>(rounds),
          real == 0 ? std::numeric_limits<double>::quiet_NaN() : std::min(fdr, 1.0)};
}

std::vector<FdrRow> tabulate(const Search& search, double largest, const Permutations& permutations,
                             const Selection& selection, const Tuning& tuning) {
  const std::vector<double> thresholds = thresholds_up_to(largest, selection.thresholds);
  Counter counter(search, thresholds, selection, tuning, permutations.rounds + 2);

  const std::vector<Index> tail = counter.count(0, 0, first_tail);
  const auto thresholds_below = [&](Index values) {
    return std::ranges::count_if(tail, [&](Index count) { return count >= values; });
  };
  Index floor = std::max<Index>(thresholds_below(first_tail) - 1, 0);
  Index step = std::max<Index>(thresholds_below(first_tail / 4) - floor, 1);
  Index last_own = 0;
  if (!selection.thresholds.empty()) {
    last_own = std::ranges::lower_bound(thresholds, selection.thresholds.front()) - thresholds.begin();
    if (selection.thresholds.front() >= 0) floor = std::min(floor, last_own);
  }

  std::vector<Index> real;
  std::vector<Index> shuffled;
  for (;; floor = std::max<Index>(floor - step, 0), step += detail::divide_up(step, 2)) {
    real = counter.count(real_data, floor);
    shuffled = counter.count(0, floor);
    if (floor == 0 ||
        static_cast<double>(shuffled[floor]) > permutations.reach * static_cast<double>(real[floor])) {
      break;
    }
    counter.expect_more_runs(2);
  }
  for (Index round = 1; round < permutations.rounds; ++round) {
    std::ranges::transform(shuffled, counter.count(round, floor), shuffled.begin(), std::plus());
  }

  std::vector<FdrRow> table;
  bool ended = false;
  for (Index place = floor; place < std::ssize(thresholds); ++place) {
    if (ended && place != last_own) continue;
    table.push_back(row_of(thresholds[place], real[place], shuffled[place], permutations.rounds));
    ended = real[place] == 0 && shuffled[place] == 0;
  }
  return table;
}

void check(const Permutations& permutations, const Selection& selection, Index samples) {
  if (permutations.rounds < 1)
    throw UsageError(fmt::format("--permutations {}: give 1 or more", permutations.rounds));
  if (!permutations.groups.empty() && std::ssize(permutations.groups) != samples) {
    throw UsageError(fmt::format("{} groups were given for {} samples; give one for each",
                                 permutations.groups.size(), samples));
  }
  if (selection.thresholds.size() > 1) {
    throw UsageError("the false discovery rate is that of one threshold for all classes; give one number");
  }
}

}  // namespace

template <VectorElement Element, class Metric>
std::vector<FdrRow> estimate_fdr(int way, const BlockSource<Element>& source, const Metric& metric,
                                 const Permutations& permutations, const Selection& selection,
                                 const Tuning& tuning) {
  check(permutations, selection, source.sample_count());
  check_settings(metric, {.thresholds = selection.thresholds}, tuning, way);
  double largest = 1;
  if constexpr (!std::same_as<Metric, Ps>)
    largest = metric.multiplier * std::pow(std::max(metric.param - 1, 1.0), way);

  const Search search = [&](Index round, const Selection& wanted, const ResultSink& sink, const Tuning& how) {
    if (round == real_data) {
      detail::search(way, source, metric, wanted, sink, how);
      return;
    }
    // DUO's missing calls are mostly its middle values, which are data.
    const detail::ShuffledSource<Element> shuffled(
        source, {permutations.seed, round, permutations.groups, std::same_as<Metric, Ccc>});
    detail::search(way, shuffled, metric, wanted, sink, how);
  };
  return tabulate(search, largest, permutations, selection, tuning);
}

template std::vector<FdrRow> estimate_fdr(int, const CallSource&, const Ccc&, const Permutations&,
                                          const Selection&, const Tuning&);
template std::vector<FdrRow> estimate_fdr(int, const CallSource&, const Duo&, const Permutations&,
                                          const Selection&, const Tuning&);
template std::vector<FdrRow> estimate_fdr(int, const BlockSource<float>&, const Ps&, const Permutations&,
                                          const Selection&, const Tuning&);
template std::vector<FdrRow> estimate_fdr(int, const BlockSource<double>&, const Ps&, const Permutations&,
                                          const Selection&, const Tuning&);

std::optional<FdrRow> choose_threshold(std::span<const FdrRow> table, double fdr) {
  const auto found = std::ranges::find_if(table, [&](const FdrRow& row) { return row.fdr <= fdr; });
  return found == table.end() ? std::nullopt : std::optional(*found);
}

}  // namespace komet
