#pragma once

#include <string_view>
#include <vector>

#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/read/packed_calls.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// The rules for what is not a whole diploid call at a site of two alleles, which every reader of genotypes
/// shares, with the count of each.
struct GenotypeRules {
  bool half_calls_as_haploid = false;

  Index failed_sites_dropped = 0;
  Index failed_sites_kept = 0;
  Index reference_blocks = 0;
  Index multiallelic_sites = 0;
  Index sites_without_genotypes = 0;
  Index sites_with_placeholders = 0;
  Index placeholder_calls = 0;
  Index calls_without_reads = 0;
  Index imputed_calls = 0;
  Index haploid_calls = 0;
  Index half_calls = 0;
  Index polyploid_calls = 0;
  Index unnamed_alleles = 0;

  Call haploid_call(Index allele) {
    ++haploid_calls;
    return call_with_copies(2 * allele);
  }

  Call half_call(Index allele) {
    ++half_calls;
    return half_calls_as_haploid ? call_with_copies(2 * allele) : Call::missing;
  }

  void add(const GenotypeRules& other) {
    using Rules = GenotypeRules;
    for (const auto count :
         {&Rules::failed_sites_dropped, &Rules::failed_sites_kept, &Rules::reference_blocks,
          &Rules::multiallelic_sites, &Rules::sites_without_genotypes, &Rules::sites_with_placeholders,
          &Rules::placeholder_calls, &Rules::calls_without_reads, &Rules::imputed_calls,
          &Rules::haploid_calls, &Rules::half_calls, &Rules::polyploid_calls, &Rules::unnamed_alleles}) {
      this->*count += other.*count;
    }
  }

  void report(std::vector<InputNote>& notes) const {
    add_note(notes, "dropped_by_pass_only", failed_sites_dropped, "variant", "dropped by --pass-only");
    add_note(notes, "failed_filter", failed_sites_kept, "variant",
             "that failed FILTER kept (see --pass-only)");
    add_note(notes, "reference_blocks", reference_blocks, "reference block", "skipped");
    add_note(notes, "multiallelic_sites", multiallelic_sites, "multi-allelic site", "skipped");
    add_note(notes, "sites_without_genotypes", sites_without_genotypes, "site", "without GT skipped");
    add_note(notes, "sites_with_placeholders", sites_with_placeholders, "site",
             "read without the <NON_REF>, <*> or unused * in ALT");
    add_note(notes, "placeholder_calls", placeholder_calls, "call", "of <NON_REF> or <*> read as missing");
    add_note(notes, "calls_without_reads", calls_without_reads, "call",
             "with no reads (depth 0) read as missing (see --gt-as-written)");
    add_note(notes, "imputed_calls", imputed_calls, "call",
             "with no reads kept as imputed, since FORMAT has DS");
    add_note(notes, "haploid_calls", haploid_calls, "haploid call", "read as homozygous");
    add_note(notes, "half_calls", half_calls, "half call",
             half_calls_as_haploid ? "read as haploid" : "read as missing (see --half-calls-as-haploid)");
    add_note(notes, "polyploid_calls", polyploid_calls, "call", "above ploidy 2 read as missing");
    add_note(notes, "unnamed_alleles", unnamed_alleles, "call", "of allele 1 kept where ALT is '.'");
  }
};

/// Whether an entry of `Input::pedigrees` names neither parent.
constexpr bool is_founder(std::string_view pedigree) { return pedigree.starts_with("0 0 "); }

}  // namespace komet::detail
