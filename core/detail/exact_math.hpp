#pragma once

// Functions made of the four operations alone, which give the same bits on every CPU and card.

#include <numbers>

#include <komet/core/detail/cuda/intrinsics.hpp>

namespace komet::detail {

/// The logarithm of a number from 1 to 2^32.
constexpr double exact_log(double number) {
  int twos = 0;
  KOMET_UNROLL
  for (int step = 16; step > 0; step /= 2) {
    const auto power = static_cast<double>(1 << step);
    if (number < power) continue;
    number /= power;
    twos += step;
  }
  // The series of 2 artanh, whose argument is now below 1/3.
  const double ratio = (number - 1) / (number + 1);
  double sum = 0;
  KOMET_UNROLL
  for (int power = 29; power > 0; power -= 2) sum = sum * (ratio * ratio) + 2.0 / power;
  return sum * ratio + twos * std::numbers::ln2;
}

/// The logarithm of the ratio of any two finite numbers above 0.
constexpr double exact_log_ratio(double above, double below) {
  const bool rises = above >= below;
  double ratio = rises ? above / below : below / above;
  double sum = 0;
  for (int turn = 0; turn < 32 && ratio >= 0x1p32; ++turn) {
    ratio *= 0x1p-32;
    sum += 32 * std::numbers::ln2;
  }
  sum += exact_log(ratio);
  return rises ? sum : -sum;
}

/// The exponential of a number from -8 to 8, to 4 digits or more, and ever closer toward 0.
constexpr double rough_exp(double number) {
  const double even = 12 + number * number / 256;
  double power = (even + 0.375 * number) / (even - 0.375 * number);
  KOMET_UNROLL
  for (int squaring = 0; squaring < 4; ++squaring) power *= power;
  return power;
}

}  // namespace komet::detail
