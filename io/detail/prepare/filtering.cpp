#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/prepare/deferred_source.hpp>
#include <komet/io/detail/prepare/depths.hpp>
#include <komet/io/detail/prepare/described_source.hpp>
#include <komet/io/detail/prepare/filtering.hpp>
#include <komet/io/detail/prepare/genotype_counts.hpp>
#include <komet/io/detail/prepare/places.hpp>
#include <komet/io/detail/prepare/sieve.hpp>
#include <komet/io/detail/prepare/subset_source.hpp>
#include <komet/io/detail/read/genotype_rules.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/unique_ids.hpp>
#include <komet/io/detail/store/fingerprint.hpp>

namespace komet::detail {
namespace {

/// The first filter that drops a vector, if any does.
enum class Verdict : std::uint8_t { kept, geno, prevalence, hwe, maf };

/// Of a vector or a sample.
struct CellCounts {
  Index missing = 0;
  Index positive = 0;
};

/// A quotient, since 29 / 100 is the very double that 0.29 is, and 0.29 * 100 is not 29.
double share(Index part, Index whole) { return static_cast<double>(part) / static_cast<double>(whole); }

CallWord missing_in(CallWord word) { return word >> 1 & ~word & call_bits; }

/// Calls `count(sample, cells)` for at least the samples that have something to count.
template <class Count>
void count_cells(std::span<const CallWord> words, Index samples, const Count& count) {
  for (Index word = 0; word < std::ssize(words); ++word) {
    for (CallWord rest = missing_in(words[word]); rest != 0; rest &= rest - 1) {
      const Index sample = word * calls_per_word + std::countr_zero(rest) / 2;
      if (sample < samples) count(sample, CellCounts{.missing = 1});
    }
  }
}

template <std::floating_point Real, class Count>
void count_cells(std::span<const Real> cells, Index samples, const Count& count) {
  for (Index sample = 0; sample < samples; ++sample) {
    count(sample, CellCounts{Index{std::isnan(cells[sample])}, Index{cells[sample] > 0}});
  }
}

void add(CellCounts& sum, const CellCounts& cells) {
  sum.missing += cells.missing;
  sum.positive += cells.positive;
}

/// The least share of cells above 0, and the option that set it.
struct Prevalence {
  const char* flag;
  std::optional<double> least;
};

Prevalence by_axis(const Filters& filters, bool of_rows) {
  return of_rows ? Prevalence{"min-row-prevalence", filters.row_prevalence}
                 : Prevalence{"min-column-prevalence", filters.column_prevalence};
}

Prevalence either_of(const Prevalence& by_role, const Prevalence& by_place) {
  if (by_role.least && by_place.least) {
    throw UsageError(
        fmt::format("--{} and --{} are the same filter here; give only one", by_role.flag, by_place.flag));
  }
  return by_place.least ? by_place : by_role;
}

Prevalence prevalence_of_vectors(const InputOptions& options) {
  return either_of({"min-prevalence", options.filters.prevalence},
                   by_axis(options.filters, !options.transpose));
}

Prevalence prevalence_of_samples(const InputOptions& options) {
  return either_of({"min-sample-prevalence", options.filters.sample_prevalence},
                   by_axis(options.filters, options.transpose));
}

/// Each of the crew has a share of the labels.
void note_odd_variants(const Labels& labels, std::vector<InputNote>& notes, const Crew& crew) {
  add_note(notes, "indels", crew.total(std::ranges::count_if(labels.alleles, std::not_fn(is_snp))), "variant",
           "with an indel or a symbolic allele kept (see --snps-only)");
  const std::vector<Spot> spots = Atlas(labels, crew).spots;
  add_note(notes, "unplaced_variants", crew.total(std::ranges::count(spots, false, &Spot::is_placed)),
           "variant", "with an unknown chromosome or position kept (unplaced)");
  add_note(notes, "chromosome_25_as_xy", crew.total(std::ranges::count(spots, true, &Spot::may_be_autosome)),
           "variant",
           "on chromosome 25 taken for PLINK's XY, a part of X; if 25 is an autosome, rename it, as to LG25");
}

template <VectorElement Element>
using SharedSource = std::shared_ptr<const BlockSource<Element>>;

/// `all` has the same samples, and the vectors that filters dropped too.
template <VectorElement Element>
std::unique_ptr<BlockSource<Element>> described(SharedSource<Element> source,
                                                const SharedSource<Element>& all,
                                                const InputOptions& options) {
  typename DescribedSource<Element>::Depths depths;
  if constexpr (std::floating_point<Element>) {
    if (options.normalize) depths = [all, memory = options.memory] { return find_depths(*all, memory); };
  }
  return std::make_unique<DescribedSource<Element>>(std::move(source), CallTraits(), std::move(depths), all);
}

template <VectorElement Element>
class Filtering {
 public:
  Filtering(Input<Element>& input, std::string file, Format format, const InputOptions& options,
            Opening& opening)
      : input_(input),
        opening_(opening),
        crew_(opening.crew),
        file_(std::move(file)),
        options_(options),
        filters_(options.filters),
        of_vectors_(prevalence_of_vectors(options)),
        of_samples_(prevalence_of_samples(options)),
        whole_(std::move(input.source)),
        vectors_(whole_->vector_count(), vector_noun(format, options.transpose), file_, input.notes),
        samples_(whole_->sample_count(),
                 has_two_axes(format) ? vector_noun(format, !options.transpose) : "sample", file_,
                 input.notes) {}

