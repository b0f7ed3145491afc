#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_ending.hpp>
#include <komet/io/detail/read/bcf_records.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/parts.hpp>
#include <komet/io/detail/read/vcf_calls.hpp>
#include <komet/io/detail/read/vcf_text.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// It stands for any allele that the record does not list. `<X>` is samtools' older spelling.
bool is_placeholder(std::string_view allele) {
  return allele == "<*>" || allele == "<NON_REF>" || allele == "<X>";
}

/// The site is missing from a haplotype, by a deletion that starts before it.
constexpr std::string_view spanning_deletion = "*";

void add_label(const Site& site, std::string_view alternate, Index number, Labels& labels) {
  labels.records.push_back(number);
  labels.ids.emplace_back(site.id);
  labels.chromosomes.emplace_back(site.chromosome);
  labels.positions.push_back(site.position);
  labels.alleles.push_back({std::string(site.alleles[0]), std::string(alternate)});
}

[[noreturn]] void refuse_lack_of_variants(const std::string& file, const GenotypeRules& rules) {
  std::vector<std::string> counts;
  std::string_view advice;
  const auto add = [&](Index count, std::string_view kind, std::string_view way_out) {
    if (count == 0) return;
    counts.push_back(fmt::format("{} {}", count, kind));
    if (advice.empty()) advice = way_out;
  };
  add(rules.failed_sites_dropped, "dropped by --pass-only", "leave that option out");
  add(rules.multiallelic_sites, "multi-allelic", "bcftools norm -m- splits multi-allelic sites");
  add(rules.sites_without_genotypes, "without GT", "CCC needs a file with GT");
  add(rules.reference_blocks, "in reference blocks", "CCC needs sites at which the samples differ");
  if (counts.empty())
    throw Error(fmt::format("{}: it has a header but no records, and so no genotypes", file));
  throw Error(
      fmt::format("{}: no site has usable genotypes ({}); {}", file, fmt::join(counts, ", "), advice));
}

}  // namespace

/// Decides which records are variants, turns their genotypes into calls, and counts what needed a rule.
class VcfCalls::Caller {
 public:
  Caller(VariantFile& file, const InputOptions& options, GenotypeRules& rules)
      : file_(file), options_(options), rules_(rules), genotypes_(file.samples().size()) {}

  /// False if the record is skipped. Unless `for_calls`, it reads the genotypes only if that depends on them.
  bool take_site(const Site& site, bool for_calls) {
    site_ = &site;
    const auto alternates = std::span(site.alleles).subspan(1);
    const Index real = std::ranges::count_if(alternates, std::not_fn(is_placeholder));
    const Index deletions = std::ranges::count(alternates, spanning_deletion);
    if (site.failed_filter && options_.filters.pass_only) return skip(rules_.failed_sites_dropped);
    if (real == 0 && (site.has_end || !alternates.empty())) return skip(rules_.reference_blocks);
    if (real - deletions > 1) return skip(rules_.multiallelic_sites);

    const SiteFormat format =
        for_calls || deletions > 0 ? file_.read_genotypes(genotypes_) : SiteFormat{file_.has_genotypes()};
    if (!format.has_genotypes) return skip(rules_.sites_without_genotypes);
    checks_reads_ = format.has_depths && !options_.gt_as_written;
    is_imputed_ = format.has_dosages;
    return choose_alternate() || skip(rules_.multiallelic_sites);
  }

  /// False if the record is skipped.
  bool call_site(const Site& site, std::span<CallWord> words) {
    if (!take_site(site, true)) return false;
    const auto alternates = std::span(site.alleles).subspan(1);
    rules_.failed_sites_kept += Index{site.failed_filter};
    rules_.sites_with_placeholders += Index{alternates.size() > 1};
    const bool plain = alternates.size() == 1;
    pack_calls(std::ssize(genotypes_), words, [&, genotypes = std::span(genotypes_)](Index sample) {
      const Genotype& genotype = genotypes[sample];
      const auto [first, second] = genotype.alleles;
      if (plain && genotype.ploidy == 2 && ((first | second) & ~1) == 0 && genotype.reads != Reads::none)
        return call_with_copies(first + second);
      return call_by_rule(genotype, sample);
    });
    return true;
  }

