// The sum of minima of real values, in a register tile of a few rows by two vectors of columns: exactly in
// floats, or twice as fast in 16-bit integers, for an upper bound.

#include <array>
#include <cstring>
#include <limits>

#include <komet/metrics/detail/kernels/simd/micro_kernel.hpp>
#include <komet/metrics/detail/kernels/simd/rounding_scale.hpp>
#include <komet/metrics/detail/kernels/simd/targets.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "komet/metrics/detail/kernels/simd/minimum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace komet::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> floats;
constexpr hn::RebindToUnsigned<decltype(floats)> words;
constexpr hn::RebindToSigned<decltype(floats)> integers;
constexpr hn::Repartition<std::uint16_t, decltype(floats)> shorts;
using Floats = hn::Vec<decltype(floats)>;
using Words = hn::Vec<decltype(words)>;
using Shorts = hn::Vec<decltype(shorts)>;
using Word = std::uint32_t;

constexpr Index lanes = hn::MaxLanes(floats);
constexpr Index patch_columns = 2 * lanes;
constexpr Index strip_columns = 64;
constexpr Index most_words = 512;

using Operand = MinimumProduct::Operand;

/// A word is a sample.
struct InFloats {
  using Sums = Floats;
  static constexpr Index patch_rows = 5;
  static constexpr Index word_samples = 1;
  static constexpr Index run_words = most_words;

  static void encode(const float* values, Index samples, float /*scale*/, Word* encoded) {
    std::memcpy(encoded, values, samples * sizeof(float));
  }

  /// Multiplying by 1 changes no bit. It moves the addition off the ports that some CPUs need for the
  /// minimum.
  static HWY_INLINE Sums add_minima(Sums sums, Words a, Words b) {
    return hn::MulAdd(hn::Min(hn::BitCast(floats, a), hn::BitCast(floats, b)), hn::Set(floats, 1), sums);
  }

  static HWY_INLINE Floats decode(Sums sums, float /*step*/) { return sums; }
};

/// A word is two samples, scaled and rounded up. A sum that reaches the end of the range becomes infinite.
struct RoundedUp {
  using Sums = Shorts;
  static constexpr Index patch_rows = 6;
  static constexpr Index word_samples = 2;
  static constexpr Index run_words = rounded_run_samples;

  static void encode(const float* values, Index samples, float scale, Word* encoded) {
    constexpr hn::Rebind<std::uint16_t, decltype(floats)> halves;
    auto* const bytes = reinterpret_cast<std::byte*>(encoded);
    for (Index sample = 0; sample < samples; sample += lanes) {
      const Floats some = samples - sample >= lanes ? hn::LoadU(floats, values + sample)
                                                    : hn::LoadN(floats, values + sample, samples - sample);
      const Floats scaled = hn::Min(hn::Mul(some, hn::Set(floats, scale)), hn::Set(floats, 0xFFFE));
      // Adding 1, unlike taking the ceiling, is safe however the product was rounded.
      const auto above = hn::Add(hn::ConvertInRangeTo(integers, scaled), hn::Set(integers, 1));
      const auto positive = hn::RebindMask(integers, hn::Gt(some, hn::Zero(floats)));
      std::array<std::uint16_t, lanes> rounded;
      hn::StoreU(hn::DemoteTo(halves, hn::IfThenElseZero(positive, above)), halves, rounded.data());
      std::memcpy(bytes + sample * sizeof(std::uint16_t), rounded.data(), sizeof(rounded));
    }
  }

  static HWY_INLINE Sums add_minima(Sums sums, Words a, Words b) {
    return hn::SaturatedAdd(sums, hn::Min(hn::BitCast(shorts, a), hn::BitCast(shorts, b)));
  }

  static HWY_INLINE Floats decode(Sums sums, float step) {
    const Words lower = hn::And(hn::BitCast(words, sums), hn::Set(words, 0xFFFF));
    const Words upper = hn::ShiftRight<16>(hn::BitCast(words, sums));
    const Floats steps = hn::ConvertTo(floats, hn::BitCast(integers, hn::Add(lower, upper)));
    const auto saturated = hn::RebindMask(floats, hn::Eq(hn::Max(lower, upper), hn::Set(words, 0xFFFF)));
    return hn::IfThenElse(saturated, hn::Set(floats, std::numeric_limits<float>::infinity()),
                          hn::Mul(steps, hn::Set(floats, step)));
  }
};

/// A row is one unit.
template <class Form>
void pack_rows(const Operand& rows, PackedRows packed) {
  for (Index row = 0; row < rows.vectors.rows; ++row) {
    Form::encode(rows.vectors.row(row), rows.vectors.columns, packed.scale,
                 reinterpret_cast<Word*>(packed.at(row, 0)));
  }
}