  void run() {
    crew_.check_sizes(whole_->vector_count(), whole_->sample_count());
    std::optional<Range>& label_share = opening_.label_share;
    if (label_share) {
      sift_variants(filters_, file_, input_.labels, *label_share, vectors_, crew_);
    } else if (crew_.is_first() && needs_labels(options_)) {
      sift_by_labels(options_, file_, input_.labels, vectors_, input_.notes);
    }
    if (crew_.is_first()) sift_by_names(options_, input_.samples, input_.families, samples_, input_.notes);
    vectors_.follow_first(crew_);
    samples_.follow_first(crew_);
    if (filters_.mind || of_samples_.least) sift_samples();
    if (filters_.geno || of_vectors_.least || filters_.hwe || filters_.maf) sift_vectors();

    vectors_.left().cut(input_.labels, label_share.value_or(Range()).begin);
    if (label_share) label_share = vectors_.left().places_of(*label_share);
    for (auto* names : {&input_.samples, &input_.families, &input_.pedigrees}) samples_.left().cut(*names);
    input_.source = described<Element>(subset(), all_vectors(), options_);
  }

 private:
  [[nodiscard]] std::string vector_noun(Format format, bool transpose) const {
    if (has_two_axes(format)) return transpose ? "column" : "row";
    return holds_genotypes(format) || !input_.labels.alleles.empty() ? "variant" : "vector";
  }

  [[nodiscard]] std::unique_ptr<BlockSource<Element>> subset() const {
    return std::make_unique<SubsetSource<Element>>(whole_, vectors_.left(), samples_.left(), options_.memory);
  }

  /// A reader may have left out some itself, and reads them only if they are asked for.
  [[nodiscard]] SharedSource<Element> all_vectors() const {
    SharedSource<Element> all(whole_, &whole_->unfiltered());
    if (samples_.left().is_whole()) return all;
    return std::make_shared<DeferredSource<Element>>(
        samples_.left().size(), [all, samples = samples_.left(), memory = options_.memory] {
          return std::make_unique<SubsetSource<Element>>(all, Subset(all->vector_count()), samples, memory);
        });
  }

  /// This process's part of the vectors that are left, by their places among those.
  [[nodiscard]] Range own_places() const { return crew_.own_share(vectors_.left().size()); }

  template <class Visit>
  void scan(const Visit& visit) const {
    crew_.read_in_shares([&] { for_each_vector(*subset(), own_places(), options_.memory, visit); });
  }

  void sift_samples() {
    const Index samples = samples_.left().size();
    std::vector<std::vector<CellCounts>> by_worker(host_worker_count());
    scan([&](Index /*vector*/, std::span<const Element> elements, int worker) {
      std::vector<CellCounts>& sums = by_worker[worker];
      sums.resize(samples);
      count_cells(elements, samples,
                  [&](Index sample, const CellCounts& cells) { add(sums[sample], cells); });
    });
    std::vector<Index> missing(whole_->sample_count());
    std::vector<Index> positive(whole_->sample_count());
    for (const std::vector<CellCounts>& some : by_worker) {
      samples_.left().for_each({0, std::ssize(some)}, [&](Index place, Index sample) {
        missing[sample] += some[place].missing;
        positive[sample] += some[place].positive;
      });
    }
    crew_.add_up(missing);
    crew_.add_up(positive);

    const Index vectors = vectors_.left().size();
    if (crew_.is_first()) {
      samples_.keep(
          "mind", [&](Index sample) { return share(missing[sample], vectors) <= filters_.mind.value_or(1); });
      samples_.keep(of_samples_.flag, [&](Index sample) {
        return share(positive[sample], vectors) >= of_samples_.least.value_or(0);
      });
    }
    samples_.follow_first(crew_);
  }

