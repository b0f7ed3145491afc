#include <limits>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/join/joining.hpp>
#include <komet/io/detail/opening.hpp>
#include <komet/io/detail/prepare/allele_counts.hpp>
#include <komet/io/detail/prepare/described_source.hpp>
#include <komet/io/detail/prepare/filtering.hpp>
#include <komet/io/detail/prepare/neutral_middle.hpp>
#include <komet/io/detail/prepare/proportions.hpp>
#include <komet/io/detail/prepare/quantiles.hpp>
#include <komet/io/detail/read/cell_rule.hpp>
#include <komet/io/detail/read/comet_input.hpp>
#include <komet/io/detail/read/hdf5_tables.hpp>
#include <komet/io/detail/read/held.hpp>
#include <komet/io/detail/read/label_file.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/mtx.hpp>
#include <komet/io/detail/read/npy.hpp>
#include <komet/io/detail/read/pgen.hpp>
#include <komet/io/detail/read/plink.hpp>
#include <komet/io/detail/read/plink_text.hpp>
#include <komet/io/detail/read/table.hpp>
#include <komet/io/detail/read/tped.hpp>
#include <komet/io/detail/read/vcf.hpp>
#include <komet/io/input.hpp>

namespace komet {
namespace {

namespace fs = std::filesystem;
using detail::CellRule;
using detail::Meaning;
using detail::Opening;

/// Refuses the settings that the format would have to ignore, although they change the vectors.
Format checked_format(const fs::path& path, const InputOptions& options, Meaning meaning) {
  const Format format = options.format ? *options.format : format_of(path);
  const auto refuse_if = [&](bool wrong, std::string_view objection) {
    if (wrong) throw UsageError(fmt::format("{}: {}", path.native(), objection));
  };
  refuse_if(options.transpose && !has_two_axes(format),
            "--transpose is for tables and arrays; this format says which are its vectors");
  const bool is_table = format == Format::csv || format == Format::tsv;
  refuse_if(!is_table &&
                !(options.drop_columns.empty() && options.drop_rows.empty() && options.last_column.empty()),
            "--drop-column, --drop-row and --last-column are for tables; for this format, use --remove or "
            "--exclude");
  refuse_if(!is_table && !(options.label_column.empty() && options.rank.empty() && options.measure.empty()),
            "--label-column, --rank and --measure are for tables; give them to komet convert with the table");
  refuse_if(!options.layer.empty() && format != Format::h5ad, "--layer is for a .h5ad; leave it out");
  refuse_if(!options.feature_type.empty() && format != Format::mtx && format != Format::h5,
            "--feature-type is for 10x's folders and .h5 files; leave it out");
  refuse_if(options.decimal_comma && options.decimal_point,
            "give --decimal-comma or --decimal-point, not both");
  refuse_if((options.vectors || options.samples) && format != Format::comet,
            "--vectors and --samples are for CoMet's binary input; this format gives its own sizes");
  refuse_if((format == Format::held) != (options.held != nullptr),
            "a table in memory needs both InputOptions::held and Format::held");
  refuse_if(options.proportions && meaning != Meaning::abundance, "--proportions is for PS");
  if (const std::optional<double> threshold = options.hard_call_threshold) {
    refuse_if(format != Format::pgen, "--hard-call-threshold is for the dosages of a .pgen");
    const bool fits = *threshold >= 0 && *threshold < 0.5;
    refuse_if(!fits, "--hard-call-threshold must be at least 0 and below 0.5");
  }
  detail::check_filters(options, format, meaning);
  return format;
}

/// The first of a crew applies the filters that go by labels for all, so the others need hold none.
InputOptions without_label_filters(InputOptions options) {
  Filters& filters = options.filters;
  filters.extract = filters.exclude = fs::path();
  filters.chromosomes.clear();
  filters.snps_only = false;
  return options;
}

/// What `read` gives for each file, joined and then filtered.
template <VectorElement Element>
Input<Element> open_filtered(const fs::path& path, const InputOptions& options, Meaning meaning,
                             Opening& opening, const detail::FileReader<Element>& read) {
  const auto check = [&](const fs::path& file) { return checked_format(file, options, meaning); };
  const auto read_file = [&](const fs::path& file, Format format, InputOptions own) {
    // With an index, these decide which records are read.
    if ((format == Format::vcf || format == Format::bcf) && !options.filters.chromosomes.empty())
      own.filters = options.filters;
    return read(file, format, own);
  };
  Input<Element> input = detail::join_inputs<Element>(
      path, opening.crew.is_first() ? options : without_label_filters(options), check, read_file);
  return detail::apply_filters(std::move(input), path, check(path), options, opening);
}

template <class Real>
Input<Real> read_values(const fs::path& path, Format format, const InputOptions& options,
                        const CellRule& rule) {
  if (holds_genotypes(format)) {
    throw UsageError(
        fmt::format("{} holds genotypes, and {} needs a table or array of numbers; use komet ccc",
                    path.native(), rule.meaning == Meaning::rank ? "DUO" : "PS"));
  }
  if (format == Format::npy) return detail::read_npy<Real>(path, options, rule);
  if (format == Format::mtx) return detail::read_mtx<Real>(path, options, rule);
  if (format == Format::h5 || format == Format::biom || format == Format::h5ad)
    return detail::read_hdf5<Real>(path, format, options, rule);
  if (format == Format::tped) return detail::read_tped_values<Real>(path, options, rule);
  if (format == Format::held) return detail::read_held<Real>(path, options, rule);
  if (format == Format::comet) return detail::read_comet_values<Real>(path, options, rule);
  return detail::read_table<Real>(path, options, rule);
}

template <class Real>
Input<Real> open_values(const fs::path& path, const InputOptions& options, CellRule rule, Opening& opening) {
  rule.largest = std::numeric_limits<Real>::max();
  if constexpr (std::same_as<Real, float>) rule.least = std::numeric_limits<Real>::min();
  rule.keeps_samples = !detail::filters_samples(options);
  return open_filtered<Real>(path, options, rule.meaning, opening,
                             [&](const fs::path& file, Format format, const InputOptions& own) {
                               return read_values<Real>(file, format, own, rule);
                             });
}

Input<CallWord> read_genotypes(const fs::path& path, Format format, const InputOptions& options,
                               Opening& opening) {
  if (format == Format::bed) return detail::read_plink(path, options, opening);
  if (format == Format::pgen) return detail::read_pgen(path, options, opening.crew);
  if (holds_genotypes(format)) return detail::read_vcf(path, options);
  if (format == Format::tped) return detail::read_tped(path, options, detail::TpedCalls::alleles);
  if (format == Format::comet) return detail::read_comet(path, options, CometCoding::ccc_sparse);
  Input<float> counts = read_values<float>(path, format, options, {.meaning = Meaning::allele_count});
  return detail::with_source(counts, detail::call_allele_counts(std::move(counts.source), options.memory));
}

/// For DUO, a file that is cut into low and high already.
Input<CallWord> read_low_and_high(const fs::path& path, Format format, const InputOptions& options) {
  if (format == Format::tped) return detail::read_tped(path, options, detail::TpedCalls::low_high);
  if (format == Format::comet) return detail::read_comet(path, options, CometCoding::duo);
  throw UsageError(fmt::format("{} holds genotypes, and not low and high; leave it out", path.native()));
}

}  // namespace

Input<CallWord> Opening::genotypes(const fs::path& path, const InputOptions& options) {
  if (!options.further_inputs.empty() || !options.filters.extract.empty() || !options.filters.exclude.empty())
    may_share_labels = false;
  Input<CallWord> input =
      open_filtered<CallWord>(path, options, Meaning::allele_count, *this,
                              [&](const fs::path& file, Format format, const InputOptions& own) {
                                return read_genotypes(file, format, own, *this);
                              });
  input.labels.alleles.resize(input.labels.ids.size(), {"0", "1"});
  const CallTraits traits{.least_shared = detail::half_of(input.source->sample_count())};
  input.source = std::make_unique<detail::DescribedSource<CallWord>>(std::move(input.source), traits);
  return input;
}

Input<CallWord> Opening::ranked(const fs::path& path, const InputOptions& options,
                                const Quantiles& quantiles) {
  const bool share_fits = quantiles.share > 0 && quantiles.share <= 0.5;
  if (!share_fits) {
    throw UsageError(fmt::format("the share of low and of high cells must be above 0 and at most 0.5, not {}",
                                 quantiles.share));
  }
  const Format format = checked_format(path, options, Meaning::rank);
  if (format != Format::tped && format != Format::comet) {
    wants_fingerprint = false;
    return detail::call_quantiles(open_values<double>(path, options, {Meaning::rank}, *this), quantiles,
                                  options, crew);
  }

  if (options.filters.prevalence || options.filters.sample_prevalence ||
      quantiles.share != Quantiles().share) {
    throw UsageError(
        fmt::format("{} is cut into low and high already, so --quantile and prevalence cannot "
                    "apply; leave them out",
                    path.native()));
  }
  if (quantiles.middle == Middle::neutral) wants_fingerprint = false;
  Input<CallWord> input = open_filtered<CallWord>(path, options, Meaning::rank, *this, read_low_and_high);
  if (quantiles.middle == Middle::neutral)
    input.source = std::make_unique<detail::NeutralMiddle>(std::move(input.source));
  return input;
}

template <std::floating_point Real>
Input<Real> Opening::abundances(const fs::path& path, const InputOptions& options) {
  detail::refuse_unclear_prevalence(options);
  if (options.proportions) wants_fingerprint = false;
  Input<Real> input = open_values<Real>(path, options, {Meaning::abundance, options.na_as_zero}, *this);
  if (options.proportions)
    input.source = std::make_unique<detail::ProportionSource<Real>>(std::move(input.source));
  return input;
}

template Input<float> Opening::abundances(const fs::path&, const InputOptions&);
template Input<double> Opening::abundances(const fs::path&, const InputOptions&);

Input<CallWord> open_genotypes(const fs::path& path, const InputOptions& options) {
  return Opening{detail::Crew()}.genotypes(path, options);
}

Input<CallWord> open_ranked(const fs::path& path, const InputOptions& options, const Quantiles& quantiles) {
  return Opening{detail::Crew()}.ranked(path, options, quantiles);
}

template <std::floating_point Real>
Input<Real> open_abundances(const fs::path& path, const InputOptions& options) {
  return Opening{detail::Crew()}.abundances<Real>(path, options);
}

template Input<float> open_abundances(const fs::path&, const InputOptions&);
template Input<double> open_abundances(const fs::path&, const InputOptions&);

template <std::floating_point Real>
Input<Real> detail::open_numbers(const fs::path& path, const InputOptions& options) {
  refuse_unclear_prevalence(options);
  const Crew alone;
  Opening opening{alone};
  return open_values<Real>(path, options, {Meaning::rank}, opening);
}

template Input<float> detail::open_numbers(const fs::path&, const InputOptions&);
template Input<double> detail::open_numbers(const fs::path&, const InputOptions&);

std::vector<fs::path> detail::files_read(const fs::path& path, const InputOptions& options) {
  const Format format = options.format ? *options.format : format_of(path);
  const Filters& filters = options.filters;
  std::vector<fs::path> files{path == "-" ? "/dev/stdin" : path};
  if (format == Format::bed) {
    files.insert(files.end(), {companion_of(path, ".bim"), companion_of(path, ".fam"), row_labels_of(path)});
  }
  if (format == Format::mtx && path != "-") {
    const auto [matrix, features, barcodes] = find_mtx_files(path);
    files = {matrix, features, barcodes, row_labels_of(matrix), column_labels_of(matrix)};
  }
  if (format == Format::pgen)
    files.insert(files.end(), {pvar_of(path), psam_of(path), path.native() + ".pgi"});
  if (format == Format::vcf || format == Format::bcf)
    files.insert(files.end(), {path.native() + ".csi", path.native() + ".tbi"});
  if (format == Format::held) files.clear();
  if (format == Format::tped) files.push_back(companion_of(path, ".tfam"));
  if (format == Format::npy) files.insert(files.end(), {row_labels_of(path), column_labels_of(path)});
  for (const fs::path& further : options.further_inputs) {
    const std::vector<fs::path> more = files_read(further, {.format = options.format});
    files.insert(files.end(), more.begin(), more.end());
  }
  files.insert(files.end(), {filters.extract, filters.exclude, filters.keep, filters.remove});
  std::error_code unreadable;
  std::erase_if(files, [&](const fs::path& file) { return !fs::is_regular_file(file, unreadable); });
  return files;
}

}  // namespace komet
