#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <komet/analysis/detail/number_text.hpp>
#include <komet/io/text.hpp>
#include <komet/run/detail/fdr_words.hpp>

namespace komet::detail {
namespace {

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
                     mean_text(row.expected_false), statistic_text(row.fdr, 2));
}

std::string nearest_miss(const FdrClass& rates, bool on_score) {
  const std::optional<FdrRow> best = best_row(rates);
  if (!best || best->fdr >= 1) return "";
  return fmt::format("; at best, {}{}", row_text(*best, on_score),
                     best->expected_false == 0 ? ", which more --permutations may lower" : "");
}

}  // namespace

std::string strata_text(const FdrOutcome& outcome, bool of_genotypes, bool across_all, bool has_few_vectors) {
  const Strata& strata = outcome.strata;
  const std::string count = fmt::format("{} {}", strata.count, strata.count == 1 ? "stratum" : "strata");
  switch (strata.basis) {
    case Strata::Basis::groups:
      return fmt::format("{}within the groups in {}", of_genotypes ? "not by ancestry, but " : "",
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
  if (across_all) return "across all samples";
  const std::string_view nuisance = of_genotypes ? "ancestry" : "depth";
  return has_few_vectors
             ? fmt::format(
                   "across all samples; so few vectors cannot show {}, so give --groups if it differs",
                   nuisance)
             : fmt::format("across all samples, with no strata of {}", nuisance);
}

std::string why_no_findings(double target, const Calibration& calibration) {
  const std::vector<FdrClass>& classes = calibration.classes;
  if (std::ranges::any_of(classes, [](const FdrClass& rates) { return rates.used.has_value(); })) return "";
  const auto best = std::ranges::min_element(
      classes, {}, [](const FdrClass& rates) { return best_row(rates).value_or(FdrRow{.fdr = 1}).fdr; });
  return fmt::format("no threshold reaches --fdr {}, so no row is kept{}", target,
                     best == classes.end() ? "" : nearest_miss(*best, calibration.on_score()));
}

std::vector<std::string> rates_text(const Calibration& calibration, bool has_target) {
  std::vector<std::string> lines;
  for (const FdrClass& rates : calibration.classes) {
    const std::string heading(heading_of(rates.distance));
    if (rates.used) {
      lines.push_back(heading + row_text(*rates.used, calibration.on_score()));
    } else if (has_target) {
      lines.push_back(heading + "no row");
    } else if (const std::optional<FdrRow> best = best_row(rates)) {
      lines.push_back("at best, " + row_text(*best, calibration.on_score()));
    }
  }
  return lines;
}

}  // namespace komet::detail
