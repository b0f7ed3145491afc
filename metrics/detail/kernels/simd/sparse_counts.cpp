// The sum of minima of counts: each row's list of non-zero counts, against a dense panel of columns in bytes.
//
// A minimum is at most the row's count. So the lists alone, in groups that add up to at most 255, keep the
// sums from overflowing. Both sides are capped at 255, and what that leaves out is added at the end. Rows
// that the lists cannot hold, and columns that are not counts, are multiplied as floats.

#include <array>
#include <bit>
#include <cstring>

#include <komet/metrics/detail/kernels/simd/count_list.hpp>
#include <komet/metrics/detail/kernels/simd/micro_kernel.hpp>
#include <komet/metrics/detail/kernels/simd/targets.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "komet/metrics/detail/kernels/simd/sparse_counts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace komet::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> floats;
constexpr hn::RebindToSigned<decltype(floats)> integers;
constexpr hn::Repartition<std::uint16_t, decltype(floats)> shorts;
constexpr hn::Repartition<std::uint8_t, decltype(floats)> bytes;
using Floats = hn::Vec<decltype(floats)>;
using Integers = hn::Vec<decltype(integers)>;
using Shorts = hn::Vec<decltype(shorts)>;
using Bytes = hn::Vec<decltype(bytes)>;
using Flags = hn::Mask<decltype(floats)>;

constexpr Index lanes = hn::MaxLanes(floats);
constexpr Index vector_bytes = hn::MaxLanes(bytes);
constexpr Index strip_vectors = vector_bytes < 64 ? 4 : 2;
constexpr Index strip_columns = strip_vectors * vector_bytes;
constexpr Index depth = 2048;
constexpr Index longest_unit = 0x8000 / strip_columns;

// A quad is the four columns that share 32 bits of the panel. They lie `lanes` apart.
constexpr Index quads = strip_columns / 4;
static_assert(quads <= 32, "pack_panel has a bit for each");
constexpr Index column_of(Index quad, Index byte) { return (quad / lanes * 4 + byte) * lanes + quad % lanes; }

using Operand = MinimumProduct::Operand;

HWY_INLINE Floats load_some(const float* values, Index available) {
  return available >= lanes ? hn::LoadU(floats, values) : hn::LoadN(floats, values, available);
}

/// Caps the values, and flags those that are then not whole.
HWY_INLINE Integers to_counts(Floats values, Flags& fractional) {
  const Floats capped = hn::Min(values, hn::Set(floats, CountList::cap));
  const Integers counts = hn::ConvertInRangeTo(integers, capped);
  fractional = hn::Or(fractional, hn::Ne(hn::ConvertTo(floats, counts), capped));
  return counts;
}

/// False, as soon as it is clear, if the lists cannot hold the row.
bool list_row(const MatrixRef<const float>& rows, Index row, PackedRows packed) {
  CountList& first = CountList::at(packed.at(row, 0));
  first.large_counts = 0;
  Integers sum = hn::Zero(integers);
  for (Index unit = 0; unit < divide_up(rows.columns, packed.unit_elements); ++unit) {
    const Range part = piece_of({0, rows.columns}, packed.unit_elements, unit);
    CountList& list = CountList::at(packed.at(row, unit));
    for (Index line = 0; line < 5; ++line) claim_line(packed.at(row + 1, unit) + line * cache_line);
    Flags fractional = hn::MaskFalse(floats);
    Floats largest = hn::Zero(floats);
    Integers places = hn::Mul(hn::Iota(integers, 0), hn::Set(integers, strip_columns << 16));
    std::size_t length = 0;
    for (Index sample = part.begin; sample < part.end; sample += lanes) {
      const Floats values = load_some(&rows(row, sample), part.end - sample);
      const Integers counts = to_counts(values, fractional);
      largest = hn::Max(largest, values);
      sum = hn::Add(sum, counts);
      // Compressing straight to memory is very slow on Zen 4.
      const auto positive = hn::Gt(counts, hn::Zero(integers));
      hn::StoreU(hn::Compress(hn::Or(counts, places), positive), integers, list.entries() + length);
      length += hn::CountTrue(integers, positive);
      places = hn::Add(places, hn::Set(integers, lanes * strip_columns << 16));
    }
    if (!hn::AllFalse(floats, fractional) || !list.form_groups(length, packed.unit_elements)) return false;
    if (hn::ReduceMax(floats, largest) > CountList::cap && !first.note_large(rows.row(row), part))
      return false;
  }
  return hn::ReduceSum(integers, sum) <= 0xFFFF;
}

void pack_rows(const Operand& rows, PackedRows packed) {
  for (Index row = 0; row < rows.vectors.rows; ++row) {
    if (list_row(rows.vectors, row, packed)) continue;
    CountList::at(packed.at(row, 0)).large_counts = CountList::unlisted;
    for (Index unit = 0; unit < divide_up(rows.vectors.columns, packed.unit_elements); ++unit) {
      CountList::at(packed.at(row, unit)).length = 0;
    }
  }
}

