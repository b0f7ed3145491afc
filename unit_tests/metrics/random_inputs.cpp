#include "random_inputs.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <komet/core/block_source.hpp>
#include <komet/core/detail/place.hpp>

namespace komet::test {
namespace {

double uniform(Random& random) { return std::uniform_real_distribution<double>()(random); }

/// `make_draw()` gives each vector its own way to draw a sample.
template <class T, class MakeDraw>
Vectors<T> with_copies(Random& random, Index vectors, Index samples, const MakeDraw& make_draw) {
  Vectors<T> result(vectors, std::vector<T>(samples));
  for (Index vector = 0; vector < vectors; ++vector) {
    const auto draw = make_draw();
    const double copied = vector == 0 ? 0 : std::array{0.0, 0.0, 0.0, 0.9, 1.0}[random() % 5];
    for (Index sample = 0; sample < samples; ++sample) {
      result[vector][sample] = uniform(random) < copied ? result[vector - 1][sample] : draw();
    }
  }
  return result;
}

}  // namespace

Vectors<Call> spell(const std::vector<std::string_view>& lines) {
  Vectors<Call> vectors;
  for (const std::string_view line : lines) {
    auto& vector = vectors.emplace_back();
    for (const char letter : line) vector.push_back(static_cast<Call>(std::string_view("01.2").find(letter)));
  }
  return vectors;
}

Vectors<Call> random_calls(Random& random, Index vectors, Index samples, double missing, bool with_middle) {
  return with_copies<Call>(random, vectors, samples, [&] {
    const double frequency = 1.2 * uniform(random) - 0.1;
    const double absent = missing > 0 && random() % 100 == 0 ? 1 : missing;
    return [=, &random] {
      if (uniform(random) < absent) return Call::missing;
      const bool first = uniform(random) < frequency;
      const bool second = with_middle ? uniform(random) < frequency : first;
      return std::array{Call::low, Call::middle, Call::high}[int{first} + int{second}];
    };
  });
}

Vectors<Call> rare_calls(Random& random, Index vectors, Index samples, double missing) {
  return with_copies<Call>(random, vectors, samples, [&] {
    const double rare = std::pow(static_cast<double>(samples), -uniform(random));
    const double frequency = random() % 4 == 0 ? 1 - rare : rare;
    const double absent = random() % 2 == 0 ? missing : 0;
    return [=, &random] {
      if (uniform(random) < absent) return Call::missing;
      const int copies = int{uniform(random) < frequency} + int{uniform(random) < frequency};
      return std::array{Call::low, Call::middle, Call::high}[copies];
    };
  });
}

Ld random_covariates(Random& random, const Vectors<Call>& vectors, int count) {
  Ld metric;
  for (int number = 0; number < count; ++number) {
    Covariate& covariate = metric.covariates.emplace_back();
    for (const Call call : vectors[0])
      covariate.values.push_back(1000 * number + uniform(random) +
                                 (number == 0 ? static_cast<int>(call) : 0));
  }
  return metric;
}

Epistasis random_status(Random& random, Index samples, double cases, double unknown) {
  Epistasis metric{{Status::control, Status::affected}};
  while (std::ssize(metric.status) < samples) {
    const Status known = uniform(random) < cases ? Status::affected : Status::control;
    metric.status.push_back(uniform(random) < unknown ? Status::unknown : known);
  }
  return metric;
}

std::vector<Index> random_places(Random& random, Index vectors, bool sorted) {
  std::vector<Index> places(vectors);
  Index last = 0;
  for (Index& place : places) {
    last += static_cast<Index>(random() % (random() % 20 == 0 ? 1000 : 5));
    place = random() % 30 == 0 ? detail::unknown_place : last;
  }
  if (!sorted) std::ranges::shuffle(places, random);
  return places;
}

template <class Real>
Vectors<Real> random_values(Random& random, Index vectors, Index samples, bool counts) {
  return with_copies<Real>(random, vectors, samples, [&] {
    const double level = random() % 12 == 0 ? 0 : 0.5 + uniform(random);
    return [=, &random] {
      const double value = level * std::exp(4 * uniform(random) - 2);
      return static_cast<Real>(counts ? std::floor(value) : value);
    };
  });
}

template Vectors<float> random_values(Random&, Index, Index, bool);
template Vectors<double> random_values(Random&, Index, Index, bool);

std::vector<CallWord> flatten(const Vectors<Call>& vectors) {
  std::vector<CallWord> words;
  for (const auto& vector : vectors) {
    const std::size_t first = words.size();
    words.resize(first + vector_length<CallWord>(std::ssize(vector)), missing_word);
    for (Index sample = 0; sample < std::ssize(vector); ++sample)
      set_call(&words[first], sample, vector[sample]);
  }
  return words;
}

}  // namespace komet::test
