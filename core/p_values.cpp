#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include <komet/core/p_values.hpp>

namespace komet {
namespace {

/// Many programs refuse to read a subnormal number.
constexpr double least_p = 1e-307;

/// ln(Gamma(a + 1/2) / Gamma(a)). A difference of two `lgamma` would lose digits as the samples grow.
double log_half_step(double a) {
  double ratio = 1;
  for (int shift = 0; shift < 24 && a < 24; ++shift, ++a) ratio *= a / (a + 0.5);
  return std::log(ratio * std::sqrt(a)) - (1 - (1 - 0.3 / (a * a)) / (24 * a * a)) / (8 * a);
}

/// The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. It converges
/// quickly for x below (a + 1) / (a + b + 2).
double beta_fraction(double a, double b, double x) {
  double fraction = 1;
  double numerators = 1;
  double denominators = 0;
  for (int term = 1; term < 1000; ++term) {
    const double m = term >> 1;
    const double d =
        x * (term % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m)) / ((a + term - 1) * (a + term));
    denominators = 1 / (1 + d * denominators);
    numerators = 1 + d / numerators;
    fraction *= numerators * denominators;
    if (term % 2 != 0 && std::abs(numerators * denominators - 1) < 1e-11) break;
  }
  return 1 / fraction;
}

/// Both tails of Student's t, which are the incomplete beta function of 1 - r squared.
double correlation_tail(double squared, double df) {
  if (df <= 0) return 1;
  if (squared >= 1) return 0;
  const double a = df / 2;
  const double front =
      std::exp(a * std::log1p(-squared) + log_half_step(a)) * std::sqrt(squared) * std::numbers::inv_sqrtpi;
  if (squared * (a + 2.5) > 1.5) return front / a * beta_fraction(a, 0.5, 1 - squared);
  return 1 - 2 * front * beta_fraction(0.5, a, squared);
}

}  // namespace

double p_value_of(const Record& record, Index covariates) {
  const double p = record.df > 0
                       ? detail::chi_squared_tail(record.value, record.df)
                       : correlation_tail(record.value, static_cast<double>(record.shared - 2 - covariates));
  return p < least_p ? 0 : p;
}

double detail::chi_squared_tail(double value, int df) {
  const double half = value / 2;
  if (df % 2 == 0) return std::exp((df == 4 ? std::log1p(half) : 0) - half);
  const double root = std::sqrt(half);
  return std::erfc(root) + (df == 3 ? 2 * std::numbers::inv_sqrtpi * root * std::exp(-half) : 0);
}

double detail::chi_squared_cut(double p, int df) {
  if (p >= 1) return -1;
  // Floats above 0 are in the order of their bits.
  std::uint32_t low = 0;
  auto high = std::bit_cast<std::uint32_t>(2000.0F);
  while (high - low > 1) {
    const std::uint32_t middle = low + (high - low) / 2;
    (chi_squared_tail(std::bit_cast<float>(middle), df) > p ? low : high) = middle;
  }
  return std::bit_cast<float>(low);
}

}  // namespace komet
