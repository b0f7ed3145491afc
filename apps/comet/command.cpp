#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <komet/apps/comet/help.hpp>
#include <komet/apps/comet/jobs.hpp>
#include <komet/apps/commands.hpp>
#include <komet/apps/common/kernel_needs.hpp>
#include <komet/io/detail/file.hpp>

namespace komet::app {
namespace comet {
namespace {

void run_tool(const std::string& name, std::vector<std::string> words) {
  const auto arguments = [&](std::size_t count, const char* usage) -> Words {
    const auto is_flag = [](const std::string& word) { return word.starts_with("--"); };
    if (words.size() == count && std::ranges::none_of(words, is_flag)) return words;
    throw UsageError("usage: komet comet " + name + ' ' + usage);
  };
  if (name == "preprocess") {
    const InputOptions options{.half_calls_as_haploid = std::erase(words, "--half-calls-as-haploid") > 0,
                               .na_as_zero = std::erase(words, "--na-as-zero") > 0};
    preprocess(arguments(3, "ccc|duo|czekanowski_single|czekanowski_double IN.tped OUT.bin"), options);
  } else if (name == "postprocess") {
    postprocess(arguments(6, "ccc|duo|czekanowski 2|3 ALLELE_LABELS LINE_LABELS IN.bin OUT.txt"));
  } else if (name == "line_labels" || name == "line_labels.sh") {
    line_labels(arguments(2, "IN.tped OUT"));
  } else if (name == "allele_labels" || name == "allele_labels.sh") {
    allele_labels(arguments(2, "IN.tped OUT"));
  } else if (name == "line_indices") {
    line_indices(arguments(2, "IN.tped OUT"));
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

void run_words(const std::vector<std::string>& words, const detail::Launch& launch) {
  const bool is_first = launch.world().rank() == 0;
  if (asks_for_help(words)) {
    if (is_first) detail::File::standard_output().write(help);
  } else if (!names_tool(words)) {
    genomics_metric(parse_flags(words, launch.world().size()), launch);
  } else if (is_first) {
    run_tool(words.front(), {words.begin() + 1, words.end()});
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
  const Action action = [words](const detail::Launch& launch) { comet::run_words(*words, launch); };
  program
      .add_command("comet", "Run as CoMet does: its flags, files and conventions", "", action,
                   [words] { return comet::needs_of(*words); })
      .raw_words(*words);
}

}  // namespace komet::app
