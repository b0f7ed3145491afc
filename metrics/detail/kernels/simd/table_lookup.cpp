// The product of calls by table lookup (the method of the Four Russians), at half a byte a column.
//
// Three samples of a row can take 27 values. For each, a table holds that row's three-sample dot products
// with a whole strip of columns, plus 3: a number from 0 to 6, which fits a nibble with room for one
// addition. So a row costs one indexed load for three samples of 64 columns (on AVX2). A round covers three
// words, with 32 tables that stay in the L1 cache while all the rows go by. Table g takes call g of each of
// the three words. Where no value is negative, a table of 32 entries covers five samples.
//
// On AVX-512 the tables have 128 columns, and spill into the L2 cache. That costs less than to take half of
// them at a time, which doubles the passes over the rows' totals.

#include <array>
#include <bit>
#include <cstring>

#include <komet/metrics/detail/kernels/simd/micro_kernel.hpp>
#include <komet/metrics/detail/kernels/simd/targets.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "komet/metrics/detail/kernels/simd/table_lookup.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace komet::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint8_t, 64> bytes;
constexpr hn::Repartition<std::uint16_t, decltype(bytes)> shorts;
constexpr hn::Repartition<CallWord, decltype(bytes)> words;
using Bytes = hn::Vec<decltype(bytes)>;
using Shorts = hn::Vec<decltype(shorts)>;

constexpr Index vector_bytes = hn::MaxLanes(bytes);
constexpr Index vector_words = hn::MaxLanes(words);
constexpr Index quarter = vector_bytes / 2;  // Columns for each of the four nibbles of a 16-bit lane.
constexpr Index strip_columns = 4 * quarter;
static_assert(strip_columns <= LookupKernel::widest_strip);

constexpr Index tables = calls_per_word;
constexpr Index most_rounds = 256;

// A row's byte for a table is its entry's offset in steps of 8, which x86 scales for free.
constexpr Index offset_step = 8;

using Operand = CallProduct::Operand;

/// Values from `least` to 1, with `samples` of them to a table.
template <int least_value, Index samples>
struct Digits {
  static constexpr int least = least_value;
  static constexpr int base = 2 - least;
  static constexpr Index round_words = samples;
  static constexpr Index entries = [] {
    Index power = 1;
    for (Index sample = 0; sample < samples; ++sample) power *= base;
    return power;
  }();
  static constexpr Index table_bytes = entries * vector_bytes;
  static constexpr Index bias = -least * samples;
  static constexpr Index largest_entry = bias + samples;

  static_assert(largest_entry * tables <= 0xFF, "a round is summed in bytes");
  static_assert(largest_entry * tables * most_rounds <= 0xFFFF, "and the rounds in 16 bits");
  static_assert(table_bytes <= 0x100 * offset_step);
};
using SignedDigits = Digits<-1, 3>;
using BinaryDigits = Digits<0, 5>;

/// A byte shuffle's table from a call to its value less `least`, times `scale`.
HWY_INLINE Bytes decoder(Plane plane, int least, Index scale) {
  constexpr CallWord every_call = 0b11'10'01'00;
  const CallWord digits = plane_digits(every_call, plane);
  std::uint32_t four = 0;
  for (int call = 0; call < 4; ++call) {
    const Index value = static_cast<Index>(digits >> (2 * call) & 3) - 1;
    four |= std::uint32_t{static_cast<std::uint8_t>((value - least) * scale)} << (8 * call);
  }
  return hn::BitCast(bytes, hn::Set(hn::Repartition<std::uint32_t, decltype(bytes)>(), four));
}

/// Decodes the lowest call of each byte.
template <class Vector>
HWY_INLINE Bytes decode(Bytes decoder, Vector calls) {
  return hn::TableLookupBytes(decoder, hn::And(hn::BitCast(bytes, calls), hn::Set(bytes, 3)));
}

HWY_INLINE CallWord word_at(const Operand& operand, Index vector, Index word) {
  return word < operand.vectors.columns ? operand.vectors(vector, word) : missing_word;
}

