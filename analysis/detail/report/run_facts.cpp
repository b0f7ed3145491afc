#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <komet/analysis/detail/number_text.hpp>
#include <komet/analysis/detail/report/run_facts.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

using Json = nlohmann::ordered_json;
using Keys = std::initializer_list<std::string_view>;

/// Empty for a setting that is off.
std::string text_of(const Json& value) {
  if (value.is_string()) return value;
  if (value.is_boolean()) return value == true ? "yes" : "";
  if (value.is_number_integer()) return count_text(value.get<double>());
  if (value.is_number()) return fmt::format("{:.6g}", value.get<double>());
  std::string list;
  for (const Json& item : value) list += (list.empty() ? "" : ", ") + text_of(item);
  return list;
}

void add_fact(Facts& facts, std::string key, const Json& value) {
  const std::string text = key == "seed" ? value.dump() : text_of(value);
  if (text.empty() || (value == 0 && (key == "skip_lines" || key == "min_distance"))) return;
  std::ranges::replace(key, '_', ' ');
  facts.rows.emplace_back(key, text);
}

/// Whatever is there, so that a setting added later shows up by itself.
Facts facts_of(const std::string& title, const Json& object, Keys left_out = {}) {
  Facts facts{title};
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(left_out, key) > 0) continue;
    if (!value.is_object()) {
      add_fact(facts, key, value);
      continue;
    }
    for (const auto& [inner_key, inner] : value.items()) add_fact(facts, inner_key, inner);
  }
  return facts;
}

/// Null if it is not there, as in the report of an older release.
Json part(const Json& object, const char* key) { return object.contains(key) ? object.at(key) : Json(); }

template <class Value>
std::optional<Value> number(const Json& object, const char* key) {
  return part(object, key).is_number() ? std::optional(object.at(key).get<Value>()) : std::nullopt;
}

const MetricInfo& metric_of(const Json& settings) {
  const MetricInfo* const metric = find_metric(settings.at("metric").get<std::string>());
  if (metric == nullptr) throw std::invalid_argument("it names no metric that this komet has");
  return *metric;
}

/// `limits` are on the pairs or triples, each after a comma.
std::string scope_of(const RunFacts& run, Index vectors, Index samples, const std::string& limits) {
  return fmt::format("{} among {} in {}{}{}", run.way == 3 ? "Triples" : "Pairs",
                     counted(vectors, run.metric->statistic == Statistic::none ? "vector" : "variant"),
                     counted(samples, "sample"), limits,
                     run.top ? fmt::format("; only the top {} by value", count_text(*run.top)) : "");
}

std::string distance_limit(Index distance) {
  return fmt::format(", at least {} bp apart if on one chromosome", count_text(distance));
}

std::string window_limit(Index window) {
  return fmt::format(", at most {} bp apart on one chromosome", count_text(window));
}

std::string limits_of(const Json& filters) {
  std::string limits;
  if (part(filters, "inter_chr") == true) {
    limits = ", on different chromosomes only";
  } else if (const Index distance = number<Index>(filters, "min_distance").value_or(0); distance > 0) {
    limits = distance_limit(distance);
  }
  if (const auto window = number<Index>(filters, "window")) limits += window_limit(*window);
  if (part(filters, "between").is_string())
    limits += fmt::format(", only between those in {} and the others", text_of(filters.at("between")));
  return limits;
}

constexpr const char* scaling = "The counts were scaled for each sample's depth before they were ranked.";

std::string sharing(int way, Index least) {
  return fmt::format("A {} needed {} in common to give a row.", way == 3 ? "triple" : "pair",
                     counted(least, "sample"));
}

std::string adjustment(Index covariates) {
  if (covariates == 0) return "r was adjusted for no covariate, so ancestry can link distant variants.";
  return fmt::format("r was adjusted for {}, and a missing call took its variant's mean.",
                     counted(covariates, "covariate"));
}

