#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/apps/comet/flags.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/core/error.hpp>
#include <komet/core/machine.hpp>

namespace komet::app::comet {
namespace {

constexpr Index most_passes = 1'000'000;

int position_among(std::string_view text, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find(names, text);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  throw UsageError(fmt::format("'{}' is not one of {}", text, fmt::join(names.begin(), names.end(), ", ")));
}

/// The `--name value` pairs of a command line. Whatever nothing has asked for by the end is unknown.
class Given {
 public:
  explicit Given(Words words) {
    for (Index place = 0; place < std::ssize(words); ++place) {
      const std::string& name = words[place];
      if (name == "--fastnodes" || name == "--nopreflight") continue;
      if (!name.starts_with("--")) {
        throw UsageError(fmt::format("unexpected argument '{}'; see komet comet --help", name));
      }
      const bool has_value = place + 1 < std::ssize(words) && !words[place + 1].starts_with("--");
      entries_[name] = {place, has_value ? words[place + 1] : ""};
      place += Index{has_value};
    }
  }

  /// Where the flag last occurs, or -1.
  [[nodiscard]] Index place_of(const std::string& name) const {
    return entries_.contains(name) ? entries_.at(name).first : -1;
  }

  template <class Parse>
  auto read(const std::string& name, const Parse& parse) -> std::optional<decltype(parse(name))> {
    known_.insert(name);
    if (!entries_.contains(name)) return std::nullopt;
    const std::string& value = entries_.at(name).second;
    if (value.empty()) throw UsageError(fmt::format("{} needs a value; see komet comet --help", name));
    try {
      return parse(value);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", name, error.what()));
    }
  }

  std::string text(const std::string& name) {
    return read(name, [](const std::string& value) { return value; }).value_or("");
  }

  std::optional<Index> count(const std::string& name, Index least, Index most) {
    return read(name, [&](std::string_view value) { return parse_count(value, least, most); });
  }

  int small_count(const std::string& name, int least, int most, int otherwise) {
    return static_cast<int>(count(name, least, most).value_or(otherwise));
  }

  /// The first name is the default.
  int choice(const std::string& name, std::initializer_list<std::string_view> names) {
    return read(name, [&](std::string_view value) { return position_among(value, names); }).value_or(0);
  }

  double constant(const std::string& name, double otherwise) {
    const double number = read(name, parse_number).value_or(otherwise);
    if (number < 0) throw UsageError(fmt::format("{} {}: give a number of 0 or more", name, number));
    return number;
  }

  void refuse_unknown() const {
    for (const auto& [name, entry] : entries_) {
      if (known_.contains(name)) continue;
      throw UsageError(fmt::format("unknown flag {}; see komet comet --help", name));
    }
  }

