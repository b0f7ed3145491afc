#include "run.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include <komet/metrics/kernels.hpp>
#include <komet/metrics/triples.hpp>

namespace komet::test {

Outcome gather(const Selection& selection, const std::function<Summary(const ResultSink&)>& search) {
  Outcome outcome;
  outcome.summary = search([&](std::span<const Record> batch) {
    outcome.records.insert(outcome.records.end(), batch.begin(), batch.end());
  });
  if (!selection.top) std::ranges::sort(outcome.records, in_index_order);
  return outcome;
}

template <class Element, class Metric>
Outcome run(const BlockSource<Element>& source, const Metric& metric, const Selection& selection,
            const Tuning& tuning, int way) {
  return gather(selection, [&](const ResultSink& sink) {
    const Kokkos::DefaultExecutionSpace space;
    return way == 2 ? find_pairs(space, source, metric, selection, sink, tuning)
                    : find_triples(space, source, metric, selection, sink, tuning);
  });
}

template Outcome run(const CallSource&, const Ccc&, const Selection&, const Tuning&, int);
template Outcome run(const CallSource&, const Duo&, const Selection&, const Tuning&, int);
template Outcome run(const CallSource&, const Ld&, const Selection&, const Tuning&, int);
template Outcome run(const CallSource&, const Epistasis&, const Selection&, const Tuning&, int);
template Outcome run(const BlockSource<float>&, const Ps&, const Selection&, const Tuning&, int);
template Outcome run(const BlockSource<double>&, const Ps&, const Selection&, const Tuning&, int);

std::vector<Tuning> all_tunings(bool for_ps, Index memory) {
  std::vector<Tuning> tunings;
  for (const KernelInfo& kernel : available_kernels()) {
    if (for_ps && !kernel.runs_ps) continue;
    for (const Layout layout : {Layout::soa, Layout::aos}) tunings.push_back({kernel.name, layout, memory});
  }
  return tunings;
}

void expect_same(const Outcome& outcome, const Result& expected) {
  SCOPED_TRACE(testing::Message() << outcome.summary.kernel << " " << name_of(outcome.summary.layout));
  EXPECT_EQ(outcome.summary.records, std::ssize(expected.records));
  EXPECT_EQ(outcome.summary.undefined, expected.undefined);
  EXPECT_EQ(outcome.summary.cut_in_tie, expected.cut_in_tie);
  EXPECT_EQ(outcome.summary.histogram.counts, expected.histogram);
  ASSERT_EQ(outcome.records.size(), expected.records.size());
  const auto [found, wanted] = std::ranges::mismatch(outcome.records, expected.records);
  if (found != outcome.records.end()) ADD_FAILURE() << "found " << *found << " in place of " << *wanted;
}

}  // namespace komet::test
