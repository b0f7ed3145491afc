// An upper bound on the sum of minima, from values rounded to levels of one byte.
//
// Give each value x the nearest level a, and call max(x - a step, 0) its excess. Then
//
//     min(x, y) <= step min(a, b) + excess(x) + excess(y),   and   min(a, b) = (a + b - |a - b|) / 2
//
// So a pair's bound is a term of each vector, less half a step for each unit of their absolute differences.
// x86 takes and adds up a whole vector of those in one instruction.

#include <array>
#include <cstring>

#include <komet/metrics/detail/kernels/simd/micro_kernel.hpp>
#include <komet/metrics/detail/kernels/simd/targets.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "komet/metrics/detail/kernels/simd/byte_levels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace komet::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Eight samples' levels.
using Word = std::uint64_t;

constexpr hn::CappedTag<float, 16> floats;
constexpr hn::RebindToSigned<decltype(floats)> integers;
constexpr hn::Repartition<Word, decltype(floats)> words;
constexpr hn::Repartition<std::uint8_t, decltype(floats)> bytes;
using Floats = hn::Vec<decltype(floats)>;
using Words = hn::Vec<decltype(words)>;

/// A patch's even columns are in one vector of words, and its odd ones in another.
constexpr Index patch_columns = hn::MaxLanes(floats);
constexpr Index patch_rows = 6;
constexpr Index strip_columns = 64;
constexpr Index word_samples = sizeof(Word);
constexpr Index depth = 1024;

struct EncodedVector {
  std::array<Word, depth / word_samples> levels;
  float term;
};

/// The levels are padded with zeros to a whole word.
void encode(const float* values, Index samples, float step, EncodedVector& encoded) {
  constexpr hn::Rebind<std::uint8_t, decltype(floats)> narrow;
  auto* const levels = reinterpret_cast<std::uint8_t*>(encoded.levels.data());
  const Floats per_step = hn::Set(floats, 1 / step);
  Floats terms = hn::Zero(floats);
  for (Index sample = 0; sample < round_up(samples, word_samples); sample += patch_columns) {
    const Index left = samples - sample;
    const Floats some = left >= patch_columns ? hn::LoadU(floats, values + sample)
                        : left > 0            ? hn::LoadN(floats, values + sample, left)
                                              : hn::Zero(floats);
    const Floats steps = hn::Min(hn::MulAdd(some, per_step, hn::Set(floats, 0.5F)), hn::Set(floats, 0xFF));
    const auto level = hn::ConvertInRangeTo(integers, steps);
    hn::StoreU(hn::DemoteTo(narrow, level), narrow, levels + sample);
    const Floats half = hn::Mul(hn::ConvertTo(floats, level), hn::Set(floats, step / 2));
    terms = hn::Add(terms, hn::Max(half, hn::Sub(some, half)));
  }
  // Far more than the roundings of this sum, and of the difference that it goes into.
  encoded.term = hn::ReduceSum(floats, terms) * (1 + 0x1p-13F);
}

HWY_INLINE EncodedVector& encoded_row(PackedRows packed, Index row) {
  return *reinterpret_cast<EncodedVector*>(packed.at(row, 0));
}

void pack_rows(const MinimumProduct::Operand& rows, PackedRows packed) {
  for (Index row = 0; row < rows.vectors.rows; ++row)
    encode(rows.vectors.row(row), rows.vectors.columns, rows.level_step, encoded_row(packed, row));
}

/// A patch's columns, word after word.
struct Panel {
  std::array<Word, depth / word_samples * patch_columns> levels;
  alignas(cache_line) std::array<float, patch_columns> terms;
};

void pack_columns(const MinimumProduct::Operand& columns, Panel* panels) {
  const MatrixRef<const float> vectors = columns.vectors;
  EncodedVector encoded;
  for (Index column = 0; column < round_up(vectors.rows, patch_columns); ++column) {
    // The last column stands in for those that the patch lacks.
    if (column < vectors.rows) encode(vectors.row(column), vectors.columns, columns.level_step, encoded);
    Panel& panel = panels[column / patch_columns];
    const Index own = column % patch_columns;
    panel.terms[own] = encoded.term;
    for (Index word = 0; word < divide_up(vectors.columns, word_samples); ++word)
      panel.levels[word * patch_columns + own % 2 * (patch_columns / 2) + own / 2] = encoded.levels[word];
  }
}

