#include <cstdlib>
#include <set>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <komet/io/detail/store/encoding.hpp>
#include <komet/io/detail/store/manifest.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

using Json = nlohmann::json;

constexpr const char* format_name = "komet store";
/// Version 2 adds the score and q to a record, 3 the sign of r and the degrees of freedom, and 4 records that
/// are only candidates for neighbours. A store has the lowest that holds it.
constexpr int newest_version = 4;

int version_of(const Manifest& manifest) {
  if (manifest.neighbors() > 0) return 4;
  if (manifest.info().statistic != Statistic::none) return 3;
  return manifest.rate_columns() == RateColumns::none ? 1 : 2;
}

Manifest manifest_of(const Json& json) {
  const Json& input = json.at("input");
  const auto hexadecimal = [&](const char* key) {
    return std::stoull(input.at(key).get<std::string>(), nullptr, 16);
  };
  Manifest manifest{.metric = json.at("metric"),
                    .way = json.at("way"),
                    .double_precision = json.at("precision") == "double",
                    .histogram = json.at("histogram"),
                    .settings = json.at("settings"),
                    .vectors = input.at("vectors"),
                    .samples = input.at("samples"),
                    .fingerprint = hexadecimal("fingerprint"),
                    .labels_checksum = static_cast<std::uint32_t>(hexadecimal("labels")),
                    .blocks = json.at("blocks"),
                    .units = json.at("units")};
  if (!json.at("top").is_null()) manifest.top = json.at("top").get<Index>();
  if ((manifest.way != 2 && manifest.way != 3) || manifest.top.value_or(1) < 1 ||
      (manifest.neighbors() > 0 && (manifest.way == 3 || manifest.top)) || manifest.blocks < 0 ||
      manifest.units < manifest.blocks || (manifest.blocks == 0) != (manifest.vectors == 0)) {
    throw std::out_of_range("a number is out of range");
  }
  return manifest;
}

using Options = std::map<std::string, std::string>;

Options options_of(const Manifest& manifest) {
  Options options = manifest.settings;
  options["way"] = std::to_string(manifest.way);
  options["precision"] = manifest.double_precision ? "double" : "single";
  if (manifest.top) options["top"] = std::to_string(*manifest.top);
  if (manifest.histogram) options["histogram"] = "given";
  // A manifest leaves these two out where they change nothing, but a command must spell that.
  options.try_emplace("min-shared", "1");
  options.try_emplace("normalize", "none");
  options.erase("zeros");
  options.erase("classes");
  options.erase("tests");
  return options;
}

constexpr std::string_view repeat = "repeat the command that began it, or give -o a new name";

/// Empty if the options are the same.
std::string difference_of(const Options& before, const Options& after) {
  std::set<std::string> names;
  for (const Options* options : {&before, &after}) {
    for (const auto& option : *options) names.insert(option.first);
  }
  std::vector<std::string> changes;
  std::vector<std::string> to_give;
  std::vector<std::string> to_leave_out;
  bool can_be_spelled = true;
  for (const std::string& name : names) {
    const auto value = [&](const Options& of) { return of.contains(name) ? of.at(name) : "not given"; };
    if (value(before) == value(after)) continue;
    changes.push_back(fmt::format("--{} was {}, and is now {}", name, value(before), value(after)));
    if (!before.contains(name)) {
      to_leave_out.push_back(name == "min-distance" ? "--min-distance, --inter-chr" : "--" + name);
    } else {
      to_give.push_back(fmt::format("--{} {}", name, value(before)));
      // The rest stand for a file.
      can_be_spelled =
          can_be_spelled && value(before) != "given" && value(before).find(' ') == std::string::npos;
    }
  }
  if (changes.empty()) return {};
  if (!can_be_spelled) return fmt::format("{}; {}", fmt::join(changes, "; "), repeat);
  return fmt::format("{}; to finish it, {}{}{}", fmt::join(changes, "; "),
                     to_give.empty() ? "" : fmt::format("give {}", fmt::join(to_give, " ")),
                     to_give.empty() || to_leave_out.empty() ? "" : " and ",
                     to_leave_out.empty() ? "" : fmt::format("leave out {}", fmt::join(to_leave_out, ", ")));
}

