#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/comm/detail/grid_choice.hpp>
#include <komet/core/detail/place.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/check_settings.hpp>
#include <komet/metrics/kernels.hpp>

namespace komet {
namespace {

/// Far above any use, and low enough that every value fits a float.
constexpr double largest_constant = 1e9;
/// A histogram has 1000 buckets for each unit of the multiplier, and a copy for each thread.
constexpr double largest_histogram_multiplier = 100;

void check_kernel(const std::string& name, const MetricInfo& metric) {
  std::vector<std::string> choices;
  bool exists = false;
  for (const KernelInfo& kernel : available_kernels()) {
    exists = exists || kernel.name == name;
    if (!metric.reads_calls() && !kernel.runs_ps) continue;
    if (name.empty() || kernel.name == name) return;
    choices.push_back(kernel.name);
  }
  throw UsageError(fmt::format(
      "--kernel {}: {}; choose one of {}", name,
      exists ? "this kernel cannot compute this metric" : "this build has no such kernel for this machine",
      fmt::join(choices, ", ")));
}

void check_window(Index window, int way) {
  if (way == 3) throw UsageError("--window is for pairs; leave it out, or leave out --way 3");
  if (window < 0 || window >= detail::line_end)
    throw UsageError(
        fmt::format("--window {}: give a number of bases from 0 to {}", window, detail::line_end - 1));
}

void check_neighbors(const Selection& selection, const MetricInfo& metric, int way) {
  if (*selection.neighbors < 1)
    throw UsageError(fmt::format("--neighbors {}: give 1 or more", *selection.neighbors));
  if (!metric.has_neighbors())
    throw UsageError(
        fmt::format("the value of komet {} is no similarity; leave out --neighbors", metric.name));
  if (way == 3) throw UsageError("--neighbors is for pairs; leave it out, or leave out --way 3");
  if (selection.top)
    throw UsageError("give --neighbors, for each vector, or --top, for all of them; not both");
  if (selection.cuts) throw UsageError("--neighbors goes by the values alone; leave the cuts unset");
}

void check_interaction_rules(const InteractionRules& rules, const MetricInfo& metric) {
  if (rules != InteractionRules() && metric.statistic != Statistic::interaction)
    throw UsageError("--max-p, --keep-sparse and --keep-linked are for komet epistasis; leave them out");
  if (const double p = rules.max_p.value_or(1); std::isnan(p) || p <= 0 || p > 1)
    throw UsageError(fmt::format("--max-p {}: give a number above 0 and at most 1, such as 1e-8", p));
}

void check_run(const MetricInfo& metric, const Selection& selection, const Tuning& tuning, int way) {
  if (way != 2 && way != 3) throw UsageError(fmt::format("--way {}: give 2 or 3", way));
  if (way == 3 && !metric.has_triples())
    throw UsageError(fmt::format("komet {} compares only pairs; leave out --way 3", metric.name));
  if (selection.window) check_window(*selection.window, way);
  if (selection.neighbors) check_neighbors(selection, metric, way);
  check_interaction_rules(selection.interactions, metric);
  const std::vector<double>& list = selection.thresholds;
  if (!std::ranges::all_of(list, [](double threshold) { return std::isfinite(threshold); })) {
    throw UsageError(fmt::format("--threshold {}: give finite numbers", fmt::join(list, ",")));
  }
  if (selection.top && *selection.top < 1) {
    throw UsageError(fmt::format("--top {}: give 1 or more", *selection.top));
  }
  if (const std::optional<Cuts>& cuts = selection.cuts; cuts && !cuts->strata.empty()) {
    if (way != 2 || !metric.has_score)
      throw UsageError(fmt::format("{} of {} have no score; leave the strata of the cuts empty",
                                   way == 2 ? "pairs" : "triples", metric.title));
    if (std::ranges::min(cuts->strata) < 0 || std::ranges::max(cuts->strata) >= std::ssize(cuts->strata) ||
        !std::ranges::all_of(cuts->thresholds, [](double threshold) { return threshold >= 0; })) {
      throw UsageError("number the strata of the cuts from 0, and give thresholds on the score of 0 or more");
    }
  }
  if (tuning.memory < 1) throw UsageError(fmt::format("--memory {}: give 1 byte or more", tuning.memory));
  if (tuning.grid) detail::check_grid(*tuning.grid, tuning.communicator.size());
  check_kernel(tuning.kernel, metric);
}

void check_constant(const char* option, double value) {
  if (value >= 0 && value <= largest_constant) return;
  throw UsageError(fmt::format("{} {}: give a number from 0 to {}", option, value, largest_constant));
}

void check_table(double multiplier, double param, const Selection& selection, int way) {
  check_constant("--multiplier", multiplier);
  check_constant("--param", param);
  if (selection.histogram && multiplier > largest_histogram_multiplier) {
    throw UsageError(fmt::format("--histogram takes a --multiplier of at most {}, not {}",
                                 largest_histogram_multiplier, multiplier));
  }

  const std::vector<double>& list = selection.thresholds;
  if (list.size() > 1 && std::ssize(list) != way + 2) {
    throw UsageError(
        fmt::format("--threshold {}: give one number, with a point for decimals, or {}", fmt::join(list, ","),
                    way == 2 ? "four, for LL,LH,HH,LL+HH" : "five, for LLL,LLH,LHH,HHH,LLL+HHH"));
  }
  const auto negative = std::ranges::count_if(list, [](double threshold) { return threshold < 0; });
  if (negative != 0 && negative != std::ssize(list)) {
    throw UsageError(
        fmt::format("--threshold {}: the numbers must be all negative (off) or all 0 or more; to "
                    "switch off one class, give it a number above {}",
                    fmt::join(list, ","), 2 * multiplier));
  }
}

}  // namespace

void check_settings(const Metric& metric, const Selection& selection, const Tuning& tuning, int way) {
  check_run(info_of(metric), selection, tuning, way);
  if (const auto constants = detail::constants_of(metric)) {
    check_table(constants->multiplier, constants->param, selection, way);
  } else if (selection.thresholds.size() > 1) {
    throw UsageError(fmt::format("--threshold {}: {} takes one number, with a point for decimals",
                                 fmt::join(selection.thresholds, ","), info_of(metric).title));
  }
}

}  // namespace komet