/// Byte b of a unit's word p serves table 8 p + b, with the call at place p in the words' byte b.
template <class D>
void pack_rows(const Operand& operand, PackedRows packed) {
  constexpr hn::CappedTag<std::uint8_t, tables> unit_part;
  const Operand rows = operand;
  std::array<Bytes, D::round_words> decoders;
  for (Index word = 0, scale = vector_bytes / offset_step; word < D::round_words; ++word, scale *= D::base) {
    decoders[word] = decoder(rows.plane, D::least, scale);
  }
  const Index rounds = divide_up(rows.vectors.columns, D::round_words);
  for (Index round = 0; round < rounds; ++round) {
    for (Index row = 0; row < rows.vectors.rows; ++row) {
      claim_line(packed.at(row, std::min(round + 4, rounds - 1)));
      for (Index place = 0; place < 4; place += vector_words) {
        const auto shifts = hn::ShiftLeft<1>(hn::Iota(words, place));
        Bytes offsets = hn::Zero(bytes);
        for (Index word = 0; word < D::round_words; ++word) {
          const auto calls = hn::Set(words, word_at(rows, row, round * D::round_words + word));
          offsets = hn::Add(offsets, decode(decoders[word], hn::Shr(calls, shifts)));
        }
        hn::StoreU(hn::ResizeBitCast(unit_part, offsets), unit_part,
                   reinterpret_cast<std::uint8_t*>(packed.at(row, round)) + 8 * place);
      }
    }
  }
}

/// One word of a vector's worth of columns: each vector has one byte of them all.
using TransposedWord = std::array<Bytes, sizeof(CallWord)>;

HWY_INLINE TransposedWord transpose_word(const Operand& columns, Index first_column, Index word) {
  // This order of the columns is the one that leaves `read_row` with runs of consecutive ones.
  std::array<CallWord, vector_bytes> gathered;
  gathered.fill(missing_word);
  if (word < columns.vectors.columns) {
#pragma GCC unroll 32
    for (Index slot = 0; slot < vector_bytes; ++slot) {
      const Index column =
          first_column + slot % 2 * quarter + slot % vector_words / 2 * 8 + slot / vector_words;
      if (column < columns.vectors.rows) gathered[slot] = columns.vectors(column, word);
    }
  }
  TransposedWord parts;
  for (Index part = 0; part < 8; ++part) {
    parts[part] = hn::BitCast(bytes, hn::LoadU(words, &gathered[part * vector_words]));
  }
  // Within each 16 bytes of the vectors, a perfect shuffle rotates the seven bits of a byte's place by one.
  for (int shuffle = 0; shuffle < 4; ++shuffle) {
    const TransposedWord before = parts;
    for (Index part = 0; part < 4; ++part) {
      parts[2 * part] = hn::InterleaveLower(bytes, before[part], before[part + 4]);
      parts[2 * part + 1] = hn::InterleaveUpper(bytes, before[part], before[part + 4]);
    }
  }
  return parts;
}

/// The entries for every choice of the first `count` digits, where the other samples add up to `sum`.
template <class D, Index count>
HWY_INLINE void fill_table(Bytes sum, const std::array<Bytes, D::round_words>& samples,
                           std::uint8_t*& entry) {
  if constexpr (count == 0) {
    hn::Store(sum, bytes, entry);
    entry += vector_bytes;
  } else {
    if constexpr (D::least < 0) fill_table<D, count - 1>(hn::Sub(sum, samples[count - 1]), samples, entry);
    fill_table<D, count - 1>(sum, samples, entry);
    fill_table<D, count - 1>(hn::Add(sum, samples[count - 1]), samples, entry);
  }
}

/// A negative nibble borrows from its neighbour; the table's bias repays that.
template <class D>
void build_tables(const Operand& columns, Index round, std::uint8_t* entry) {
  std::array<TransposedWord, D::round_words> lower;
  std::array<TransposedWord, D::round_words> upper;
  for (Index word = 0; word < D::round_words; ++word) {
    lower[word] = transpose_word(columns, 0, round * D::round_words + word);
    upper[word] = transpose_word(columns, vector_bytes, round * D::round_words + word);
  }
  const Bytes to_lower = decoder(columns.plane, 0, 1);
  const Bytes to_upper = decoder(columns.plane, 0, 0x10);
  for (Index table = 0; table < tables; ++table) {
    const auto calls = [&](const TransposedWord& word) HWY_ATTR {
      return hn::ShiftRightSame(hn::BitCast(shorts, word[table % 8]), static_cast<int>(table / 8 * 2));
    };
    std::array<Bytes, D::round_words> samples;
    for (Index word = 0; word < D::round_words; ++word) {
      samples[word] = hn::Add(decode(to_lower, calls(lower[word])), decode(to_upper, calls(upper[word])));
    }
    fill_table<D, D::round_words>(hn::Set(bytes, D::bias * 0x11), samples, entry);
  }
}

