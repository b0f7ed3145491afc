#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <komet/apps/comet/help.hpp>
#include <komet/apps/comet/jobs.hpp>
#include <komet/apps/commands.hpp>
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

void run_words(const std::vector<std::string>& words, const detail::Launch& launch) {
  const bool is_first = launch.world().rank() == 0;
  if (std::ranges::any_of(words, [](const std::string& word) { return word == "--help" || word == "-h"; })) {
    if (is_first) detail::File::standard_output().write(help);
  } else if (words.empty() || words.front().starts_with('-')) {
    genomics_metric(parse_flags(words, launch.world().size()), launch);
  } else if (is_first) {
    run_tool(words.front(), {words.begin() + 1, words.end()});
  }
}

}  // namespace
}  // namespace comet

void add_comet_command(Program& program) {
  const auto words = std::make_shared<std::vector<std::string>>();
  const Action action = [words](const detail::Launch& launch) { comet::run_words(*words, launch); };
  program.add_command("comet", "Run as CoMet does: its flags, files and conventions", "", action)
      .raw_words(*words);
}

}  // namespace komet::app
