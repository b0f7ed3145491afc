#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include <komet/analysis/detail/rate_tables.hpp>
#include <komet/io/detail/synthetic/random.hpp>

namespace komet::detail {
namespace {

/// About so many shuffled records lie above the first floor: enough for a steady rate, and few enough to
/// rank.
constexpr Index first_tail = 20'000;
/// With fewer above a floor, the rate there says little of the rate below it.
constexpr Index telling_tail = 100;

/// Round numbers from 0 to above `largest`, and those of `extra`.
std::vector<double> value_thresholds(double largest, const std::vector<double>& extra) {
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

/// Hundredths up to 10, and then the numbers of three digits, up to more than any score.
std::vector<double> score_thresholds() {
  std::vector<double> thresholds;
  for (Index unit = 1; unit <= 100'000'000'000; unit *= 10) {
    for (Index digits = unit == 1 ? 0 : 100; digits < 1000; ++digits)
      thresholds.push_back(static_cast<double>(digits * unit) / 100);
  }
  return thresholds;
}

Index place_of(const std::vector<double>& thresholds, double threshold) {
  return std::ranges::lower_bound(thresholds, threshold) - thresholds.begin();
}

class Tabulation {
 public:
  explicit Tabulation(const RateRequest& request)
      : request_(request),
        on_score_(!request.selection.cuts->strata.empty()),
        thresholds_(on_score_ ? score_thresholds()
                              : value_thresholds(request.largest_value, request.selection.thresholds)),
        tallier_(request.search, thresholds_, request.selection, request.tuning, request.permutations.log,
                 request.permutations.rounds + (on_score_ ? 1 : 2)) {}

  ByDistance<std::vector<FdrRow>> run() {
    Index step = on_score_ ? guess_score_floors() : find_value_floors();
    for (int kind = 0; kind < class_count; ++kind) {
      if (request_.tuples[kind] == 0) floors_[kind] = std::ssize(thresholds_) - 1;
    }
    for (; !floors_are_low_enough(step); step += divide_up(step, 2)) tallier_.expect_more_runs(2);
    for (int kind = 0; kind < class_count && on_score_; ++kind) {
      while (is_mostly_false(kind, floors_[kind] + 1)) ++floors_[kind];
    }

    for (Index round = 1; round < request_.permutations.rounds; ++round) {
      const Tally more = tallier_.count(round, floors_);
      for (int kind = 0; kind < class_count; ++kind)
        std::ranges::transform(shuffled_[kind], more[kind], shuffled_[kind].begin(), std::plus());
    }
    return {rows_of(0), rows_of(1), rows_of(2)};
  }

 private:
  /// Chance gives a score above t to fewer than one pair in e^t. Both return the first step down.
  Index guess_score_floors() {
    const ByDistance<double>& tuples = request_.tuples;
    // A score costs as much as some hundreds of pairs that the screen turns away.
    const double affordable = std::max<double>(first_tail, (tuples[0] + tuples[1] + tuples[2]) / 2000);
    for (int kind = 0; kind < class_count; ++kind)
      floors_[kind] =
          tuples[kind] > affordable ? place_of(thresholds_, portable_log(tuples[kind] / affordable)) : 0;
    return place_of(thresholds_, 2);
  }

  Index find_value_floors() {
    const std::vector<Index> tail = tallier_.count_highest(first_tail);
    const auto thresholds_below = [&](Index values) {
      return std::ranges::count_if(tail, [&](Index count) { return count >= values; });
    };
    const Index floor = std::max<Index>(thresholds_below(first_tail) - 1, 0);
    const std::vector<double>& own = request_.selection.thresholds;
    if (!own.empty()) own_place_ = place_of(thresholds_, own.front());
    floors_.fill(!own.empty() && own.front() >= 0 ? std::min(floor, own_place_) : floor);
    return std::max<Index>(thresholds_below(first_tail / 4) - floor, 1);
  }

  /// While only the first round has been counted.
  [[nodiscard]] bool is_mostly_false(int kind, Index place) const {
    if (place >= std::ssize(thresholds_) || shuffled_[kind][place] < telling_tail) return false;
    return static_cast<double>(shuffled_[kind][place]) >
           request_.permutations.reach * static_cast<double>(real_[kind][place]);
  }

  /// Counts the real data and the first round, and lowers the floors that prove too high.
  bool floors_are_low_enough(Index step) {
    real_ = tallier_.count(real_data, floors_);
    shuffled_ = tallier_.count(0, floors_);
    bool are_low_enough = true;
    for (int kind = 0; kind < class_count; ++kind) {
      if (request_.tuples[kind] == 0 || floors_[kind] == 0 || is_mostly_false(kind, floors_[kind])) continue;
      floors_[kind] = std::max<Index>(floors_[kind] - step, 0);
      are_low_enough = false;
    }
    return are_low_enough;
  }

  /// The records that are added to those of the rounds. By score, where a pair gives two, they are one
  /// standard error, since the lowest threshold that passes is likely to be one where the count is low by
  /// chance. And they are three pairs, since a chance link between two variants brings their linked
  /// neighbours along, which no shuffle does.
  ///
  /// Those pairs fade by e for each 4 above the highest shuffled score: a sample adds at most 4 to a count,
  /// so Bennett's bound on the tail falls at least that fast. Otherwise no lone link could pass, however
  /// strong.
  [[nodiscard]] double added(double shuffled, double above_highest) const {
    return on_score_ ? 6 * portable_exp(-std::clamp(above_highest / 4, 0.0, 20.0)) + std::sqrt(2 * shuffled)
                     : 1;
  }

  [[nodiscard]] std::vector<FdrRow> rows_of(int kind) const {
    if (request_.tuples[kind] == 0) return {};
    const std::vector<Index>& real = real_[kind];
    const std::vector<Index>& shuffled = shuffled_[kind];
    const Index last = std::ssize(thresholds_) - 1;
    const double highest_shuffled =
        thresholds_[std::find(shuffled.begin() + floors_[kind], shuffled.begin() + last, 0) -
                    shuffled.begin()];
    const auto rounds = static_cast<double>(request_.permutations.rounds);

    std::vector<FdrRow> rows;
    bool ended = false;
    for (Index place = floors_[kind]; place <= last; ++place) {
      if (ended && place != own_place_) continue;
      const auto false_rows = static_cast<double>(shuffled[place]);
      const double fdr = (false_rows + added(false_rows, thresholds_[place] - highest_shuffled)) /
                         (rounds * static_cast<double>(real[place]));
      rows.push_back({thresholds_[place], real[place], false_rows / rounds,
                      real[place] == 0 ? std::numeric_limits<double>::quiet_NaN() : std::min(fdr, 1.0)});
      ended = real[place] == 0 && shuffled[place] == 0;
    }
    return rows;
  }

  const RateRequest& request_;
  bool on_score_;
  std::vector<double> thresholds_;
  Tallier tallier_;
  ByDistance<Index> floors_{};
  Index own_place_ = 0;  ///< Of the selection's own threshold, which gets a row.
  Tally real_;
  Tally shuffled_;
};

}  // namespace

ByDistance<std::vector<FdrRow>> tabulate_rates(const RateRequest& request) {
  return Tabulation(request).run();
}

}  // namespace komet::detail
