#include "reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>

#include <fmt/format.h>

namespace komet {

std::ostream& operator<<(std::ostream& stream, const Record& record) {
  return stream << fmt::format("({}:{}, {}:{}, {}:{}) = {} from {}", record.i, record.allele_i, record.j,
                               record.allele_j, record.k, record.allele_k, record.value, record.shared);
}

namespace test {
namespace {

/// The copies of alleles 0 and 1 in a call, by its code; and what a present call counts for.
struct Weights {
  std::array<std::array<int, 2>, 4> copies;
  int ploidy;

  [[nodiscard]] int of(Call call, int allele) const { return copies[static_cast<int>(call)][allele]; }
};
constexpr Weights ccc_weights{{{{2, 0}, {1, 1}, {0, 0}, {0, 2}}}, 2};
constexpr Weights duo_weights{{{{1, 0}, {0, 0}, {0, 0}, {0, 1}}}, 1};

double frequency(const std::vector<Call>& vector, int allele, const Weights& weights) {
  double copies = 0;
  double total = 0;
  for (const Call call : vector) {
    copies += weights.of(call, allele);
    total += call == Call::missing ? 0 : weights.ploidy;
  }
  return total == 0 ? 0 : copies / total;
}

void count(Result& result, double value, Index column, Index columns) {
  if (result.histogram.empty()) return;
  const Index last = std::ssize(result.histogram) / columns - 1;
  ++result.histogram[std::clamp<Index>(static_cast<Index>(std::floor(1000 * value)), 0, last) * columns +
                     column];
}

using Tuple = std::vector<Index>;

bool is_admitted(const Tuple& tuple, const Selection& selection) {
  bool has_both_sets = selection.in_second_set.empty();
  for (const Index one : tuple) {
    for (const Index other : tuple) {
      if (one == other) continue;
      if (!selection.places.empty() &&
          std::abs(selection.places[one] - selection.places[other]) < selection.least_distance)
        return false;
      has_both_sets = has_both_sets || selection.in_second_set[one] != selection.in_second_set[other];
    }
  }
  return has_both_sets;
}

/// In index order.
void for_each_tuple(Index vectors, int way, const Selection& selection,
                    const std::function<void(const Tuple&)>& visit) {
  const auto offer = [&](const Tuple& tuple) {
    if (is_admitted(tuple, selection)) visit(tuple);
  };
  for (Index i = 0; i < vectors; ++i) {
    for (Index j = i + 1; j < vectors; ++j) {
      if (way == 2) offer({i, j});
      for (Index k = j + 1; way == 3 && k < vectors; ++k) offer({i, j, k});
    }
  }
}

int allele_in(unsigned cell, const Tuple& tuple, std::size_t member) {
  return member < tuple.size() ? static_cast<int>(cell >> (tuple.size() - 1 - member) & 1) : 0;
}

Record record_of(const Tuple& tuple, double value, Index shared, unsigned cell = 0) {
  const auto allele = [&](std::size_t member) {
    return static_cast<std::uint8_t>(allele_in(cell, tuple, member));
  };
  return {tuple[0],
          tuple[1],
          tuple.size() == 3 ? tuple[2] : -1,
          value,
          static_cast<std::int32_t>(shared),
          allele(0),
          allele(1),
          allele(2)};
}

bool is_kept(const std::vector<float>& values, unsigned cell, const std::vector<double>& thresholds) {
  if (thresholds.empty() || thresholds[0] < 0) return true;
  if (thresholds.size() == 1) return values[cell] > thresholds[0];
  const bool by_sum = (cell == 0 || cell + 1 == values.size()) && values.front() > 0 && values.back() > 0 &&
                      values.front() + values.back() > thresholds.back();
  return values[cell] > thresholds[std::popcount(cell)] || by_sum;
}

Result keep_top(Result result, const Selection& selection) {
  if (!selection.top) return result;
  std::ranges::stable_sort(result.records, std::greater(), &Record::value);
  if (std::ssize(result.records) > *selection.top) {
    result.cut_in_tie = result.records[*selection.top].value == result.records[*selection.top - 1].value;
    result.records.resize(*selection.top);
  }
  return result;
}

Index count_shared(const Vectors<Call>& vectors, const Tuple& tuple) {
  Index shared = 0;
  for (std::size_t q = 0; q < vectors[0].size(); ++q) {
    shared += std::ranges::none_of(tuple, [&](Index vector) { return vectors[vector][q] == Call::missing; });
  }
  return shared;
}

Index count_cell(const Vectors<Call>& vectors, const Tuple& tuple, unsigned cell, const Weights& weights) {
  Index sum = 0;
  for (std::size_t q = 0; q < vectors[0].size(); ++q) {
    Index product = 1;
    for (std::size_t member = 0; member < tuple.size(); ++member) {
      product *= weights.of(vectors[tuple[member]][q], allele_in(cell, tuple, member));
    }
    sum += product;
  }
  return sum;
}

void add_table(Result& result, const Tuple& tuple, Index shared, const std::vector<double>& values,
               const Selection& selection) {
  const Index columns = std::ssize(tuple) + 2;
  const std::vector<float> rounded(values.begin(), values.end());
  for (unsigned cell = 0; cell < values.size(); ++cell) {
    count(result, values[cell], std::popcount(cell), columns);
    if (is_kept(rounded, cell, selection.thresholds))
      result.records.push_back(record_of(tuple, rounded[cell], shared, cell));
  }
  count(result, values.front() + values.back(), columns - 1, columns);
}

Result tables(const Vectors<Call>& vectors, const Weights& weights, double multiplier, double param,
              const Selection& selection, int way) {
  Result result;
  if (selection.histogram) result.histogram.resize((way + 2) * static_cast<std::size_t>(1000 * multiplier));
  std::vector<std::array<double, 2>> factors;
  for (const auto& vector : vectors) {
    factors.push_back({1 - param * frequency(vector, 0, weights), 1 - param * frequency(vector, 1, weights)});
  }

  for_each_tuple(std::ssize(vectors), way, selection, [&](const Tuple& tuple) {
    const Index shared = count_shared(vectors, tuple);
    std::vector<double> values(1U << way);
    if (shared < std::max<Index>(selection.least_shared, 1)) {
      ++result.undefined;
      if (selection.undefined == Undefined::as_comet) add_table(result, tuple, shared, values, selection);
      return;
    }
    const double total = static_cast<double>(shared) * std::pow(weights.ploidy, way);
    for (unsigned cell = 0; cell < values.size(); ++cell) {
      double factor = 1;
      for (std::size_t member = 0; member < tuple.size(); ++member)
        factor *= factors[tuple[member]][allele_in(cell, tuple, member)];
      values[cell] =
          multiplier / total * static_cast<double>(count_cell(vectors, tuple, cell, weights)) * factor;
    }
    add_table(result, tuple, shared, values, selection);
  });
  return keep_top(result, selection);
}

/// The terms that `term(vector)` gives, added from the least up, without the largest unless `all`.
template <class Term>
double sum_rising(const Tuple& tuple, bool all, const Term& term) {
  std::array<double, 3> terms{0, term(tuple[0]), term(tuple[1])};
  if (tuple.size() == 3) terms[0] = term(tuple[2]);
  std::ranges::sort(terms);
  return terms[0] + terms[1] + (all ? terms[2] : 0);
}

/// In the documented order of additions, since double precision shows it.
template <class Real>
double overlap(const Vectors<Real>& vectors, const Tuple& tuple) {
  std::array<double, 8> sums{};
  for (std::size_t q = 0; q < vectors[0].size(); ++q) {
    sums[q % 8] += sum_rising(tuple, false, [&](Index vector) -> double { return vectors[vector][q]; });
  }
  for (int half = 4; half > 0; half /= 2) {
    for (int lane = 0; lane < half; ++lane) sums[lane] += sums[lane + half];
  }
  return sums[0];
}

}  // namespace

Result reference(const Vectors<Call>& vectors, const Ccc& metric, const Selection& selection, int way) {
  return tables(vectors, ccc_weights, metric.multiplier, metric.param, selection, way);
}

Result reference(const Vectors<Call>& vectors, const Duo& metric, const Selection& selection, int way) {
  return tables(vectors, duo_weights, metric.multiplier, metric.param, selection, way);
}

template <class Real>
Result reference(const Vectors<Real>& vectors, const Ps& /*metric*/, const Selection& selection, int way) {
  Result result;
  if (selection.histogram) result.histogram.resize(1000);
  std::vector<double> sums(vectors.size());
  for (Index vector = 0; vector < std::ssize(vectors); ++vector)
    sums[vector] = overlap(vectors, {vector, vector});

  for_each_tuple(std::ssize(vectors), way, selection, [&](const Tuple& tuple) {
    const double total = sum_rising(tuple, true, [&](Index vector) { return sums[vector]; });
    if (total == 0) {
      ++result.undefined;
      return;
    }
    const double value = (way == 2 ? 2 : 1.5) * overlap(vectors, tuple) / total;
    count(result, value, 0, 1);
    if (selection.thresholds.empty() || static_cast<Real>(value) > selection.thresholds[0]) {
      result.records.push_back(record_of(tuple, static_cast<Real>(value), std::ssize(vectors[0])));
    }
  });
  return keep_top(result, selection);
}

template Result reference(const Vectors<float>&, const Ps&, const Selection&, int);
template Result reference(const Vectors<double>&, const Ps&, const Selection&, int);

}  // namespace test
}  // namespace komet
