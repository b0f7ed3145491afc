#include <algorithm>
#include <memory>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/analysis/detail/pca/components.hpp>
#include <komet/analysis/detail/pca/outputs.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/join/input_list.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/opening.hpp>
#include <komet/io/detail/prepare/places.hpp>
#include <komet/io/detail/read/genotype_rules.hpp>
#include <komet/io/text.hpp>
#include <komet/metrics/detail/search.hpp>
#include <komet/run/detail/budget.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/detail/open_dataset.hpp>
#include <komet/run/tools/pca.hpp>

namespace komet {
namespace {

/// What is plotted, samples or a table's rows, and how its components are found.
struct Plotted {
  PcaSettings settings;  ///< As far as the input decides them.
  std::vector<std::string> families;
  InputSummary input;
  std::string description;
  std::function<PrincipalComponents(const PcaSettings&)> find_components;
};

/// As in PLINK 2: autosomes only, with the founders' allele frequencies.
PcaSettings choose_variants(const PcaRequest& request, Input<CallWord>& input) {
  PcaSettings choice{.names = input.samples};
  if (!request.all_chromosomes) {
    const std::set<std::string> dropped =
        detail::choose_chromosomes(input.labels.chromosomes, {"X", "Y", "MT"});
    for (const std::string& name : input.labels.chromosomes)
      choice.variants.push_back(!dropped.contains(name));
    detail::add_note(input.notes, "non_autosomal", std::ranges::count(choice.variants, false), "variant",
                     "on X, Y or MT (23, 24 or 26) left out (see --all-chromosomes)");
  }
  if (!request.reading.filters.nonfounders && !input.pedigrees.empty()) {
    for (const std::string& pedigree : input.pedigrees)
      choice.founders.push_back(detail::is_founder(pedigree));
    const Index others = std::ranges::count(choice.founders, false);
    if (others == std::ssize(choice.founders)) {
      throw Error(input_name(request.input, request.reading) +
                  ": every sample has a parent, and allele frequencies are the "
                  "founders'; give --nonfounders");
    }
    detail::add_note(input.notes, "nonfounders", others, "sample",
                     "with a parent left out of the allele frequencies (see --nonfounders)");
  }
  return choice;
}

Plotted open_samples(const PcaRequest& request) {
  const auto input = std::make_shared<Input<CallWord>>(open_genotypes(request.input, request.reading));
  const Index samples = input->source->sample_count();
  while (std::ssize(input->samples) < samples)
    input->samples.push_back(std::to_string(input->samples.size()));
  const PcaSettings choice = choose_variants(request, *input);
  const Index variants = input->source->vector_count() - std::ranges::count(choice.variants, false);
  const InputSummary summary = detail::summary_of(*input);
  input->labels = {};
  return {
      choice, input->families, summary,
      fmt::format("relationships of {}, over {}", counted(samples, "sample"), counted(variants, "variant")),
      [input](const PcaSettings& settings) {
        return detail::components_of(detail::eigen::Device(), *input->source, settings);
      }};
}

Plotted open_rows(const PcaRequest& request) {
  const auto input = std::make_shared<Input<double>>(open_abundances<double>(request.input, request.reading));
  const bool transposed = request.reading.transpose;
  return {{.names = input->labels.ids},
          {},
          detail::summary_of(*input),
          fmt::format("Bray-Curtis distances of {}, over {}",
                      counted(input->source->vector_count(), transposed ? "column" : "row"),
                      counted(input->source->sample_count(), transposed ? "row" : "column")),
          [input](const PcaSettings& settings) {
            const auto search = [&](const ResultSink& sink, const Tuning& tuning) {
              detail::search(2, *input->source, Ps(), {}, sink, tuning);
            };
            return detail::coordinates_of(detail::eigen::Device(), input->source->vector_count(), search,
                                          settings);
          }};
}

/// `PC1 to PC4, PC7`: those of which `holds` is true.
template <class Holds>
std::string components_that(const std::vector<ComponentAccuracy>& accuracy, const Holds& holds) {
  std::vector<std::string> stretches;
  for (auto first = accuracy.begin();
       (first = std::find_if(first, accuracy.end(), holds)) != accuracy.end();) {
    const auto end = std::find_if_not(first, accuracy.end(), holds);
    stretches.push_back(fmt::format("PC{}", first - accuracy.begin() + 1));
    if (end - first > 1) stretches.back() += fmt::format(" to PC{}", end - accuracy.begin());
    first = end;
  }
  return fmt::format("{}", fmt::join(stretches, ", "));
}

/// Says how the components were found, and notes those that cannot be relied on.
void describe_method(PcaOutcome& outcome) {
  const PrincipalComponents& components = outcome.components;
  if (components.method == PcaMethod::exact) {
    outcome.method = components.passes == 0 ? "exact" : "exact, since streaming fell short of it";
    return;
  }
  const std::vector<ComponentAccuracy>& accuracy = components.accuracy;
  const double residual = std::ranges::max(accuracy, {}, &ComponentAccuracy::residual).residual;
  const double departure = std::ranges::max(accuracy, {}, &ComponentAccuracy::departure).departure;
  const std::string clear = components_that(accuracy, [](const auto& one) { return one.stands_clear; });
  outcome.method =
      fmt::format("streamed in {} passes; residual {:.0e}{}; clear of the rest: {}", components.passes,
                  residual, departure > 0 ? fmt::format(", and {:.0e} for missing calls", departure) : "",
                  clear.empty() ? "none" : clear);
  const auto note = [&](const char* key, const char* fate, const auto& holds) {
    detail::add_note(outcome.input.notes, key, std::ranges::count_if(accuracy, holds), "component",
                     fmt::format("({}) {}", components_that(accuracy, holds), fate));
  };
  note("unsettled_components", "not settled, and so mixed with others of nearly the same eigenvalue",
       [](const auto& one) { return !one.is_settled; });
  note("doubtful_components",
       "changed or made by samples that lack the same variants (see --geno and --method)",
       [](const auto& one) { return one.departure > detail::doubtful_departure; });
}

void check_request(const PcaRequest& request, const Communicator& world) {
  const bool has_stem = request.stem.has_filename() && request.stem != "-" && request.stem.filename() != ".";
  if (!request.writes_files && !request.sheet.path.empty())
    throw UsageError("--groups colours the plot, which needs -o STEM");
  if (request.writes_files && !has_stem) {
    throw UsageError("give -o STEM, such as results/pcs, for the files STEM.eigenvec and STEM.eigenval");
  }
  if (request.components == 1 && !request.sheet.path.empty()) {
    throw UsageError("--groups colours the plot, which needs --components 2 or more");
  }
  for (const std::filesystem::path& file : detail::inputs_of(request.input, request.reading))
    detail::check_ranks_can_share(file, world);
}

PcaOutcome find_and_write(PcaRequest request, const Communicator& world, const Observer& observer) {
  check_request(request, world);
  const Format format = request.reading.format ? *request.reading.format : format_of(request.input);
  std::vector<std::filesystem::path> inputs = detail::files_read(request.input, request.reading);
  inputs.push_back(request.sheet.path);
  detail::OutputFiles outputs(inputs);
  detail::meet_before_reading(world);
  const auto open = [&](const char* extension) {
    return world.rank() == 0 && request.writes_files ? &outputs.add(request.stem.native() + extension)
                                                     : nullptr;
  };
  detail::OutputFile* const vectors = open(".eigenvec");
  detail::OutputFile* const values = open(".eigenval");
  detail::OutputFile* const plot = request.components == 1 ? nullptr : open(".svg");
  if (vectors != nullptr) request.reading.scratch_folder = detail::scratch_folder_for(*vectors);
  Index memory = detail::usable_memory() / world.node_size();
  if (request.memory) {
    request.reading.memory = detail::divide_memory(request.memory, world.size()).input;
    memory = *request.memory - request.reading.memory;
  }

  Plotted points = has_two_axes(format) && !request.genotypes ? open_rows(request) : open_samples(request);
  PcaSettings& settings = points.settings;
  const detail::SampleGroups groups =
      request.sheet.path.empty() ? detail::SampleGroups()
                                 : detail::read_sample_groups(request.sheet, settings.names, points.families);
  detail::Watcher watcher(observer);
  settings.components = request.components.value_or(std::min<Index>(10, std::ssize(settings.names)));
  settings.memory = memory;
  settings.method = request.method;
  settings.communicator = world;
  settings.progress = watcher.steps();
  PcaOutcome outcome{points.input, points.description, {groups.description, groups.ungrouped, groups.notes}};
  watcher.during(Stage::comparing, [&] { outcome.components = points.find_components(settings); });
  describe_method(outcome);
  outcome.names = settings.names;
  outcome.families = points.families;
  if (vectors == nullptr) return outcome;

  const PrincipalComponents& components = outcome.components;
  write_eigenvectors(components, points.families, settings.names, detail::TextOutput(*vectors));
  write_eigenvalues(components, detail::TextOutput(*values));
  if (plot != nullptr) write_text(*plot, scatter_plot(components, settings.names, groups));
  outputs.commit();
  return outcome;
}

}  // namespace

PcaOutcome run_pca(const PcaRequest& request, const Communicator& ranks, const Observer& observer) {
  PcaOutcome outcome;
  ranks.together([&] { outcome = find_and_write(request, ranks, observer); });
  return outcome;
}

}  // namespace komet
