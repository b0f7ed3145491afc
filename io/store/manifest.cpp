#include <stdexcept>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <komet/io/store/encoding.hpp>
#include <komet/io/store/manifest.hpp>

namespace komet::detail {
namespace {

using Json = nlohmann::json;

constexpr const char* format_name = "komet store";
constexpr int format_version = 1;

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
  if ((manifest.way != 2 && manifest.way != 3) || manifest.top.value_or(1) < 1 || manifest.blocks < 0 ||
      manifest.units < manifest.blocks || (manifest.blocks == 0) != (manifest.vectors == 0)) {
    throw std::out_of_range("a number is out of range");
  }
  return manifest;
}

std::map<std::string, std::string> options_of(const Manifest& manifest) {
  std::map<std::string, std::string> options = manifest.settings;
  options["way"] = std::to_string(manifest.way);
  options["precision"] = manifest.double_precision ? "double" : "single";
  if (manifest.top) options["top"] = std::to_string(*manifest.top);
  if (manifest.histogram) options["histogram"] = "given";
  return options;
}

}  // namespace

RowKind Manifest::row_kind() const {
  if (metric == "ps") return double_precision ? RowKind::double_value : RowKind::single_value;
  return metric == "duo" ? RowKind::low_high : RowKind::alleles;
}

// Chunks hold the checksum of this text, so for a given job it must stay the same to the byte.
std::string manifest_text(const Manifest& manifest) {
  const Json json{{"format", format_name},
                  {"version", format_version},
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
    if (json.at("version") != format_version) {
      throw Error(fmt::format("{}: the store has format version {}, and this komet reads {}; use a newer one",
                              name, json.at("version").dump(), format_version));
    }
    Manifest manifest = manifest_of(json);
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
  if (stored.metric != now.metric) return fmt::format("its metric is {}, not {}", stored.metric, now.metric);
  const auto before = options_of(stored);
  const auto after = options_of(now);
  for (const auto* options : {&before, &after}) {
    for (const auto& option : *options) {
      const std::string& name = option.first;
      const auto value = [&](const auto& of) { return of.contains(name) ? of.at(name) : "not given"; };
      if (value(before) == value(after)) continue;
      return fmt::format("--{} was {}, and is now {}", name, value(before), value(after));
    }
  }
  if (stored.vectors != now.vectors || stored.samples != now.samples) {
    return fmt::format("its input had {} vectors of {} samples, and this one has {} of {}", stored.vectors,
                       stored.samples, now.vectors, now.samples);
  }
  if (stored.fingerprint != now.fingerprint)
    return "the input's values have changed, or are read another way";
  if (stored.labels_checksum != now.labels_checksum) return "the input's labels have changed";
  if (stored.blocks != now.blocks) {
    return fmt::format("--blocks was {}, and is now {}", stored.blocks, now.blocks);
  }
  return {};
}

}  // namespace komet::detail
