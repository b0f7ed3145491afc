#include <limits>
#include <utility>

#include <fmt/core.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/cell_rule.hpp>
#include <komet/io/detail/labelling.hpp>
#include <komet/io/detail/unique_ids.hpp>
#include <komet/io/input.hpp>
#include <komet/io/prepare/allele_counts.hpp>
#include <komet/io/prepare/quantiles.hpp>
#include <komet/io/read/npy.hpp>
#include <komet/io/read/plink.hpp>
#include <komet/io/read/table.hpp>
#include <komet/io/read/tped.hpp>
#include <komet/io/read/vcf.hpp>

namespace komet {
namespace {

using detail::CellRule;
using detail::Meaning;

/// Refuses the settings that the format would have to ignore, although they change the vectors.
Format checked_format(const std::filesystem::path& path, const InputOptions& options) {
  const Format format = options.format ? *options.format : format_of(path);
  if (options.transpose && !has_two_axes(format)) {
    throw UsageError(fmt::format(
        "{}: --transpose is for tables and arrays; this format says which are its vectors", path.native()));
  }
  if (!options.drop_columns.empty() && format != Format::csv && format != Format::tsv) {
    throw UsageError(
        fmt::format("{}: --drop-column is for tables; this format has no column names", path.native()));
  }
  return format;
}

template <class Real>
Input<Real> open_values(const std::filesystem::path& path, Format format, const InputOptions& options,
                        const CellRule& rule) {
  if (holds_genotypes(format)) {
    throw UsageError(
        fmt::format("{} holds genotypes, and {} needs a table or array of numbers; use komet ccc",
                    path.native(), rule.meaning == Meaning::rank ? "DUO" : "PS"));
  }
  if (format == Format::npy) return detail::read_npy<Real>(path, options, rule);
  if (format == Format::tped) return detail::read_tped_values<Real>(path, options, rule);
  return detail::read_table<Real>(path, options, rule);
}

template <class Element>
Input<Element> finish(Input<Element> input, const InputOptions& options) {
  if (options.with_labels) {
    detail::complete_labels(input.source->vector_count(), input.labels, input.notes);
    return input;
  }
  return {std::move(input.source), {}, std::move(input.notes)};
}

}  // namespace

Input<CallWord> open_genotypes(const std::filesystem::path& path, const InputOptions& options) {
  const Format format = checked_format(path, options);
  if (format == Format::bed) return finish(detail::read_plink(path, options), options);
  if (format == Format::tped)
    return finish(detail::read_tped(path, options, detail::TpedCalls::alleles), options);
  if (holds_genotypes(format)) return finish(detail::read_vcf(path, options), options);

  Input<float> counts =
      finish(open_values<float>(path, format, options, {.meaning = Meaning::allele_count}), options);
  counts.labels.alleles.assign(counts.labels.ids.size(), {"0", "1"});
  return detail::with_source(counts, detail::call_allele_counts(std::move(counts.source), options.memory));
}

Input<CallWord> open_ranked(const std::filesystem::path& path, const InputOptions& options,
                            const Quantiles& quantiles) {
  const bool share_fits = quantiles.share > 0 && quantiles.share <= 0.5;
  if (!share_fits) {
    throw UsageError(fmt::format("the share of low and of high cells must be above 0 and at most 0.5, not {}",
                                 quantiles.share));
  }
  const Format format = checked_format(path, options);
  if (format == Format::tped)
    return finish(detail::read_tped(path, options, detail::TpedCalls::low_high), options);
  Input<double> values =
      finish(open_values<double>(path, format, options, {.meaning = Meaning::rank}), options);
  return detail::with_source(values,
                             detail::call_quantiles(std::move(values.source), quantiles, options.memory));
}

template <std::floating_point Real>
Input<Real> open_abundances(const std::filesystem::path& path, const InputOptions& options) {
  const CellRule rule{.meaning = Meaning::abundance,
                      .na_as_zero = options.na_as_zero,
                      .largest = std::numeric_limits<Real>::max()};
  return finish(open_values<Real>(path, checked_format(path, options), options, rule), options);
}

template Input<float> open_abundances(const std::filesystem::path&, const InputOptions&);
template Input<double> open_abundances(const std::filesystem::path&, const InputOptions&);

}  // namespace komet