/// Adds both bytes of each lane to 16-bit totals: the upper one cleanly, the lower with 256 times the upper.
HWY_INLINE void widen(Bytes sums, std::uint16_t* HWY_RESTRICT totals) {
  const Shorts both = hn::BitCast(shorts, sums);
  hn::Store(hn::Add(hn::Load(shorts, totals), both), shorts, totals);
  hn::Store(hn::Add(hn::Load(shorts, totals + quarter), hn::ShiftRight<8>(both)), shorts, totals + quarter);
}

/// Keeps the compiler from taking each byte of a word by a shift of its own. x86 reads the lowest two
/// straight from certain registers.
HWY_INLINE void hold_in_register([[maybe_unused]] std::uint64_t& word) {
#ifdef __x86_64__
  asm("" : "+Q"(word));
#endif
}

/// One round of one row.
template <class D>
HWY_INLINE void look_up(const std::byte* offsets, const std::uint8_t* HWY_RESTRICT first_table,
                        std::uint16_t* HWY_RESTRICT totals) {
  // Nibbles are never masked apart. With a lane's nibbles summing to A, B, C and D, the bytes of `plain`
  // gather A + 16 B and C + 16 D, and those of `shifted` B + 16 C and D, all modulo 256: four equations,
  // solved below.
  constexpr Index group = 0xF / D::largest_entry;
  Bytes plain = hn::Zero(bytes);
  Bytes shifted = hn::Zero(bytes);
  Bytes sum = hn::Zero(bytes);
  // Loads are what limits this loop, so one of them brings eight offsets.
  std::uint64_t eight = 0;
#pragma GCC unroll 32
  for (Index table = 0; table < tables; ++table) {
    if (table % 8 == 0) std::memcpy(&eight, offsets + table, sizeof(eight));
    if (table % 8 != 0 && table % 2 == 0) eight >>= 16;
    if (table % 2 == 0) hold_in_register(eight);
    const std::size_t offset = eight >> (table % 2 * 8) & 0xFF;
    const Bytes entry = hn::Load(bytes, first_table + table * D::table_bytes + offset * offset_step);
    sum = table % group == 0 ? entry : hn::Add(sum, entry);
    if ((table + 1) % group != 0 && table + 1 != tables) continue;
    plain = hn::Add(plain, sum);
    shifted = hn::Add(shifted, hn::BitCast(bytes, hn::ShiftRight<4>(hn::BitCast(shorts, sum))));
  }
  const Shorts sixteen_c = hn::And(hn::ShiftRight<4>(hn::BitCast(shorts, plain)), hn::Set(shorts, 0x00F0));
  const Bytes b_and_d = hn::Sub(shifted, hn::BitCast(bytes, sixteen_c));
  widen(hn::Sub(plain, hn::ShiftLeft<4>(b_and_d)), totals);
  widen(b_and_d, totals + 2 * quarter);
}
static_assert(std::endian::native == std::endian::little,
              "look_up takes a lane's first byte as its lower one");

template <class D>
HWY_INLINE void read_row(const std::uint16_t* totals, Index rounds, std::int32_t* sums) {
  constexpr hn::RepartitionToWide<hn::RebindToSigned<decltype(shorts)>> integers;
  const auto excess = hn::Set(integers, static_cast<std::int32_t>(rounds * tables * D::bias));
  const auto store = [&](Shorts biased, Index column) HWY_ATTR {
    hn::StoreU(hn::Sub(hn::PromoteLowerTo(integers, biased), excess), integers, &sums[column]);
    hn::StoreU(hn::Sub(hn::PromoteUpperTo(integers, biased), excess), integers, &sums[column + quarter / 2]);
  };
  for (Index column = 0; column < strip_columns; column += 2 * quarter) {
    const Shorts upper = hn::Load(shorts, totals + column + quarter);
    store(hn::Sub(hn::Load(shorts, totals + column), hn::ShiftLeft<8>(upper)), column);
    store(upper, column + quarter);
  }
}