/// Panels of `patch_columns` columns, each word after word, padded with zeros.
template <class Form>
void pack_columns(const MatrixRef<const float>& columns, float scale, Word* HWY_RESTRICT panels) {
  const Index length = divide_up(columns.columns, Form::word_samples);
  std::array<Word, most_words> encoded;
  for (Index column = 0; column < round_up(columns.rows, patch_columns); ++column) {
    if (column < columns.rows) Form::encode(columns.row(column), columns.columns, scale, encoded.data());
    if (column == columns.rows) encoded.fill(0);
    Word* const lane = panels + column / patch_columns * patch_columns * length + column % patch_columns;
    for (Index word = 0; word < length; ++word) lane[word * patch_columns] = encoded[word];
  }
}

template <class Form>
HWY_INLINE void multiply_patch(PackedRows rows, const Word* HWY_RESTRICT panel, Range run, float step,
                               const Tile<float>& patch) {
  static_assert(Form::patch_rows <= spare_rows);
  std::array<std::array<typename Form::Sums, 2>, Form::patch_rows> sums;
  const auto zero = hn::Zero(hn::DFromV<typename Form::Sums>());
  for (auto& row : sums) row = {zero, zero};
#pragma GCC unroll 2
  for (Index word = run.begin; word < run.end; ++word) {
    const Words left = hn::Load(words, panel + word * patch_columns);
    const Words right = hn::Load(words, panel + word * patch_columns + lanes);
#pragma GCC unroll 8
    for (Index row = 0; row < Form::patch_rows; ++row) {
      const Words value = hn::Set(words, reinterpret_cast<const Word*>(rows.at(row, 0))[word]);
      sums[row][0] = Form::add_minima(sums[row][0], value, left);
      sums[row][1] = Form::add_minima(sums[row][1], value, right);
    }
  }

#pragma GCC unroll 8
  for (Index row = 0; row < Form::patch_rows; ++row) {
    std::array<float, patch_columns> stored;
    hn::StoreU(Form::decode(sums[row][0], step), floats, stored.data());
    hn::StoreU(Form::decode(sums[row][1], step), floats, stored.data() + lanes);
    if (row < patch.sums.rows) update_row(patch, row, stored);
  }
}

template <class Form>
void multiply_strip(const Strip<MinimumProduct>& strip) {
  auto* const panels = reinterpret_cast<Word*>(strip.scratch);
  pack_columns<Form>(strip.columns.vectors, strip.packed.scale, panels);
  const Index length = divide_up(strip.columns.vectors.columns, Form::word_samples);
  const float step = 1 / strip.packed.scale;
  for_each_patch<Form::patch_rows, patch_columns>(
      strip.tile, [&](Index row, Index column, Tile<float> patch) HWY_ATTR {
        for (Index run = 0; run < divide_up(length, Form::run_words); ++run, patch.fresh = false) {
          multiply_patch<Form>(strip.packed.from(row), panels + column * length,
                               piece_of({0, length}, Form::run_words, run), step, patch);
        }
      });
}

template <class Form>
MicroKernel<MinimumProduct> register_tile(Caches caches) {
  constexpr Index word_bytes = sizeof(Word);
  // A panel takes half the L1 cache, or all of it in 64-byte vectors: more passes over the tile cost more.
  const Index panel_bytes = lanes * word_bytes < 64 ? caches.level_1 / 2 : caches.level_1;
  const Index length = std::min(panel_bytes / (patch_columns * word_bytes) / lanes * lanes, most_words);
  return {.depth = length * Form::word_samples,
          .unit_elements = length * Form::word_samples,
          .unit_bytes = length * word_bytes + cache_line,
          .strip_columns = strip_columns,
          .scratch_bytes = strip_columns * length * word_bytes,
          .scratch_per_row = 0,
          .accepts = std::is_same_v<Form, RoundedUp> ? rounding_scale : nullptr,
          .pack_rows = pack_rows<Form>,
          .multiply_strip = multiply_strip<Form>};
}

}  // namespace

MicroKernel<MinimumProduct> float_tile(Caches caches) { return register_tile<InFloats>(caches); }
MicroKernel<MinimumProduct> rounded_tile(Caches caches) { return register_tile<RoundedUp>(caches); }

}  // namespace komet::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace komet::detail {

HWY_EXPORT(float_tile);
HWY_EXPORT(rounded_tile);

MicroKernel<MinimumProduct> float_micro_kernel(std::int64_t target, Caches caches) {
  return HWY_DISPATCH_TABLE(float_tile)[dispatch_index(target)](caches);
}

MicroKernel<MinimumProduct> rounded_micro_kernel(std::int64_t target, Caches caches) {
  return HWY_DISPATCH_TABLE(rounded_tile)[dispatch_index(target)](caches);
}

}  // namespace komet::detail
#endif
