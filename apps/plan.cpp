#include <algorithm>
#include <memory>
#include <optional>

#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/help_text.hpp>
#include <komet/apps/common/input_options.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/apps/similarity/command.hpp>
#include <komet/comm/runtime.hpp>
#include <komet/core/block_source.hpp>
#include <komet/io/process.hpp>
#include <komet/io/text.hpp>
#include <komet/metrics/check_settings.hpp>
#include <komet/run/output.hpp>
#include <komet/run/tools/plan.hpp>

namespace komet::app {
namespace {

struct PlanCommand : PlanRequest {
  DataRequest data;  ///< Its path is empty if the sizes are given.
  Search search;
  std::optional<int> threads;
};

std::string grid_text(const Grid& grid) {
  return fmt::format("{},{},{}", grid.vectors, grid.fields, grid.replicas);
}

std::string model_lines(const PlanRequest& request, const Plan& plan) {
  const Forecast& model = plan.asked;
  std::string text;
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

void plan_by_sizes(const PlanCommand& command) {
  const Search& search = command.search;
  if (!search.thresholds.empty() || search.top || search.neighbors || search.pair_filters != PairFilters() ||
      command.data.reading.filters != Filters() || command.data.reading.transpose) {
    throw UsageError(
        "--threshold, --top, --neighbors, --transpose and the filters need an input; give one, or leave them "
        "out");
  }
  print_output(fmt::format("komet plan {}: a model, not a measurement\n{}", info_of(command.metric).name,
                           model_lines(command, plan_job(command))));
}

std::string trial_lines(const PlanCommand& command, const SearchPlan& planned) {
  if (!planned.trial) return "";
  const Estimate& trial = *planned.trial;
  std::string text = summary_line(
      "trial", fmt::format("on {} of the vectors, on this machine{}", count_text(trial.trial_vectors),
                           command.comparisons_per_second > 0
                               ? ""
                               : fmt::format(": --rate {:.2e}", planned.request.comparisons_per_second)));
  return text + summary_line("output",
                             fmt::format("{}: {} in a store, or {} as text", rows_text(command.search, trial),
                                         size_text(trial.bytes), size_text(planned.text_bytes)));
}

void plan_by_input(PlanCommand command, const Communicator& world) {
  DataRequest& data = command.data;
  data.metric = command.metric;
  data.double_precision = command.double_precision;
  data.ranks = world;
  if (command.vectors > 0) data.reading.vectors = command.vectors;
  if (command.samples > 0) data.reading.samples = command.samples;
  Search& search = command.search;
  search.way = command.way;
  check_settings(command.metric,
                 {.thresholds = search.thresholds,
                  .top = search.top,
                  .window = search.pair_filters.window,
                  .neighbors = search.neighbors},
                 {}, search.way);
  check_printing_spares(data.path);
  std::ranges::for_each(data.reading.further_inputs, check_printing_spares);

  const Runtime runtime(command.threads, world);
  const Dataset dataset = open_dataset(data);
  const SearchPlan planned = plan_search(dataset, search, command);
  if (world.rank() > 0) return;
  const InputSummary input = dataset.summary();
  print_output(printable(fmt::format("komet plan {} {}: a model, not a measurement\n",
                                     info_of(command.metric).name, input_name(data.path, data.reading)) +
                         summary_line("read", input.text()) + note_lines(input.notes) +
                         model_lines(planned.request, planned.plan) + trial_lines(command, planned)));
}

void add_job_options(const Section& add, PlanCommand& request) {
  add.value("METRIC", "", metric_names(), [&](Text text) { request.metric = metric_named(text); });
  add.inputs("What the search is to read, for its sizes and a trial", request.data.path,
             request.data.reading.further_inputs, false);
  add.value("--vectors", "N", "Required without an input, and for CoMet's binary input",
            [&](Text text) { request.vectors = parse_count(text, 2, max_vectors(2)); });
  add.value("--samples", "M", "Likewise",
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
  add.value("--rate", "R", "One rank's comparisons a second. Default: by a trial on the input",
            [&](Text text) {
              request.comparisons_per_second = parse_number(text);
              if (request.comparisons_per_second < 1)
                throw UsageError("'" + text + "' is not a rate such as 3e11");
            });
  add.value("--link", "SIZE", "What each rank can receive in a second. Default: 1G",
            [&](Text text) { request.link_bytes_per_second = static_cast<double>(parse_size(text)); });
  add.value("--disk", "SIZE", "What each rank can read in a second. Default: 1G",
            [&](Text text) { request.read_bytes_per_second = static_cast<double>(parse_size(text)); });
  add.value("--memory", "SIZE", "For each rank. Default: most of what this process may use",
            [&](Text text) { request.memory = parse_size(text); });
  add.value("--gpu-memory", "SIZE", "Each rank has a GPU with so much. Default: ranks on CPUs",
            [&](Text text) { request.card_memory = parse_size(text); });
  add.value("--grid", "V,F,R", "Default: as a run would choose",
            [&](Text text) { request.grid = parse_grid(text); });
}

void add_trial_options(const Section& add, PlanCommand& command) {
  Search& search = command.search;
  DataRequest& data = command.data;
  add.value("--threshold", "T", "Keep the values above T, or above a list by class",
            [&](Text text) { search.thresholds = parse_numbers(text); });
  add.value("--top", "K", "Keep the K largest values", [&](Text text) { search.top = parse_count(text, 1); });
  add.value("--neighbors", "K", "Keep each vector's K most similar others",
            [&](Text text) { search.neighbors = parse_count(text, 1); });
  add.value("--quantile", "Q", "For DUO. Default: 1/4",
            [&](Text text) { data.quantiles.share = parse_number(text); });
  add.either<Middle, Middle>("--middle", "For DUO. Default: neutral", data.quantiles.middle,
                             {"missing", Middle::missing}, {"neutral", Middle::neutral});
  add.either<bool, bool>("--normalize", "For DUO. Default: depth", data.reading.normalize, {"depth", true},
                         {"none", false});
  add_group_options(add, "For epistasis: cases and controls. Default: the .fam's status", search.status);
  add.threads(command.threads);

  const Section reading = add.section("Reading");
  reading.flag("--na-as-zero", "For PS: read a missing cell as 0", data.reading.na_as_zero);
  reading.flag("--proportions", "For PS: divide each vector by its sum", data.reading.proportions);
  add_input_options(reading, data.reading, false);
  const Section pairs = add.section("Filters on pairs and triples");
  pairs.value("--min-shared", "N", "With fewer samples in common, a value is undefined. Default: half",
              [&](Text text) { search.least_shared = parse_count(text, 1); });
  add_pair_filters(pairs, search.pair_filters);
}

}  // namespace

void add_plan_command(Program& program) {
  const auto request = std::make_shared<PlanCommand>();
  const Action action = [request](const Communicator& world) {
    if (request->data.path.empty()) return plan_by_sizes(*request);
    plan_by_input(*request, world);
  };
  // A trial runs where the search would.
  const Section add =
      program.add_command("plan", "Model a large run's grid, memory, traffic and time", help::plan, action,
                          [request] { return request->data.path.empty() ? Needs() : card_if_any(); });
  add_job_options(add.section("Job"), *request);
  add_machine_options(add.section("Machine"), *request);
  add_trial_options(add.section("Trial on an input (as in a search)"), *request);
}

}  // namespace komet::app