std::vector<std::string> preparation_of(const Json& settings, const Json& input) {
  std::vector<std::string> sentences;
  const Json& notes = input.at("notes");
  for (const auto& [key, count] : notes.items()) {
    if (!key.starts_with("dropped_by_")) continue;
    std::string option = key.substr(std::string_view("dropped_by_").size());
    std::ranges::replace(option, '_', '-');
    if (sentences.empty()) sentences.emplace_back("Filters dropped vectors or samples:");
    sentences.back() += fmt::format(" {} by --{},", text_of(count), option);
  }
  if (!sentences.empty()) sentences.back().back() = '.';

  if (part(input, "proportions") == true) sentences.emplace_back("Each vector was divided by its sum.");
  if (notes.contains("scaled_for_depth")) {
    sentences.emplace_back(scaling);
  } else if (metric_of(settings).vectors == VectorKind::ranks) {
    sentences.emplace_back("Komet did not scale the samples for depth.");
  }
  if (const auto absent = number<Index>(notes, "often_absent")) {
    sentences.push_back(
        fmt::format("In {} over a quarter of the cells are 0. Zeros are low, and two such vectors "
                    "give no row for being low together.",
                    counted(*absent, "vector")));
  }
  if (const Json middle = part(settings, "middle"); middle == "missing" || middle == "neutral")
    sentences.push_back(fmt::format("A cell that is neither low nor high counted as {}.", text_of(middle)));
  if (const Index least = number<Index>(part(input, "filters"), "min_shared").value_or(0); least > 1)
    sentences.push_back(sharing(settings.at("way"), least));
  if (metric_of(settings).statistic == Statistic::correlation)
    sentences.push_back(adjustment(std::max(number<Index>(settings, "covariates").value_or(0),
                                            number<Index>(settings, "pcs").value_or(0))));
  return sentences;
}

std::string shuffling_of(const Json& fdr) {
  const Json strata = part(fdr, "strata");
  const std::string basis = strata.is_object()              ? text_of(strata.at("basis"))
                            : part(fdr, "groups").is_null() ? "none"
                                                            : "groups";
  const std::string sets = counted(number<Index>(strata, "count").value_or(0), "set");
  std::string among = "across all the samples";
  if (basis == "groups") among = "within the given groups";
  if (basis == "depth") among = fmt::format("within {} of samples of like depth", sets);
  if (basis == "groups and depth")
    among = fmt::format("within {} of samples of one group and like depth", sets);
  if (basis == "ancestry") {
    among = fmt::format("within {} of samples of like ancestry", sets);
    if (const Index components = number<Index>(strata, "components").value_or(0); components > 0)
      among += fmt::format(", by {}", counted(components, "principal component"));
  }
  return fmt::format("To measure chance, each vector was shuffled {}, {}.",
                     counted(fdr.at("permutations"), "time"), among);
}

std::optional<FdrRow> used_of(const Json& rates, std::optional<double> threshold, std::optional<Index> rows) {
  const auto expected = number<double>(rates, "expected_false");
  const auto rate = number<double>(rates, "false_discovery_rate");
  if (!threshold || !rows || !expected || !rate) return std::nullopt;
  return FdrRow{*threshold, *rows, *expected, *rate};
}

FdrTable rates_of(const Json& fdr, const Json& thresholds, const RunFacts& run) {
  FdrTable table{.classes = {}, .on_score = part(fdr, "measure") == "score"};
  for (const Json& each : part(fdr, "classes")) {
    for (const Distance distance : {Distance::any, Distance::near, Distance::far, Distance::between}) {
      if (text_of(each.at("class")) != name_of(distance)) continue;
      table.classes.push_back(
          {distance, {}, used_of(each, number<double>(each, "threshold"), number<Index>(each, "rows"))});
    }
  }
  // Without classes, the rate is that of the rows written, unless --top cut them.
  if (!fdr.contains("classes") && thresholds.size() == 1 && run.rows != run.top)
    table.classes.push_back({Distance::any, {}, used_of(fdr, thresholds.at(0).get<double>(), run.rows)});
  return table;
}

std::string comparison_of(const std::string& groups) {
  return fmt::format("The test compared {}, and adjusted for no covariate.", groups);
}

/// An axis is drawn to the logarithms of these, so a number that has none counts as unknown.
std::optional<double> if_within(std::optional<double> value, double least, double most) {
  return value && *value >= least && *value <= most ? value : std::nullopt;
}

