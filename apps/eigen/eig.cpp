#include <memory>

#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/comm/runtime.hpp>
#include <komet/io/text.hpp>
#include <komet/run/tools/eig.hpp>

namespace komet::app {
namespace {

constexpr const char* eig_examples = R"(Examples:
  komet eig A.mtx                                       all the eigenvalues
  komet eig H.mtx S.mtx --smallest 10 --vectors x.npy   H x = lambda S x
  mpiexec -n 4 komet eig A.npy --largest 20 --vectors x.mtx)";

struct EigCommand : EigRequest, RunOptions {};

Range parse_indices(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos)
    throw UsageError(fmt::format("'{}' is not two numbers such as 5,12", text));
  const Index first = parse_count(text.substr(0, comma), 1);
  return {first - 1, parse_count(text.substr(comma + 1), first)};
}

void carry_out(const EigCommand& command, const Communicator& world) {
  const Runtime runtime(command.threads, world);
  const EigOutcome outcome = solve_eigenproblem(command, world);
  if (command.quiet || world.rank() > 0) return;
  print_message(fmt::format(
      "komet eig: {} of {} {} in {}, by the {} route, in {} {} precision\n", outcome.found, outcome.order,
      command.vectors.empty() ? "eigenvalues" : "eigenpairs", duration_text(outcome.seconds),
      outcome.route == EigenRoute::one_stage ? "one-stage" : "two-stage",
      outcome.is_complex ? "complex" : "real", command.single ? "single" : "double"));
}

}  // namespace

void add_eig_command(Program& program) {
  const auto kept = std::make_shared<EigCommand>();
  EigCommand& request = *kept;
  const Section add = program.add_command(
      "eig", "Solve a dense symmetric or Hermitian eigenproblem", eig_examples,
      [kept](const Communicator& world) { carry_out(*kept, world); }, card_if_any);
  add.values("MATRICES", "", "A, or A and B for A x = lambda B x: Matrix Market or .npy", request.matrices);
  add.path("-o,--output", "FILE", "The eigenvalues, ascending. Default: standard output", request.output);
  add.path("--vectors", "FILE", "The eigenvectors, as columns: .npy, .mtx or .tsv", request.vectors);
  add.value("--largest", "K", "Only the K largest",
            [&](Text text) { request.largest = parse_count(text, 1); });
  add.value("--smallest", "K", "Only the K smallest",
            [&](Text text) { request.smallest = parse_count(text, 1); });
  add.value("--indices", "FIRST,LAST", "Only these, where 1 is the smallest",
            [&](Text text) { request.indices = parse_indices(text); });
  add.either<bool, bool>("--precision", "Default: double", request.single, {"single", true},
                         {"double", false});
  add.either<std::optional<EigenRoute>, EigenRoute>("--route", "To tridiagonal form. Default: the faster",
                                                    request.route, {"one-stage", EigenRoute::one_stage},
                                                    {"two-stage", EigenRoute::two_stage});
  add.threads(request.threads);
  add.flag("-q,--quiet", "No summary", request.quiet);
}

}  // namespace komet::app
