// From a source and a metric to a job that is ready to run.

#include <algorithm>

#include <fmt/format.h>

#include <komet/comm/detail/grid_choice.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/detail/driver/job.hpp>
#include <komet/metrics/detail/driver/self_check.hpp>
#include <komet/metrics/detail/epistasis/interaction_pairs.hpp>
#include <komet/metrics/detail/ld/ld_pairs.hpp>
#include <komet/metrics/detail/ps/comparisons.hpp>
#include <komet/metrics/detail/scores/scored_pairs.hpp>
#include <komet/metrics/detail/tables/comparisons.hpp>

namespace komet::detail {
namespace {

void check_size(int way, Index vectors, Index samples, const Selection& selection) {
  if (samples < 1 || samples > max_samples) {
    throw Error(fmt::format("the vectors have {} samples, and must have from 1 to {}", samples, max_samples));
  }
  if (vectors < 0 || vectors > max_vectors(way)) {
    throw Error(fmt::format("the input has {} vectors, and may have up to {}{}", vectors, max_vectors(way),
                            way == 2 ? "" : " for triples; filter it first"));
  }
  const Index cut_places = selection.cuts ? std::ssize(selection.cuts->places) : 0;
  for (const Index listed : {std::ssize(selection.places), std::ssize(selection.in_second_set), cut_places,
                             std::ssize(selection.linkage_places)}) {
    if (listed == 0 || listed == vectors) continue;
    throw UsageError(fmt::format("the selection gives places or sets for {} vectors, and the input has {}",
                                 listed, vectors));
  }
  if (selection.window && std::ssize(selection.places) != vectors)
    throw UsageError("a selection with a window needs the vectors' places");
  if (const Index listed = selection.cuts ? std::ssize(selection.cuts->strata) : 0;
      listed != 0 && listed != samples) {
    throw UsageError(
        fmt::format("the selection gives strata for {} samples, and the input has {}", listed, samples));
  }
}

/// Checks the sizes on the way, as everything else depends on them.
template <VectorElement Element>
Grid agree_on_grid(int way, const BlockSource<Element>& source, const Selection& selection,
                   const Tuning& tuning) {
  const Index vectors = source.vector_count();
  const Index samples = source.sample_count();
  check_size(way, vectors, samples, selection);

  Ranks& world = tuning.communicator.ranks();
  check_same_sizes(vectors, samples, world);
  const Index memory = world.reduced(tuning.memory, Reduction::least);
  const Index bytes = vector_length<Element>(samples) * Index{sizeof(Element)};
  return tuning.grid ? *tuning.grid : choose_grid(world.size(), vectors, bytes, memory);
}

template <VectorElement Element>
Range own_elements(const BlockSource<Element>& source, const ProcessGrid& grid) {
  return share_of({0, vector_length<Element>(source.sample_count())}, grid.shape().fields,
                  grid.place().field);
}

template <VectorElement Element>
Range own_samples(const BlockSource<Element>& source, const ProcessGrid& grid) {
  constexpr Index per_element = std::same_as<Element, CallWord> ? calls_per_word : 1;
  const Range elements = own_elements(source, grid);
  return overlap_of({elements.begin * per_element, elements.end * per_element}, {0, source.sample_count()});
}

/// A rank without samples gets one element that adds nothing to any sum, and so needs no case of its own.
template <VectorElement Element>
Index own_length(const BlockSource<Element>& source, const ProcessGrid& grid) {
  return std::max<Index>(own_elements(source, grid).size(), 1);
}

/// A caller's own source may have left anything after the last sample, and kernels count whole words.
void pad_vectors(std::span<CallWord> block, Index length, Index samples) {
  const Index used = samples - (length - 1) * calls_per_word;
  if (used == calls_per_word) return;
  const CallWord padding = ~CallWord{0} << 2 * used;
  constexpr Index batch = 1024;
  const Range vectors{0, std::ssize(block) / length};
  run_host_tasks("komet::block::pad", divide_up(vectors.size(), batch), [&](Index piece, int /*worker*/) {
    const Range some = piece_of(vectors, batch, piece);
    for (Index vector = some.begin; vector < some.end; ++vector) {
      CallWord& last = block[(vector + 1) * length - 1];
      last = (last & ~padding) | (missing_word & padding);
    }
  });
}

template <VectorElement Element>
Exchange::Reader reader_of(const BlockSource<Element>& source, const ProcessGrid& grid) {
  return [&source, &grid](Range vectors, std::span<std::byte> bytes) {
    const std::span block(reinterpret_cast<Element*>(bytes.data()), bytes.size() / sizeof(Element));
    const Range elements = own_elements(source, grid);
    if (grid.shape().fields == 1) {
      source.read(vectors, block);
    } else if (elements.size() > 0) {
      source.read_part(vectors, elements, block);
    } else {
      std::ranges::fill(block, Element{});
    }
    if constexpr (std::same_as<Element, CallWord>) {
      pad_vectors(block, own_length(source, grid), own_samples(source, grid).size());
    }
  };
}

Index stratum_count(const Selection& selection) {
  return selection.cuts && !selection.cuts->strata.empty() ? std::ranges::max(selection.cuts->strata) + 1 : 0;
}

bool can_prune(const Selection& selection, const MetricInfo& metric) {
  // The counts of two variants say next to nothing of their interaction.
  if (metric.statistic == Statistic::interaction) return false;
  const bool has_threshold = !selection.thresholds.empty() && selection.thresholds[0] >= 0;
  return !selection.histogram &&
         (has_threshold || selection.top || selection.neighbors || stratum_count(selection) > 0);
}

/// The one place where a metric is tied to the code that computes it.
template <VectorElement Element>
std::unique_ptr<Comparison> make_comparison(const ComparisonParts& parts, const Metric& metric) {
  const MetricInfo& info = info_of(metric);
  if (info.reads_calls() != std::same_as<Element, CallWord>) {
    throw UsageError(
        fmt::format("{} needs a source of {}", info.title, info.reads_calls() ? "calls" : "real values"));
  }
  const bool of_pairs = parts.job.way == 2;
  if constexpr (std::same_as<Element, CallWord>) {
    if (const auto* const ld = std::get_if<Ld>(&metric)) return compare_ld_pairs(parts, *ld);
    if (const auto* const test = std::get_if<Epistasis>(&metric)) return compare_interactions(parts, *test);
    const auto [multiplier, param] = *constants_of(metric);
    const TableMetric table{info.vectors == VectorKind::genotypes ? Plane::present : Plane::extreme,
                            multiplier, param};
    if (parts.job.stratum_count > 0) return compare_scored_pairs(parts, table);
    return of_pairs ? compare_table_pairs(parts, table) : compare_table_triples(parts, table);
  } else {
    return of_pairs ? compare_ps_pairs<Element>(parts) : compare_ps_triples<Element>(parts);
  }
}

}  // namespace

template <VectorElement Element>
Job::Job(const ExecutionSpace& space, int way, const BlockSource<Element>& source, const Metric& metric,
         const Selection& selection, const Tuning& tuning, const KernelEntry& kernel)
    : space_(space),
      tuning_(tuning),
      vectors_(source.vector_count()),
      grid_(tuning.communicator.ranks(), agree_on_grid(way, source, selection, tuning)),
      exchange_(grid_.peers(), vectors_, own_length(source, grid_) * Index{sizeof(Element)},
                reader_of(source, grid_)),
      fields_(space, grid_.fields()),
      kernel_(runs_on_host ? kernel : self_checking(kernel)),
      facts_{.way = way,
             .selection = selection,
             .prunes = tuning.prune && can_prune(selection, info_of(metric)),
             .samples = source.sample_count(),
             .divides_samples = grid_.shape().fields > 1,
             .own_samples = own_samples(source, grid_),
             .length = own_length(source, grid_),
             .traits = source.traits(),
             .stratum_count = stratum_count(selection),
             .step_words = kernel.step_words},
      window_(selection.window ? std::optional<Window>(selection) : std::nullopt),
      comparison_(make_comparison<Element>(
          {space, facts_, kernel_, tuning.layout.value_or(kernel.best_layout), exchange_, fields_}, metric)) {
}

template Job::Job(const ExecutionSpace&, int, const BlockSource<CallWord>&, const Metric&, const Selection&,
                  const Tuning&, const KernelEntry&);
template Job::Job(const ExecutionSpace&, int, const BlockSource<float>&, const Metric&, const Selection&,
                  const Tuning&, const KernelEntry&);
template Job::Job(const ExecutionSpace&, int, const BlockSource<double>&, const Metric&, const Selection&,
                  const Tuning&, const KernelEntry&);

}  // namespace komet::detail