 private:
  std::map<std::string, std::pair<Index, std::string>> entries_;
  std::set<std::string> known_;
};

komet::comet::Split read_split(Given& given, const std::string& noun) {
  const Index count = given.count("--num_" + noun, 1, most_passes).value_or(1);
  const Index first = given.count("--" + noun + "_min", 0, count - 1).value_or(0);
  return {count, {first, given.count("--" + noun + "_max", first, count - 1).value_or(count - 1) + 1}};
}

bool is_local(const Given& given, const std::string& name) {
  return given.place_of(name + "_local") > given.place_of(name);
}

/// From the later of the flag and its `_local` form; 0 if there is neither.
Index read_size(Given& given, const std::string& name, Index blocks, Index most) {
  const Index whole = given.count(name, 1, most).value_or(0);
  const Index local = given.count(name + "_local", 1, most / blocks).value_or(0);
  return is_local(given, name) ? local * blocks : whole;
}

void read_grid(Given& given, int launched, Flags& flags) {
  constexpr int most = std::numeric_limits<int>::max();
  flags.field_blocks = given.small_count("--num_proc_field", 1, most, 1);
  flags.replicas = given.small_count("--num_proc_repl", 1, most, 1);
  flags.vector_blocks = given.small_count("--num_proc_vector", 1, most,
                                          std::max(launched / flags.field_blocks / flags.replicas, 1));
  const double needed = static_cast<double>(flags.vector_blocks) * flags.field_blocks * flags.replicas;
  if (needed <= launched) return;
  throw UsageError(fmt::format(
      "--num_proc_vector, --num_proc_field and --num_proc_repl ask for {0:.0f} ranks, and this run "
      "has {1}; start it with mpiexec -n {0:.0f}, or lower them",
      needed, launched));
}

/// These only tune CoMet, but a mistyped value is still a mistake.
void read_tuning(Given& given, Flags& flags) {
  given.choice("--compute_method", {"GPU", "CPU", "REF"});
  flags.automatic_tc = given.count("--tc", 0, 6) == 4;
  given.count("--num_tc_steps", 1, max_samples);
  given.constant("--metrics_shrink", 1);
}

/// CoMet takes the constants of both metrics, whichever it runs.
void read_constants(Given& given, Metric& metric) {
  const double ccc_multiplier = given.constant("--ccc_multiplier", Ccc().multiplier);
  const double duo_multiplier = given.constant("--duo_multiplier", Duo().multiplier);
  const double param = given.constant("--ccc_param", Ccc().param);
  if (std::holds_alternative<Ccc>(metric)) metric = Ccc{ccc_multiplier, param};
  if (std::holds_alternative<Duo>(metric)) metric = Duo{duo_multiplier, param};
}

void check(const Flags& flags, bool vectors_are_local) {
  if (flags.vectors == 0) throw UsageError("give --num_vector or --num_vector_local; see komet comet --help");
  if (flags.fields == 0) throw UsageError("give --num_field or --num_field_local; see komet comet --help");
  if (std::holds_alternative<Duo>(flags.metric) && !flags.sparse) {
    throw UsageError("--metric_type duo needs --sparse yes, since its code 10 can only mean missing");
  }
  if (!flags.all_to_all && flags.vector_blocks > 1 && !vectors_are_local) {
    throw UsageError(
        "--all2all no, the default, compares each rank's vectors only with each other, and needs "
        "--num_vector_local; to compare all of --num_vector, give --all2all yes");
  }
  if (!flags.all_to_all && flags.phases.count * flags.stages.count > 1) {
    throw UsageError("--num_phase and --num_stage need --all2all yes");
  }
  if (flags.phases.count * flags.stages.count > most_passes) {
    throw UsageError(fmt::format("--num_phase times --num_stage may be at most {}", most_passes));
  }
  if (flags.vectors / (flags.all_to_all ? 1 : flags.vector_blocks) < flags.way) {
    throw UsageError(fmt::format("--num_way {0} needs at least {0} vectors; raise --num_vector{1}", flags.way,
                                 vectors_are_local ? "_local" : ""));
  }
}

}  // namespace

Metric parse_metric_type(const std::string& name) {
  return std::array<Metric, 3>{Ps(), Ccc(), Duo()}[position_among(name, {"czekanowski", "ccc", "duo"})];
}

Flags parse_flags(Words words, int launched) {
  Given given(words);
  Flags flags;
  read_grid(given, launched, flags);
  read_tuning(given, flags);

  flags.metric = given.read("--metric_type", parse_metric_type).value_or(flags.metric);
  flags.way = given.small_count("--num_way", 2, 3, flags.way);
  flags.vectors = read_size(given, "--num_vector", flags.vector_blocks, komet::comet::most_vectors);
  flags.fields = read_size(given, "--num_field", flags.field_blocks, max_samples);
  flags.sparse = given.choice("--sparse", {"no", "yes"}) == 1;
  read_constants(given, flags.metric);
  flags.thresholds = given.read("--threshold", parse_numbers).value_or(flags.thresholds);
  flags.all_to_all = given.choice("--all2all", {"no", "yes"}) == 1;
  flags.phases = read_split(given, "phase");
  flags.stages = read_split(given, "stage");

  flags.input = given.text("--input_file");
  flags.problem = static_cast<komet::comet::Problem>(given.choice("--problem_type", {"analytic", "random"}));
  flags.output_stub = given.text("--output_file_stub");
  flags.histograms = given.text("--histograms_file");
  flags.checksum = given.choice("--checksum", {"yes", "no"}) == 0;
  flags.verbosity = given.small_count("--verbosity", 0, 3, flags.verbosity);

  flags.double_precision = given.choice("--precision", {"single", "double"}) == 1;
  if (const auto threads = given.count("--threads", 1, most_threads))
    flags.threads = static_cast<int>(*threads);
  flags.memory = given.read("--memory", parse_size);
  flags.kernel = given.text("--kernel");

  given.refuse_unknown();
  check(flags, is_local(given, "--num_vector"));
  return flags;
}

}  // namespace komet::app::comet