HWY_INLINE void multiply_patch(PackedRows rows, const Panel& panel, Index length, float step,
                               const Tile<float>& patch) {
  static_assert(patch_rows <= spare_rows);
  std::array<std::array<Words, 2>, patch_rows> differences;
  for (auto& row : differences) row = {hn::Zero(words), hn::Zero(words)};
#pragma GCC unroll 2
  for (Index word = 0; word < length; ++word) {
    const Word* const both = &panel.levels[word * patch_columns];
    const auto even = hn::BitCast(bytes, hn::Load(words, both));
    const auto odd = hn::BitCast(bytes, hn::Load(words, both + patch_columns / 2));
#pragma GCC unroll 8
    for (Index row = 0; row < patch_rows; ++row) {
      const auto levels = hn::BitCast(bytes, hn::Set(words, encoded_row(rows, row).levels[word]));
      differences[row][0] = hn::Add(differences[row][0], hn::SumsOf8AbsDiff(levels, even));
      differences[row][1] = hn::Add(differences[row][1], hn::SumsOf8AbsDiff(levels, odd));
    }
  }

  const Floats column_terms = hn::Load(floats, panel.terms.data());
#pragma GCC unroll 8
  for (Index row = 0; row < patch_rows; ++row) {
    const Words both = hn::Or(differences[row][0], hn::ShiftLeft<32>(differences[row][1]));
    const Floats row_term = hn::Set(floats, encoded_row(rows, row).term);
    const Floats bound = hn::NegMulAdd(hn::ConvertTo(floats, hn::BitCast(integers, both)),
                                       hn::Set(floats, step / 2), hn::Add(row_term, column_terms));
    // Twice a vector's term is at least its sum, and 0 if that is.
    const Floats lesser_term = hn::Min(row_term, column_terms);
    std::array<float, patch_columns> stored;
    hn::StoreU(hn::Min(bound, hn::Add(lesser_term, lesser_term)), floats, stored.data());
    if (row < patch.sums.rows) update_row(patch, row, stored);
  }
}

void multiply_strip(const Strip<MinimumProduct>& strip) {
  auto* const panels = reinterpret_cast<Panel*>(strip.scratch);
  pack_columns(strip.columns, panels);
  const Index length = divide_up(strip.columns.vectors.columns, word_samples);
  const float step = strip.columns.level_step;
  for_each_patch<patch_rows, patch_columns>(
      strip.tile, [&](Index row, Index column, const Tile<float>& patch) HWY_ATTR {
        multiply_patch(strip.packed.from(row), panels[column / patch_columns], length, step, patch);
      });
}

std::optional<float> accept_levels(const MinimumProduct::Operand& rows,
                                   const MinimumProduct::Operand& columns, Index /*unit_elements*/) {
  return rows.level_step > 0 && rows.level_step == columns.level_step ? std::optional(1.0F) : std::nullopt;
}

}  // namespace

MicroKernel<MinimumProduct> byte_levels() {
  return {.depth = depth,
          .unit_elements = depth,
          .unit_bytes = round_up_to_odd(sizeof(EncodedVector), cache_line),
          .strip_columns = strip_columns,
          .scratch_bytes = strip_columns / patch_columns * Index{sizeof(Panel)},
          .scratch_per_row = 0,
          .accepts = accept_levels,
          .pack_rows = pack_rows,
          .multiply_strip = multiply_strip};
}

}  // namespace komet::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace komet::detail {

HWY_EXPORT(byte_levels);

MicroKernel<MinimumProduct> byte_levels_micro_kernel(std::int64_t target) {
  return HWY_DISPATCH_TABLE(byte_levels)[dispatch_index(target)]();
}

}  // namespace komet::detail
#endif
