#include "statistics_reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace komet::test {
namespace {

using Numbers = std::vector<double>;

int copies_of(Call call) { return call == Call::high ? 2 : static_cast<int>(call); }

double dot_of(const Numbers& x, const Numbers& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

Numbers centred(Numbers values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
  return values;
}

/// Regresses the values, and the later covariates, on each covariate in turn.
Numbers residuals_of(const Numbers& values, const Ld& metric) {
  std::vector<Numbers> columns;
  columns.reserve(metric.covariates.size() + 1);
  for (const Covariate& covariate : metric.covariates) columns.push_back(centred(covariate.values));
  columns.push_back(centred(values));
  for (auto one = columns.begin(); one + 1 != columns.end(); ++one) {
    for (auto later = one + 1; later != columns.end(); ++later) {
      const double slope = dot_of(*later, *one) / dot_of(*one, *one);
      for (std::size_t sample = 0; sample < values.size(); ++sample)
        (*later)[sample] -= slope * (*one)[sample];
    }
  }
  return columns.back();
}

Numbers with_mean_for_missing(const std::vector<Call>& calls) {
  double sum = 0;
  for (const Call call : calls) sum += call == Call::missing ? 0 : copies_of(call);
  const double mean = sum / static_cast<double>(std::ssize(calls) - std::ranges::count(calls, Call::missing));
  Numbers values(calls.size());
  std::ranges::transform(calls, values.begin(),
                         [&](Call call) { return call == Call::missing ? mean : copies_of(call); });
  return values;
}

/// Scales the fit along each of the three axes in turn, so that the margin across it is the table's.
void match_margins(const PlainTable& table, PlainTable& fit) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int line = 0; line < (axis == 0 ? 9 : 6); ++line) {
      const auto at = [&](auto& of, int step) -> auto& {
        const int one = line / 3;
        const int other = line % 3;
        return axis == 0 ? of[step][one][other] : axis == 1 ? of[one][step][other] : of[one][other][step];
      };
      const int steps = axis == 0 ? 2 : 3;
      double wanted = 0;
      double fitted = 0;
      for (int step = 0; step < steps; ++step) {
        wanted += at(table, step);
        fitted += at(fit, step);
      }
      for (int step = 0; step < steps; ++step) at(fit, step) *= fitted > 0 ? wanted / fitted : 0;
    }
  }
}

}  // namespace

std::optional<PlainTest> plain_test(const std::vector<Call>& x, const std::vector<Call>& y,
                                    const Ld& metric) {
  Numbers xs;
  Numbers ys;
  for (std::size_t sample = 0; sample < x.size(); ++sample) {
    if (x[sample] == Call::missing || y[sample] == Call::missing) continue;
    xs.push_back(copies_of(x[sample]));
    ys.push_back(copies_of(y[sample]));
  }
  if (xs.empty()) return std::nullopt;
  xs = residuals_of(metric.covariates.empty() ? xs : with_mean_for_missing(x), metric);
  ys = residuals_of(metric.covariates.empty() ? ys : with_mean_for_missing(y), metric);
  if (std::min(dot_of(xs, xs), dot_of(ys, ys)) < 1e-12) return std::nullopt;
  return PlainTest{dot_of(xs, ys) / std::sqrt(dot_of(xs, xs) * dot_of(ys, ys)), std::ssize(xs)};
}

double plain_deviance(const PlainTable& table) {
  PlainTable fit;
  for (auto& group : fit) group.fill({1, 1, 1});
  const auto after = [&](int cycles) {
    for (int cycle = 0; cycle < cycles; ++cycle) match_margins(table, fit);
    double sum = 0;
    for (int cell = 0; cell < 18; ++cell) {
      const double seen = table[cell / 9][cell / 3 % 3][cell % 3];
      if (seen > 0) sum += 2 * seen * std::log(seen / fit[cell / 9][cell / 3 % 3][cell % 3]);
    }
    return sum;
  };
  if (const double early = after(40); early - after(10) < 1e-10) return early;
  // Where a fitted count tends to 0, the error falls only as 1 / cycles, which two stages cancel.
  const double half = after(3950);
  return 2 * after(4000) - half;
}

std::optional<PlainTest> plain_test(const std::vector<Call>& x, const std::vector<Call>& y,
                                    const Epistasis& metric) {
  PlainTable table{};
  std::set<Call> rows;
  std::set<Call> columns;
  std::set<Status> groups;
  Index samples = 0;
  for (std::size_t sample = 0; sample < x.size(); ++sample) {
    const Status status = metric.status[sample];
    if (x[sample] == Call::missing || y[sample] == Call::missing || status == Status::unknown) continue;
    ++table[status == Status::affected ? 1 : 0][copies_of(x[sample])][copies_of(y[sample])];
    rows.insert(x[sample]);
    columns.insert(y[sample]);
    groups.insert(status);
    ++samples;
  }
  if (rows.size() < 2 || columns.size() < 2 || groups.size() < 2) return std::nullopt;
  return PlainTest{plain_deviance(table), samples,
                   static_cast<int>((rows.size() - 1) * (columns.size() - 1))};
}

Result select_by_value(std::vector<Record> all, Index undefined, const Selection& selection) {
  if (!selection.thresholds.empty())
    std::erase_if(all, [&](const Record& record) { return record.value <= selection.thresholds[0]; });
  bool cut_in_tie = false;
  if (selection.top) {
    std::ranges::sort(all, in_rank_order);
    cut_in_tie =
        std::ssize(all) > *selection.top && all[*selection.top].value == all[*selection.top - 1].value;
    all.resize(std::min(std::ssize(all), *selection.top));
  }
  return {all, {}, undefined, cut_in_tie};
}

}  // namespace komet::test
