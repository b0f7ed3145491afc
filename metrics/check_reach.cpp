// The highest value that a search can give, against its threshold.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/core/error.hpp>
#include <komet/metrics/check_settings.hpp>
#include <komet/metrics/detail/kernels/planes.hpp>

namespace komet {
namespace {

using detail::Plane;

/// Whether no value up to `reach` passes. The last of a list is for a sum of two.
bool is_beyond(double reach, const std::vector<double>& thresholds) {
  if (thresholds.empty() || (thresholds.size() > 1 && thresholds.back() < 2 * reach)) return false;
  return std::ranges::min(thresholds) >= static_cast<float>(reach);
}

/// A threshold at the top of the scale is the way to ask for the histogram alone.
bool wants_no_rows(const Selection& selection, double top_of_scale) {
  return selection.histogram && is_beyond(top_of_scale, selection.thresholds);
}

[[noreturn]] void refuse(const Selection& selection, int way, double reach, const std::string& cause) {
  throw UsageError(
      fmt::format("--threshold {}: no {} can be above {:.3f}{}; give a lower one, or let --fdr 0.05 "
                  "choose",
                  fmt::join(selection.thresholds, ","), way == 2 ? "pair" : "triple", reach, cause));
}

/// What bounds the values of the vectors that it has seen.
class TableReach {
 public:
  TableReach(double multiplier, double param, int way, const CallSource& source, const Selection& selection,
             bool is_ranked)
      : multiplier_(multiplier),
        param_(param),
        way_(way),
        samples_(source.sample_count()),
        traits_(source.traits()),
        least_shared_(selection.least_shared > 0 ? selection.least_shared : traits_.least_shared),
        is_ranked_(is_ranked) {
    if (!is_ranked) {
      least_frequency_ = 0;
      most_frequency_ = 1;
    } else if (has_neutral_middle()) {
      least_frequency_ = most_frequency_ = traits_.outer_share;
    }
  }

  void add(Index vector, std::span<const CallWord> calls) {
    const auto count = [&](Plane plane) {
      Index sum = 0;
      for (const CallWord word : calls) sum += detail::sum_fields(detail::read_plane(word, plane).nonzero);
      return sum;
    };
    const Index present = count(Plane::present);
    if (present < least_shared_) return;
    most_missing_ = std::max(most_missing_, samples_ - present);
    if (!is_ranked_) return;
    for (const Plane plane : {Plane::low, Plane::high}) {
      const double frequency = static_cast<double>(count(plane)) / static_cast<double>(present);
      if (frequency == 0) continue;
      least_frequency_ = std::min(least_frequency_, frequency);
      // Each cell that has a value has some other class in it.
      if (plane == Plane::low && !traits_.often_absent.empty() && traits_.often_absent[vector]) continue;
      most_frequency_ = std::max(most_frequency_, frequency);
    }
  }

  /// With f the least frequency in a cell, its share of the shared samples is at most f x samples / shared,
  /// and no factor is above that of f.
  [[nodiscard]] double value() const {
    const Index shared = std::max(samples_ - way_ * most_missing_, least_shared_);
    const double gain = std::max(static_cast<double>(samples_) / static_cast<double>(shared), 1.0);
    const double best = 1 / std::max(gain, param_ * (way_ + 1));
    const double frequency = std::min(std::max(best, least_frequency_), most_frequency_);
    return multiplier_ * std::min(frequency * gain, 1.0) * std::pow(1 - param_ * frequency, way_);
  }

  [[nodiscard]] bool has_neutral_middle() const { return traits_.outer_share > 0; }

  [[nodiscard]] std::string cause() const {
    std::string cause = fmt::format(" with --multiplier {} and --param {:.3g}", multiplier_, param_);
    if (has_neutral_middle()) {
      cause += fmt::format(
          ", since the middle is neutral and a class holds {:.3g}% of the samples. A threshold that was "
          "chosen "
          "for a missing middle needs --middle missing",
          100 * most_frequency_);
    } else if (way_ == 3) {
      cause += ", since the values of triples are lower than those of pairs";
    }
    return cause;
  }

 private:
  double multiplier_;
  double param_;
  int way_;
  Index samples_;
  CallTraits traits_;
  Index least_shared_;
  bool is_ranked_;
  Index most_missing_ = 0;
  double least_frequency_ = 1;
  double most_frequency_ = 0;
};

void check_table_reach(double multiplier, double param, int way, const CallSource& source,
                       const Selection& selection, bool is_ranked) {
  // Above 1, factors change their sign.
  if (param > 1 || wants_no_rows(selection, multiplier)) return;
  TableReach reach(multiplier, param, way, source, selection, is_ranked);
  // The reach only rises, so the reading ends as soon as it is high enough, which is mostly before it begins.
  const Index length = vector_length<CallWord>(source.sample_count());
  const Index step = detail::divide_up(Index{1} << 14, length);
  std::vector<CallWord> calls;
  for (Index piece = 0; is_beyond(reach.value(), selection.thresholds); ++piece) {
    const Range vectors = detail::piece_of({0, source.vector_count()}, step, piece);
    if (vectors.size() <= 0) {
      if (reach.value() == 0 && multiplier > 0) return;  // No vector is defined, which the summary says.
      refuse(selection, way, reach.value(), reach.cause());
    }
    calls.resize(vectors.size() * length);
    source.read(vectors, calls);
    for (Index vector = 0; vector < vectors.size(); ++vector)
      reach.add(vectors.begin + vector, std::span(calls).subspan(vector * length, length));
  }
}

}  // namespace

template <VectorElement Element>
void check_reach(int way, const BlockSource<Element>& source, const Metric& metric,
                 const Selection& selection) {
  if (const auto constants = detail::constants_of(metric)) {
    if constexpr (std::same_as<Element, CallWord>) {
      check_table_reach(constants->multiplier, constants->param, way, source, selection,
                        info_of(metric).vectors == VectorKind::ranks);
    }
  } else if (info_of(metric).statistic != Statistic::interaction && is_beyond(1, selection.thresholds) &&
             !wants_no_rows(selection, 1)) {
    refuse(selection, way, 1, fmt::format(", the {} of equal vectors", info_of(metric).title));
  }
}

template void check_reach(int, const BlockSource<CallWord>&, const Metric&, const Selection&);
template void check_reach(int, const BlockSource<float>&, const Metric&, const Selection&);
template void check_reach(int, const BlockSource<double>&, const Metric&, const Selection&);

}  // namespace komet
