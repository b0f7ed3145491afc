#include <algorithm>
#include <utility>

#include <komet/comm/detail/record_relay.hpp>

namespace komet::detail {
namespace {

constexpr std::size_t batch_records = 1 << 14;
constexpr std::size_t most_batches = 16;

}  // namespace

RecordRelay::RecordRelay(Ranks& ranks, ResultSink take)
    : ranks_(ranks), take_(std::move(take)), duty_(ranks.attend_to([this] { attend(); })) {}

void RecordRelay::send(std::span<const Record> records) {
  while (!records.empty()) {
    const std::span<const Record> some =
        records.first(std::min(records.size(), batch_records - waiting_.size()));
    waiting_.insert(waiting_.end(), some.begin(), some.end());
    records = records.subspan(some.size());
    if (waiting_.size() == batch_records) flush();
  }
}

void RecordRelay::flush() {
  if (waiting_.empty()) return;
  ranks_.wait([&] { return travelling_.size() < most_batches; });
  const auto records = std::make_shared<std::vector<Record>>(std::exchange(waiting_, {}));
  travelling_.push_back(
      {records, ranks_.network().send(0, Tag::records, std::as_bytes(std::span(*records)), records)});
}

void RecordRelay::attend() {
  const bool receives = ranks_.rank() == 0;
  // One visit takes a bounded amount, or busy senders could keep rank 0 from its other duties.
  for (std::size_t finished = 0; finished < 4 * most_batches; ++finished) {
    while (receives && travelling_.size() < most_batches) {
      const std::optional<Arrival> arrival = ranks_.network().probe(Tag::records);
      if (!arrival) break;
      const auto records = std::make_shared<std::vector<Record>>(arrival->bytes / sizeof(Record));
      travelling_.push_back(
          {records, ranks_.network().receive(arrival->from, Tag::records,
                                             std::as_writable_bytes(std::span(*records)), records)});
    }
    if (travelling_.empty() || !travelling_.front().transfer->done()) return;
    if (receives) take_(*travelling_.front().records);
    travelling_.pop_front();
  }
}

void RecordRelay::finish() {
  const auto is_idle = [&] { return travelling_.empty(); };
  flush();
  if (ranks_.rank() > 0) ranks_.wait(is_idle);
  ranks_.barrier();
  ranks_.wait(is_idle);
}

}  // namespace komet::detail
