#pragma once

#include <cstdint>
#include <filesystem>

#include <komet/io/detail/read/cell_rule.hpp>
#include <komet/io/input.hpp>

// A .tped is parsed once, into a store that keeps to `options.memory`. IDs are as the file spells them, and
// no filter is applied.

namespace komet::detail {

/// What a .tped has for each sample. `0` is missing. The token of a line that is first in ASCII order is its
/// allele 0, and `labels.alleles` has `0` for one that the line lacks.
enum class TpedCalls : std::uint8_t {
  /// CCC: two alleles. Half calls and lines with a third allele go by `GenotypeRules`, and are in the notes.
  alleles,
  /// DUO as CoMet's `preprocess` has it: one token, with allele 0 as low. A third token is an error.
  symbols,
  /// The same, except that `H` is high and `L` low, and a line's only token is what it is on other lines.
  /// `labels.alleles` is empty.
  low_high,
};

/// To PLINK, a line with a negative position is to be ignored, and an allele `.` is missing. CoMet's tools
/// reserve neither.
enum class TpedCodes : std::uint8_t { plink, comet };

Input<CallWord> read_tped(const std::filesystem::path& path, const InputOptions& options, TpedCalls calls,
                          TpedCodes codes = TpedCodes::plink);

/// PS: one number for each sample.
template <class Real>
Input<Real> read_tped_values(const std::filesystem::path& path, const InputOptions& options,
                             const CellRule& rule, TpedCodes codes = TpedCodes::plink);

}  // namespace komet::detail
