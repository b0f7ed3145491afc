#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/detail/ld/covariate_basis.hpp>

namespace komet::detail {
namespace {

using Direction = std::vector<double>;

double overlap_with(const Direction& one, const Direction& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

/// Returns the length that it had.
double normalize(Direction& direction) {
  const double length = std::sqrt(overlap_with(direction, direction));
  for (double& entry : direction) entry /= length;
  return length;
}

/// Gram and Schmidt's, twice over, which leaves no more overlap than rounding does.
void remove_overlaps(Direction& direction, std::span<const Direction> earlier) {
  for (int pass = 0; pass < 2; ++pass) {
    for (const Direction& other : earlier) {
      const double overlap = overlap_with(direction, other);
      for (std::size_t sample = 0; sample < direction.size(); ++sample)
        direction[sample] -= overlap * other[sample];
    }
  }
}

/// From 0 to 1, so that no unit of measure can overflow a square.
Direction rescaled(const Covariate& covariate, Index samples) {
  Direction values = covariate.values;
  if (std::ssize(values) != samples ||
      !std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    throw UsageError(fmt::format("the covariate {} needs a finite value for each of the {} samples",
                                 covariate.name, samples));
  }
  const auto [least, most] = std::ranges::minmax(values);
  if (most / 2 == least / 2) {
    throw Error(
        fmt::format("the covariate {} is {} in every sample, and so adjusts for nothing; leave it out",
                    covariate.name, least));
  }
  for (double& value : values) value = (value / 2 - least / 2) / (most / 2 - least / 2);
  return values;
}

/// The intercept comes first.
std::vector<Direction> orthonormalize(const std::vector<Covariate>& covariates, Index samples) {
  // A column that sums others leaves about this much, if a sheet gives them six digits.
  constexpr double least_left = 2e-5;
  if (std::ssize(covariates) > samples - 3) {
    throw Error(fmt::format("{} samples allow at most {} covariates, and there are {}; give fewer", samples,
                            std::max<Index>(samples - 3, 0), covariates.size()));
  }
  std::vector<Direction> basis{Direction(samples, 1 / std::sqrt(samples))};
  for (const Covariate& covariate : covariates) {
    Direction direction = rescaled(covariate, samples);
    remove_overlaps(direction, std::span(basis).first(1));
    normalize(direction);
    remove_overlaps(direction, basis);
    if (normalize(direction) < least_left) {
      throw Error(fmt::format(
          "the covariate {} is collinear with those before it, and so adds nothing to them; leave it out",
          covariate.name));
    }
    basis.push_back(std::move(direction));
  }
  return basis;
}

}  // namespace

void check_covariates(const std::vector<Covariate>& covariates, Index samples) {
  orthonormalize(covariates, samples);
}

CovariateBasis::CovariateBasis(const std::vector<Covariate>& covariates, Index samples, Range own)
    : size_(std::ssize(covariates)),
      samples_(own.size()),
      entries_(round_up(size_, lanes) * samples_),
      totals_(size_) {
  if (size_ == 0) return;
  const std::vector<Direction> basis = orthonormalize(covariates, samples);
  for (Index number = 0; number < size_; ++number) {
    for (Index sample = 0; sample < samples_; ++sample) {
      const Index entry = std::llround(basis[1 + number][own.begin + sample] / unit);
      entries_[(number / lanes * samples_ + sample) * lanes + number % lanes] = entry;
      totals_[number] += entry;
    }
  }
}

void CovariateBasis::project(const CallWord* calls, Call common, std::span<Index> sums) const {
  using Lanes = std::array<Index, lanes>;
  const auto sum_where = [&](Call call, const Index* entries) {
    Lanes sum{};
    for (Index first = 0; first < samples_; first += calls_per_word) {
      const CallWord unlike = calls[first / calls_per_word] ^ (static_cast<CallWord>(call) * call_bits);
      const CallWord in_use = call_bits >> 2 * std::max<Index>(first + calls_per_word - samples_, 0);
      for (CallWord found = ~(unlike | unlike >> 1) & in_use; found != 0; found &= found - 1) {
        const Index* const own = entries + (first + std::countr_zero(found) / 2) * lanes;
        for (Index lane = 0; lane < lanes; ++lane) sum[lane] += own[lane];
      }
    }
    return sum;
  };

  for (Index first = 0; first < size_; first += lanes) {
    std::array<Lanes, 4> by_call{};
    for (const Call call : {Call::low, Call::middle, Call::missing, Call::high}) {
      if (call == common) continue;
      by_call[static_cast<int>(call)] =
          with_widest_vectors([&] { return sum_where(call, entries_.data() + first * samples_); });
    }
    for (Index lane = 0; lane < std::min(lanes, size_ - first); ++lane) {
      const auto of = [&](Call call) -> Index& { return by_call[static_cast<int>(call)][lane]; };
      of(common) =
          totals_[first + lane] - of(Call::low) - of(Call::middle) - of(Call::missing) - of(Call::high);
      sums[first + lane] = of(Call::high) - of(Call::low);
      sums[size_ + first + lane] = of(Call::missing);
    }
  }
}

}  // namespace komet::detail