/// Of all but the options.
std::string difference_of_input(const Manifest& stored, const Manifest& now) {
  if (stored.vectors != now.vectors || stored.samples != now.samples) {
    return fmt::format("its input had {} vectors of {} samples, and this one has {} of {}", stored.vectors,
                       stored.samples, now.vectors, now.samples);
  }
  if (stored.fingerprint != now.fingerprint ||
      stored.settings.contains("zeros") != now.settings.contains("zeros"))
    return "the input's values have changed, or are read another way";
  if (stored.labels_checksum != now.labels_checksum) return "the input's labels have changed";
  if (stored.blocks != now.blocks)
    return fmt::format("--blocks was {}, and is now {}", stored.blocks, now.blocks);
  return {};
}

}  // namespace

RateColumns Manifest::rate_columns() const {
  if (!settings.contains("fdr")) return RateColumns::none;
  return way == 2 && info().has_score ? RateColumns::score_and_q : RateColumns::q;
}

Index Manifest::count_in(const std::string& setting) const {
  const auto found = settings.find(setting);
  return found == settings.end() ? 0 : std::strtoll(found->second.c_str(), nullptr, 10);
}

// Chunks hold the checksum of this text, so for a given job it must stay the same to the byte.
std::string manifest_text(const Manifest& manifest) {
  const Json json{{"format", format_name},
                  {"version", version_of(manifest)},
                  {"metric", manifest.metric},
                  {"way", manifest.way},
                  {"precision", manifest.double_precision ? "double" : "single"},
                  {"top", manifest.top ? Json(*manifest.top) : Json()},
                  {"histogram", manifest.histogram},
                  {"settings", manifest.settings},
                  {"input",
                   {{"vectors", manifest.vectors},
                    {"samples", manifest.samples},
                    {"fingerprint", fmt::format("{:016x}", manifest.fingerprint)},
                    {"labels", fmt::format("{:08x}", manifest.labels_checksum)}}},
                  {"blocks", manifest.blocks},
                  {"units", manifest.units}};
  return json.dump(2) + '\n';
}

Manifest parse_manifest(const std::string& text, const std::string& name) {
  try {
    const Json json = Json::parse(text);
    if (json.at("format") != format_name) throw std::invalid_argument("it names another format");
    if (json.at("version") < 1 || json.at("version") > newest_version) {
      throw Error(
          fmt::format("{}: the store has format version {}, and this komet reads up to {}; use a newer one",
                      name, json.at("version").dump(), newest_version));
    }
    Manifest manifest = manifest_of(json);
    if (find_metric(manifest.metric) == nullptr) {
      throw Error(fmt::format("{}: the store is of the metric {}, which this komet lacks; use a newer one",
                              name, excerpt(manifest.metric)));
    }
    if (json.at("version") != version_of(manifest))
      throw std::invalid_argument("its version is not that of its settings");
    manifest.checksum = checksum_of(text);
    return manifest;
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    throw Error(fmt::format("{} is damaged ({}); remove the file, and run the search again with --resume",
                            name, error.what()));
  }
}

std::string first_difference(const Manifest& stored, const Manifest& now) {
  if (stored.metric != now.metric)
    return fmt::format("its metric is {}, not {}; {}", stored.metric, now.metric, repeat);
  const bool is_same_input = stored.labels_checksum == now.labels_checksum && stored.samples == now.samples;
  if (is_same_input && now.settings.contains("zeros") && !stored.settings.contains("zeros")) {
    return "this input has vectors with many zeros, which are low, and it was begun without them as such; "
           "give -o a new name";
  }
  const auto classes_of = [](const Manifest& manifest) {
    return manifest.settings.contains("classes") ? manifest.settings.at("classes") : "";
  };
  if (is_same_input && stored.settings.contains("fdr") && now.settings.contains("fdr") &&
      classes_of(stored) != classes_of(now)) {
    return "this input has unplaced variants or parts of X, and it was begun with their pairs in other "
           "classes "
           "of distance; give -o a new name";
  }
  // Another number of samples changes the default of --min-shared too, which is not the cause.
  if (stored.samples == now.samples) {
    if (std::string options = difference_of(options_of(stored), options_of(now)); !options.empty())
      return options;
  }
  const std::string input = difference_of_input(stored, now);
  return input.empty() ? input : fmt::format("{}; {}", input, repeat);
}

}  // namespace komet::detail