  /// Allele 1 of the site last called.
  [[nodiscard]] std::string_view alternate() const {
    return site_->alleles.size() > 1 ? site_->alleles[alternate_] : ".";
  }

 private:
  static bool skip(Index& count) {
    ++count;
    return false;
  }

  /// A spanning deletion is an allele like any other if it is alone or a call has it. False if that makes
  /// three.
  bool choose_alternate() {
    const std::vector<std::string_view>& alleles = site_->alleles;
    const auto is_deletion = [&](std::int32_t allele) {
      return allele > 0 && allele < std::ssize(alleles) && alleles[allele] == spanning_deletion;
    };
    std::int32_t deletion = 0;
    alternate_ = 0;
    for (std::int32_t allele = 1; allele < std::ssize(alleles); ++allele) {
      if (!is_placeholder(alleles[allele])) (is_deletion(allele) ? deletion : alternate_) = allele;
    }
    if (alternate_ == 0 || deletion == 0) {
      alternate_ = std::max({alternate_, deletion, 1});
      return true;
    }
    return std::ranges::none_of(genotypes_, [&](const Genotype& genotype) {
      return std::ranges::any_of(genotype.alleles, is_deletion) && (!lacks_reads(genotype) || is_imputed_);
    });
  }

  [[nodiscard]] bool lacks_reads(const Genotype& genotype) const {
    return checks_reads_ && genotype.reads == Reads::none;
  }

  Call call_by_rule(const Genotype& genotype, Index sample) {
    if (!genotype.is_called()) return Call::missing;
    if (const Index allele = std::ranges::max(genotype.alleles);
        allele > 1 && allele >= std::ssize(site_->alleles)) {
      refuse(sample, fmt::format("GT has allele {}, which ALT does not list; correct the record", allele));
    }
    if (lacks_reads(genotype)) {
      ++(is_imputed_ ? rules_.imputed_calls : rules_.calls_without_reads);
      if (!is_imputed_) return Call::missing;
    }
    if (genotype.ploidy > 2) {
      if (!options_.polyploid_as_missing) {
        refuse(sample, fmt::format("ploidy {} is more than CCC can use; give --polyploid-as-missing to leave "
                                   "such calls out",
                                   genotype.ploidy));
      }
      ++rules_.polyploid_calls;
      return Call::missing;
    }

    const Index called = 2 - std::ranges::count(genotype.alleles, Genotype::not_called);
    const Index copies = std::ranges::count(genotype.alleles, alternate_);
    if (copies + std::ranges::count(genotype.alleles, 0) < called) {
      ++rules_.placeholder_calls;
      return Call::missing;
    }
    if (copies > 0 && site_->alleles.size() == 1) ++rules_.unnamed_alleles;
    if (called == 2) return call_with_copies(copies);
    return genotype.ploidy == 1 ? rules_.haploid_call(copies) : rules_.half_call(copies);
  }

  [[noreturn]] void refuse(Index sample, std::string_view objection) const {
    const std::string variant =
        site_->id == "." ? fmt::format("{}:{}", site_->chromosome, site_->position) : std::string(site_->id);
    throw Error(fmt::format("{}, variant {}, sample {}: {}", file_.place(), excerpt(variant),
                            excerpt(file_.samples()[sample]), objection));
  }

  VariantFile& file_;
  const InputOptions& options_;
  GenotypeRules& rules_;

  const Site* site_ = nullptr;
  std::vector<Genotype> genotypes_;
  std::int32_t alternate_ = 1;  ///< The number of the site's allele 1.
  bool checks_reads_ = false;
  bool is_imputed_ = false;
};

