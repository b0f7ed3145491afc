#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/byte_store.hpp>
#include <komet/io/detail/genotype_rules.hpp>
#include <komet/io/detail/labelling.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/variant_file.hpp>
#include <komet/io/read/vcf.hpp>

namespace komet::detail {
namespace {

/// The number of the allele in one entry of a GT; negative if it was not called or the GT has ended.
constexpr std::int32_t allele_of(std::int32_t entry) { return bcf_gt_allele(entry); }

/// Turns each sample's GT into a call, and counts the ones that needed a rule.
class Caller {
 public:
  Caller(const VariantFile& file, const InputOptions& options, GenotypeRules& rules)
      : file_(file), options_(options), rules_(rules) {}

  void call_site(std::span<const std::int32_t> genotypes, std::span<CallWord> words) {
    const Index samples = file_.sample_count();
    const Index entries = std::ssize(genotypes) / samples;
    const bool plain = entries == 2 && file_.record().n_allele == 2;
    pack_calls(samples, words, [&](Index sample) {
      const auto genotype = genotypes.subspan(sample * entries, entries);
      if (plain && ((allele_of(genotype[0]) | allele_of(genotype[1])) & ~1) == 0) {
        return call_with_copies(allele_of(genotype[0]) + allele_of(genotype[1]));
      }
      return call_by_rule(genotype, sample);
    });
  }

 private:
  Call call_by_rule(std::span<const std::int32_t> genotype, Index sample) {
    const Index ploidy = std::ranges::find(genotype, bcf_int32_vector_end) - genotype.begin();
    Index called = 0;
    Index copies = 0;
    for (const std::int32_t entry : genotype.first(ploidy)) {
      const Index allele = allele_of(entry);
      if (allele < 0) continue;
      if (allele > 1) {
        refuse(sample, fmt::format("GT has allele {}, which ALT does not list; correct the record", allele));
      }
      ++called;
      copies += allele;
    }

    if (called == 0) return Call::missing;
    if (ploidy > 2) {
      if (!options_.polyploid_as_missing) {
        refuse(sample, fmt::format("ploidy {} is more than CCC can use; give --polyploid-as-missing to leave "
                                   "such calls out",
                                   ploidy));
      }
      ++rules_.polyploid_calls;
      return Call::missing;
    }
    if (copies > 0 && file_.record().n_allele == 1) ++rules_.unnamed_alleles;
    if (called == 2) return call_with_copies(copies);
    return ploidy == 1 ? rules_.haploid_call(copies) : rules_.half_call(copies);
  }

  [[noreturn]] void refuse(Index sample, std::string_view objection) const {
    const std::string_view id = file_.record().d.id;
    const std::string variant =
        id == "." ? fmt::format("{}:{}", file_.chromosome(), file_.record().pos + 1) : std::string(id);
    throw Error(fmt::format("{}, variant {}, sample {}: {}", file_.place(), excerpt(variant),
                            excerpt(file_.sample_name(sample)), objection));
  }

  const VariantFile& file_;
  const InputOptions& options_;
  GenotypeRules& rules_;
};

void add_label(const VariantFile& file, Index number, Labels& labels) {
  const bcf1_t& record = file.record();
  labels.records.push_back(number);
  labels.ids.emplace_back(record.d.id);
  labels.chromosomes.emplace_back(file.chromosome());
  labels.positions.push_back(record.pos + 1);
  labels.alleles.push_back({record.d.allele[0], record.n_allele == 2 ? record.d.allele[1] : "."});
}

}  // namespace

Input<CallWord> read_vcf(const std::filesystem::path& path, const InputOptions& options) {
  VariantFile file(File::open_input(path));
  const Index samples = file.sample_count();
  if (samples == 0) {
    throw Error(
        fmt::format("{}: it has no samples, and so no genotypes; CCC needs a file with GT", file.name()));
  }

  Input<CallWord> input;
  auto store = std::make_unique<ByteStore>(options.memory, options.scratch_folder);
  std::vector<CallWord> words(vector_length<CallWord>(samples));
  GenotypeRules rules{.half_calls_as_haploid = options.half_calls_as_haploid};
  Caller caller(file, options, rules);
  Index variants = 0;
  for (Index number = 0; file.next(); ++number) {
    if (file.record().n_allele > 2) {
      ++rules.multiallelic_sites;
    } else if (const auto genotypes = file.genotypes(); genotypes.empty()) {
      ++rules.sites_without_genotypes;
    } else {
      caller.call_site(genotypes, words);
      store->append(std::as_bytes(std::span(words)).first(packed_size(samples)));
      if (needs_labels(options)) add_label(file, number, input.labels);
      ++variants;
    }
  }

  if (variants + rules.multiallelic_sites + rules.sites_without_genotypes == 0) {
    throw Error(fmt::format("{}: it has a header but no records, and so no genotypes", file.name()));
  }
  if (variants == 0) {
    throw Error(
        fmt::format("{}: no site has usable genotypes ({} multi-allelic, {} without GT){}", file.name(),
                    rules.multiallelic_sites, rules.sites_without_genotypes,
                    rules.multiallelic_sites > 0 ? "; bcftools norm -m- splits multi-allelic sites" : ""));
  }
  rules.report(input.notes);
  if (needs_sample_names(options)) {
    for (Index sample = 0; sample < samples; ++sample) input.samples.emplace_back(file.sample_name(sample));
  }
  input.source = read_packed_calls(std::move(store), {.vectors = variants, .samples = samples});
  return input;
}

}  // namespace komet::detail
