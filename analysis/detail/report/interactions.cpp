#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <komet/analysis/detail/number_text.hpp>
#include <komet/analysis/detail/report/html.hpp>
#include <komet/analysis/detail/report/interactions.hpp>

namespace komet::detail {
namespace {

constexpr const char* settings_advice = "Give --settings the run's --report file";

std::string cut_text(const InteractionFacts& facts, bool has_rows) {
  std::string text = fmt::format(
      "{} a p of at most {}",
      has_rows ? "Each edge is a pair of variants whose test of interaction has" : "No pair is reported with",
      p_text(*facts.max_p));
  if (facts.is_bonferroni) {
    return text + ", which is 0.05 divided by the number of tests." +
           (has_rows ? " If the p-values hold, chance alone gives such a pair in at most 1 study in 20."
                     : " That is usual: so strict a cut misses all but strong interactions.");
  }
  if (!facts.tests) return text + ".";
  return fmt::format("{}. If the p-values hold, chance alone gives {} such pairs on average.", text,
                     mean_text(*facts.tests * *facts.max_p));
}

std::string withheld_text(const InteractionFacts& facts) {
  std::string text;
  if (facts.linked > 0)
    text += fmt::format(" The run withheld {} in linkage, which --keep-linked would keep.",
                        counted(facts.linked, "pair"));
  if (facts.sparse > 0) {
    text += fmt::format(
        " The run withheld {} that passed only through sparse cells, which --keep-sparse would keep.",
        counted(facts.sparse, "pair"));
  }
  return text;
}

std::string inflation_paragraph(double inflation, double shuffled) {
  const bool is_high = inflation >= 1.1 * std::max(shuffled, 1.0);
  const char* meaning =
      is_high ? "Here the p-values are too small throughout, as when ancestry or batches differ between "
                "cases and controls. So a row may be false though it passes the cut."
      : inflation >= 1.1 ? "Here a shuffled status gives nearly as much, so the cause is sparse cells."
      : inflation <= 0.9 ? "Here the p-values are too large on the whole, as with rare variants, so the test "
                           "may miss interactions."
                         : "Here the bulk of the pairs behaves as chance would have it, which does not vouch "
                           "for the far tail.";
  return html::element("p",
                       fmt::format("The inflation λ is {:.2f}. It is the median G over the median that "
                                   "chance gives, so it should be near 1. {}",
                                   inflation, meaning),
                       is_high ? "warning" : "");
}

/// What the plot lacks or assumes.
std::string gaps_paragraph(const PTail& tail, const RunFacts& run, bool is_store) {
  const bool has_settings = run.shuffled.has_value();
  if (tail.tests == 0) {
    return html::element(
        "p",
        has_settings
            ? "The run tested no pair, so there is nothing to draw."
            : fmt::format(
                  "There is nothing to draw from this {} alone. {}, which has a sample of all the pairs.",
                  is_store ? "store" : "file", settings_advice));
  }
  if (tail.assumed_variants > 0) {
    return html::element(
        "p",
        fmt::format("The number of tests is unknown. The plot assumes all {} pairs of {}, the fewest that "
                    "the input can have had. "
                    "More tests would move the points to the right, and filters to the left. {} for the "
                    "exact plot, with the cut and λ.",
                    count_text(tail.tests), counted(tail.assumed_variants, "variant"), settings_advice),
        "warning");
  }
  if (has_settings) return "";
  return html::element(
      "p",
      fmt::format("A store has only the tail. {} to add a sample of all the pairs, and λ.", settings_advice));
}

std::string strongest_table(const RunNetwork& network, const PTail& tail) {
  constexpr std::size_t most_pairs = 12;
  const bool has_places = network.labels().has_places;
  std::vector<html::Row> rows;
  for (const auto& [link, p] : std::span(tail.strongest).first(std::min(most_pairs, tail.strongest.size()))) {
    html::Row row;
    for (const Index key : {link.from, link.to}) {
      const RunLabels::Vector& vector = network.vector(key);
      row.push_back(shortened(vector.id, 32));
      if (has_places)
        row.push_back(fmt::format("{}:{}", shortened(*vector.chromosome, 24), count_text(vector.position)));
    }
    row.insert(row.end(), {fmt::format("{:.1f}", link.value), std::to_string(link.df), p_text(p)});
    rows.push_back(std::move(row));
  }
  return has_places ? html::table("ttttnnn", {"Variant", "Place", "With", "Place", "G", "df", "p"}, rows)
                    : html::table("ttnnn", {"Variant", "With", "G", "df", "p"}, rows);
}

}  // namespace

std::string interaction_verdict(const RunNetwork& network, const RunFacts& run, bool is_as_written) {
  const InteractionFacts& facts = run.interaction;
  const bool has_rows = network.row_count() > 0;
  if (is_as_written && facts.max_p && (has_rows || !facts.is_cut_by_value)) {
    const bool is_loose = has_rows && !facts.is_bonferroni && facts.tests.value_or(0) * *facts.max_p > 0.05;
    return html::element("p", cut_text(facts, has_rows) + withheld_text(facts), is_loose ? "warning" : "");
  }
  const std::string withheld = is_as_written ? withheld_text(facts) : "";
  if (!has_rows) return html::element("p", "The result has no rows, so there is no network." + withheld);
  if (is_as_written && facts.tests) {
    return html::element("p",
                         fmt::format("These pairs were not chosen by their p. To allow for {} tests, a p "
                                     "should be at most {}, which is 0.05 divided by their number.{}",
                                     count_text(*facts.tests), p_text(0.05 / *facts.tests), withheld),
                         "warning");
  }
  return html::element(
      "p",
      "A row's p is not corrected for the number of tests. Without the run's own --report file as "
      "--settings, this page cannot say how many of these pairs chance alone would give.",
      "warning");
}

std::string interaction_sections(const RunNetwork& network, const ReportContents& contents) {
  if (network.labels().statistic != Statistic::interaction) return "";
  const InteractionFacts& facts = contents.run.interaction;
  const PTail tail(network, contents.run);
  std::string markup = html::element("h2", "Signal against chance") +
                       gaps_paragraph(tail, contents.run, network.manifest().has_value());
  if (tail.tests > 0) markup += html::figure(quantile_plot(network, tail, facts));
  if (facts.inflation) markup += inflation_paragraph(*facts.inflation, facts.shuffled_inflation);
  if (!tail.strongest.empty())
    markup += html::element("h2", "The pairs with the smallest p") + strongest_table(network, tail);
  return markup;
}

}  // namespace komet::detail