VcfCalls::VcfCalls(const std::filesystem::path& path, const InputOptions& options, int threads)
    : options_(options),
      stream_(File::open_input(path), threads),
      file_(stream_.is_bcf() ? open_bcf_records(stream_) : open_vcf_text(stream_)),
      rules_{.half_calls_as_haploid = options.half_calls_as_haploid},
      caller_(std::make_unique<Caller>(*file_, options, rules_)),
      store_(std::make_unique<ByteStore>(options.memory, options.scratch_folder)),
      words_(vector_length<CallWord>(std::ssize(file_->samples()))) {
  if (file_->samples().empty()) {
    throw Error(
        fmt::format("{}: it has no samples, and so no genotypes; CCC needs a file with GT", stream_.name()));
  }
}

VcfCalls::~VcfCalls() = default;

void VcfCalls::add(const Site& site, Index number) {
  if (!caller_->call_site(site, words_)) return;
  store_->append(packed_calls());
  has_call_ = has_call_ || has_any_call();
  if (needs_labels(options_)) add_label(site, caller_->alternate(), number, labels_);
  ++variants_;
}

bool VcfCalls::read_part(Index last_offset, VcfPart& part) {
  rules_ = {.half_calls_as_haploid = options_.half_calls_as_haploid};
  bool goes_on = true;
  for (; file_->bookmark().offset <= last_offset; ++part.records) {
    const Site* const site = file_->next();
    goes_on = site != nullptr;
    if (!goes_on) break;
    if (!caller_->call_site(*site, words_)) continue;
    const std::span<const std::byte> calls = packed_calls();
    part.bytes.insert(part.bytes.end(), calls.begin(), calls.end());
    part.has_call = part.has_call || has_any_call();
    if (needs_labels(options_)) add_label(*site, caller_->alternate(), part.records, part.labels);
    ++part.variants;
  }
  part.rules = rules_;
  return goes_on;
}

Index VcfCalls::add(std::vector<VcfPart>& parts, Index records) {
  for (VcfPart& part : parts) {
    for (Index& record : part.labels.records) record += records;
    records += part.records;
    variants_ += part.variants;
    has_call_ = has_call_ || part.has_call;
    rules_.add(part.rules);
  }
  append_byte_parts(*store_, parts);
  append_label_parts(labels_, parts);
  return records;
}

std::span<const std::byte> VcfCalls::packed_calls() const {
  return std::as_bytes(std::span(words_)).first(packed_size(std::ssize(file_->samples())));
}

bool VcfCalls::has_any_call() const {
  return std::ranges::any_of(words_, [](CallWord word) { return word != missing_word; });
}

bool VcfCalls::label(const Site& site, Index number, Labels& labels) {
  if (!caller_->take_site(site, false)) return false;
  add_label(site, caller_->alternate(), number, labels);
  return true;
}

bool VcfCalls::lacks_all_reads() const { return rules_.calls_without_reads > 0 && !has_call_; }

void VcfCalls::check_usable() const {
  if (variants_ == 0 && options_.further_inputs.empty()) refuse_lack_of_variants(stream_.name(), rules_);
  if (lacks_all_reads()) {
    throw Error(
        fmt::format("{}: every call has a depth of 0, and so is missing; if the calls come from an array or "
                    "were imputed, give --gt-as-written",
                    stream_.name()));
  }
}

Input<CallWord> VcfCalls::finish(Index records) {
  Input<CallWord> input;
  input.record_count = records;
  input.labels = std::move(labels_);
  rules_.report(input.notes);
  note_lack_of_ending(file_->ends_within_line(), ".vcf", input.notes);
  if (needs_sample_names(options_)) input.samples = file_->samples();
  input.source =
      read_packed_calls(std::move(store_), {.vectors = variants_, .samples = std::ssize(file_->samples())});
  return input;
}

}  // namespace komet::detail
