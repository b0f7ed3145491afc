#include <algorithm>
#include <random>
#include <utility>

#include <fmt/format.h>

#include <komet/io/detail/store/chunk_writer.hpp>
#include <komet/io/detail/store/store_folder.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {
namespace {

/// A chunk is one thread's task, for the writer and for a reader.
constexpr Index records_per_chunk = 4096;

/// So much is written at once.
constexpr std::size_t write_bytes = std::size_t{1} << 18;

constexpr int work_per_flush = 20;

/// One slow answer from a disk must not put minutes of work at risk.
constexpr std::chrono::seconds longest_delay(5);

void put_entry(std::string& bytes, EntryKind kind, std::string_view body) {
  EntryHeader header{kind, static_cast<std::uint32_t>(body.size()), checksum_of(body), 0};
  header.own_checksum = header.due_checksum();
  put_fixed(bytes, header);
  bytes += body;
}

void put_histogram(std::string& bytes, const Histogram& histogram) {
  put_number(bytes, std::ssize(histogram.columns));
  if (histogram.columns.empty()) return;
  for (const std::string& column : histogram.columns) put_text(bytes, column);
  put_number(bytes, histogram.bucket_count());
  put_number(bytes, std::ssize(histogram.counts) - std::ranges::count(histogram.counts, 0));
  for (Index place = 0, previous = 0; place < std::ssize(histogram.counts); ++place) {
    if (histogram.counts[place] == 0) continue;
    put_number(bytes, place - std::exchange(previous, place));
    put_number(bytes, histogram.counts[place]);
  }
}

}  // namespace

ChunkWriter::ChunkWriter(std::filesystem::path folder, const Manifest& manifest, Range units)
    : folder_(std::move(folder)),
      way_(manifest.way),
      double_precision_(manifest.double_precision),
      rates_(manifest.rate_columns()) {
  std::string body;
  put_fixed(body, manifest.checksum);
  put_number(body, units.begin);
  put_number(body, units.end);
  append(EntryKind::start, body);
}

void ChunkWriter::put_record(std::string& bytes, const Record& record) const {
  put_number(bytes, record.i);
  put_number(bytes, record.j - record.i);
  if (way_ == 3) put_number(bytes, record.k - record.j);
  // A metric has only one of the three.
  const int marks =
      (record.allele_k << 2 | record.allele_j << 1 | record.allele_i) | record.df | int{record.is_negative};
  put_number(bytes, Index{record.shared} << 3 | marks);
  if (double_precision_) {
    put_fixed(bytes, record.value);
  } else {
    put_fixed(bytes, static_cast<float>(record.value));
  }
  if (rates_ == RateColumns::score_and_q) put_fixed(bytes, record.score);
  if (rates_ != RateColumns::none) put_fixed(bytes, record.q);
}

void ChunkWriter::add(std::span<const Record> records) {
  records_ += std::ssize(records);
  while (!records.empty()) {
    // The open chunk is filled first, so that the records keep their order.
    const Index whole = chunk_records_ > 0 ? 0 : std::ssize(records) / records_per_chunk;
    const auto taken =
        records.first(whole > 0 ? std::min(whole, 4 * tasks_for_all_workers()) * records_per_chunk
                                : std::min(std::ssize(records), records_per_chunk - chunk_records_));
    if (whole > 0) {
      add_whole_chunks(taken);
    } else {
      for (const Record& record : taken) put_record(chunk_, record);
      chunk_records_ += std::ssize(taken);
      if (chunk_records_ == records_per_chunk) end_chunk();
    }
    if (waiting_.size() >= write_bytes) flush();
    records = records.subspan(taken.size());
  }
}

void ChunkWriter::add_whole_chunks(std::span<const Record> records) {
  std::vector<std::string> entries(records.size() / records_per_chunk);
  run_tasks("komet::encode_records", std::ssize(entries), [&](Index chunk, int /*worker*/) {
    std::string body;
    put_number(body, records_per_chunk);
    for (const Record& record : records.subspan(chunk * records_per_chunk, records_per_chunk))
      put_record(body, record);
    put_entry(entries[chunk], EntryKind::chunk, body);
  });
  unit_records_ += std::ssize(records);
  for (const std::string& entry : entries) {
    waiting_ += entry;
    bytes_ += std::ssize(entry);
    if (waiting_.size() >= write_bytes) flush();
  }
}

void ChunkWriter::commit(Index unit, Index compared, Index undefined, const Histogram& histogram) {
  end_chunk();
  std::string body;
  for (const Index number : {unit, std::exchange(unit_records_, 0), compared, undefined}) {
    put_number(body, number);
  }
  put_histogram(body, histogram);
  append(EntryKind::commit, body);
  commit_waits_ = true;
  if (Clock::now() >= next_flush_ || waiting_.size() >= 16 * write_bytes) flush();
}

void ChunkWriter::close() {
  if (commit_waits_) flush();
  if (file_) file_->close();
}

void ChunkWriter::append(EntryKind kind, std::string_view body) {
  put_entry(waiting_, kind, body);
  bytes_ += Index{sizeof(EntryHeader)} + std::ssize(body);
}

void ChunkWriter::end_chunk() {
  if (chunk_records_ == 0) return;
  std::string body;
  put_number(body, chunk_records_);
  append(EntryKind::chunk, body += chunk_);
  chunk_.clear();
  unit_records_ += std::exchange(chunk_records_, 0);
}

void ChunkWriter::flush() {
  // Cleared first, so that nothing is ever written after a write that failed part-way.
  const bool holds_commit = std::exchange(commit_waits_, false);
  if (!file_) {
    std::random_device random;
    file_ = File::create(folder_ /
                         fmt::format("{:08x}{:08x}{:08x}{}", random(), random(), random(), chunks_extension));
    make_durable(folder_);
  }
  file_->write(waiting_);
  waiting_.clear();
  if (!holds_commit) return;
  const Clock::time_point start = Clock::now();
  file_->sync();
  const Clock::time_point end = Clock::now();
  next_flush_ = end + std::min<Clock::duration>(work_per_flush * (end - start), longest_delay);
}

}  // namespace komet::detail