template <class D>
void read_rows(const std::uint16_t* totals, Index rounds, MatrixRef<std::int32_t> sums) {
  for (Index row = 0; row < sums.rows; ++row)
    read_row<D>(totals + row * strip_columns, rounds, sums.row(row));
}

/// A vector's words lie too far from the next one's for the hardware to see them coming.
HWY_INLINE void prefetch_word(const Operand& columns, Index word) {
  if (word >= columns.vectors.columns) return;
  for (Index column = 0; column < columns.vectors.rows; ++column)
    __builtin_prefetch(&columns.vectors(column, word), 0, 2);
}

template <class D>
void add_rounds(std::span<const RowRun> runs, const Operand& columns, Range rounds, std::byte* scratch) {
  auto* const entries = reinterpret_cast<std::uint8_t*>(scratch);
  for (Index round = rounds.begin; round < rounds.end; ++round) {
    build_tables<D>(columns, round, entries);
    prefetch_word(columns, (round + 2) * D::round_words - 1);
    for (const RowRun run : runs) {
      const std::byte* offsets = run.packed.at(0, round);
      for (std::uint16_t* totals = run.totals; totals < run.totals + run.rows * strip_columns;
           totals += strip_columns, offsets += run.packed.row_stride) {
        look_up<D>(offsets, entries, totals);
      }
    }
  }
}

template <class D>
void multiply_strip(const Strip<CallProduct>& strip) {
  auto* const entries = reinterpret_cast<std::uint8_t*>(strip.scratch);
  auto* const totals = reinterpret_cast<std::uint16_t*>(strip.scratch + tables * D::table_bytes);
  const PackedRows rows = strip.packed;
  const Tile<std::int32_t> tile = strip.tile;
  const Index rounds = divide_up(strip.columns.vectors.columns, D::round_words);

  std::fill_n(totals, tile.sums.rows * strip_columns, 0);
  const RowRun all{rows, tile.sums.rows, totals};
  add_rounds<D>({&all, 1}, strip.columns, {0, rounds - 1}, strip.scratch);

  // In the last round, the wait for the tile's memory hides behind the lookups.
  build_tables<D>(strip.columns, rounds - 1, entries);
  for (Index row = 0; row < tile.sums.rows; ++row) {
    look_up<D>(rows.at(row, rounds - 1), entries, totals + row * strip_columns);
    std::array<std::int32_t, strip_columns> sums;
    read_row<D>(totals + row * strip_columns, rounds, sums.data());
    update_row(tile, row, sums);
  }
}

std::optional<float> accept_bits(const Operand& rows, const Operand& columns, Index /*unit_elements*/) {
  return rows.plane != Plane::sign && columns.plane != Plane::sign ? std::optional(1.0F) : std::nullopt;
}

template <class D>
LookupKernel table_lookup() {
  return {.micro = {.depth = most_rounds * D::round_words,
                    .unit_elements = D::round_words,
                    .unit_bytes = tables,
                    .strip_columns = strip_columns,
                    .scratch_bytes = tables * D::table_bytes,
                    .scratch_per_row = strip_columns * sizeof(std::uint16_t),
                    .accepts = D::least == 0 ? accept_bits : nullptr,
                    .pack_rows = pack_rows<D>,
                    .multiply_strip = multiply_strip<D>},
          .add_rounds = add_rounds<D>,
          .read_rows = read_rows<D>};
}

}  // namespace

LookupKernel bit_lookup() { return table_lookup<BinaryDigits>(); }
LookupKernel trit_lookup() { return table_lookup<SignedDigits>(); }

}  // namespace komet::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace komet::detail {

HWY_EXPORT(bit_lookup);
HWY_EXPORT(trit_lookup);

LookupKernel bit_lookups(std::int64_t target) {
  return HWY_DISPATCH_TABLE(bit_lookup)[dispatch_index(target)]();
}

LookupKernel sign_lookups(std::int64_t target) {
  return HWY_DISPATCH_TABLE(trit_lookup)[dispatch_index(target)]();
}

}  // namespace komet::detail
#endif
