#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/output/unfinished_file.hpp>
#include <komet/io/detail/store/chunk_reader.hpp>
#include <komet/io/detail/store/encoding.hpp>
#include <komet/io/detail/store/store_folder.hpp>
#include <komet/run/detail/shared_store.hpp>

namespace komet::detail {
namespace {

std::string encode_units(const UnitSet& units) {
  std::string bytes;
  put_number(bytes, std::ssize(units.ranges()));
  for (const Range& range : units.ranges()) put_fixed(bytes, range);
  return bytes;
}

void add_units(const std::string& encoded, UnitSet& units) {
  Decoder bytes(encoded, "a list of work units");
  for (Index left = bytes.length(); left > 0; --left) units.add(bytes.fixed<Range>());
}

/// Rank 0 lists the folder for all, since thousands of listings at once would swamp a file server.
std::vector<std::string> names_from_first(const std::filesystem::path& folder, Ranks& ranks) {
  std::string list;
  if (ranks.rank() == 0) {
    const std::vector<std::string> names = chunk_file_names(folder);
    put_number(list, std::ssize(names));
    for (const std::string& name : names) put_text(list, name);
  }
  list = ranks.broadcast(list);
  Decoder bytes(list, "a list of files");
  std::vector<std::string> names(bytes.length());
  for (std::string& name : names) name = bytes.text();
  return names;
}

}  // namespace

SharedStore::SharedStore(std::filesystem::path folder, bool may_continue, const Communicator& world)
    : folder_(std::move(folder)),
      ranks_(world.ranks()),
      nodes_(ranks_.reduced(world.node_rank() == 0 ? 1 : 0, Reduction::sum)) {
  // The ranks that can see a file of rank 0's share its folder.
  std::optional<UnfinishedFile> marker;
  if (ranks_.rank() == 0) {
    make_store_folder(folder_);
    File::create(marker.emplace(folder_).path(), folder_.native()).close();
  }
  const std::string name = ranks_.broadcast(marker ? marker->path().filename().native() : "");
  std::vector<std::int32_t> sees(ranks_.size());
  sees[ranks_.rank()] = ::access((folder_ / name).c_str(), F_OK) == 0 ? 1 : 0;
  ranks_.reduce(std::span(sees), Reduction::sum);
  sharers_ = std::accumulate(sees.begin(), sees.end(), 0);
  if (sees[ranks_.rank()] == 1) sharer_ = std::accumulate(sees.begin(), sees.begin() + ranks_.rank(), 0);

  if (keeps_own_folder()) make_store_folder(folder_);
  const std::optional<Manifest> manifest = keeps_own_folder() ? read_manifest(folder_) : std::nullopt;
  if (ranks_.rank() == 0) earlier_ = manifest;
  is_begun_ = ranks_.reduced(earlier_ ? 1 : 0, Reduction::sum) > 0;
  if (manifest && !may_continue) {
    throw Error(
        fmt::format("{} already holds a run; add --resume to finish it, remove it, or give -o a new name",
                    folder_.native()));
  }
}

SharedStore::~SharedStore() {
  if (keeps_own_folder()) ::rmdir(folder_.c_str());
}

std::vector<Range> SharedStore::missing_units(const Manifest& manifest, Range wanted) {
  StoreContents contents;
  const std::vector<std::string> shared = names_from_first(folder_, ranks_);
  const std::vector<std::string> names = sharer_ < 0 ? chunk_file_names(folder_) : shared;
  for (Index file = 0; file < std::ssize(names); ++file) {
    if (sharer_ >= 0 && file % sharers_ != sharer_) continue;
    // Its writer may have been killed between a write and the flush.
    make_durable(folder_ / names[file]);
    scan_chunk_file(folder_ / names[file], manifest, wanted, contents);
    ranks_.poll();
  }
  UnitSet& done = contents.units;
  for (const std::string& theirs : ranks_.gather(encode_units(done))) add_units(theirs, done);
  add_units(ranks_.broadcast(encode_units(done)), done);
  return done.missing_from(wanted);
}

Manifest SharedStore::establish(const Manifest& manifest, const ByteStream& labels) {
  std::string text = ranks_.broadcast(ranks_.rank() == 0 ? manifest_text(manifest) : "");
  // No folder gets a manifest that another rank's would refuse.
  ranks_.together([&] {
    if (keeps_own_folder() && read_manifest(folder_)) establish_manifest(folder_, text);
  });
  const bool is_first = ranks_.rank() == 0;
  if (is_first) text = establish_manifest(folder_, text);
  if (ranks_.reduced(is_first && !has_labels(folder_, manifest) ? 1 : 0, Reduction::sum) > 0)
    is_first ? write_labels(folder_, labels) : labels({});
  text = ranks_.broadcast(text);
  if (sharer_ < 0) establish_manifest(folder_, text);
  return parse_manifest(text, folder_ / manifest_name);
}

}  // namespace komet::detail
