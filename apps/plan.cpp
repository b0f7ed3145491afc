#include <memory>

#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/help_text.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/core/block_source.hpp>
#include <komet/io/process.hpp>
#include <komet/io/text.hpp>
#include <komet/run/output.hpp>
#include <komet/run/tools/plan.hpp>

namespace komet::app {
namespace {

std::string grid_text(const Grid& grid) {
  return fmt::format("{},{},{}", grid.vectors, grid.fields, grid.replicas);
}

std::string plan_text(const PlanRequest& request) {
  const Plan plan = plan_job(request);
  const Forecast& model = plan.asked;
  std::string text = fmt::format("komet plan {}: a model, not a measurement\n", info_of(request.metric).name);
  const auto line = [&](std::string_view name, std::string_view value) { text += summary_line(name, value); };
  line("job", fmt::format("{} of {} vectors of {} samples: {:.2e} comparisons, {} of input",
                          request.way == 2 ? "pairs" : "triples", count_text(request.vectors),
                          count_text(request.samples), model.comparisons, size_text(plan.input_bytes)));
  line("grid", fmt::format("{} on {}", grid_text(model.grid), counted(request.ranks, "rank")));
  line("units", fmt::format("{} from {}; {} a rank, in steps of {} vectors", count_text(model.units),
                            counted(plan.blocks, "block"), count_text(model.units_per_rank),
                            count_text(model.step_vectors)));
  line("memory", fmt::format("{} a rank; its own {} of the input is {}", size_text(model.memory_bytes),
                             size_text(model.share_bytes), model.keeps_share ? "kept" : "read as needed"));
  line("traffic", fmt::format("a rank reads {}, receives {} of blocks, and sums {} of tiles",
                              size_text(model.read_bytes), size_text(model.received_bytes),
                              size_text(model.summed_bytes)));
  line("time", fmt::format("{}: {} comparing, {} reading, {} waiting", duration_text(model.seconds()),
                           duration_text(model.compare_seconds), duration_text(model.read_seconds),
                           duration_text(model.wait_seconds)));
  if (const Forecast& best = plan.best; best.seconds() < 0.9 * model.seconds()) {
    line("hint", fmt::format("--grid {} would take {}", grid_text(best.grid), duration_text(best.seconds())));
  }
  return text;
}

void add_job_options(const Section& add, PlanRequest& request) {
  add.value("METRIC", "", metric_names(), [&](Text text) { request.metric = metric_named(text); });
  add.value("--vectors", "N", "Required",
            [&](Text text) { request.vectors = parse_count(text, 2, max_vectors(2)); });
  add.value("--samples", "M", "Required",
            [&](Text text) { request.samples = parse_count(text, 1, max_samples); });
  add.either<int, int>("--way", "Pairs or triples. Default: 2", request.way, {"2", 2}, {"3", 3});
  add.either<bool, bool>("--precision", "For PS. Default: single", request.double_precision,
                         {"single", false}, {"double", true});
  add.value("--blocks", "N", "Default: as a new store has",
            [&](Text text) { request.blocks = parse_count(text, 1, most_blocks); });
}

void add_machine_options(const Section& add, PlanRequest& request) {
  add.value("--ranks", "N", "Default: 1",
            [&](Text text) { request.ranks = static_cast<int>(parse_count(text, 1, 10'000'000)); });
  add.value("--rate", "R", "Required: one rank's comparisons a second, from a run's summary", [&](Text text) {
    request.comparisons_per_second = parse_number(text);
    if (request.comparisons_per_second < 1) throw UsageError("'" + text + "' is not a rate such as 3e11");
  });
  add.value("--link", "SIZE", "What each rank can receive in a second. Default: 1G",
            [&](Text text) { request.link_bytes_per_second = static_cast<double>(parse_size(text)); });
  add.value("--disk", "SIZE", "What each rank can read in a second. Default: 1G",
            [&](Text text) { request.read_bytes_per_second = static_cast<double>(parse_size(text)); });
  add.value("--memory", "SIZE", "For each rank. Default: most of what this process may use",
            [&](Text text) { request.memory = parse_size(text); });
  add.value("--grid", "V,F,R", "Default: as a run would choose",
            [&](Text text) { request.grid = parse_grid(text); });
}

}  // namespace

void add_plan_command(Program& program) {
  const auto request = std::make_shared<PlanRequest>();
  const Section add =
      program.add_command("plan", "Model a large run's grid, memory, traffic and time", help::plan,
                          [request](const Communicator& /*world*/) { print_output(plan_text(*request)); });
  add_job_options(add.section("Job"), *request);
  add_machine_options(add.section("Machine"), *request);
}

}  // namespace komet::app