/// Judges by a few vectors, since a wrong guess costs only time.
std::optional<float> accept_counts(const Operand& rows, const Operand& columns, Index unit_elements) {
  constexpr Index probes = 16;
  constexpr Index most_misfits = 3;
  alignas(CountList) std::array<std::byte, CountList::bytes(longest_unit)> list;
  Index misfits = 0;
  for (Index probe = 0; probe < probes && misfits <= most_misfits; ++probe) {
    for (const MatrixRef<const float>& vectors : {rows.vectors, columns.vectors}) {
      if (!list_row(vectors, probe * vectors.rows / probes, {list.data(), 0, 0, unit_elements, 1})) ++misfits;
    }
  }
  return misfits <= most_misfits ? std::optional(1.0F) : std::nullopt;
}

/// Sample after sample. Each sample's word of `large` gets a bit for each quad that was capped. False if the
/// columns are not counts.
bool pack_panel(const MatrixRef<const float>& columns, std::int32_t* HWY_RESTRICT panel,
                std::int32_t* HWY_RESTRICT large) {
  Flags fractional = hn::MaskFalse(floats);
  std::fill_n(large, round_up(columns.columns, lanes), 0);
  for (Index quad = 0; quad < quads; ++quad) {
    const Integers bit = hn::Set(integers, static_cast<std::int32_t>(1U << quad));
    for (Index sample = 0; sample < columns.columns; sample += lanes) {
      Integers four = hn::Zero(integers);
      Floats largest = hn::Zero(floats);
      for (int byte = 0; byte < 4; ++byte) {
        if (column_of(quad, byte) >= columns.rows) break;
        const Floats values = load_some(&columns(column_of(quad, byte), sample), columns.columns - sample);
        largest = hn::Max(largest, values);
        four = hn::Or(four, hn::ShiftLeftSame(to_counts(values, fractional), 8 * byte));
      }
      const auto capped = hn::RebindMask(integers, hn::Gt(largest, hn::Set(floats, CountList::cap)));
      hn::Store(hn::Or(hn::Load(integers, large + sample), hn::IfThenElseZero(capped, bit)), integers,
                large + sample);
      std::array<std::int32_t, lanes> words;
      hn::StoreU(four, integers, words.data());
      for (Index lane = 0; lane < lanes; ++lane) panel[(sample + lane) * quads + quad] = words[lane];
    }
  }
  return hn::AllFalse(floats, fractional);
}

/// A row's running sums in 16 bits: of each lane's upper byte, and of the lower with 256 times the upper.
struct Totals {
  std::array<Shorts, strip_vectors> both;
  std::array<Shorts, strip_vectors> upper;
};

HWY_INLINE void add_minima(CountList& list, const std::uint8_t* panel, Totals& stored) {
  Totals totals;
  for (Index part = 0; part < strip_vectors; ++part) {
    totals.both[part] = stored.both[part];
    totals.upper[part] = stored.upper[part];
  }
  const auto* entry = reinterpret_cast<const std::uint8_t*>(list.entries());
  for (const auto* const end = entry + list.length * sizeof(std::int32_t); entry != end;) {
    std::array<Bytes, strip_vectors> sums;
    for (Index member = 0; member < CountList::group; ++member, entry += sizeof(std::int32_t)) {
      const Bytes count = hn::Set(bytes, *entry);
      std::uint16_t place = 0;
      std::memcpy(&place, entry + 2, sizeof(place));
      for (Index part = 0; part < strip_vectors; ++part) {
        const Bytes minima = hn::Min(count, hn::Load(bytes, panel + place + part * vector_bytes));
        sums[part] = member == 0 ? minima : hn::Add(sums[part], minima);
      }
    }
    for (Index part = 0; part < strip_vectors; ++part) {
      const Shorts both = hn::BitCast(shorts, sums[part]);
      totals.both[part] = hn::Add(totals.both[part], both);
      totals.upper[part] = hn::Add(totals.upper[part], hn::ShiftRight<8>(both));
    }
  }
  for (Index part = 0; part < strip_vectors; ++part) {
    stored.both[part] = totals.both[part];
    stored.upper[part] = totals.upper[part];
  }
}
static_assert(std::endian::native == std::endian::little, "add_minima reads an entry's fields as bytes");

/// The sums of capped minima. False if the columns are not counts.
bool multiply_capped(const Strip<MinimumProduct>& strip, std::int32_t* panel, std::int32_t* large,
                     Totals* totals) {
  const PackedRows rows = strip.packed;
  const MatrixRef<const float> columns = strip.columns.vectors;
  const Index row_count = strip.tile.sums.rows;
  std::fill_n(reinterpret_cast<std::byte*>(totals), row_count * sizeof(Totals), std::byte{});
  for (Index unit = 0; unit < divide_up(columns.columns, rows.unit_elements); ++unit) {
    const Range samples = piece_of({0, columns.columns}, rows.unit_elements, unit);
    if (!pack_panel(columns.column_slice(samples), panel, large + samples.begin)) return false;
    const Index next_end = std::min(samples.end + rows.unit_elements, columns.columns);
    for (Index row = 0; row < row_count; ++row) {
      // Both the lists and the next panel's values are in pieces too short for the hardware to foresee.
      const std::byte* const later = rows.at(row + spare_rows - 1, unit);
      for (Index line = 1; line <= 4; ++line) __builtin_prefetch(later + line * cache_line);
      const Index ahead = samples.end + row / strip_columns * (cache_line / Index{sizeof(float)});
      if (ahead < next_end && row % strip_columns < columns.rows) {
        __builtin_prefetch(&columns(row % strip_columns, ahead), 0, 2);
      }
      add_minima(CountList::at(rows.at(row, unit)), reinterpret_cast<const std::uint8_t*>(panel),
                 totals[row]);
    }
  }
  return true;
}