  void sift_vectors() {
    std::vector<CallWord> founders(
        filters_.hwe || filters_.maf ? vector_length<CallWord>(samples_.left().size()) : 0);
    if (!founders.empty() && crew_.is_first()) mark_founders(founders);
    crew_.broadcast(0, std::as_writable_bytes(std::span(founders)));

    const Subset scanned = vectors_.left();
    const Range own = own_places();
    std::vector<Verdict> verdicts(own.size());
    std::vector<std::uint32_t> checksums(opening_.wants_fingerprint ? own.size() : 0);
    scan([&](Index place, std::span<const Element> elements, int /*worker*/) {
      const Verdict verdict = verdicts[place - own.begin] = judge(elements, founders);
      if (verdict == Verdict::kept && !checksums.empty())
        checksums[place - own.begin] = checksum_of_vector(elements);
    });

    for (const auto& filter : {std::pair(Verdict::geno, "geno"),
                               {Verdict::prevalence, of_vectors_.flag},
                               {Verdict::hwe, "hwe"},
                               {Verdict::maf, "maf"}}) {
      const bool drops_own = std::ranges::count(verdicts, filter.first) > 0;
      Subset failing(scanned.bound(), drops_own ? Range{scanned[own.begin], scanned[own.end]} : Range(),
                     [&](Index vector) {
                       return scanned.contains(vector) &&
                              verdicts[scanned.place_of(vector) - own.begin] == filter.first;
                     });
      failing.unite(crew_);
      if (crew_.is_first()) vectors_.drop(filter.second, failing);
    }
    vectors_.follow_first(crew_);
    if (!opening_.wants_fingerprint) return;

    std::uint64_t& fingerprint = opening_.fingerprint_part.emplace(0);
    Index number = vectors_.left().place_of(scanned[own.begin]);
    for (Index place = 0; place < own.size(); ++place) {
      if (verdicts[place] == Verdict::kept) fingerprint += fingerprint_term(number++, checksums[place]);
    }
  }

  [[nodiscard]] Verdict judge(std::span<const Element> elements, std::span<const CallWord> founders) const {
    const Index samples = samples_.left().size();
    if (filters_.geno || of_vectors_.least) {
      CellCounts sum;
      count_cells(elements, samples, [&](Index /*sample*/, const CellCounts& cells) { add(sum, cells); });
      if (share(sum.missing, samples) > filters_.geno.value_or(1)) return Verdict::geno;
      if (share(sum.positive, samples) < of_vectors_.least.value_or(0)) return Verdict::prevalence;
    }
    if constexpr (std::same_as<Element, CallWord>) {
      if (founders.empty()) return Verdict::kept;
      const GenotypeCounts counts = count_genotypes(elements, founders);
      if (filters_.hwe && hardy_weinberg_p(counts) < *filters_.hwe) return Verdict::hwe;
      if (counts.minor_allele_frequency() < filters_.maf.value_or(0)) return Verdict::maf;
    }
    return Verdict::kept;
  }

  /// As `count_genotypes` takes them.
  void mark_founders(std::span<CallWord> founders) {
    const std::vector<Index> left = samples_.left().members();
    Index others = 0;
    for (Index sample = 0; sample < std::ssize(left); ++sample) {
      if (filters_.nonfounders || input_.pedigrees.empty() || is_founder(input_.pedigrees[left[sample]])) {
        set_call(founders.data(), sample, Call::middle);
      } else {
        ++others;
      }
    }
    if (others == std::ssize(left)) {
      throw Error(fmt::format(
          "{}: every sample has a parent, and --maf and --hwe count founders; give --nonfounders", file_));
    }
    add_note(input_.notes, "nonfounders", others, "sample",
             "with a parent not counted by --maf and --hwe (see --nonfounders)");
  }

