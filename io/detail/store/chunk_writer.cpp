#include <algorithm>
#include <random>
#include <utility>

#include <fmt/format.h>

#include <komet/io/detail/store/chunk_writer.hpp>
#include <komet/io/detail/store/store_folder.hpp>

namespace komet::detail {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 18;
constexpr int work_per_flush = 20;

/// One slow answer from a disk must not put minutes of work at risk.
constexpr std::chrono::seconds longest_delay(5);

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

void ChunkWriter::add(std::span<const Record> records) {
  for (const Record& record : records) {
    put_number(chunk_, record.i);
    put_number(chunk_, record.j - record.i);
    if (way_ == 3) put_number(chunk_, record.k - record.j);
    // A metric has only one of the three.
    const int marks =
        (record.allele_k << 2 | record.allele_j << 1 | record.allele_i) | record.df | int{record.is_negative};
    put_number(chunk_, Index{record.shared} << 3 | marks);
    if (double_precision_) {
      put_fixed(chunk_, record.value);
    } else {
      put_fixed(chunk_, static_cast<float>(record.value));
    }
    if (rates_ == RateColumns::score_and_q) put_fixed(chunk_, record.score);
    if (rates_ != RateColumns::none) put_fixed(chunk_, record.q);
    ++chunk_records_;
    if (chunk_.size() >= chunk_bytes) {
      end_chunk();
      flush();
    }
  }
  records_ += std::ssize(records);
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
  if (Clock::now() >= next_flush_ || waiting_.size() >= 16 * chunk_bytes) flush();
}

void ChunkWriter::close() {
  if (commit_waits_) flush();
  if (file_) file_->close();
}

void ChunkWriter::append(EntryKind kind, std::string_view body) {
  EntryHeader header{kind, static_cast<std::uint32_t>(body.size()), checksum_of(body), 0};
  header.own_checksum = header.due_checksum();
  put_fixed(waiting_, header);
  waiting_ += body;
  bytes_ += Index{sizeof header} + std::ssize(body);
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
