#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <komet/apps/comet/help.hpp>
#include <komet/apps/comet/printing.hpp>
#include <komet/apps/commands.hpp>
#include <komet/apps/common/kernel_needs.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/comm/runtime.hpp>
#include <komet/core/stopwatch.hpp>
#include <komet/io/process.hpp>

namespace komet::app {
namespace comet {
namespace {

namespace tools = komet::comet;

void run_job(const Flags& flags, const Communicator& world) {
  const Stopwatch starting;
  const Runtime runtime(flags.threads, world, world.rank() >= flags.ranks());
  const double start_seconds = starting.seconds();
  tools::Listener listener{.warn = warn, .prints = flags.verbosity >= 1};
  if (flags.verbosity >= 2) listener.records = std::bind_front(print_records, std::cref(flags));
  if (flags.verbosity >= 3) listener.vector = std::bind_front(print_vector, std::cref(flags));
  tools::Totals totals = tools::genomics_metric(flags, world, listener);
  totals.setup_seconds += start_seconds;
  totals.total_seconds += start_seconds;
  if (world.rank() == 0 && listener.prints) print_summary(flags, totals);
}

void run_tool(const std::string& name, std::vector<std::string> words) {
  const auto expect = [&](std::size_t count, const char* usage) {
    const auto is_flag = [](const std::string& word) { return word.starts_with("--"); };
    if (words.size() == count && std::ranges::none_of(words, is_flag)) return;
    throw UsageError("usage: komet comet " + name + ' ' + usage);
  };
  if (name == "preprocess") {
    const InputOptions options{.half_calls_as_haploid = std::erase(words, "--half-calls-as-haploid") > 0,
                               .na_as_zero = std::erase(words, "--na-as-zero") > 0};
    expect(3, "ccc|duo|czekanowski_single|czekanowski_double IN.tped OUT.bin");
    const Runtime runtime;
    const std::string flags = tools::preprocess(words[0], words[1], words[2], options, warn);
    print_message("wrote " + (words[2] == "-" ? "standard output" : words[2]) + ", to be read with " + flags +
                  "\n");
  } else if (name == "postprocess") {
    expect(6, "ccc|duo|czekanowski 2|3 ALLELE_LABELS LINE_LABELS IN.bin OUT.txt");
    const auto way = static_cast<int>(parse_count(words[1], 2, 3));
    tools::postprocess(parse_metric_type(words[0]), way, {words[2], words[3], words[4]}, words[5]);
  } else if (name == "line_labels" || name == "line_labels.sh") {
    expect(2, "IN.tped OUT");
    tools::line_labels(words[0], words[1]);
  } else if (name == "allele_labels" || name == "allele_labels.sh") {
    expect(2, "IN.tped OUT");
    tools::allele_labels(words[0], words[1]);
  } else if (name == "line_indices") {
    expect(2, "IN.tped OUT");
    tools::line_indices(words[0], words[1]);
  } else {
    throw UsageError("'" + name + "' is neither a flag nor one of CoMet's tools; see komet comet --help");
  }
}

bool asks_for_help(const std::vector<std::string>& words) {
  return std::ranges::any_of(words, [](const std::string& word) { return word == "--help" || word == "-h"; });
}

bool names_tool(const std::vector<std::string>& words) {
  return !words.empty() && !words.front().starts_with('-');
}

void run_words(const std::vector<std::string>& words, const Communicator& world) {
  if (asks_for_help(words)) {
    print_output(help);
  } else if (names_tool(words)) {
    run_tool(words.front(), {words.begin() + 1, words.end()});
  } else {
    run_job(parse_flags(words, world.size()), world);
  }
}

/// The flags cannot be parsed whole before the ranks have been counted.
Needs needs_of(const std::vector<std::string>& words) {
  if (asks_for_help(words)) return {Place::anywhere};
  if (names_tool(words)) return {Place::host};
  std::string kernel;
  for (std::size_t place = 1; place < words.size(); ++place) {
    if (words[place - 1] == "--kernel" && !words[place].starts_with("--")) kernel = words[place];
  }
  return kernel_needs(Place::card_if_any, kernel);
}

}  // namespace
}  // namespace comet

void add_comet_command(Program& program) {
  const auto words = std::make_shared<std::vector<std::string>>();
  const Action action = [words](const Communicator& world) { comet::run_words(*words, world); };
  program
      .add_command("comet", "Run as CoMet does: its flags, files and conventions", "", action,
                   [words] { return comet::needs_of(*words); })
      .raw_words(*words);
}

}  // namespace komet::app
