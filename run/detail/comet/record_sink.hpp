#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/core/stopwatch.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/run/detail/comet/analytic_answer.hpp>
#include <komet/run/detail/comet/checksum.hpp>
#include <komet/run/tools/comet.hpp>

namespace komet::comet {

/// Checks, counts, passes on and writes the records that one rank finds.
class RecordSink {
 public:
  /// The records' vectors count from `first_vector`. `file` may be null.
  RecordSink(const Job& job, Index first_vector, detail::File* file, const ResultSink& listener,
             Totals& totals, Checksum& checksum)
      : job_(job),
        first_vector_(first_vector),
        file_(file),
        listener_(listener),
        totals_(totals),
        checksum_(checksum) {}

  void add(std::span<const Record> found) {
    totals_.records += std::ssize(found);
    if (file_ == nullptr && !job_.checksum && !listener_) return;

    const Stopwatch writing;
    const std::span<const Record> records = first_vector_ == 0 ? found : renumbered(found);
    const detail::CometRecords format = record_format(job_);
    words_.clear();
    for (const Record& record : records) format.append(record, words_);
    if (file_ != nullptr) file_->write(std::as_bytes(std::span(words_)));
    if (listener_) listener_(records);
    totals_.output_seconds += writing.seconds();

    if (job_.checksum) check(records);
  }

 private:
  std::span<const Record> renumbered(std::span<const Record> records) {
    moved_.assign(records.begin(), records.end());
    for (Record& record : moved_) {
      record.i += first_vector_;
      record.j += first_vector_;
      if (job_.way == 3) record.k += first_vector_;
    }
    return moved_;
  }

  void check(std::span<const Record> records) {
    const Stopwatch checking;
    const bool is_analytic = job_.input.empty() && job_.problem == Problem::analytic;
    const Index length = record_format(job_).words();
    for (Index place = 0; place < std::ssize(records); ++place) {
      const Record& record = records[place];
      checksum_.add(std::span(words_).subspan(place * length, length));
      totals_.nonzero_records += Index{record.value != 0};
      if (is_analytic && !has_analytic_value(job_, record)) {
        throw Error(
            fmt::format("the analytic problem got the wrong value {} at vectors {} and {}, so this "
                        "build or machine is faulty; try --kernel portable",
                        record.value, record.i, record.j));
      }
    }
    totals_.checksum_seconds += checking.seconds();
  }

  const Job& job_;
  Index first_vector_;
  detail::File* file_;
  const ResultSink& listener_;
  Totals& totals_;
  Checksum& checksum_;
  std::vector<Record> moved_;
  std::vector<std::uint32_t> words_;
};

}  // namespace komet::comet
