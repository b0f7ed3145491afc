#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/input_options.hpp>
#include <komet/apps/common/progress_bar.hpp>
#include <komet/apps/eigen/pca.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/comm/runtime.hpp>

namespace komet::app {
namespace {

constexpr const char* pca_examples = R"(Examples:
  komet pca cohort.bed --maf 0.05 -o pcs                       pcs.eigenvec, pcs.eigenval and pcs.svg
  komet pca cohort.vcf.gz --groups samples.csv -o pcs          the plot coloured by group
  komet pca otus.tsv --transpose --proportions -o ordination   principal coordinates of the columns)";

void carry_out(const PcaCommand& command, const Communicator& world) {
  const Runtime runtime(command.threads, world);
  const bool speaks = !command.quiet && world.rank() == 0;
  ProgressBar bar(speaks);
  const PcaOutcome outcome = run_pca(command, world, {.progress = std::ref(bar)});
  if (speaks) print_message(pca_summary(command, outcome));
}

}  // namespace

std::string pca_summary(const PcaRequest& request, const PcaOutcome& outcome) {
  const GroupSummary& groups = outcome.groups;
  const std::string& stem = request.stem.native();
  std::string text = "komet pca " + input_name(request.input, request.reading) + "\n" +
                     summary_line("read", outcome.input.text()) + summary_line("matrix", outcome.matrix) +
                     summary_line("method", outcome.method) + note_lines(outcome.input.notes);
  if (!groups.description.empty()) text += summary_line("groups", groups.description);
  text += note_lines(groups.notes);
  if (!groups.ungrouped.empty()) text += summary_line("note", groups.ungrouped + "; they are grey");

  const Index count = std::ssize(outcome.components.values);
  std::string shares;
  for (Index component = 0; component < std::min<Index>(count, 5); ++component) {
    shares += fmt::format("{}PC{} {:.1f}%", component > 0 ? ", " : "", component + 1,
                          100 * outcome.components.share(component));
  }
  text += summary_line("shares", shares);
  if (!request.writes_files) return text;
  text += summary_line("wrote", stem + ".eigenvec, .eigenval" + (count > 1 ? ", .svg" : ""));
  if (count == 1 && std::filesystem::exists(stem + ".svg"))
    text += summary_line("note", stem + ".svg is of an earlier run: one component makes no plot");
  return text;
}

void add_pca_command(Program& program, const PcaAction& action) {
  const auto kept = std::make_shared<PcaCommand>();
  PcaCommand& request = *kept;
  const Section add = program.add_command(
      "pca", "Principal components of genotypes, or coordinates of a table", pca_examples,
      [kept, action](const Communicator& world) { action(*kept, world); }, card_if_any);
  add.inputs("Genotypes, or a table or array of abundances; or several with the same samples", request.input,
             request.reading.further_inputs);
  add.path("-o,--output", "STEM", "Write STEM.eigenvec, STEM.eigenval and STEM.svg; required", request.stem);
  add.value("--components", "K", "Default: 10",
            [&](Text text) { request.components = parse_count(text, 1); });
  add_group_options(add, "A table of the samples and their groups, to colour the plot", request.sheet);
  add.flag("--all-chromosomes", "Keep X, Y and MT, or 23, 24 and 26", request.all_chromosomes);
  add.either<std::optional<PcaMethod>, PcaMethod>(
      "--method", "Form the samples' matrix, or stream the calls. Default: the faster", request.method,
      {"exact", PcaMethod::exact}, {"streamed", PcaMethod::streamed});
  add.value("--memory", "SIZE", "For each rank, such as 8G. Default: its share of what it may use",
            [&](Text text) { request.memory = parse_size(text); });
  add.threads(request.threads);
  add.flag("-q,--quiet", "No progress or summary", request.quiet);
  const Section reading = add.section("Reading");
  reading.flag("--genotypes", "A table's cells are 0, 1 or 2 copies of an allele", request.genotypes);
  reading.flag("--na-as-zero", "Read a missing abundance as 0", request.reading.na_as_zero);
  reading.flag("--proportions", "Divide each row of abundances by its sum", request.reading.proportions);
  add_input_options(reading, request.reading);
}

void add_pca_command(Program& program) {
  add_pca_command(program,
                  [](const PcaCommand& command, const Communicator& world) { carry_out(command, world); });
}

}  // namespace komet::app
