// The covariates of LD, from a sheet or from the samples' principal components.

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/analysis/detail/streamed_components.hpp>
#include <komet/io/detail/join/input_list.hpp>
#include <komet/io/detail/names/covariate_sheet.hpp>
#include <komet/io/detail/prepare/places.hpp>
#include <komet/io/detail/read/genotype_rules.hpp>
#include <komet/io/text.hpp>
#include <komet/metrics/detail/ld/covariate_basis.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/search_run.hpp>

namespace komet::detail {
namespace {

constexpr Index most_components = 100;

std::vector<Covariate> covariates_in_sheet(SearchRun& run) {
  const Adjustment& asked = run.search.adjustment;
  const std::vector<std::string> names = names_or_numbers(run.data.sample_names, run.data.samples);
  SheetColumns columns =
      read_covariates(asked.sheet, Roster(names, run.data.families), asked.sample_column, asked.columns);
  std::vector<InputNote>& notes = run.outcome.input.notes;
  notes.insert(notes.end(), columns.notes.begin(), columns.notes.end());

  std::vector<Covariate> covariates;
  covariates.reserve(columns.titles.size());
  for (std::size_t column = 0; column < columns.titles.size(); ++column)
    covariates.push_back({columns.titles[column], std::move(columns.values[column])});
  try {
    check_covariates(covariates, run.data.samples);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}, by naming the columns to use with --covariate", asked.sheet.native(),
                            error.what()));
  }
  std::vector<std::string>& titles = columns.titles;
  if (titles.size() > 6) titles = {titles[0], titles[1], titles[2], "...", titles.back()};
  run.outcome.adjusted = fmt::format("for {} of {}: {}", counted(std::ssize(covariates), "column"),
                                     asked.sheet.native(), fmt::join(titles, ", "));
  return covariates;
}

/// The components of a region would be its own linkage, and would hide just that. So if the filters have left
/// only a part of the genome, this is the input without those that did.
std::optional<Input<CallWord>> open_whole_genome(const OpenDataset& data) {
  constexpr std::size_t enough_chromosomes = 10;
  InputOptions reading = data.request.reading;
  Filters& filters = reading.filters;
  const std::vector<std::string>& left = data.labels.chromosomes;
  if ((filters.chromosomes.empty() && filters.extract.empty()) ||
      std::set<std::string_view>(left.begin(), left.end()).size() >= enough_chromosomes) {
    return std::nullopt;
  }
  const auto refuse = [](std::string_view cause) {
    throw Error(
        fmt::format("--pcs needs more of the genome than --chr, --region or --extract leaves, but {}; give "
                    "--covariates the .eigenvec of komet pca in its place",
                    cause));
  };
  std::error_code unreadable;
  for (const std::filesystem::path& file : inputs_of(data.request.path, reading)) {
    if (file == "-" || std::filesystem::is_other(file, unreadable)) refuse("a pipe cannot be read again");
  }
  filters.chromosomes.clear();
  filters.from_bp = filters.to_bp = std::nullopt;
  filters.extract.clear();
  Input<CallWord> whole = open_genotypes(data.request.path, reading);
  // Only filters give numbers to samples that have no names.
  if (names_or_numbers(whole.samples, whole.source->sample_count()) != data.sample_names)
    refuse("there --mind keeps other samples");
  return whole;
}

/// As in `komet pca`, only autosomes where the labels tell. Beyond so many, more add only time and linkage.
std::vector<Index> variants_for_components(Index count, const std::vector<std::string>& chromosomes) {
  constexpr Index most_variants = 50'000;
  std::vector<Index> variants(count);
  std::iota(variants.begin(), variants.end(), 0);
  if (!chromosomes.empty()) {
    const std::set<std::string> dropped = choose_chromosomes(chromosomes, {"X", "Y", "MT"});
    std::erase_if(variants, [&](Index variant) { return dropped.contains(chromosomes[variant]); });
  }
  const Range all{0, std::ssize(variants)};
  if (all.size() <= most_variants) return variants;
  for (Index pick = 0; pick < most_variants; ++pick)
    variants[pick] = variants[share_of(all, most_variants, pick).begin];
  variants.resize(most_variants);
  return variants;
}

std::vector<Covariate> principal_covariates(SearchRun& run) {
  const OpenDataset& data = run.data;
  const Index count = run.search.adjustment.components;
  if (count > data.samples - 3) {
    throw Error(
        fmt::format("--pcs {} needs at least {} samples, and there are {}; give fewer, or leave it out",
                    count, count + 3, data.samples));
  }
  const Filters& filters = data.request.reading.filters;
  const std::optional<Input<CallWord>> whole = open_whole_genome(data);
  const CallSource& source = whole ? *whole->source : *std::get<std::unique_ptr<CallSource>>(data.source);
  const std::vector<Index> variants =
      variants_for_components(source.vector_count(), (whole ? whole->labels : data.labels).chromosomes);
  std::vector<bool> founders;
  if (!filters.nonfounders && std::ranges::any_of(data.pedigrees, is_founder))
    std::ranges::transform(data.pedigrees, std::back_inserter(founders), is_founder);

  LeadingPairs components = stream_components(source, variants, founders, count, [&] { run.ranks.poll(); });
  if (std::ssize(components.scores) < count) {
    throw Error(
        fmt::format("--pcs {}: {} has only {}, from {} on autosomes; give no more, or give --covariates",
                    count, data.name(), counted(std::ssize(components.scores), "component"),
                    counted(std::ssize(variants), "variant")));
  }
  std::vector<Covariate> covariates;
  covariates.reserve(count);
  for (std::vector<double>& scores : components.scores)
    covariates.push_back({fmt::format("PC{}", covariates.size() + 1), std::move(scores)});
  run.outcome.adjusted =
      fmt::format("for {} of {}{}", counted(count, "principal component"),
                  counted(std::ssize(variants), "variant"), whole ? " of the whole input" : "");
  return covariates;
}

}  // namespace

void check_adjustment(const Adjustment& adjustment, const MetricInfo& metric) {
  if (adjustment == Adjustment()) return;
  if (metric.statistic != Statistic::correlation)
    throw UsageError("--covariates and --pcs are for komet ld; leave them out");
  if (adjustment.components < 0 || adjustment.components > most_components)
    throw UsageError(fmt::format("--pcs {}: give a number up to {}", adjustment.components, most_components));
  if (adjustment.components > 0 && !adjustment.sheet.empty())
    throw UsageError(
        "give --covariates or --pcs, not both; komet pca writes components that a sheet can take in");
  if (adjustment.sheet.empty() && !(adjustment.columns.empty() && adjustment.sample_column.empty()))
    throw UsageError("--covariate and --sample-column need --covariates SHEET");
}

void find_covariates(SearchRun& run) {
  const Adjustment& asked = run.search.adjustment;
  const bool is_first = run.ranks.rank() == 0;
  std::vector<Covariate> found;
  if (is_first && !asked.sheet.empty()) found = covariates_in_sheet(run);
  if (is_first && asked.components > 0)
    run.watcher.during(Stage::stratifying, [&] { found = principal_covariates(run); });

  found.resize(run.ranks.reduced(std::ssize(found), Reduction::most));
  std::vector<Covariate>& covariates = std::get<Ld>(run.metric).covariates;
  for (Covariate& covariate : found) {
    covariates.push_back({run.ranks.broadcast(covariate.name),
                          list_of_first(std::move(covariate.values), run.data.samples, run.ranks)});
  }
  run.outcome.covariates = std::ssize(covariates);
}

}  // namespace komet::detail
