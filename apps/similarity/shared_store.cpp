#include <numeric>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include <komet/apps/similarity/shared_store.hpp>
#include <komet/io/detail/file.hpp>
#include <komet/io/output/unfinished_file.hpp>
#include <komet/io/store/chunk_reader.hpp>
#include <komet/io/store/encoding.hpp>
#include <komet/io/store/store_folder.hpp>

namespace komet::app {
namespace {

std::string encode_units(const detail::UnitSet& units) {
  std::string bytes;
  detail::put_number(bytes, std::ssize(units.ranges()));
  for (const Range& range : units.ranges()) detail::put_fixed(bytes, range);
  return bytes;
}

void add_units(const std::string& encoded, detail::UnitSet& units) {
  detail::Decoder bytes(encoded, "a list of work units");
  for (Index left = bytes.length(); left > 0; --left) units.add(bytes.fixed<Range>());
}

/// Rank 0 lists the folder for all, since thousands of listings at once would swamp a file server.
std::vector<std::string> names_from_first(const std::filesystem::path& folder, detail::Ranks& ranks) {
  std::string list;
  if (ranks.rank() == 0) {
    const std::vector<std::string> names = detail::chunk_file_names(folder);
    detail::put_number(list, std::ssize(names));
    for (const std::string& name : names) detail::put_text(list, name);
  }
  list = ranks.broadcast(list);
  detail::Decoder bytes(list, "a list of files");
  std::vector<std::string> names(bytes.length());
  for (std::string& name : names) name = bytes.text();
  return names;
}

}  // namespace

SharedStore::SharedStore(std::filesystem::path folder, bool may_continue, detail::Ranks& ranks, int nodes)
    : folder_(std::move(folder)), ranks_(ranks), nodes_(nodes) {
  // The ranks that can see a file of rank 0's share its folder.
  std::optional<detail::UnfinishedFile> marker;
  if (ranks.rank() == 0) {
    detail::make_store_folder(folder_);
    detail::File::create(marker.emplace(folder_).path(), folder_.native()).close();
  }
  const std::string name = ranks.broadcast(marker ? marker->path().filename().native() : "");
  std::vector<std::int32_t> sees(ranks.size());
  sees[ranks.rank()] = ::access((folder_ / name).c_str(), F_OK) == 0 ? 1 : 0;
  ranks.reduce(std::span(sees), detail::Reduction::sum);
  sharers_ = std::accumulate(sees.begin(), sees.end(), 0);
  if (sees[ranks.rank()] == 1) sharer_ = std::accumulate(sees.begin(), sees.begin() + ranks.rank(), 0);

  if (keeps_own_folder()) detail::make_store_folder(folder_);
  const std::optional<detail::Manifest> manifest =
      keeps_own_folder() ? detail::read_manifest(folder_) : std::nullopt;
  if (ranks.rank() == 0) earlier_ = manifest;
  is_begun_ = ranks.reduced(earlier_ ? 1 : 0, detail::Reduction::sum) > 0;
  if (manifest && !may_continue) {
    throw Error(
        fmt::format("{} already holds a run; add --resume to finish it, remove it, or give -o a new name",
                    folder_.native()));
  }
}

SharedStore::~SharedStore() {
  if (keeps_own_folder()) ::rmdir(folder_.c_str());
}

std::vector<Range> SharedStore::missing_units(const detail::Manifest& manifest, Range wanted) {
  detail::StoreContents contents;
  const std::vector<std::string> shared = names_from_first(folder_, ranks_);
  const std::vector<std::string> names = sharer_ < 0 ? detail::chunk_file_names(folder_) : shared;
  for (Index file = 0; file < std::ssize(names); ++file) {
    if (sharer_ >= 0 && file % sharers_ != sharer_) continue;
    // Its writer may have been killed between a write and the flush.
    detail::make_durable(folder_ / names[file]);
    detail::scan_chunk_file(folder_ / names[file], manifest, wanted, contents);
    ranks_.poll();
  }
  detail::UnitSet& done = contents.units;
  for (const std::string& theirs : ranks_.gather(encode_units(done))) add_units(theirs, done);
  add_units(ranks_.broadcast(encode_units(done)), done);
  return done.missing_from(wanted);
}

detail::Manifest SharedStore::establish(const detail::Manifest& manifest, const std::string& labels) {
  std::string text = ranks_.broadcast(ranks_.rank() == 0 ? detail::manifest_text(manifest) : "");
  // No folder gets a manifest that another rank's would refuse.
  ranks_.together([&] {
    if (keeps_own_folder() && detail::read_manifest(folder_)) detail::establish_manifest(folder_, text);
  });
  if (ranks_.rank() == 0) {
    text = detail::establish_manifest(folder_, text);
    detail::establish_labels(folder_, labels);
  }
  text = ranks_.broadcast(text);
  if (sharer_ < 0) detail::establish_manifest(folder_, text);
  return detail::parse_manifest(text, folder_ / detail::manifest_name);
}

}  // namespace komet::app
