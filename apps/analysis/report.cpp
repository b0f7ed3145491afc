#include <memory>
#include <string_view>

#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/core/error.hpp>
#include <komet/run/tools/report.hpp>

namespace komet::app {
namespace {

constexpr const char* report_examples = R"(Examples:
  komet ccc cohort.bed --fdr 0.05 -o edges.tsv --fdr-table fdr.tsv --report run.json
  komet report edges.tsv --fdr-table fdr.tsv --settings run.json -o report.html
  komet report ld.tsv --region 21:15,000,000-16,000,000 -o ld.html
  komet report interactions.tsv --settings run.json -o epistasis.html)";

struct ReportCommand : ReportRequest, RunOptions {};

/// A chromosome's name may have colons and dashes of its own.
ReportRegion parse_region(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const bool has_name = colon != std::string_view::npos;
  const std::string_view ends = text.substr(has_name ? colon + 1 : 0);
  const std::size_t dash = ends.find('-');
  if (colon == 0 || dash == 0 || dash == std::string_view::npos || dash + 1 == ends.size())
    throw UsageError(fmt::format("'{}' is not CHR:FROM-TO, such as 21:15000000-16000000", text));
  return {std::string(text.substr(0, has_name ? colon : 0)), parse_position(ends.substr(0, dash)),
          parse_position(ends.substr(dash + 1))};
}

void carry_out(const ReportCommand& command) {
  write_report(command);
  if (!command.quiet && command.output != "-")
    print_message("wrote " + command.output.native() + "; open it in a browser\n");
}

}  // namespace

void add_report_command(Program& program) {
  const auto kept = std::make_shared<ReportCommand>();
  ReportCommand& request = *kept;
  const Section add =
      program.add_command("report", "Draw a result and its blocs, on one self-contained web page",
                          report_examples, [kept](const Communicator& /*world*/) { carry_out(*kept); });
  add.path("RUN", "", "A text result or a .komet store; - is standard input", request.run);
  add.path("-o,--output", "FILE", "The page, as .html. Default: standard output", request.output);
  add.path("--fdr-table", "FILE", "What the run's --fdr-table wrote", request.fdr_table);
  add.path("--settings", "FILE", "What the run's --report wrote", request.settings);
  add.path("--carriers", "FILE", "What komet carriers wrote", request.carriers);
  add.value("--threshold", "T", "Use only the rows with a value above T",
            [&](Text text) { request.threshold = parse_number(text); });
  add.value("--region", "CHR:FROM-TO", "For LD, the region to map. Default: around the largest bloc",
            [&](Text text) { request.region = parse_region(text); });
  add.value("--title", "TEXT", "The page's heading", [&](Text text) { request.title = text; });
  add.flag("-q,--quiet", "Do not say what was written", request.quiet);
}

}  // namespace komet::app
