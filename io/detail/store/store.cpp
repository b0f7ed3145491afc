#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <komet/core/detail/resources.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/store/store.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

namespace fs = std::filesystem;

Manifest required_manifest(const fs::path& folder) {
  if (std::optional<Manifest> manifest = read_manifest(folder)) return *std::move(manifest);
  std::error_code unreadable;
  throw Error(fmt::format("{} is no store: {}; a search makes one with -o NAME.komet", folder.native(),
                          fs::is_directory(folder, unreadable) ? fmt::format("it has no {}", manifest_name)
                                                               : "there is no such folder"));
}

std::string first_few(const std::vector<Range>& ranges) {
  constexpr std::size_t most = 4;
  std::string text;
  for (const Range& range : std::span(ranges).first(std::min(ranges.size(), most))) {
    text += fmt::format("{}{}", text.empty() ? "" : ", ", range.begin);
    if (range.size() > 1) text += fmt::format("-{}", range.end - 1);
  }
  return ranges.size() > most ? text + ", ..." : text;
}

}  // namespace

StoreContents scan_store(const fs::path& folder, const Manifest& manifest) {
  StoreContents contents;
  for (const std::string& name : chunk_file_names(folder)) {
    scan_chunk_file(folder / name, manifest, {0, manifest.units}, contents);
  }
  return contents;
}

StoreReader::StoreReader(fs::path folder)
    : folder_(std::move(folder)),
      manifest_(required_manifest(folder_)),
      contents_(scan_store(folder_, manifest_)) {
  const std::vector<Range> missing = contents_.units.missing_from({0, manifest_.units});
  if (missing.empty()) {
    if (manifest_.neighbors() > 0) choose_neighbors();
    return;
  }
  const std::string lack = fmt::format("it lacks {} of its {} work units ({})", count_text(size_of(missing)),
                                       count_text(manifest_.units), first_few(missing));
  if (!contents_.first_damage.empty()) {
    throw Error(fmt::format("{} is damaged: {}, and {}; run the search again with --resume to redo them",
                            folder_.native(), contents_.first_damage, lack));
  }
  throw Error(
      fmt::format("{} is incomplete: {}; run the search again with --resume, run its other phases, or copy "
                  "in the files from other nodes' disks",
                  folder_.native(), lack));
}

void StoreReader::read_candidates(const ResultSink& sink) const {
  for (const StoreContents::Stretch& stretch : contents_.stretches) read_stretch(stretch, manifest_, sink);
}

void StoreReader::choose_neighbors() {
  // The labels hold the manifest to its number of vectors, before room is made for so many.
  const Index vectors = std::ssize(labels().ids);
  if (Neighborhoods::bytes_for(vectors, manifest_.neighbors()) > static_cast<double>(usable_memory())) {
    throw Error(fmt::format(
        "{}: this machine has too little memory for {} neighbours of each of {}; use a larger one",
        folder_.native(), manifest_.neighbors(), counted(vectors, "vector")));
  }
  Neighborhoods& near = neighborhoods_.emplace(vectors, manifest_.neighbors());
  read_candidates([&](std::span<const Record> records) { near.add(records); });
  contents_.records = 0;
  near.give([&](std::span<const Record> records) { contents_.records += std::ssize(records); });
}

Index StoreReader::record_count() const {
  return std::min(contents_.records, manifest_.top.value_or(contents_.records));
}

bool StoreReader::read(const ResultSink& sink) const {
  if (!manifest_.top) {
    neighborhoods_ ? neighborhoods_->give(sink) : read_candidates(sink);
    return false;
  }

  // A heap, with the worst first. The one record past the cut shows whether that is inside a tie.
  const std::size_t kept = record_count();
  std::vector<Record> best;
  best.reserve(kept + 2);
  read_candidates([&](std::span<const Record> records) {
    for (const Record& record : records) {
      if (best.size() > kept && !in_rank_order(record, best.front())) continue;
      best.push_back(record);
      std::ranges::push_heap(best, in_rank_order);
      if (best.size() <= kept + 1) continue;
      std::ranges::pop_heap(best, in_rank_order);
      best.pop_back();
    }
  });
  std::ranges::sort(best, in_rank_order);
  if (kept > 0) sink(std::span(best).first(kept));
  return best.size() > kept && best[kept].value == best[kept - 1].value;
}

}  // namespace komet::detail