InteractionFacts interaction_of(const Json& interaction, const Json& thresholds) {
  InteractionFacts facts{.tests = if_within(number<double>(interaction, "tests"), 1, 1e30),
                         .max_p = if_within(number<double>(interaction, "max_p"), 1e-307, 1),
                         .is_bonferroni = part(interaction, "bonferroni") == true,
                         .is_cut_by_value = std::ranges::any_of(
                             thresholds, [](const Json& each) { return each.is_number() && each > 0; }),
                         .inflation = number<double>(interaction, "inflation"),
                         .shuffled_inflation = number<double>(interaction, "shuffled_inflation").value_or(1),
                         .sampled_pairs = number<Index>(interaction, "sampled_pairs").value_or(0),
                         .linked = number<Index>(interaction, "linked").value_or(0),
                         .sparse = number<Index>(interaction, "sparse").value_or(0)};
  for (const Json& point : part(interaction, "quantiles")) {
    // JSON has null for the infinity of a p of 0.
    facts.quantiles.emplace_back(std::clamp(point.at(0).get<double>(), 0.0, 30.0),
                                 point.at(1).is_null() ? HUGE_VAL : point.at(1).get<double>());
  }
  return facts;
}

InteractionFacts interaction_of(const Manifest& manifest) {
  const auto setting = [&](const char* name) {
    return manifest.settings.contains(name) ? parse_number<double>(manifest.settings.at(name)) : std::nullopt;
  };
  InteractionFacts facts{.tests = if_within(setting("tests"), 1, 1e30),
                         .max_p = if_within(setting("max-p"), 1e-307, 1),
                         .is_cut_by_value = setting("threshold").value_or(0) > 0};
  facts.is_bonferroni = facts.tests && facts.max_p && std::abs(*facts.tests * *facts.max_p - 0.05) < 1e-6;
  return facts;
}

std::vector<Facts> lists_of(const Json& report, bool is_whole) {
  Json settings = report.at("settings");
  const Json& input = report.at("input");
  const Json fdr = part(report, "fdr");
  // With --fdr, the thresholds are findings. Whether the counts were scaled is said in words.
  if (number<double>(fdr, "target")) settings.erase("threshold");
  Facts machine = facts_of(is_whole ? "Computation" : "Computation, of one part of the job",
                           report.at("counts"), {"blocks", "comparisons", "multiplied", "bytes_exchanged"});
  for (const char* key : {"version", "backend", "kernel", "threads", "ranks"})
    add_fact(machine, key, part(report, key));
  machine.rows.emplace_back("time", duration_text(report.at("seconds").at("total")));
  return {facts_of("Settings", settings, {"normalize", "prune", "overlap", "memory", "max_output"}),
          facts_of("Tests", part(report, "interaction"), {"quantiles"}),
          facts_of("Permutations", fdr, {"strata", "classes"}),
          facts_of("Input", input, {"notes"}),
          facts_of("Counted on reading and filtering", input.at("notes")),
          machine};
}

RunFacts describe(const Json& report) {
  const Json& settings = report.at("settings");
  const Json& input = report.at("input");
  const Json fdr = part(report, "fdr");
  const Json store = part(report, "store");
  const bool is_whole = store.is_null() || store.at("units_done_now") == store.at("units");
  const std::filesystem::path path = input.at("path").get<std::string>();
  RunFacts run{.metric = &metric_of(settings),
               .way = settings.at("way"),
               .input = path == "-" ? "standard input" : path.filename().native(),
               .top = number<Index>(settings, "top"),
               .shuffled = fdr.is_object(),
               .fdr_target = number<double>(fdr, "target"),
               .treatment = preparation_of(settings, input),
               .lists = lists_of(report, is_whole)};
  if (const Json further = part(input, "further_paths"); !further.empty())
    run.input += " and " + counted(static_cast<Index>(further.size()), "more file");
  run.scope = scope_of(run, input.at("vectors"), input.at("samples"), limits_of(part(input, "filters")));
  // A store keeps more rows than --top will give.
  if (is_whole && (store.is_null() || !run.top)) run.rows = number<Index>(report.at("counts"), "rows");
  if (fdr.is_object()) {
    run.rates = rates_of(fdr, part(settings, "threshold"), run);
    run.treatment.push_back(shuffling_of(fdr));
  }
  if (run.metric->statistic == Statistic::interaction) {
    const Json& interaction = report.at("interaction");
    run.interaction = interaction_of(interaction, part(settings, "threshold"));
    run.treatment.push_back(comparison_of(fmt::format("{} and {}", counted(interaction.at("cases"), "case"),
                                                      counted(interaction.at("controls"), "control"))));
  }
  return run;
}

}  // namespace

