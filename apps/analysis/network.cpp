#include <memory>

#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/progress_bar.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/io/text.hpp>
#include <komet/run/tools/network.hpp>

namespace komet::app {
namespace {

constexpr const char* network_examples = R"(Examples:
  komet network edges.tsv -o blocs.tsv
  komet network run.komet -o blocs.tsv --bloc-table sizes.tsv --export network.graphml
  komet network ld.tsv --threshold 0.8 --bloc-table spans.tsv -o blocs.tsv
  komet ccc cohort.bed --threshold 0.7 | komet network - --threshold 0.75)";

struct NetworkCommand : NetworkRequest, RunOptions {};

void carry_out(const NetworkCommand& command) {
  ProgressBar bar(!command.quiet);
  const NetworkOutcome network = write_network(command, {.progress = std::ref(bar)});
  if (!network.warning.empty()) print_message("komet: " + network.warning + "\n");
  if (command.quiet) return;
  print_message(
      fmt::format("komet network {}\n  network  {} among {}\n  blocs    {}{}\n", command.run.native(),
                  counted(network.edges, network.way == 3 ? "triple" : "edge"),
                  counted(network.nodes, "node"), count_text(network.blocs),
                  network.blocs == 0 ? "" : ", the largest of " + counted(network.largest_bloc, "node")));
}

}  // namespace

void add_network_command(Program& program) {
  const auto kept = std::make_shared<NetworkCommand>();
  NetworkCommand& request = *kept;
  const Section add =
      program.add_command("network", "Find the blocs of a result: its connected components", network_examples,
                          [kept](const Communicator& /*world*/) { carry_out(*kept); });
  add.path("RUN", "", "A text result or a .komet store; - is standard input", request.run);
  add.path("-o,--output", "FILE", "A row for each node: bloc, id, allele. Default: standard output",
           request.output);
  add.path("--bloc-table", "FILE", "A row for each bloc: its size, density and span", request.bloc_table);
  add.values("--export", "FILE", "The network as .graphml, .gml or MCL's .abc; may be repeated",
             request.exports);
  add.value("--threshold", "T", "Use only the rows with a value above T",
            [&](Text text) { request.threshold = parse_number(text); });
  add.flag("-q,--quiet", "No summary", request.quiet);
}

}  // namespace komet::app
