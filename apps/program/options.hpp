#pragma once

// How a subcommand declares itself and its options. It keeps CLI11, which is slow to compile, in one file.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/core/error.hpp>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace komet::app {

using Text = const std::string&;

/// Where a CUDA build carries out a command line.
enum class Place : std::uint8_t {
  anywhere,     ///< It only prints help or a complaint.
  host,         ///< It has no use for a card.
  card_if_any,  ///< On a card if there is one, unless its kernel is the host's.
  both,         ///< It describes the host and the card.
};

/// A kernel as `komet info` lists it.
struct ListedKernel {
  std::string name;
  std::string metrics;
  std::string description;
};

struct Needs {
  Place place = Place::host;
  std::string kernel{};                 ///< The one asked for, if any.
  std::vector<ListedKernel> kernels{};  ///< Those that this program holds.
};

/// An option as its subcommand declares it.
struct ListedOption {
  std::string name;         ///< The long one, without its dashes.
  std::string placeholder;  ///< Empty for a flag.
  std::string help;
  bool repeats = false;
};

/// What most subcommands add to the library's request.
struct RunOptions {
  std::optional<int> threads;
  bool quiet = false;
};

/// Carries out a subcommand. Every rank calls it, inside `Communicator::together`. Only one that can use a
/// card has more than one rank.
using Action = std::function<void(const Communicator& world)>;

/// What a command line comes to.
struct Command {
  Action action;
  Needs needs{Place::anywhere};
};

/// For a subcommand that has no choice of kernels.
inline Needs card_if_any() { return {Place::card_if_any}; }

/// Adds options to one section of a subcommand's help. A name without a dash is a required argument. Targets
/// must outlive the parsing. Read values with option_values.hpp, which is stricter than CLI11.
class Section {
 public:
  Section(CLI::App& command, std::string title) : command_(&command), title_(std::move(title)) {}

  /// Another section of the same subcommand.
  [[nodiscard]] Section section(Text title) const { return {*command_, title}; }

  /// A `UsageError` from `take` gets the option's name put before it.
  void value(Text name, Text placeholder, Text help, const std::function<void(Text)>& take) const;
  void values(Text name, Text placeholder, Text help, std::vector<std::string>& target) const;
  void path(Text name, Text placeholder, Text help, std::filesystem::path& target) const;
  /// The arguments INPUT, of which there may be several.
  void inputs(Text help, std::filesystem::path& first, std::vector<std::filesystem::path>& further,
              bool is_required = true) const;
  void flag(Text name, Text help, bool& target, bool setting = true) const;
  void yes_or_no(Text name, Text yes_help, Text no_help, std::optional<bool>& target) const;
  void threads(std::optional<int>& target) const;

  /// Takes every word as it stands, `--help` too, for a subcommand that has a syntax of its own.
  void raw_words(std::vector<std::string>& target) const;

  template <class Target, class Value>
  void either(Text name, Text help, Target& target, const std::pair<std::string, Value>& first,
              const std::pair<std::string, Value>& second) const {
    value(name, first.first + '|' + second.first, help, [&target, first, second](Text text) {
      if (text != first.first && text != second.first) {
        throw UsageError("'" + text + "' is neither " + first.first + " nor " + second.first);
      }
      target = text == first.first ? first.second : second.second;
    });
  }

 private:
  CLI::App* command_;
  std::string title_;
};

/// A command line's subcommands.
class Program {
 public:
  Program(Text name, Text description, Text footer);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// Returns the subcommand's section "Options". `needs` is asked once the options are read; without it,
  /// the subcommand has no use for a card.
  Section add_command(Text name, Text description, Text footer, Action action,
                      std::function<Needs()> needs = {});

  /// In the order of its help, without `--help` and the arguments.
  [[nodiscard]] std::vector<ListedOption> options_of(Text command) const;

  /// Throws `UsageError` for a command line that fits no subcommand.
  Command parse(int count, const char* const* arguments);

 private:
  std::unique_ptr<CLI::App> program_;
  std::string footer_;
  Command chosen_;
};

}  // namespace komet::app
