#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <komet/core/record.hpp>

namespace komet::detail {

/// The first so many of a stream of records in rank order, whatever order they come in.
class Ranking {
 public:
  /// It holds twice `wanted` records at most. Room for `room` of them is taken at once, as growing would
  /// overshoot.
  Ranking(Index wanted, Index room) : wanted_(wanted) { records_.reserve(room); }

  void add(std::span<const Record> records);

  [[nodiscard]] Index wanted() const { return wanted_; }
  /// How many records it holds now.
  [[nodiscard]] Index size() const { return std::ssize(records_); }

  /// For each of these rising values, how many of those records and the runner-up reach it, but not the next.
  [[nodiscard]] std::vector<Index> count_between(std::span<const double> edges) const;

  /// The best record known to be left out. Only records that rank before it can still matter.
  [[nodiscard]] const std::optional<Record>& runner_up() const { return runner_up_; }

  /// The wanted ones of the records that are kept so far and the runner-up, in no set order.
  std::vector<Record> leaders(const std::function<bool(const Record&)>& wanted);

  /// Sorts the kept records, and returns them.
  std::span<const Record> finish();

  /// After `finish`: whether the last record kept and the first left out have the same value.
  [[nodiscard]] bool cut_in_tie() const { return runner_up_ && runner_up_->value == records_.back().value; }

 private:
  void trim();

  Index wanted_;
  std::vector<Record> records_;
  std::optional<Record> runner_up_;
};

}  // namespace komet::detail
