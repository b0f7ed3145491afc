#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <komet/analysis/detail/number_text.hpp>
#include <komet/apps/similarity/fdr_summary.hpp>
#include <komet/io/output/quantities.hpp>

namespace komet::app {
namespace {

using detail::counted;

/// To begin a line with.
std::string_view heading_of(Distance distance) {
  return std::array{"", "within 1 Mb: ", "further on one chromosome: ",
                    "between chromosomes: "}[static_cast<int>(distance)];
}

/// That of the lowest rate.
std::optional<FdrRow> best_row(const FdrClass& rates) {
  std::optional<FdrRow> best;
  for (const FdrRow& row : rates.rows) {
    if (row.real > 0 && (!best || row.fdr < best->fdr)) best = row;
  }
  return best;
}

std::string row_text(const FdrRow& row, bool on_score) {
  return fmt::format("{} {}above {}, and {} in shuffled data: a false discovery rate of {}",
                     counted(row.real, "row"), on_score ? "with a score " : "", row.threshold,
                     detail::mean_text(row.expected_false), detail::statistic_text(row.fdr, 2));
}

std::string nearest_miss(const FdrClass& rates, bool on_score) {
  const std::optional<FdrRow> best = best_row(rates);
  if (!best || best->fdr >= 1) return "";
  return fmt::format("; at best, {}{}", row_text(*best, on_score),
                     best->expected_false == 0 ? ", which more --permutations may lower" : "");
}

std::string strata_text(const FdrRequest& request, const FdrOutcome& outcome) {
  const Strata& strata = outcome.strata;
  const std::string count = fmt::format("{} {}", strata.count, strata.count == 1 ? "stratum" : "strata");
  switch (strata.basis) {
    case Strata::Basis::groups:
      return fmt::format("{}within the groups in {}", outcome.of_genotypes ? "not by ancestry, but " : "",
                         outcome.groups);
    case Strata::Basis::depth:
      return fmt::format("among samples of like depth ({})", count);
    case Strata::Basis::groups_and_depth:
      return fmt::format("among samples of like depth ({}) within the groups in {}", count, outcome.groups);
    case Strata::Basis::ancestry:
      return fmt::format("among samples of like ancestry ({}, from {})", count,
                         counted(strata.components, "principal component"));
    case Strata::Basis::none:
      break;
  }
  if (request.is_unstratified()) return "across all samples";
  const std::string_view nuisance = outcome.of_genotypes ? "ancestry" : "depth";
  return outcome.has_few_vectors
             ? fmt::format(
                   "across all samples; so few vectors cannot show {}, so give --groups if it differs",
                   nuisance)
             : fmt::format("across all samples, with no strata of {}", nuisance);
}

}  // namespace

std::string why_no_findings(double target, const Calibration& calibration) {
  const std::vector<FdrClass>& classes = calibration.classes;
  if (std::ranges::any_of(classes, [](const FdrClass& rates) { return rates.used.has_value(); })) return "";
  const auto best = std::ranges::min_element(
      classes, {}, [](const FdrClass& rates) { return best_row(rates).value_or(FdrRow{.fdr = 1}).fdr; });
  return fmt::format("no threshold reaches --fdr {}, so no row is kept{}", target,
                     best == classes.end() ? "" : nearest_miss(*best, calibration.on_score()));
}

void describe_fdr(const FdrRequest& request, const FdrOutcome& outcome,
                  const std::function<void(std::string_view name, std::string_view value)>& line) {
  line("shuffled", fmt::format("{} with seed {}, {}", counted(outcome.permutations.rounds, "time"),
                               outcome.permutations.seed, strata_text(request, outcome)));
  if (!outcome.ungrouped.empty()) line("note", outcome.ungrouped + "; they were shuffled among themselves");
  const Calibration& calibration = outcome.calibration;
  if (const std::string why = request.target ? why_no_findings(*request.target, calibration) : "";
      !why.empty()) {
    line("fdr", why);
    return;
  }
  for (const FdrClass& rates : calibration.classes) {
    const std::string heading(heading_of(rates.distance));
    if (rates.used) {
      line("fdr", heading + row_text(*rates.used, calibration.on_score()));
    } else if (request.target) {
      line("fdr", heading + "no row");
    } else if (const std::optional<FdrRow> best = best_row(rates)) {
      line("fdr", "at best, " + row_text(*best, calibration.on_score()));
    }
  }
}

}  // namespace komet::app
