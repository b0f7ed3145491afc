#pragma once

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include <komet/analysis/fdr.hpp>
#include <komet/io/detail/synthetic/random.hpp>
#include <komet/metrics/detail/search.hpp>

namespace komet::test {

using detail::Random;
using Pairs = std::set<std::pair<Index, Index>>;

template <class Metric>
std::vector<Record> findings(const CallSource& source, const Metric& metric, const Labels& labels = {},
                             const Permutations& permutations = {}, const Selection& selection = {},
                             int way = 2) {
  const Calibration calibration = calibrate(way, source, metric, labels, 0.05, permutations, selection);
  std::vector<Record> all;
  const ResultSink keep = [&](std::span<const Record> some) {
    all.insert(all.end(), some.begin(), some.end());
  };
  detail::search(way, source, metric, calibration.select(selection), calibration.with_q(keep), {});
  Index promised = 0;
  for (const FdrClass& rates : calibration.classes) promised += rates.used.value_or(FdrRow()).real;
  EXPECT_EQ(all.size(), promised);
  std::ranges::sort(all, in_index_order);
  return all;
}

inline Pairs pairs_of(const std::vector<Record>& records) {
  Pairs pairs;
  for (const Record& record : records) pairs.emplace(record.i, record.j);
  return pairs;
}

/// One seed's share of false pairs varies around the rate, so this allows two of them, or a tenth.
inline void expect_links(const std::vector<Record>& records, const Pairs& links) {
  const Pairs found = pairs_of(records);
  const auto true_pairs =
      std::ranges::count_if(found, [&](const auto& pair) { return links.contains(pair); });
  EXPECT_GE(10 * true_pairs, 9 * std::ssize(links));
  EXPECT_LE(std::ssize(found) - true_pairs, std::max<Index>(2, true_pairs / 10));
}

}  // namespace komet::test
