#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <komet/analysis/detail/report/findings.hpp>
#include <komet/analysis/detail/report/page.hpp>
#include <komet/analysis/detail/report/run_facts.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/results/ranking_file.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/tools/report.hpp>

namespace komet {
namespace {

/// These files are small, so a fault in one is heard of before the long read.
detail::ReportContents read_extras(const ReportRequest& request) {
  detail::ReportContents contents{.title = "Komet report"};
  if (!request.settings.empty()) contents.run = detail::read_run_facts(request.settings);
  if (!request.fdr_table.empty()) contents.fdr = detail::read_fdr_table(request.fdr_table);
  if (!request.carriers.empty()) contents.carriers = detail::read_carriers(request.carriers);
  return contents;
}

void check_run_facts(const ReportRequest& request, const detail::RunFacts& run,
                     const detail::RunNetwork& network) {
  if (request.settings.empty()) return;
  const detail::RunLabels& labels = network.labels();
  const bool fits =
      run.way == labels.way && run.metric->has_cells == labels.has_alleles &&
      run.metric->statistic == labels.statistic &&
      (network.edge_count() == 0 || (run.metric->vectors == VectorKind::ranks) == network.is_ranked());
  if (fits) return;
  if (run.metric->statistic != Statistic::none) {
    throw Error(
        fmt::format("{}: it is of a run of komet {}, and {} is not, or has lost columns; give --settings the "
                    "--report of that run",
                    request.settings.native(), run.metric->name, request.run.native()));
  }
  throw Error(
      fmt::format("{}: it is of a {}-way {} run, and {} is not; give --settings the --report of that run",
                  request.settings.native(), run.way, run.metric->title, request.run.native()));
}

void check_options(const ReportRequest& request, Statistic statistic) {
  if (request.region && statistic != Statistic::correlation) {
    throw UsageError(
        fmt::format("--region chooses the map of LD, and {} is not a result of komet ld, with its "
                    "columns r and n; leave the option out",
                    request.run.native()));
  }
  if (!request.fdr_table.empty() && statistic == Statistic::interaction)
    throw UsageError("--fdr-table: a result of komet epistasis has no such table; leave the option out");
  if (!request.carriers.empty() && statistic != Statistic::none)
    throw UsageError("--carriers: only the blocs of CCC and DUO have carriers; leave the option out");
}

std::optional<detail::MappedRegion> region_to_map(const ReportRequest& request,
                                                  const detail::RunNetwork& network) {
  if (network.labels().statistic != Statistic::correlation) return std::nullopt;
  if (!request.region) return default_region(network);
  return find_region(network, {request.region->chromosome, request.region->from, request.region->to});
}

void complete(const ReportRequest& request, const detail::RunNetwork& network,
              detail::ReportContents& contents) {
  if (request.settings.empty() && network.manifest()) contents.run = run_facts_of(*network.manifest());
  const detail::RunFacts& run = contents.run;
  const std::string name = request.run == "-" ? "standard input" : request.run.native();
  const std::string& input = run.input.empty() ? name : run.input;
  if (const Statistic statistic = network.labels().statistic; statistic != Statistic::none) {
    contents.title = fmt::format(
        "{} in {}", std::ranges::find(metric_list, statistic, &MetricInfo::statistic)->title, input);
  } else if (run.metric != nullptr) {
    contents.title = fmt::format("{} network of {}", run.metric->title, input);
  }
  if (request.title) contents.title = *request.title;
  contents.subtitle = run.scope.empty() ? name : run.scope;
  if (!request.threshold) return;
  contents.subtitle += fmt::format("; only the values above {}", *request.threshold);
  follow_threshold(contents.fdr, network, *request.threshold);
}

/// Blocs go by their numbers, which mean others in another network.
void check_carriers(const ReportRequest& request, const detail::ReportContents& contents,
                    const std::vector<Bloc>& blocs) {
  for (const detail::CarrierRow& row : contents.carriers) {
    if (row.bloc >= 1 && row.bloc <= std::ssize(blocs) && std::ssize(blocs[row.bloc - 1].nodes) == row.nodes)
      continue;
    throw Error(
        fmt::format("{}: its bloc {} is not that of {}; count the carriers of this network's blocs, at the "
                    "same --threshold",
                    request.carriers.native(), row.bloc, request.run.native()));
  }
}

}  // namespace

void write_report(const ReportRequest& request) {
  if (const std::string extension = to_lower(request.output.extension().native());
      extension == ".pdf" || extension == ".svg" || extension == ".png" || extension == ".tsv" ||
      extension == ".json") {
    throw UsageError(fmt::format("-o {}: the report is a web page; name a .html", request.output.native()));
  }
  if (std::isnan(request.threshold.value_or(0))) throw UsageError("--threshold: give a number");
  if (request.region && request.region->from > request.region->to)
    throw UsageError("--region: it ends before it starts; give the lower position first");
  detail::OutputFiles outputs({request.run, detail::ranking_file_of(request.run), request.fdr_table,
                               request.settings, request.carriers});
  detail::OutputFile& output = outputs.add(request.output);
  detail::ReportContents contents = read_extras(request);
  const detail::RunNetwork network(request.run,
                                   {request.threshold, true, detail::scratch_folder_for(output)});
  check_run_facts(request, contents.run, network);
  check_options(request, network.labels().statistic);
  check_carriers(request, contents, network.blocs());
  contents.region = region_to_map(request, network);
  complete(request, network, contents);
  write_text(output, report_page(network, contents));
  outputs.commit();
}

}  // namespace komet
