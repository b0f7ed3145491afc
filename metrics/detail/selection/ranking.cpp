#include <algorithm>
#include <iterator>

#include <komet/metrics/detail/selection/ranking.hpp>

namespace komet::detail {
namespace {

constexpr auto ranks_before = [](const Record& a, const Record& b) { return in_rank_order(a, b); };

}  // namespace

void Ranking::add(std::span<const Record> records) {
  for (const Record& record : records) {
    if (runner_up_ && !in_rank_order(record, *runner_up_)) continue;
    records_.push_back(record);
    // Trimming at twice the size keeps the cost for each record constant.
    if (std::ssize(records_) / 2 >= wanted_) trim();
  }
}

std::vector<Index> Ranking::count_between(std::span<const double> edges) const {
  std::vector<Index> counts(edges.size());
  const auto count = [&](const Record& record) {
    if (record.value >= edges.front())
      ++counts[std::ranges::upper_bound(edges, record.value) - edges.begin() - 1];
  };
  std::ranges::for_each(records_, count);
  if (runner_up_) count(*runner_up_);
  return counts;
}

std::vector<Record> Ranking::leaders(const std::function<bool(const Record&)>& wanted) {
  trim();
  std::vector<Record> leaders;
  std::ranges::copy_if(records_, std::back_inserter(leaders), wanted);
  if (runner_up_ && wanted(*runner_up_)) leaders.push_back(*runner_up_);
  return leaders;
}

std::span<const Record> Ranking::finish() {
  trim();
  std::ranges::sort(records_, ranks_before);
  return records_;
}

void Ranking::trim() {
  if (std::ssize(records_) <= wanted_) return;
  std::ranges::nth_element(records_, records_.begin() + wanted_, ranks_before);
  runner_up_ = records_[wanted_];
  records_.resize(wanted_);
}

}  // namespace komet::detail
