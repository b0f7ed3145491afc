#pragma once

#include <komet/core/block_source.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/metrics/summary.hpp>

#include "random_inputs.hpp"

namespace komet::test {

struct Outcome {
  std::vector<Record> records;  ///< In the same order as the reference's.
  Summary summary;
};

/// Calls `search` with a sink, and keeps what it is given.
Outcome gather(const Selection& selection, const std::function<Summary(const ResultSink&)>& search);

/// `find_pairs`, or `find_triples`, on the default execution space.
template <class Element, class Metric>
Outcome run(const BlockSource<Element>& source, const Metric& metric, const Selection& selection,
            const Tuning& tuning = {}, int way = 2);

template <class Sample, class Metric>
Outcome run(const Vectors<Sample>& vectors, const Metric& metric, const Selection& selection,
            const Tuning& tuning = {}, int way = 2) {
  const auto elements = flatten(vectors);
  const MemorySource<typename decltype(elements)::value_type> source(elements, std::ssize(vectors),
                                                                     std::ssize(vectors.at(0)));
  return run(source, metric, selection, tuning, way);
}

/// Every kernel that can run the metric, in both layouts.
std::vector<Tuning> all_tunings(bool for_ps, Index memory = Tuning().memory);

/// Bit for bit.
void expect_same(const Outcome& outcome, const Result& expected);

}  // namespace komet::test
