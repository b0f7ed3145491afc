#include <optional>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <komet/core/error.hpp>
#include <komet/io/detail/results/ranking_file.hpp>
#include <komet/io/detail/store/store_folder.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

namespace fs = std::filesystem;
using OrderedJson = nlohmann::ordered_json;

constexpr const char* ranking_format = "komet ranking";

struct Contents {
  std::string result;  ///< Its `mark_of`; empty in a store.
  RunRanking ranking;
};

std::string text_of(const Contents& contents) {
  const OrderedJson json{
      {"format", ranking_format}, {"result", contents.result}, {"ranking", ranking_text(contents.ranking)}};
  return json.dump(2) + '\n';
}

/// Unset if the file is not one of these.
std::optional<Contents> parse(const fs::path& path) {
  const File file = File::open(path);
  std::string text(file.size(), '\0');
  file.read_at(0, std::as_writable_bytes(std::span(text)));
  const OrderedJson json = OrderedJson::parse(text, nullptr, false);
  const auto has = [&](const char* key) { return json.contains(key) && json.at(key).is_string(); };
  if (!has("format") || !has("result") || !has("ranking") || json.at("format") != ranking_format)
    return std::nullopt;
  std::optional<RunRanking> ranking = parse_ranking(json.at("ranking").get<std::string>());
  if (!ranking) return std::nullopt;
  return Contents{json.at("result"), std::move(*ranking)};
}

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

Contents read(const fs::path& path) {
  if (std::optional<Contents> contents = parse(path)) return std::move(*contents);
  throw Error(
      fmt::format("{} is damaged; remove it, and give komet carriers the options with which the run read "
                  "and ranked its input",
                  path.native()));
}

}  // namespace

RankingFile::RankingFile(OutputFiles& outputs, OutputFile* result, RunRanking ranking)
    : outputs_(outputs),
      result_(result == nullptr || result->folder().empty() ? nullptr : result),
      ranking_(std::move(ranking)) {
  if (!ranking_.empty() && result_ != nullptr)
    file_ = &outputs.add(ranking_file_of(result_->destination().path));
}

void RankingFile::commit() {
  if (file_ != nullptr) file_->file().write(text_of({mark_of(result_->draft()), ranking_}));
  outputs_.commit();
  if (file_ != nullptr || result_ == nullptr) return;
  const fs::path name = ranking_file_of(result_->destination().path);
  if (!is_there(name) || !parse(name)) return;
  // One that stays is known by its mark.
  std::error_code harmless;
  fs::remove(name, harmless);
}

void add_ranking_to_store(const fs::path& store, const RunRanking& ranking) {
  establish_ranking(store, text_of({"", ranking}));
}

fs::path ranking_file_of(const fs::path& result) {
  std::error_code unreadable;
  const fs::path target = fs::is_symlink(result, unreadable) ? fs::canonical(result, unreadable) : result;
  return target.native() + "." + ranking_name;
}

FoundRanking ranking_beside(const fs::path& result) {
  if (result == "-" || !is_there(result)) return {};
  const fs::path name = ranking_file_of(result);
  if (!is_there(name)) return {};
  Contents contents = read(name);
  if (contents.result == mark_of(result)) return {std::move(contents.ranking)};
  return {.warning =
              fmt::format("{} was ignored, since the result has changed; give komet carriers the options "
                          "with which the run read and ranked its input",
                          name.native())};
}

RunRanking ranking_in_store(const fs::path& store, const Manifest& manifest) {
  if (manifest.info().vectors != VectorKind::ranks) return {};
  if (is_there(store / ranking_name)) return read(store / ranking_name).ranking;
  Quantiles quantiles;
  if (const auto share = manifest.settings.find("quantile"); share != manifest.settings.end())
    quantiles.share = parse_number<double>(share->second).value_or(quantiles.share);
  return ranking_of({}, {.normalize = manifest.settings.contains("normalize")}, quantiles, {});
}

}  // namespace komet::detail
