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
      (network.edge_count() == 0 || (run.metric->vectors == VectorKind::ranks) == network.is_ranked());
  if (fits) return;
  throw Error(
      fmt::format("{}: it is of a {}-way {} run, and {} is not; give --settings the --report of that run",
                  request.settings.native(), run.way, run.metric->title, request.run.native()));
}

void complete(const ReportRequest& request, const detail::RunNetwork& network,
              detail::ReportContents& contents) {
  if (request.settings.empty() && network.manifest()) contents.run = run_facts_of(*network.manifest());
  const detail::RunFacts& run = contents.run;
  const std::string name = request.run == "-" ? "standard input" : request.run.native();
  if (run.metric != nullptr)
    contents.title = fmt::format("{} network of {}", run.metric->title, run.input.empty() ? name : run.input);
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
  detail::OutputFiles outputs({request.run, detail::ranking_file_of(request.run), request.fdr_table,
                               request.settings, request.carriers});
  detail::OutputFile& output = outputs.add(request.output);
  detail::ReportContents contents = read_extras(request);
  const detail::RunNetwork network(request.run,
                                   {request.threshold, true, detail::scratch_folder_for(output)});
  check_run_facts(request, contents.run, network);
  check_carriers(request, contents, network.blocs());
  complete(request, network, contents);
  write_text(output, report_page(network, contents));
  outputs.commit();
}

}  // namespace komet
