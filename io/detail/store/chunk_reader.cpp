#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/files/pieces.hpp>
#include <komet/io/detail/store/chunk_reader.hpp>
#include <komet/io/detail/store/encoding.hpp>
#include <komet/io/detail/store/store_folder.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {
namespace {

struct ChunkEntry {
  Range bytes;  ///< In the file.
  EntryKind kind;
  std::optional<Decoder> body;  ///< Unset if the entry is damaged.
};

/// A chunk file's entries, which all threads read and check, more at each call.
class Entries {
 public:
  explicit Entries(const std::filesystem::path& path, Range bytes = {0, std::numeric_limits<Index>::max()})
      : file_(File::open_growing(path)), unread_(overlap_of(bytes, {0, file_.size()})) {}

  [[nodiscard]] Index offset() const { return unread_.begin; }

  /// They are valid until the next call. There are none at the end, and where the file breaks off. Nothing
  /// can be found after a damaged header.
  std::vector<ChunkEntry> next() {
    std::vector<ChunkEntry> entries;
    std::vector<std::uint32_t> checksums;
    const Index start = unread_.begin;
    const auto bytes_of = [&](Index begin, Index end) {
      return std::string_view(window_).substr(begin - start, end - begin);
    };
    read_window(step_);
    step_ = std::min(4 * step_, 2 * tasks_for_all_workers() * first_step);
    while (unread_.begin + header_bytes <= start + std::ssize(window_)) {
      const Index begin = unread_.begin;
      const auto header = Decoder(bytes_of(begin, begin + header_bytes), file_.name()).fixed<EntryHeader>();
      if (header.own_checksum != header.due_checksum()) {
        entries.push_back({std::exchange(unread_, {unread_.end, unread_.end}), {}, {}});
        break;
      }
      const Index end = begin + header_bytes + header.length;
      if (end > start + std::ssize(window_)) {
        if (end > unread_.end || !entries.empty()) break;
        read_window(end - start);
      }
      entries.push_back({{begin, end}, header.kind, {}});
      checksums.push_back(header.body_checksum);
      unread_.begin = end;
    }
    run_tasks("komet::check_chunks", std::ssize(checksums), [&](Index entry, int /*worker*/) {
      const Range bytes = entries[entry].bytes;
      const std::string_view body = bytes_of(bytes.begin + header_bytes, bytes.end);
      if (checksum_of(body) == checksums[entry]) entries[entry].body.emplace(body, file_.name());
    });
    return entries;
  }

 private:
  static constexpr Index header_bytes = sizeof(EntryHeader);
  static constexpr Index first_step = Index{1} << 16;

  void read_window(Index count) {
    window_.resize(std::min(count, unread_.size()));
    const Range all{0, std::ssize(window_)};
    run_tasks("komet::read_chunks", divide_up(all.size(), piece_bytes), [&](Index number, int /*worker*/) {
      const Range piece = piece_of(all, piece_bytes, number);
      file_.read_at(unread_.begin + piece.begin,
                    std::as_writable_bytes(std::span(window_).subspan(piece.begin, piece.size())));
    });
  }

