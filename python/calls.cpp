#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <komet/apps/eigen/pca.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/similarity/command.hpp>
#include <komet/apps/view.hpp>
#include <komet/core/machine.hpp>
#include <komet/core/stopwatch.hpp>
#include <komet/io/text.hpp>
#include <komet/python/calls.hpp>
#include <komet/run/tools/distances.hpp>

namespace komet::python {
namespace {

/// One subcommand, as the program declares it. Parsing fills in its member here, and does no more.
struct Parser {
  explicit Parser(const std::string& command) {
    if (command == "pca") {
      add_pca_command(program, [this](const app::PcaCommand& parsed, const Communicator&) { pca = parsed; });
    } else if (command == "view") {
      add_view_command(program, [this](const app::ViewCommand& parsed) { view = parsed; });
    } else {
      add_search_command(program, info_of(metric_named(command)),
                         [this](const app::SearchCommand& parsed, const Communicator&) { search = parsed; });
    }
  }

  explicit Parser(const Request& request) : Parser(request.command) {
    // The inputs are set apart, since a name may look like an option.
    std::vector<const char*> words{"komet", request.command.c_str(), "input"};
    for (const std::string& word : request.options) words.push_back(word.c_str());
    program.parse(static_cast<int>(words.size()), words.data()).action({});
  }

  app::Program program{"komet", "", ""};
  app::SearchCommand search;
  app::PcaCommand pca;
  app::ViewCommand view;
};

void set_inputs(const Request& request, std::filesystem::path& path, InputOptions& reading) {
  path = request.inputs.at(0);
  reading.further_inputs.assign(request.inputs.begin() + 1, request.inputs.end());
  if (!request.table) return;
  if (reading.format) throw UsageError("--format is for files; leave it out");
  reading.format = Format::held;
  reading.held = request.table;
}

/// Starts Kokkos on this thread, or starts it again for other threads or in the child of a fork.
void use_threads(std::optional<int> asked) {
  // Never destroyed, since that would be on another thread, and perhaps during a call.
  static auto& runtime = *new std::optional<Runtime>();
  static int started = 0;
  thread_local bool is_started_here = false;

  if (runtime && !this_build().can_restart) {
    if (!asked || asked == started) return;
    throw UsageError(
        fmt::format("--threads {}: Kokkos {} starts once in a process, and has started with {}; give "
                    "the number in the first call",
                    *asked, this_build().kokkos_version, counted(started, "thread")));
  }
  const int threads = asked.value_or(this_allowance().threads);
  if (runtime && is_started_here && threads == started) return;
  runtime.emplace(threads);
  started = threads;
  is_started_here = true;
}

app::SearchCommand start_search(const Request& request) {
  app::SearchCommand command = Parser(request).search;
  set_inputs(request, command.data.path, command.data.reading);
  if (Ld* const ld = std::get_if<Ld>(&command.data.metric)) ld->covariates = request.covariates;
  if (Epistasis* const test = std::get_if<Epistasis>(&command.data.metric)) test->status = request.status;
  use_threads(command.threads);
  return command;
}

/// The memory that records may take. By default it leaves enough for the search, and for their columns.
class Room {
 public:
  Room(std::optional<Index> asked, Index free_memory, std::string_view way_out)
      : bytes_(static_cast<double>(asked.value_or(free_memory / 3))), way_out_(way_out) {}

  [[nodiscard]] bool holds(double rows) const { return rows * sizeof(Record) <= bytes_; }

  void check(double rows, std::string_view how_sure) const {
    if (holds(rows)) return;
    throw TooLarge(fmt::format("{}{} rows would take {} of memory, and the limit is {}; {}", how_sure,
                               count_text(rows), size_text(rows * sizeof(Record)), size_text(bytes_),
                               way_out_));
  }

  [[nodiscard]] ResultSink sink_into(Rows& rows, const Watch& watch) const {
    return [*this, &rows, &watch](std::span<const Record> records) {
      watch.heed();
      check(static_cast<double>(rows.records.size() + records.size()), "at least ");
      rows.records.insert(rows.records.end(), records.begin(), records.end());
    };
  }

