#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/help_text.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/comm/runtime.hpp>
#include <komet/core/block_source.hpp>
#include <komet/io/text.hpp>
#include <komet/run/tools/generate.hpp>

namespace komet::app {
namespace {

struct GenerateCommand : GenerateRequest, RunOptions {};

void carry_out(const GenerateCommand& command) {
  const Runtime runtime(command.threads);
  for (const GeneratedInput& input : generate_inputs(command)) {
    if (command.quiet) continue;
    print_message(fmt::format("wrote {}: {} {} x {} {}\n", input.path.native(), count_text(input.vectors),
                              input.holds_genotypes ? "variants" : "rows", count_text(input.samples),
                              input.holds_genotypes ? "samples" : "columns"));
  }
}

}  // namespace

void add_generate_command(Program& program) {
  const auto kept = std::make_shared<GenerateCommand>();
  GenerateCommand& request = *kept;
  const Section add =
      program.add_command("generate", "Write synthetic inputs with planted similar pairs", help::generate,
                          [kept](const Communicator& /*world*/) { carry_out(*kept); });
  add.values("NAME", "", fmt::format("Any of: {}", fmt::join(workload_names(), " ")), request.names);
  add.path("-o,--output", "DIR", "The folder, made if need be. Default: this one", request.folder);
  add.value("--vectors", "N", "Variants or rows",
            [&](Text text) { request.vectors = parse_count(text, 1, max_samples); });
  add.value("--samples", "M", "Samples or columns",
            [&](Text text) { request.samples = parse_count(text, 1, max_samples); });
  add.value("--seed", "S", "Gives other data of the same kind",
            [&](Text text) { request.seed = parse_count(text, 0); });
  add.value("--missing", "F", "The share of missing calls or cells", [&](Text text) {
    request.missing = parse_number(text);
    if (*request.missing < 0 || *request.missing >= 1) {
      throw UsageError(fmt::format("'{}' is not at least 0 and below 1", text));
    }
  });
  add.threads(request.threads);
  add.flag("-q,--quiet", "Do not list what was written", request.quiet);
}

}  // namespace komet::app
