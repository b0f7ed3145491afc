#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <tuple>

#include <komet/analysis/detail/number_text.hpp>
#include <komet/analysis/detail/report/findings.hpp>
#include <komet/analysis/detail/report/html.hpp>
#include <komet/analysis/detail/report/interactions.hpp>
#include <komet/analysis/detail/report/page.hpp>
#include <komet/analysis/detail/report/style.hpp>

namespace komet::detail {
namespace {

using html::division;
using html::element;

constexpr std::size_t most_rows = 12;

/// Empty for a value that has no symbol.
std::string symbol_of(const RunNetwork& network) {
  const Statistic statistic = network.labels().statistic;
  return statistic == Statistic::correlation ? "r²" : statistic == Statistic::interaction ? "G" : "";
}

std::string value_name(const RunNetwork& network, const ReportContents& contents) {
  if (network.labels().statistic != Statistic::none) return symbol_of(network);
  return contents.run.metric == nullptr ? "Value" : std::string(contents.run.metric->title) + " value";
}

std::string threshold_section(const RunNetwork& network, const ReportContents& contents) {
  const FdrTable& table = contents.fdr;
  if (table.classes.empty()) return "";
  std::string markup = element("h2", "Signal against chance");
  if (table.on_score) {
    markup += element(
        "p", "The thresholds are on the score, which measures each row against its own pair's chance level.");
  }
  const Measure measure{table.on_score ? "Score" : value_name(network, contents), table.on_score,
                        network.edge_noun()};
  for (const FdrClass& each : table.classes) {
    if (each.distance != Distance::any) markup += element("h3", title_of(each.distance));
    markup += division("columns", html::figure(real_against_shuffled(each, measure)) +
                                      html::figure(fdr_by_threshold(each, measure, contents.run.fdr_target)));
  }
  return markup;
}

std::string members_text(const RunNetwork& network, const Bloc& bloc) {
  constexpr std::size_t most_listed = 2;
  std::string text;
  for (const Node& node : std::span(bloc.nodes).first(most_listed)) {
    text += (text.empty() ? "" : ", ") + shortened(network.name(key_of(node)), 32);
  }
  return bloc.nodes.size() > most_listed ? text + ", …" : text;
}

std::string bloc_table(const RunNetwork& network) {
  const bool has_places = network.labels().has_places;
  std::vector<html::Row> rows;
  for (const Bloc& bloc : std::span(network.blocs()).first(std::min(most_rows, network.blocs().size()))) {
    html::Row row{std::to_string(rows.size() + 1), count_text(std::ssize(bloc.nodes)), count_text(bloc.edges),
                  fmt::format("{:.3f}", bloc.density), fmt::format("{:.3f}", bloc.mean_value)};
    if (const Extent extent = network.extent(bloc); extent.has_span) {
      row.insert(row.end(), {shortened(extent.chromosome, 24), count_text(extent.start),
                             count_text(extent.end - extent.start)});
    } else if (extent.chromosomes == 1) {
      row.insert(row.end(), {shortened(extent.chromosome, 24), "unknown", "unknown"});
    } else if (has_places) {
      row.insert(
          row.end(),
          {extent.chromosomes == 0 ? "unknown" : fmt::format("{} of them", extent.chromosomes), "", ""});
    }
    row.push_back(members_text(network, bloc));
    rows.push_back(std::move(row));
  }
  html::Row header{"Bloc", "Nodes", network.labels().way == 3 ? "Triples" : "Edges", "Density", "Mean value"};
  if (network.labels().statistic != Statistic::none) header.back() = "Mean " + symbol_of(network);
  if (has_places) header.insert(header.end(), {"Chromosome", "Start", "Span (bp)"});
  header.emplace_back("Members");
  return html::table(has_places ? "nnnnntnnt" : "nnnnnt", header, rows);
}

std::string linkage_section(const RunNetwork& network, const ReportContents& contents) {
  if (network.labels().statistic != Statistic::correlation || network.edge_count() == 0) return "";
  return element("h2", "Map of linkage") +
         (contents.region
              ? html::figure(linkage_map(network, *contents.region))
              : element("p",
                        "No edge joins two known places on one chromosome, so there is no region to draw."));
}

std::string network_sections(const RunNetwork& network, const ReportContents& contents) {
  if (network.edge_count() == 0) return "";
  return element("h2", "Blocs") +
         division("columns", html::figure(bloc_sizes(network)) +
                                 html::figure(edge_values(network, value_name(network, contents)))) +
         html::figure(largest_blocs(network)) + bloc_table(network) + element("h2", "Map of the edges") +
         html::figure(genome_map(network));
}

std::string proportion_text(const Proportion& carriers) {
  return fmt::format("{} of {} ({})", count_text(carriers.count), count_text(carriers.total),
                     percent_text(static_cast<double>(carriers.count) / static_cast<double>(carriers.total)));
}

std::string carrier_section(std::vector<CarrierRow> tests, bool is_ranked) {
  if (tests.empty()) return "";
  // Two groups give each comparison twice, once from each side.
  std::set<std::tuple<Index, std::string, std::string>> seen;
  std::erase_if(tests, [&](const CarrierRow& row) {
    seen.insert({row.bloc, row.group, row.versus});
    return row.group != row.versus && seen.contains({row.bloc, row.versus, row.group});
  });
  const Index differing = std::ranges::count_if(tests, [](const CarrierRow& row) { return row.q <= 0.05; });
  std::string opening =
      element("h2", "Carriers by group") +
      element("p",
              fmt::format(
                  "A sample carries a bloc if it {}. By Fisher's exact test and "
                  "Benjamini and Hochberg's correction, {} of {} came out with a q-value of at most 0.05.",
                  is_ranked ? "is low or high as every node is" : "has the allele of every node",
                  count_text(differing), counted(std::ssize(tests), "comparison")));
  std::erase_if(tests, [](const CarrierRow& row) {
    return std::isnan(row.association.odds_ratio + row.association.low + row.association.high);
  });
  if (tests.empty()) return opening;
  std::ranges::stable_sort(tests, {}, [](const CarrierRow& row) { return row.association.p; });
  tests.resize(std::min(most_rows, tests.size()));

  std::vector<html::Row> rows;
  for (const CarrierRow& row : tests) {
    const auto& [ratio, low, high, p] = row.association;
    rows.push_back({std::to_string(row.bloc), count_text(row.nodes), row.group, proportion_text(row.carriers),
                    row.versus, proportion_text(row.versus_carriers),
                    fmt::format("{:.2f} ({:.2f}–{:.2f})", ratio, low, high), statistic_text(p, 2),
                    statistic_text(row.q, 2)});
  }
  return opening + html::figure(odds_ratios(tests)) +
         html::table(
             "nntntnnnn",
             {"Bloc", "Nodes", "Group", "Carriers", "Against", "Carriers", "Odds ratio (95% CI)", "p", "q"},
             rows);
}

std::string run_section(const RunFacts& run) {
  if (run.lists.empty()) {
    return element("h2", "The run") +
           element("p",
                   "This page was not given the run's --report file as --settings, so it cannot say how the "
                   "input was filtered or prepared.");
  }
  std::string sentences;
  for (const std::string& sentence : run.treatment) sentences += element("p", sentence);
  if (!sentences.empty()) sentences = element("h3", "What was done to the data") + sentences;
  std::string markup;
  for (const Facts& facts : run.lists) {
    std::vector<html::Row> rows;
    rows.reserve(facts.rows.size());
    for (const auto& [name, value] : facts.rows) rows.push_back({name, value});
    if (!rows.empty()) markup += division("facts", element("h3", facts.title) + html::table("tt", {}, rows));
  }
  return element("h2", "The run") + sentences + division("lists", markup);
}

}  // namespace

std::string report_page(const RunNetwork& network, const ReportContents& contents) {
  return R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
)" + element("title", contents.title) +
         "<style>" + report_style + "</style>\n</head>\n<body>\n" + element("h1", contents.title) +
         element("p", contents.subtitle, "subtitle faint") + findings(network, contents) +
         linkage_section(network, contents) + interaction_sections(network, contents) +
         threshold_section(network, contents) + network_sections(network, contents) +
         carrier_section(contents.carriers, network.is_ranked()) + run_section(contents.run) +
         "</body>\n</html>\n";
}

}  // namespace komet::detail