  Input<Element>& input_;
  Opening& opening_;
  const Crew& crew_;
  std::string file_;
  const InputOptions& options_;
  const Filters& filters_;
  Prevalence of_vectors_;
  Prevalence of_samples_;
  SharedSource<Element> whole_;
  Sieve vectors_;
  Sieve samples_;
};

}  // namespace

void check_filters(const InputOptions& options, Format format, Meaning meaning) {
  const Filters& filters = options.filters;
  const auto check = [](std::string_view flag, std::optional<double> value, double most, bool fits,
                        std::string_view subject) {
    if (!value) return;
    if (!fits) throw UsageError(fmt::format("--{} is for {}", flag, subject));
    if (*value >= 0 && *value <= most) return;
    throw UsageError(fmt::format("--{}: {} is not a share from 0 to {}", flag, *value, most));
  };
  const bool genotypes = meaning == Meaning::allele_count;
  check("maf", filters.maf, 0.5, genotypes, "genotypes; for a table, use --min-prevalence");
  check("hwe", filters.hwe, 1, genotypes, "genotypes");
  check("geno", filters.geno, 1, meaning != Meaning::abundance, "CCC and DUO; PS has no missing cells");
  check("mind", filters.mind, 1, meaning != Meaning::abundance, "CCC and DUO; PS has no missing cells");
  check("min-prevalence", filters.prevalence, 1, !genotypes, "numbers; for genotypes, use --maf");
  check("min-sample-prevalence", filters.sample_prevalence, 1, !genotypes,
        "numbers; for genotypes, use --mind");
  for (const bool of_rows : {true, false}) {
    const auto [flag, least] = by_axis(filters, of_rows);
    check(flag, least, 1, !genotypes && has_two_axes(format), "tables and arrays of numbers");
  }
  prevalence_of_vectors(options);
  prevalence_of_samples(options);
  if (filters.pass_only && format != Format::vcf && format != Format::bcf && format != Format::pgen) {
    throw UsageError(
        "--pass-only is for VCF and BCF, and for a .pgen, since no other format has a FILTER; give it with "
        "the VCF that this file was made from, or leave it out");
  }

  if ((filters.from_bp || filters.to_bp) && filters.chromosomes.size() != 1) {
    throw UsageError("--from-bp and --to-bp need a --chr that names one chromosome");
  }
  if (filters.from_bp && filters.to_bp && *filters.from_bp > *filters.to_bp) {
    throw UsageError(
        fmt::format("the region starts at {}, after its end at {}", *filters.from_bp, *filters.to_bp));
  }
}

bool filters_samples(const InputOptions& options) {
  const Filters& filters = options.filters;
  return !filters.keep.empty() || !filters.remove.empty() || filters.mind ||
         prevalence_of_samples(options).least;
}

void refuse_unclear_prevalence(const InputOptions& options) {
  if (!options.transpose || !options.filters.prevalence) return;
  throw UsageError(
      fmt::format("with --transpose, --min-prevalence would drop the table's columns, which may be people "
                  "and not taxa; in "
                  "its place, give --min-row-prevalence {0} if the taxa or genes are the file's rows, or "
                  "--min-column-prevalence {0} if they are its columns",
                  *options.filters.prevalence));
}

template <VectorElement Element>
Input<Element> apply_filters(Input<Element> input, const std::filesystem::path& path, Format format,
                             const InputOptions& options, Opening& opening) {
  if (opening.label_share) make_variant_ids_unique(input.labels, input.notes, opening.crew);
  if (options.filters != Filters()) {
    Filtering<Element>(input, input_name(path == "-" ? "standard input" : path, options), format, options,
                       opening)
        .run();
  } else {
    if (options.with_labels && !opening.label_share)
      complete_labels(input.source->vector_count(), input.labels, input.notes);
    const SharedSource<Element> all = std::move(input.source);
    input.source = described<Element>(all, all, options);
  }
  if (opening.label_share) {
    note_odd_variants(input.labels, input.notes, opening.crew);
  } else if (options.with_labels) {
    note_odd_variants(input.labels, input.notes, Crew());
  } else {
    return {std::move(input.source), {}, std::move(input.notes)};
  }
  return input;
}

template Input<CallWord> apply_filters(Input<CallWord>, const std::filesystem::path&, Format,
                                       const InputOptions&, Opening&);
template Input<float> apply_filters(Input<float>, const std::filesystem::path&, Format, const InputOptions&,
                                    Opening&);
template Input<double> apply_filters(Input<double>, const std::filesystem::path&, Format, const InputOptions&,
                                     Opening&);

}  // namespace komet::detail