RunFacts read_run_facts(const std::filesystem::path& report) {
  LineReader lines(File::open(report));
  std::string text;
  // A small gzip file could otherwise fill the memory.
  constexpr std::size_t most_bytes = std::size_t{8} << 20;
  while (const auto line = lines.next()) {
    if (text.size() + line->size() > most_bytes) {
      throw Error(
          report.native() +
          ": it is longer than 8 MiB, and what --report writes is not; give --settings the run's JSON file");
    }
    text.append(*line).append("\n");
  }
  try {
    return describe(Json::parse(text));
  } catch (const std::invalid_argument& error) {
    throw Error(fmt::format("{}: {}; give --settings the run's JSON file", report.native(), error.what()));
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw Error(fmt::format("{}: it is not what --report writes ({}); give --settings the run's JSON file",
                            report.native(), cause.substr(cause.find(' ') + 1)));
  }
}

RunFacts run_facts_of(const Manifest& manifest) {
  // Some settings end in a checksum.
  const auto first_word = [&](const char* name) {
    const auto found = manifest.settings.find(name);
    return found == manifest.settings.end() ? "" : found->second.substr(0, found->second.find(' '));
  };
  RunFacts run{.metric = &manifest.info(),
               .way = manifest.way,
               .top = manifest.top,
               .fdr_target = parse_number<double>(first_word("fdr"))};
  const Index distance = parse_number<Index>(first_word("min-distance")).value_or(0);
  std::string limits = distance > 1 ? distance_limit(distance) : "";
  // A manifest has --inter-chr as a distance of 1.
  if (distance == 1) limits = ", less those ruled out by --inter-chr or --min-distance";
  if (manifest.settings.contains("window")) limits += window_limit(manifest.count_in("window"));
  if (manifest.settings.contains("between")) limits += ", only between two sets of them";
  run.scope = scope_of(run, manifest.vectors, manifest.samples, limits);

  if (first_word("normalize") == "depth") run.treatment.emplace_back(scaling);
  if (first_word("zeros") == "low")
    run.treatment.emplace_back(
        "Zeros are low, and two vectors with over a quarter zeros give no row for being low together.");
  if (const Index least = parse_number<Index>(first_word("min-shared")).value_or(0); least > 1)
    run.treatment.push_back(sharing(manifest.way, least));
  if (const auto rounds = parse_number<Index>(first_word("permutations"))) {
    const auto sets = parse_number<Index>(first_word("groups"));
    run.treatment.push_back(
        fmt::format("To measure chance, each vector was shuffled {}{}.", counted(*rounds, "time"),
                    sets ? fmt::format(", within {} of samples", counted(*sets, "set")) : ""));
  }
  if (run.metric->statistic == Statistic::correlation)
    run.treatment.push_back(adjustment(manifest.count_in("covariates")));
  if (run.metric->statistic == Statistic::interaction) {
    run.interaction = interaction_of(manifest);
    if (const auto groups = manifest.settings.find("groups"); groups != manifest.settings.end()) {
      std::string sizes = groups->second.substr(0, groups->second.find(" ("));
      if (const std::size_t comma = sizes.find(", "); comma != std::string::npos)
        sizes.replace(comma, 1, " and");
      run.treatment.push_back(comparison_of(sizes));
    }
  }
  run.treatment.emplace_back(
      "The store does not record the rest, and this page was not given the run's --report file as "
      "--settings.");

  Facts settings{"Settings"};
  for (const char* name : {"threshold", "fdr", "permutations", "seed", "multiplier", "param", "quantile",
                           "middle", "max-p", "keep-sparse", "keep-linked"}) {
    if (manifest.settings.contains(name)) settings.rows.emplace_back(name, manifest.settings.at(name));
  }
  for (const char* name : {"window", "covariates", "tests"}) {
    if (manifest.settings.contains(name))
      settings.rows.emplace_back(name, count_text(manifest.count_in(name)));
  }
  run.lists = {settings};
  return run;
}

}  // namespace komet::detail
