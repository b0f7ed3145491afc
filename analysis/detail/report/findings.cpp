#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <komet/analysis/detail/number_text.hpp>
#include <komet/analysis/detail/report/findings.hpp>
#include <komet/analysis/detail/report/html.hpp>
#include <komet/analysis/detail/report/interactions.hpp>

namespace komet::detail {
namespace {

using html::division;
using html::element;

std::string warning(std::string_view text) { return element("p", text, "warning"); }

/// The sums of the classes' rows at their thresholds, and the greatest of their rates.
FdrRow total_of(const FdrTable& table) {
  FdrRow total;
  for (const FdrClass& each : table.classes) {
    if (!each.used || each.used->real == 0) continue;
    total = {each.used->threshold, total.real + each.used->real,
             total.expected_false + each.used->expected_false, std::max(total.fdr, each.used->fdr)};
  }
  return total;
}

bool is_one_class(const FdrTable& table) {
  return table.classes.size() == 1 && table.classes.front().distance == Distance::any;
}

class Findings {
 public:
  Findings(const RunNetwork& network, const ReportContents& contents)
      : network_(network), contents_(contents), run_(contents.run), noun_(network.edge_noun()) {
    // A rate is that of all the rows above a threshold, and of no part of them.
    for (const FdrTable* table : {&run_.rates, &contents.fdr}) {
      if (network.edge_count() > 0 && total_of(*table).real == network.edge_count()) rates_ = table;
    }
  }

  [[nodiscard]] std::string markup() const { return headline() + mismatch() + verdict() + classes(); }

 private:
  [[nodiscard]] std::string headline() const {
    std::string markup;
    const auto add = [&](const std::string& value, std::string_view name) {
      markup += division("", element("b", value) + element("span", name, "faint"));
    };
    const auto add_count = [&](Index count, std::string_view noun) {
      add(count_text(count), fmt::format("{}{}", noun, count == 1 ? "" : "s"));
    };
    add_count(network_.edge_count(), noun_);
    add_count(network_.node_count(), "node");
    add_count(std::ssize(network_.blocs()), "bloc");
    if (run_.interaction.tests) add(count_text(*run_.interaction.tests), "pairs tested");
    if (run_.interaction.inflation) add(fmt::format("{:.2f}", *run_.interaction.inflation), "inflation, λ");
    if (rates_ != nullptr) {
      const FdrRow total = total_of(*rates_);
      const bool is_one = is_one_class(*rates_);
      if (is_one)
        add(fmt::format("{}", total.threshold), rates_->on_score ? "threshold on the score" : "threshold");
      add(percent_text(total.fdr),
          is_one ? "false discovery rate" : "highest false discovery rate of a class");
    }
    return division("headline", markup);
  }

  [[nodiscard]] bool is_as_written() const { return !run_.rows || *run_.rows == network_.row_count(); }

  [[nodiscard]] std::string mismatch() const {
    if (is_as_written()) return "";
    return warning(
        fmt::format("The settings are those of a run that wrote {}, and this result has {}. It was "
                    "edited, or they are another run's.",
                    counted(*run_.rows, "row"), count_text(network_.row_count())));
  }

  [[nodiscard]] std::string why_empty() const {
    if (network_.row_count() > 0)
      return "No row has a value above this page's threshold, so there is no network.";
    if (!run_.fdr_target || !is_as_written()) return "The result has no rows, so there is no network.";
    return fmt::format("No threshold reaches a false discovery rate of {}, so nothing is reported.",
                       percent_text(*run_.fdr_target));
  }

  [[nodiscard]] std::string rate_text() const {
    const FdrRow total = total_of(*rates_);
    const bool is_one = is_one_class(*rates_);
    std::string text =
        fmt::format("Above {}, the real data have {}, and shuffled data {} on average.",
                    !is_one ? "each class's own threshold"
                            : fmt::format("{}{}", rates_->on_score ? "a score of " : "", total.threshold),
                    counted(total.real, noun_), mean_text(total.expected_false));
    if (is_one && network_.tally(Distance::near).edges > 0 &&
        network_.tally(Distance::near).edges < total.real)
      text += " The rate is that of all of them together; among the distant ones it may be far higher.";
    if (total.expected_false >= 1)
      text +=
          " One false edge can join two blocs, so a large, sparse bloc may come apart at a higher threshold.";
    return text;
  }

