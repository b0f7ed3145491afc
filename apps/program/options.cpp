// The only file that includes CLI11.

#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/apps/program/option_values.hpp>
#include <komet/apps/program/options.hpp>
#include <komet/core/machine.hpp>
#include <komet/io/process.hpp>

namespace komet::app {
namespace {

/// Unknown words come first: a mistyped option otherwise shows up as some other complaint.
std::string usage_message(const CLI::App& program, std::string complaint) {
  const auto chosen = program.get_subcommands();
  const std::vector<std::string> unknown = program.remaining(true);
  if (chosen.empty()) {
    std::vector<std::string> names;
    for (const CLI::App* command : program.get_subcommands({})) names.push_back(command->get_name());
    return fmt::format(
        "{}; the commands are {} (see {} --help)",
        unknown.empty() ? "no command given" : fmt::format("'{}' is no command", unknown.front()),
        fmt::join(names, ", "), program.get_name());
  }
  if (!unknown.empty()) {
    const std::string& word = unknown.front();
    complaint = word.starts_with('-') ? fmt::format("unknown option {}", word)
                                      : fmt::format("unexpected argument '{}'", word);
  }
  return fmt::format("{}; see {} {} --help", complaint, program.get_name(), chosen.front()->get_name());
}

Command print(const std::string& text) {
  return {[text](const Communicator& /*world*/) { print_output(text); }};
}

}  // namespace

void Section::value(Text name, Text placeholder, Text help, const std::function<void(Text)>& take) const {
  const auto take_by_name = [name, take](Text text) {
    try {
      take(text);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", name.substr(0, name.find(',')), error.what()));
    }
  };
  command_->add_option_function<std::string>(name, take_by_name, help)
      ->type_name(placeholder)
      ->group(title_)
      ->required(!name.starts_with('-'));
}

void Section::values(Text name, Text placeholder, Text help, std::vector<std::string>& target) const {
  const bool is_argument = !name.starts_with('-');
  command_->add_option(name, target, help)
      ->type_name(placeholder)
      ->group(title_)
      ->required(is_argument)
      ->allow_extra_args(is_argument);
}

void Section::path(Text name, Text placeholder, Text help, std::filesystem::path& target) const {
  value(name, placeholder, help, [&target](Text text) {
    if (text.empty()) throw UsageError("the name is empty");
    target = text;
  });
}

void Section::inputs(Text help, std::filesystem::path& first, std::vector<std::filesystem::path>& further,
                     bool is_required) const {
  const auto take = [&first, &further](const std::vector<std::string>& names) {
    if (std::ranges::count(names, "") > 0) throw UsageError("INPUT: the name is empty");
    first = names.front();
    further.assign(names.begin() + 1, names.end());
  };
  command_->add_option_function<std::vector<std::string>>("INPUT", take, help)
      ->type_name("")
      ->group(title_)
      ->required(is_required);
}

void Section::flag(Text name, Text help, bool& target, bool setting) const {
  command_->add_flag_callback(name, [&target, setting] { target = setting; }, help)->group(title_);
}

void Section::yes_or_no(Text name, Text yes_help, Text no_help, std::optional<bool>& target) const {
  const auto add = [&](Text flag_name, Text help, bool setting) {
    // The blank text keeps the exclusion out of the help.
    return command_->add_flag_callback(
                       flag_name, [&target, setting] { target = setting; }, help)
        ->group(title_)
        ->option_text(" ");
  };
  CLI::Option* yes = add("--" + name, yes_help, true);
  add("--no-" + name, no_help, false)->excludes(yes);
}

void Section::threads(std::optional<int>& target) const {
  value("--threads", "N", "Default: the cores that this process may use",
        [&target](Text text) { target = static_cast<int>(parse_count(text, 1, most_threads)); });
}

void Section::raw_words(std::vector<std::string>& target) const {
  command_->set_help_flag();
  command_->prefix_command()->parse_complete_callback(
      [&target, command = command_] { target = command->remaining(); });
}

Program::Program(Text name, Text description, Text footer)
    : program_(std::make_unique<CLI::App>(description, name)), footer_(footer) {
  program_->set_version_flag("--version", name + " " KOMET_VERSION, "Print the version and exit");
  program_->require_subcommand(1);
  program_->get_formatter()->column_width(30);
}

Program::~Program() = default;

Section Program::add_command(Text name, Text description, Text footer, Action action,
                             std::function<Needs()> needs) {
  CLI::App* command = program_->add_subcommand(name, description)->footer(footer);
  command->final_callback([this, action = std::move(action), needs = std::move(needs)] {
    chosen_ = {action, needs ? needs() : Needs()};
  });
  return {*command, "Options"};
}

std::vector<ListedOption> Program::options_of(Text command) const {
  std::vector<ListedOption> options;
  const CLI::App& declared = *program_->get_subcommand(command);
  for (const CLI::Option* option : declared.get_options()) {
    if (option == declared.get_help_ptr() || option->get_lnames().empty()) continue;
    options.push_back({option->get_lnames().front(), option->get_type_name(), option->get_description(),
                       option->get_expected_max() > 1});
  }
  return options;
}

Command Program::parse(int count, const char* const* arguments) {
  // Set last, since subcommands would inherit it.
  program_->footer(footer_);
  try {
    program_->parse(count, arguments);
  } catch (const CLI::CallForVersion& version) {
    return print(fmt::format("{}\n", version.what()));
  } catch (const CLI::Success&) {
    return print(program_->help());
  } catch (const CLI::ParseError& error) {
    throw UsageError(usage_message(*program_, error.what()));
  }
  return chosen_;
}

}  // namespace komet::app
