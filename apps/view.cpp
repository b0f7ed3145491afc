#include <memory>

#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/help_text.hpp>
#include <komet/apps/common/input_options.hpp>
#include <komet/apps/common/progress_bar.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/apps/view.hpp>
#include <komet/comm/runtime.hpp>
#include <komet/io/text.hpp>

namespace komet::app {
namespace {

std::string summary_of(const ViewRequest& request, const ViewOutcome& outcome) {
  std::string text = fmt::format(
      "komet view {}\n  {:9}{} compared, {} undefined\n  output   {} written to {}\n", request.store.native(),
      outcome.way == 2 ? "pairs" : "triples", count_text(outcome.compared), count_text(outcome.undefined),
      counted(outcome.rows, "row"), request.output == "-" ? "standard output" : request.output.native());
  if (request.choice != RowChoice())
    text += summary_line("chosen", "from the store's " + counted(outcome.stored_rows, "row"));
  if (!outcome.warning.empty()) text += summary_line("note", outcome.warning);
  if (outcome.cut_in_tie)
    text += "  note     the cut of --top fell inside a tie; the lowest indices were kept\n";
  return text;
}

void carry_out(const ViewCommand& command) {
  const Runtime runtime(command.threads);
  ProgressBar bar(!command.quiet);
  const ViewOutcome outcome = view_store(command, {.progress = std::ref(bar)});
  if (!command.quiet) {
    print_message(summary_of(command, outcome));
  } else if (!outcome.warning.empty()) {
    print_message("komet: " + outcome.warning + "\n");
  }
}

}  // namespace

void add_view_command(Program& program, const std::function<void(const ViewCommand&)>& action) {
  const auto request = std::make_shared<ViewCommand>();
  const auto places = std::make_shared<Filters>();
  const Action carry = [request, places, action](const Communicator& /*world*/) {
    request->choice.chromosomes = places->chromosomes;
    request->choice.from_bp = places->from_bp;
    request->choice.to_bp = places->to_bp;
    action(*request);
  };
  const Section add = program.add_command("view", "Write a .komet store as text", help::view, carry);
  add.path("RUN", "", "A .komet store", request->store);
  add.path("-o,--output", "FILE", "A .tsv or .tsv.gz. Default: standard output", request->output);
  add.path("--histogram", "FILE", "The counts of all values, if the search kept them", request->histogram);
  add.value("--max-output", "SIZE", "Refuse to write more. Default: most of the free disk",
            [&asked = *request](Text text) { asked.max_output = parse_size(text); });
  add.value("--memory", "SIZE", "For sorting; the rest goes to disk. Default: 64M",
            [&asked = *request](Text text) { asked.memory = parse_size(text); });
  add.threads(request->threads);
  add.flag("-q,--quiet", "No progress bar or summary", request->quiet);
  const Section choose = add.section("Rows (all of a row's vectors must lie in the place)");
  choose.value("--threshold", "T", "Keep the values above T, which is no lower than the search's",
               [&asked = *request](Text text) { asked.choice.threshold = parse_number(text); });
  add_place_filters(choose, *places);
}

void add_view_command(Program& program) {
  add_view_command(program, [](const ViewCommand& command) { carry_out(command); });
}

}  // namespace komet::app
