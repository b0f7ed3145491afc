#include <algorithm>
#include <array>
#include <limits>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/detail/kernels/simd/rounding_scale.hpp>

namespace komet::detail {
namespace {

struct Magnitudes {
  float largest_run = 0;  ///< Of the sums over the even, or the odd, samples of a stretch.
  float mean =
      std::numeric_limits<float>::infinity();  ///< Of the values that are not zero, as zeros stay exact.
};

Magnitudes measure(const float* values, Index samples) {
  Magnitudes found;
  float sum = 0;
  Index positive = 0;
  for (Index stretch = 0; stretch < divide_up(samples, 2 * rounded_run_samples); ++stretch) {
    const Range part = piece_of({0, samples}, 2 * rounded_run_samples, stretch);
    std::array<float, 2> runs{};
    for (Index sample = part.begin; sample < part.end; sample += 2) {
      runs[0] += values[sample];
      if (sample + 1 < part.end) runs[1] += values[sample + 1];
    }
    positive += std::count_if(values + part.begin, values + part.end, [](float value) { return value > 0; });
    found.largest_run = std::max({found.largest_run, runs[0], runs[1]});
    sum += runs[0] + runs[1];
  }
  if (positive > 0) found.mean = sum / static_cast<float>(positive);
  return found;
}

}  // namespace

std::optional<float> rounding_scale(const MinimumProduct::Operand& rows,
                                    const MinimumProduct::Operand& columns, Index /*unit_elements*/) {
  if (!rows.bound_suffices || !columns.bound_suffices) return std::nullopt;

  constexpr Index probes = 16;
  std::array<Magnitudes, 2 * probes> seen;
  run_host_tasks("komet::simd::measure", std::ssize(seen), [&](Index probe, int /*worker*/) {
    const MatrixRef<const float>& vectors = probe < probes ? rows.vectors : columns.vectors;
    // Both ends count, since the vectors may be sorted.
    seen[probe] = measure(vectors.row(probe % probes * (vectors.rows - 1) / (probes - 1)), vectors.columns);
  });

  const float largest = std::ranges::max(seen, {}, &Magnitudes::largest_run).largest_run;
  if (largest < 1e-20F || largest > 1e20F) return std::nullopt;
  const float scale = 0xC000 / largest;

  // Rounding adds half a step to a value, on average.
  constexpr float fewest_steps = 25;
  const auto is_coarse = [&](const Magnitudes& vector) { return vector.mean * scale < fewest_steps; };
  return std::ranges::count_if(seen, is_coarse) <= probes / 4 ? std::optional(scale) : std::nullopt;
}

float level_step(MatrixRef<const float> rows, MatrixRef<const float> columns) {
  // Shorter vectors spend their time on the tile, however quick the product.
  if (rows.columns < 64) return 0;
  constexpr Index probes = 32;
  constexpr Index run = 16;
  float largest = 0;
  float sum = 0;
  Index positive = 0;
  for (const MatrixRef<const float>& vectors : {rows, columns}) {
    for (Index probe = 0; probe < probes; ++probe) {
      const float* const values = vectors.row(probe * 13 % probes * vectors.rows / probes);
      const Index first = probe * vectors.columns / probes;
      for (Index sample = first; sample < std::min(first + run, vectors.columns); ++sample) {
        largest = std::max(largest, values[sample]);
        sum += values[sample];
        positive += values[sample] > 0 ? 1 : 0;
      }
    }
  }
  // Each of a pair's values adds an eighth of a step, on average.
  const float step = largest / 0xFF;
  return step > 1e-20F && step < 1e20F && 4 * step * static_cast<float>(positive) <= sum ? step : 0;
}

}  // namespace komet::detail
