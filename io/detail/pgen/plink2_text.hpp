#pragma once

// PLINK 2's .pvar and .psam. Without a header line, their columns are those of a .bim and a .fam.

#include <vector>

#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/read/plink_text.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// What a .pvar says beside its labels.
struct PvarRecords {
  Index size = 0;
  std::vector<Index> kept;     ///< The rising numbers of those that are not skipped.
  std::vector<Index> unnamed;  ///< Those of `kept` that have no ALT.
};

/// Reads the variants that are kept into `labels`, if they are given, and counts the others in `notes`.
PvarRecords read_pvar(LineReader& pvar, bool pass_only, Labels* labels, std::vector<InputNote>& notes);

/// The pedigrees are as in the .fam that PLINK 2 would write: the phenotype is the first that is a number.
Family read_psam(LineReader& psam, bool with_names);

}  // namespace komet::detail
