#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>

#include <komet/io/read/comet_binary.hpp>

namespace komet::detail {

/// One of CoMet's two synthetic inputs.
struct CometProblem {
  enum class Kind : std::uint8_t { analytic, random };

  /// The analytic input has only so many distinct columns.
  static constexpr int groups = 8;

  Kind kind = Kind::analytic;
  Index vectors = 0;
  Index samples = 0;
  int way = 2;
  int digits = 24;  ///< Binary digits of the precision: 24 or 53.

  /// CoMet's 2-bit code.
  [[nodiscard]] int code(Index vector, Index sample) const {
    if (kind == Kind::analytic) return group_code(vector, group_of(sample));
    const float share = static_cast<float>(draw(vector, sample)) / static_cast<float>(period);
    return static_cast<int>((4 - 1e-5) * share);
  }

  /// For PS.
  [[nodiscard]] Index value(Index vector, Index sample) const {
    if (kind == Kind::analytic) return group_value(vector, group_of(sample));
    // The shift keeps the sum of two vectors exact. What is rounded up here is never a power of two.
    const int sum_digits = std::ilogb(2.0 * period * period * static_cast<double>(samples)) + 1;
    const Index low = draw(vector, sample);
    return (low + period * next(low)) >> std::max(16, sum_digits - digits + 1);
  }

  [[nodiscard]] Index group_size(int group) const {
    return clamp_to(samples - group * group_width(), group_width());
  }

  [[nodiscard]] int group_code(Index vector, int group) const {
    return static_cast<int>(level(vector, group, ((Index{1} << digits) - 1) / samples) % 4);
  }

  [[nodiscard]] Index group_value(Index vector, int group) const {
    return level(vector, group, ((Index{1} << 24) - 1) / (samples * (way == 2 ? 2 : 4))) + 1;
  }

 private:
  static constexpr Index period = 714'025;

  static constexpr Index next(Index state) { return (4096 * (state % period) + 150'889) % period; }

  /// Three riffle shuffles of the numbers below `count`. A bit of `key` says which half leads in each.
  static constexpr Index shuffled(int key, Index number, Index count) {
    for (int round = 0; round < 3; ++round) {
      const Index bit = key >> round & 1;
      const Index half = (count + 1 - bit) / 2;
      number = number < half ? 2 * number + bit : 2 * (number - half) + 1 - bit;
    }
    return number;
  }

  [[nodiscard]] Index draw(Index vector, Index sample) const { return next(next(sample + samples * vector)); }
  [[nodiscard]] Index group_width() const { return divide_up(samples, groups); }

  [[nodiscard]] int group_of(Index sample) const {
    return static_cast<int>(shuffled(0, sample, samples) / group_width());
  }

  [[nodiscard]] Index level(Index vector, int group, Index limit) const {
    return shuffled(group, vector, vectors) * std::min(vectors + 1, limit) / (vectors + 1);
  }
};

constexpr Call call_of_code(int code, CometCoding coding) {
  if (coding == CometCoding::ccc_dense && code == 2) return Call::middle;
  return coding == CometCoding::duo && code == 1 ? Call::high : static_cast<Call>(code);
}

/// `coding` matters only for calls.
template <VectorElement Element>
std::unique_ptr<BlockSource<Element>> comet_problem_source(const CometProblem& problem, CometCoding coding);

}  // namespace komet::detail
