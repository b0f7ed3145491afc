#pragma once

// The metrics and the selection rules, straight from their definitions: one pair or triple and one sample at
// a time.

#include <ostream>
#include <vector>

#include <komet/core/calls.hpp>
#include <komet/core/histogram.hpp>
#include <komet/core/record.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/settings.hpp>

namespace komet {

std::ostream& operator<<(std::ostream& stream, const Record& record);

namespace test {

template <class T>
using Vectors = std::vector<std::vector<T>>;

struct Result {
  std::vector<Record> records;  ///< In index order, or in rank order with `Selection::top`.
  std::vector<Index> histogram;
  Index undefined = 0;
  bool cut_in_tie = false;
};

Result reference(const Vectors<Call>& vectors, const Ccc& metric, const Selection& selection, int way = 2);
Result reference(const Vectors<Call>& vectors, const Duo& metric, const Selection& selection, int way = 2);
template <class Real>
Result reference(const Vectors<Real>& vectors, const Ps& metric, const Selection& selection, int way = 2);

}  // namespace test
}  // namespace komet