HWY_INLINE std::array<float, strip_columns> to_floats(const Totals& totals) {
  constexpr hn::RebindToUnsigned<decltype(floats)> naturals;
  std::array<float, strip_columns> sums;
  for (Index part = 0; part < strip_vectors; ++part) {
    const Shorts upper = totals.upper[part];
    const std::array<Shorts, 2> halves{hn::Sub(totals.both[part], hn::ShiftLeft<8>(upper)), upper};
    for (int byte = 0; byte < 4; ++byte) {
      const auto two = hn::BitCast(naturals, halves[byte % 2]);
      const auto one = byte < 2 ? hn::And(two, hn::Set(naturals, 0xFFFF)) : hn::ShiftRight<16>(two);
      hn::StoreU(hn::ConvertTo(floats, hn::BitCast(integers, one)), floats,
                 &sums[column_of(part * lanes, byte)]);
    }
  }
  return sums;
}

/// Adds what the caps left out of one sample, at which the row has `count`.
void add_excess(float count, const MatrixRef<const float>& columns, Index sample, std::uint32_t capped_quads,
                std::array<float, strip_columns>& sums) {
  for (; capped_quads != 0; capped_quads &= capped_quads - 1) {
    for (Index byte = 0; byte < 4; ++byte) {
      const Index column = column_of(std::countr_zero(capped_quads), byte);
      if (column >= columns.rows) break;
      sums[column] += std::max(std::min(count, columns(column, sample)) - CountList::cap, 0.0F);
    }
  }
}

float sum_float_minima(const float* a, const float* b, Index length) {
  std::array<Floats, 4> sums;
  for (Floats& sum : sums) sum = hn::Zero(floats);
  for (Index sample = 0; sample < length;) {
    for (Floats& sum : sums) {
      const Index left = length - sample;
      if (left > 0) sum = hn::Add(sum, hn::Min(load_some(a + sample, left), load_some(b + sample, left)));
      sample += lanes;
    }
  }
  return hn::ReduceSum(floats, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
}

void multiply_strip(const Strip<MinimumProduct>& strip) {
  auto* const panel = reinterpret_cast<std::int32_t*>(strip.scratch);
  std::int32_t* const large = panel + strip.packed.unit_elements * quads;
  auto* const totals = reinterpret_cast<Totals*>(large + depth);
  const MatrixRef<const float> columns = strip.columns.vectors;
  const bool columns_are_counts = multiply_capped(strip, panel, large, totals);

  for (Index row = 0; row < strip.tile.sums.rows; ++row) {
    __builtin_prefetch(strip.packed.at(row + spare_rows - 1, 0));
    const CountList& first = CountList::at(strip.packed.at(row, 0));
    const float* const values = strip.rows.vectors.row(row);
    std::array<float, strip_columns> sums = to_floats(totals[row]);
    if (columns_are_counts && first.large_counts != CountList::unlisted) {
      for (Index number = 0; number < first.large_counts; ++number) {
        const Index sample = first.large_samples[number];
        if (large[sample] != 0) add_excess(values[sample], columns, sample, large[sample], sums);
      }
    } else {
      for (Index column = 0; column < columns.rows; ++column) {
        sums[column] = sum_float_minima(values, columns.row(column), columns.columns);
      }
    }
    update_row(strip.tile, row, sums);
  }
}

}  // namespace

MicroKernel<MinimumProduct> sparse_counts(Caches caches) {
  const Index unit_elements = std::min(caches.level_1 * 3 / 4 / strip_columns / lanes * lanes, longest_unit);
  return {.depth = depth,
          .unit_elements = unit_elements,
          // Only the start of each is used, and an odd number of lines spreads those over all cache sets.
          .unit_bytes = round_up_to_odd(CountList::bytes(unit_elements), cache_line),
          .strip_columns = strip_columns,
          .scratch_bytes = unit_elements * strip_columns + depth * Index{sizeof(std::int32_t)},
          .scratch_per_row = sizeof(Totals),
          .accepts = accept_counts,
          .pack_rows = pack_rows,
          .multiply_strip = multiply_strip};
}

}  // namespace komet::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace komet::detail {

HWY_EXPORT(sparse_counts);

MicroKernel<MinimumProduct> sparse_counts_micro_kernel(std::int64_t target, Caches caches) {
  return HWY_DISPATCH_TABLE(sparse_counts)[dispatch_index(target)](caches);
}

}  // namespace komet::detail
#endif
