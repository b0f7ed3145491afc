#pragma once

// The values of the analytic problem, from its eight distinct columns and without any of the engine's code.

#include <algorithm>
#include <array>
#include <cmath>

#include <komet/run/detail/comet/input.hpp>
#include <komet/run/tools/comet.hpp>

namespace komet::comet {

inline double analytic_ps(const Job& job, const Record& record) {
  const detail::CometProblem problem = problem_of(job);
  const std::array vectors{record.i, record.j, record.k};
  Index total = 0;
  Index maxima = 0;
  for (int group = 0; group < detail::CometProblem::groups; ++group) {
    Index largest = 0;
    for (int place = 0; place < job.way; ++place) {
      const Index sum = problem.group_value(vectors[place], group) * problem.group_size(group);
      total += sum;
      largest = std::max(largest, sum);
    }
    maxima += largest;
  }
  return (job.way == 2 ? 2 : 1.5) * static_cast<double>(total - maxima) / static_cast<double>(total);
}

inline double analytic_cell(const Job& job, const Record& record) {
  const detail::CometProblem problem = problem_of(job);
  const std::array vectors{record.i, record.j, record.k};
  const std::array alleles{record.allele_i, record.allele_j, record.allele_k};
  double count = 0;
  double total = 0;
  std::array<double, 3> copies{};
  std::array<double, 3> present{};
  for (int group = 0; group < detail::CometProblem::groups; ++group) {
    const auto size = static_cast<double>(problem.group_size(group));
    double product = size;
    double shared = size;
    for (int place = 0; place < job.way; ++place) {
      const Call call = detail::call_of_code(problem.group_code(vectors[place], group), coding_of(job));
      const bool has_allele = call == (alleles[place] == 0 ? Call::low : Call::high);
      const double weight = call == Call::middle ? 0.5 : has_allele ? 1 : 0;
      const double is_present = call == Call::missing ? 0 : 1;
      product *= weight;
      shared *= is_present;
      copies[place] += size * weight;
      present[place] += size * is_present;
    }
    count += product;
    total += shared;
  }
  if (total == 0) return 0;
  const auto [multiplier, param] = *detail::constants_of(job.metric);
  double value = multiplier * count / total;
  for (int place = 0; place < job.way; ++place) value *= 1 - param * copies[place] / present[place];
  return value;
}

inline bool has_analytic_value(const Job& job, const Record& record) {
  const double expected = job.is_ps() ? analytic_ps(job, record) : analytic_cell(job, record);
  return std::abs(record.value - expected) <= 1e-6 * std::abs(expected) + 1e-12;
}

}  // namespace komet::comet
