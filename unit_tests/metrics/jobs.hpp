#pragma once

// The metrics, as the types of typed tests.

#include <array>

#include <gtest/gtest.h>

#include "run.hpp"

namespace komet::test {

/// Each job has `kinds` kinds of input, which between them take every path through it.
template <class TableMetric>
struct TableJob {
  using Metric = TableMetric;
  static constexpr bool is_ps = false;
  static constexpr int kinds = 6;

  static Vectors<Call> input(Random& random, Index vectors, Index samples, int kind) {
    return random_calls(random, vectors, samples, std::array{0.0, 0.01, 0.5}[kind % 3], kind < 3);
  }
};

template <class Real>
struct PsJob {
  using Metric = Ps;
  static constexpr bool is_ps = true;
  static constexpr int kinds = 2;

  static Vectors<Real> input(Random& random, Index vectors, Index samples, int kind) {
    return random_values<Real>(random, vectors, samples, kind == 1);
  }
};

using Jobs = testing::Types<TableJob<Ccc>, TableJob<Duo>, PsJob<float>, PsJob<double>>;

inline double pick(Random& random, std::initializer_list<double> choices) {
  return choices.begin()[random() % choices.size()];
}

/// Sometimes adds places, sets, or a least number of shared samples.
inline void add_random_filters(Random& random, Selection& selection, Index vectors, Index samples) {
  if (random() % 4 == 0) selection.least_shared = 1 + static_cast<Index>(random() % samples);
  if (random() % 4 == 0) {
    for (Index vector = 0; vector < vectors; ++vector)
      selection.places.push_back(static_cast<Index>(random() % 100));
    selection.least_distance = 10;
  }
  if (random() % 4 == 0) {
    for (Index vector = 0; vector < vectors; ++vector) selection.in_second_set.push_back(random() % 3 == 0);
  }
}

}  // namespace komet::test
