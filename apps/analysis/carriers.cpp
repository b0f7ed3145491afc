#include <memory>

#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/input_options.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/comm/runtime.hpp>
#include <komet/io/text.hpp>
#include <komet/run/tools/carriers.hpp>

namespace komet::app {
namespace {

constexpr const char* carriers_examples = R"(Examples:
  komet carriers blocs.tsv cohort.vcf.gz --groups samples.csv --reference control
  komet carriers blocs.tsv cohort.bed --groups cohort.fam --group-column 6 -o carriers.tsv)";

struct CarriersCommand : CarriersRequest, RunOptions {};

std::string summary_of(const CarriersOutcome& outcome) {
  if (outcome.blocs == 0) return summary_line("blocs", "none to test");
  const GroupSummary& groups = outcome.groups;
  std::string text = summary_line("groups", groups.description);
  if (!outcome.ranked.empty()) text += summary_line("ranked", outcome.ranked);
  text +=
      summary_line("read", outcome.input.text()) + note_lines(outcome.input.notes) + note_lines(groups.notes);
  if (!groups.ungrouped.empty()) text += summary_line("note", groups.ungrouped + "; they were left out");
  return text + summary_line("blocs", fmt::format("{} tested, {} with a q-value of at most 0.05",
                                                  count_text(outcome.blocs), count_text(outcome.differing)));
}

void carry_out(const CarriersCommand& command) {
  const Runtime runtime(command.threads);
  const CarriersOutcome outcome = compare_carriers(command);
  if (!command.quiet) print_message("komet carriers " + command.blocs.native() + "\n" + summary_of(outcome));
}

}  // namespace

void add_carriers_command(Program& program) {
  const auto kept = std::make_shared<CarriersCommand>();
  CarriersCommand& request = *kept;
  const Section add =
      program.add_command("carriers", "Count who carries each bloc, and compare groups", carriers_examples,
                          [kept](const Communicator& /*world*/) { carry_out(*kept); });
  add.path("BLOCS", "", "What komet network wrote", request.blocs);
  add.inputs("The inputs of the CCC or DUO run, or other samples with the same labels", request.input,
             request.reading.further_inputs);
  add.path("-o,--output", "FILE", "A row for each bloc and group. Default: standard output", request.output);
  add_group_options(add, "A table of the samples and their groups; required", request.sheet);
  add.value("--reference", "GROUP", "Compare each group with this one. Default: with all the others",
            [&](Text text) { request.reference = text; });
  add.value("--missing-nodes", "F",
            "Leave out a sample uncalled at more than this share of a bloc. Default: 0.05", [&](Text text) {
              request.most_missing = parse_number(text);
              if (request.most_missing < 0 || request.most_missing > 1) {
                throw UsageError(fmt::format("'{}' is not from 0 to 1", text));
              }
            });
  add.value("--quantile", "Q", "For DUO's blocs, if they do not name the run's. Default: 1/4",
            [&](Text text) { request.quantile = parse_number(text); });
  add.either<std::optional<bool>, bool>("--normalize", "Likewise. Default: depth", request.normalize,
                                        {"depth", true}, {"none", false});
  add.threads(request.threads);
  add.flag("-q,--quiet", "No summary", request.quiet);
  add_input_options(add.section("Reading"), request.reading);
}

}  // namespace komet::app