 private:
  double bytes_;
  std::string_view way_out_;
};

/// Where nothing selects, a trial tells the number of rows well.
void refuse_early(const Dataset& data, const app::SearchCommand& command, const Room& room) {
  const Search& search = command.search;
  const MetricInfo& metric = info_of(command.data.metric);
  if (!search.thresholds.empty() || search.top || search.neighbors || search.fdr.target ||
      search.pair_filters != PairFilters() || metric.statistic == Statistic::interaction) {
    return;
  }
  double most = 1;
  for (int member = 0; member < search.way; ++member)
    most *= static_cast<double>(data.vector_count() - member) / (member + 1) * (metric.has_cells ? 2 : 1);
  // An estimate must pass the limit by this factor.
  constexpr double margin = 2;
  if (room.holds(most / margin)) return;
  const Estimate likely = estimate(data, search);
  if (!likely.is_at_most && !room.holds(likely.rows / margin)) room.check(likely.rows, "about ");
}

Outcome search_into(Rows& rows, app::SearchCommand& command, Index free_memory, Watch& watch) {
  const Room room(
      command.output.max_output, free_memory,
      "keep fewer with --threshold or --top, write them to a file with --output, or raise --max-output");
  command.output.path.clear();
  command.output.records = room.sink_into(rows, watch);
  const Stopwatch opening;
  const Dataset data = open_dataset(command.data, watch.observer());
  command.output.seconds_before = opening.seconds();
  refuse_early(data, command, room);
  Outcome outcome = run(data, command.search, command.output, watch.observer());
  if (!command.search.top) rows.sort(watch);
  rows.labels = data.labels();
  return outcome;
}

/// A store of a ranking or of neighbours is given more candidates than it has rows.
Index rows_written(const app::SearchCommand& command, const Outcome& outcome) {
  const bool is_whole =
      outcome.store && outcome.store->done_before + outcome.store->done_now == outcome.store->units;
  return is_whole && (command.search.top || command.search.neighbors)
             ? Store(command.output.path).record_count()
             : outcome.summary.records;
}

}  // namespace

std::vector<app::ListedOption> options_of(const std::string& command) {
  return Parser(command).program.options_of(command);
}

Rows search(const Request& request, Watch& watch) {
  app::SearchCommand command = start_search(request);
  Rows rows{.metric = &info_of(command.data.metric),
            .double_precision = command.data.double_precision,
            .neighbors = command.search.neighbors};
  const Outcome outcome = request.has_output
                              ? run(command.data, command.search, command.output, watch.observer())
                              : search_into(rows, command, request.free_memory, watch);
  rows.covariates = outcome.covariates;
  rows.columns = outcome.columns;
  rows.count = request.has_output ? rows_written(command, outcome) : std::ssize(rows.records);
  rows.summary = closing_summary(command, outcome);
  rows.notes = outcome.input.notes;
  rows.warning = outcome.warning;
  return rows;
}

Distances pair_distances(const Request& request, Watch& watch) {
  const app::SearchCommand command = start_search(request);
  const Dataset data = open_dataset(command.data, watch.observer());
  const Index vectors = data.vector_count();
  const double bytes = static_cast<double>(vectors) * static_cast<double>(vectors - 1) / 2 * sizeof(double);
  if (bytes > 0.75 * static_cast<double>(request.free_memory)) {
    throw TooLarge(fmt::format(
        "the distances of {} would take {} of memory, and {} is free; keep the near pairs with komet ps "
        "--neighbors or --threshold",
        counted(vectors, "vector"), size_text(bytes), size_text(static_cast<double>(request.free_memory))));
  }
  const auto count = static_cast<std::size_t>(vectors * (vectors - 1) / 2);
  Distances distances{std::make_unique_for_overwrite<double[]>(count), count};
  komet::pair_distances(data, {distances.values.get(), count}, command.search, watch.observer());
  return distances;
}

Components find_components(const Request& request, Watch& watch) {
  app::PcaCommand command = Parser(request).pca;
  set_inputs(request, command.input, command.reading);
  command.writes_files = request.has_output;
  use_threads(command.threads);
  Components found{run_pca(command, {}, watch.observer()), ""};
  found.summary = app::pca_summary(command, found.outcome);
  return found;
}

Rows read_store(const Request& request, const Watch& watch) {
  const app::ViewCommand command = Parser(request).view;
  const std::filesystem::path& folder = request.inputs.at(0);
  const Store store(folder);
  const Room room(command.max_output, request.free_memory,
                  "choose fewer with --threshold or --region, or raise --max-output");
  if (command.choice == RowChoice()) room.check(static_cast<double>(store.record_count()), "");
  Rows rows{.metric = &store.metric(),
            .double_precision = store.is_double_precision(),
            .covariates = store.covariate_count(),
            .neighbors = store.neighbors(),
            .labels = store.labels()};
  rows.columns = store.columns(rows.labels);
  // A region leaves a vector other rows than those of its nearest.
  if (!command.choice.chromosomes.empty()) rows.neighbors.reset();
  rows.warning = store.read(room.sink_into(rows, watch), command.choice);
  if (!store.top()) rows.sort(watch);
  rows.count = std::ssize(rows.records);
  rows.summary = fmt::format("komet {}, from {}\n", store.metric().name, folder.native()) +
                 app::summary_line("vectors", count_text(std::ssize(rows.labels.ids)));
  return rows;
}

}  // namespace komet::python