  File file_;
  Range unread_;
  Index step_ = first_step;
  std::string window_;
};

void add_histogram(Decoder& bytes, Histogram& sum) {
  constexpr Index most_buckets = Index{1} << 20;
  constexpr Index most_columns = 8;
  std::vector<std::string> columns(bytes.number_below(most_columns));
  if (columns.empty()) return;
  for (std::string& column : columns) column = bytes.text();
  const Index size = bytes.number_below(most_buckets) * std::ssize(columns);
  if (sum.columns.empty()) sum = {columns, std::vector<Index>(size)};
  bytes.require(sum.columns == columns && std::ssize(sum.counts) == size);
  for (Index left = bytes.length(), place = 0; left > 0; --left) {
    place += bytes.number_below(size - place);
    sum.counts[place] += bytes.number();
  }
}

/// Whether the unit counts: it must be new, and have all its records.
bool add_commit(Decoder& bytes, Index intact_records, const Manifest& manifest, StoreContents& contents) {
  const Index unit = bytes.number_below(manifest.units);
  if (bytes.number() != intact_records || contents.units.contains(unit)) return false;
  contents.units.add({unit, unit + 1});
  contents.records += intact_records;
  contents.compared += bytes.number();
  contents.undefined += bytes.number();
  add_histogram(bytes, contents.histogram);
  return true;
}

/// The units that the file's writer was given.
Range read_start(ChunkEntry& start, const std::filesystem::path& file, const Manifest& manifest) {
  Decoder& bytes = *start.body;
  bytes.require(start.kind == EntryKind::start);
  if (bytes.fixed<std::uint32_t>() != manifest.checksum) {
    throw Error(
        fmt::format("{} belongs to another job, or {} has been changed; move the one out of the store, "
                    "or restore the other",
                    file.native(), manifest_name));
  }
  const Index begin = bytes.number();
  return {begin, bytes.number()};
}

Record decode_record(Decoder& bytes, const Manifest& manifest, Statistic statistic, RateColumns rates) {
  Record record;
  record.i = bytes.number_below(manifest.vectors);
  record.j = record.i + bytes.number_below(manifest.vectors - record.i);
  if (manifest.way == 3) record.k = record.j + bytes.number_below(manifest.vectors - record.j);
  const Index packed = bytes.number();
  record.shared = static_cast<std::int32_t>(packed >> 3);
  if (statistic == Statistic::interaction) {
    record.df = packed & 7;
  } else if (statistic == Statistic::correlation) {
    record.is_negative = (packed & 1) != 0;
  } else {
    record.allele_i = packed & 1;
    record.allele_j = packed >> 1 & 1;
    record.allele_k = packed >> 2 & 1;
  }
  record.value = manifest.double_precision ? bytes.fixed<double>() : bytes.fixed<float>();
  if (rates == RateColumns::score_and_q) record.score = bytes.fixed<float>();
  if (rates != RateColumns::none) record.q = bytes.fixed<float>();
  return record;
}

}  // namespace

void scan_chunk_file(const std::filesystem::path& file, const Manifest& manifest, Range wanted,
                     StoreContents& contents) {
  Entries entries(file);
  Index unit_begin = 0;
  Index records = 0;
  Index stretch_end = -1;
  for (std::vector<ChunkEntry> some = entries.next(); !some.empty(); some = entries.next()) {
    for (ChunkEntry& entry : some) {
      if (!entry.body) {
        if (contents.first_damage.empty()) {
          contents.first_damage =
              fmt::format("the entry at byte {} of {} fails its checksum", entry.bytes.begin, file.native());
        }
        // Without its first entry, the file could be any job's.
        if (entry.bytes.begin == 0) return;
      } else if (entry.bytes.begin == 0) {
        if (overlap_of(read_start(entry, file, manifest), wanted).size() == 0) return;
      } else if (entry.kind == EntryKind::chunk) {
        records += entry.body->length();
        continue;
      } else if (entry.kind == EntryKind::commit && add_commit(*entry.body, records, manifest, contents)) {
        if (stretch_end != unit_begin) contents.stretches.push_back({file, {unit_begin, unit_begin}});
        contents.stretches.back().bytes.end = stretch_end = entry.bytes.end;
      }
      unit_begin = entry.bytes.end;
      records = 0;
    }
  }
}

void read_stretch(const StoreContents::Stretch& stretch, const Manifest& manifest, const ResultSink& sink) {
  const RateColumns rates = manifest.rate_columns();
  const Statistic statistic = manifest.info().statistic;
  std::vector<Record> records;
  for (Entries entries(stretch.file, stretch.bytes); entries.offset() < stretch.bytes.end;) {
    std::vector<ChunkEntry> some = entries.next();
    if (some.empty() || std::ranges::any_of(some, [](const ChunkEntry& entry) { return !entry.body; })) {
      throw Error(stretch.file.native() + " changed while it was read; wait until it is copied whole");
    }
    std::erase_if(some, [](const ChunkEntry& entry) { return entry.kind != EntryKind::chunk; });
    std::vector<Index> starts{0};
    for (ChunkEntry& entry : some) starts.push_back(starts.back() + entry.body->length());
    if (starts.back() > std::ssize(records)) lengthen(records, starts.back());
    run_tasks("komet::decode_records", std::ssize(some), [&](Index entry, int /*worker*/) {
      Decoder bytes = *some[entry].body;
      for (Index record = starts[entry]; record < starts[entry + 1]; ++record)
        records[record] = decode_record(bytes, manifest, statistic, rates);
    });
    if (starts.back() > 0) sink(std::span(records).first(starts.back()));
  }
}

}  // namespace komet::detail
