#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <komet/core/index.hpp>

namespace komet {

/// One result: a pair's or a triple's value, or one cell of its CCC or DUO table.
struct Record {
  Index i = 0;  ///< The vectors' numbers in their source, with i < j < k.
  Index j = 0;
  Index k = -1;               ///< The third vector of a triple; -1 for a pair.
  double value = 0;           ///< Already rounded to the output precision.
  std::int32_t shared = 0;    ///< Samples present in all the vectors.
  std::uint8_t allele_i = 0;  ///< 0 or 1 for CCC and DUO; otherwise 0.
  std::uint8_t allele_j = 0;
  std::uint8_t allele_k = 0;
  std::uint8_t df : 3 = 0;       ///< Epistasis: the degrees of freedom of G.
  bool is_negative : 1 = false;  ///< LD: the sign of r.
  float score = 0;               ///< Against the pair's own chance level; 0 unless the selection goes by it.
  float q = 0;  ///< The lowest false discovery rate that would keep it; 0 unless one was asked for.

  friend constexpr bool operator==(const Record&, const Record&) = default;
};

/// The order of text output: by vectors, then by alleles.
constexpr bool in_index_order(const Record& a, const Record& b) {
  if (a.i != b.i) return a.i < b.i;
  if (a.j != b.j) return a.j < b.j;
  if (a.k != b.k) return a.k < b.k;
  if (a.allele_i != b.allele_i) return a.allele_i < b.allele_i;
  if (a.allele_j != b.allele_j) return a.allele_j < b.allele_j;
  return a.allele_k < b.allele_k;
}

/// The order of a ranking: by falling value, with ties in index order.
constexpr bool in_rank_order(const Record& a, const Record& b) {
  return a.value != b.value ? a.value > b.value : in_index_order(a, b);
}

/// Receives records in batches, on the thread that started the run. A batch is valid only during the call.
using ResultSink = std::function<void(std::span<const Record>)>;

}  // namespace komet
