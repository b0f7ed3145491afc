#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include <komet/core/histogram.hpp>
#include <komet/core/record.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/store/encoding.hpp>
#include <komet/io/detail/store/manifest.hpp>

namespace komet::detail {

/// No record of this job takes fewer bytes in a chunk.
constexpr Index least_record_bytes(int way, bool double_precision, RateColumns rates) {
  return way + 1 + (double_precision ? 8 : 4) + 4 * static_cast<Index>(rates);
}

constexpr double usual_record_bytes(int way, bool double_precision, RateColumns rates) {
  return static_cast<double>(least_record_bytes(way, double_precision, rates)) + 2 * way;
}

/// Appends work units to a chunk file that is its alone, under a name that no other writer anywhere takes.
class ChunkWriter {
 public:
  /// `manifest` is the folder's, as parsed. Only `units` may be committed. The file is made on first need.
  ChunkWriter(std::filesystem::path folder, const Manifest& manifest, Range units);

  /// Records of the unit that is under way.
  void add(std::span<const Record> records);

  /// Ends that unit. It goes to disk at once, unless units end so quickly that waiting for the disk would
  /// take over a twentieth of the time; several then go together.
  void commit(Index unit, Index compared, Index undefined, const Histogram& histogram);

  /// Makes every committed unit durable. It may follow a failure, but nothing may follow it.
  void close();

  [[nodiscard]] Index records() const { return records_; }
  [[nodiscard]] Index bytes() const { return bytes_ + std::ssize(chunk_); }

 private:
  using Clock = std::chrono::steady_clock;

  void put_record(std::string& bytes, const Record& record) const;
  void add_whole_chunks(std::span<const Record> records);
  void append(EntryKind kind, std::string_view body);
  void end_chunk();
  void flush();

  std::filesystem::path folder_;
  int way_;
  bool double_precision_;
  RateColumns rates_;
  std::optional<File> file_;

  std::string chunk_;
  Index chunk_records_ = 0;
  Index unit_records_ = 0;
  Index records_ = 0;
  Index bytes_ = 0;

  std::string waiting_;  ///< Whole entries.
  bool commit_waits_ = false;
  Clock::time_point next_flush_{};
};

}  // namespace komet::detail
