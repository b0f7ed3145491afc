#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include <komet/comm/detail/ranks.hpp>
#include <komet/core/record.hpp>

namespace komet::detail {

/// Carries records to rank 0, which takes them in as it polls. A rank that finds them faster than that waits.
class RecordRelay {
 public:
  /// Only rank 0 calls `take`.
  RecordRelay(Ranks& ranks, ResultSink take);
  RecordRelay(const RecordRelay&) = delete;
  RecordRelay& operator=(const RecordRelay&) = delete;

  /// Not for rank 0.
  void send(std::span<const Record> records);

  /// Collective. Afterwards, rank 0 has taken all that was sent.
  void finish();

 private:
  struct Batch {
    std::shared_ptr<std::vector<Record>> records;
    Pending transfer;
  };

  void flush();
  void attend();

  Ranks& ranks_;
  ResultSink take_;
  std::vector<Record> waiting_;
  std::deque<Batch> travelling_;
  std::shared_ptr<void> duty_;
};

}  // namespace komet::detail