  [[nodiscard]] std::string verdict() const {
    if (network_.labels().statistic == Statistic::interaction &&
        (network_.edge_count() > 0 || network_.row_count() == 0))
      return interaction_verdict(network_, run_, is_as_written());
    if (network_.edge_count() == 0) return warning(why_empty());
    if (rates_ != nullptr) return element("p", rate_text(), total_of(*rates_).fdr > 0.2 ? "warning" : "");

    const bool has_table = !contents_.fdr.classes.empty();
    const bool has_q = network_.labels().has_q;
    const bool is_part = run_.top == network_.row_count() || network_.edge_count() < network_.row_count();
    if (has_q || (run_.fdr_target && is_as_written())) {
      std::string text = fmt::format("These {}s were kept by comparison with shuffled data", noun_);
      text += run_.fdr_target
                  ? fmt::format(", at a false discovery rate of at most {}.", percent_text(*run_.fdr_target))
                  : ".";
      if (is_part) text += " They were then cut by value, and the rate of that part is unknown.";
      if (has_table && !is_part)
        text += " The table of false discovery rates was not made for exactly these rows.";
      return element("p", text, is_part || has_table ? "warning" : "");
    }
    if (has_table) {
      return warning(
          fmt::format("The table of false discovery rates was not made for exactly these {}s, so it gives no "
                      "rate for them.",
                      noun_));
    }
    if (network_.labels().statistic == Statistic::correlation && run_.shuffled != true) {
      return element(
          "p",
          "An edge joins two variants, and its value is their r². A row's p is not corrected for the "
          "number of pairs; for a false discovery rate, give komet ld --fdr.");
    }
    if (run_.shuffled == false && is_as_written()) {
      return warning(
          fmt::format("In this run, the {}s were not compared with shuffled data, so it is unknown how many "
                      "of them chance "
                      "alone would give.",
                      noun_));
    }
    if (run_.shuffled)
      return warning(
          fmt::format("The run's settings give no false discovery rate for exactly these {}s.", noun_));
    return warning(
        fmt::format("This page was given neither --fdr-table nor --settings, so it cannot say how many of "
                    "these {}s chance "
                    "alone would give.",
                    noun_));
  }

  [[nodiscard]] html::Row class_row(Distance distance, bool with_rates) const {
    const EdgeTally& tally = network_.tally(distance);
    html::Row row{std::string(title_of(distance)), count_text(tally.edges)};
    if (network_.labels().has_q) row.push_back(tally.edges > 0 ? statistic_text(tally.greatest_q, 3) : "");
    if (!with_rates) return row;
    const auto found = std::ranges::find(rates_->classes, distance, &FdrClass::distance);
    if (found == rates_->classes.end() || !found->used || found->used->real == 0) {
      row.insert(row.end(), {"none", "", ""});
    } else {
      const FdrRow& used = *found->used;
      row.insert(row.end(),
                 {fmt::format("{}", used.threshold), mean_text(used.expected_false), percent_text(used.fdr)});
    }
    return row;
  }

  [[nodiscard]] std::string classes() const {
    const bool has_q = network_.labels().has_q;
    const bool with_rates = rates_ != nullptr && !is_one_class(*rates_) && network_.labels().has_places;
    if (network_.edge_count() == 0 || !(has_q || with_rates)) return "";
    const bool by_distance =
        network_.labels().has_places && !is_one_class(run_.rates) && !is_one_class(contents_.fdr);
    std::vector<html::Row> rows;
    for (const Distance distance : {Distance::any, Distance::near, Distance::far, Distance::between}) {
      if ((by_distance || with_rates) != (distance == Distance::any))
        rows.push_back(class_row(distance, with_rates));
    }

    html::Row header{"Class", network_.labels().way == 3 ? "Triples" : "Edges"};
    if (has_q) header.emplace_back("Greatest q");
    if (with_rates) {
      header.insert(header.end(), {rates_->on_score ? "Threshold on the score" : "Threshold on the value",
                                   "In shuffled data", "False discovery rate"});
    }
    std::string legend =
        has_q ? "A row's q is the lowest false discovery rate at which its class would keep it. " : "";
    if (rows.size() > 1 && network_.has_unplaced())
      legend += "A row of unknown distance counts as further on one chromosome. ";
    if (rows.size() > 1 && network_.labels().way == 3) legend += "A triple goes by its two nearest vectors.";
    return html::table("tnnnnn", header, rows) + (legend.empty() ? "" : element("p", legend, "faint"));
  }

  const RunNetwork& network_;
  const ReportContents& contents_;
  const RunFacts& run_;
  std::string_view noun_;
  const FdrTable* rates_ = nullptr;  ///< Those of exactly the network's edges, if any are known.
};

}  // namespace

std::string findings(const RunNetwork& network, const ReportContents& contents) {
  return Findings(network, contents).markup();
}

std::string_view title_of(Distance distance) {
  constexpr std::array titles{"All rows", "Within 1 Mb", "Further, on one chromosome", "Between chromosomes"};
  return titles[static_cast<std::size_t>(distance)];
}

void follow_threshold(FdrTable& table, const RunNetwork& network, double threshold) {
  if (table.on_score) return;
  for (FdrClass& each : table.classes) {
    const auto row = std::ranges::find(each.rows, threshold, &FdrRow::threshold);
    if (row != each.rows.end() && row->real == network.tally(each.distance).edges) each.used = *row;
  }
}

}  // namespace komet::detail
