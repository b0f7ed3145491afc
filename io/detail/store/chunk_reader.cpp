#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/store/chunk_reader.hpp>
#include <komet/io/detail/store/encoding.hpp>
#include <komet/io/detail/store/store_folder.hpp>

namespace komet::detail {
namespace {

struct ChunkEntry {
  Index offset;
  EntryKind kind;
  std::optional<Decoder> body;  ///< Unset if the entry is damaged.
};

/// A chunk file's entries in turn. Each is valid until the next is taken.
class Entries {
 public:
  explicit Entries(const std::filesystem::path& path, Index offset = 0)
      : file_(File::open_growing(path)), size_(file_.size()), offset_(offset) {}

  [[nodiscard]] Index offset() const { return offset_; }

  /// Unset at the end, and where the file breaks off. Nothing can be found after a damaged header.
  std::optional<ChunkEntry> next() {
    constexpr Index header_bytes = sizeof(EntryHeader);
    if (size_ - offset_ < header_bytes) return std::nullopt;
    const auto header = Decoder(bytes_at(offset_, header_bytes), file_.name()).fixed<EntryHeader>();
    if (header.own_checksum != header.due_checksum())
      return ChunkEntry{std::exchange(offset_, size_), {}, {}};
    if (size_ - offset_ - header_bytes < header.length) return std::nullopt;

    const std::string_view body = bytes_at(offset_ + header_bytes, header.length);
    ChunkEntry entry{std::exchange(offset_, offset_ + header_bytes + header.length), header.kind, {}};
    if (checksum_of(body) == header.body_checksum) entry.body.emplace(body, file_.name());
    return entry;
  }

 private:
  std::string_view bytes_at(Index offset, Index count) {
    constexpr Index least_read = Index{1} << 16;
    if (offset + count > window_offset_ + std::ssize(window_)) {
      window_offset_ = offset;
      window_.resize(std::min(std::max(count, least_read), size_ - offset));
      file_.read_at(offset, std::as_writable_bytes(std::span(window_)));
    }
    return std::string_view(window_).substr(offset - window_offset_, count);
  }

  File file_;
  Index size_;
  Index offset_;
  std::string window_;
  Index window_offset_ = 0;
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
  while (std::optional<ChunkEntry> entry = entries.next()) {
    if (!entry->body) {
      if (contents.first_damage.empty()) {
        contents.first_damage =
            fmt::format("the entry at byte {} of {} fails its checksum", entry->offset, file.native());
      }
      // Without its first entry, the file could be any job's.
      if (entry->offset == 0) return;
    } else if (entry->offset == 0) {
      if (overlap_of(read_start(*entry, file, manifest), wanted).size() == 0) return;
    } else if (entry->kind == EntryKind::chunk) {
      records += entry->body->length();
      continue;
    } else if (entry->kind == EntryKind::commit && add_commit(*entry->body, records, manifest, contents)) {
      if (stretch_end != unit_begin) contents.stretches.push_back({file, {unit_begin, unit_begin}});
      contents.stretches.back().bytes.end = stretch_end = entries.offset();
    }
    unit_begin = entries.offset();
    records = 0;
  }
}

void read_stretch(const StoreContents::Stretch& stretch, const Manifest& manifest, const ResultSink& sink) {
  const RateColumns rates = manifest.rate_columns();
  const Statistic statistic = manifest.info().statistic;
  std::vector<Record> records;
  for (Entries entries(stretch.file, stretch.bytes.begin); entries.offset() < stretch.bytes.end;) {
    std::optional<ChunkEntry> entry = entries.next();
    if (!entry || !entry->body) {
      throw Error(stretch.file.native() + " changed while it was read; wait until it is copied whole");
    }
    if (entry->kind != EntryKind::chunk) continue;
    records.resize(entry->body->length());
    for (Record& record : records) record = decode_record(*entry->body, manifest, statistic, rates);
    sink(records);
  }
}

}  // namespace komet::detail
