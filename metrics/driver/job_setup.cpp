// From a source and a metric to a job that is ready to run.

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <komet/comm/detail/grid_choice.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/driver/job.hpp>
#include <komet/metrics/tables/formula.hpp>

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
  for (const Index listed : {std::ssize(selection.places), std::ssize(selection.in_second_set), cut_places}) {
    if (listed == 0 || listed == vectors) continue;
    throw UsageError(fmt::format("the selection gives places or sets for {} vectors, and the input has {}",
                                 listed, vectors));
  }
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
  std::array<Index, 3> least{vectors, samples, tuning.memory};
  world.reduce(std::span<Index>(least), Reduction::least);
  if (least[0] != vectors || least[1] != samples) {
    throw Error(fmt::format(
        "the input has {} vectors of {} samples here, and fewer on another rank; give all the same file",
        vectors, samples));
  }
  const Index bytes = vector_length<Element>(samples) * Index{sizeof(Element)};
  return tuning.grid ? *tuning.grid : choose_grid(world.size(), vectors, bytes, least[2]);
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

bool can_prune(const Selection& selection) {
  const bool has_threshold = !selection.thresholds.empty() && selection.thresholds[0] >= 0;
  return !selection.histogram && (has_threshold || selection.top || stratum_count(selection) > 0);
}

template <VectorElement Element, class Metric>
std::unique_ptr<Comparison> make_comparison(const JobContext& job, const Metric& metric) {
  if constexpr (std::same_as<Metric, Ps>) {
    return job.way == 2 ? compare_ps_pairs<Element>(job) : compare_ps_triples<Element>(job);
  } else {
    const TableMetric table{std::same_as<Metric, Ccc> ? Plane::present : Plane::extreme, metric.multiplier,
                            metric.param};
    if (job.stratum_count > 0) return compare_scored_pairs(job, table);
    return job.way == 2 ? compare_table_pairs(job, table) : compare_table_triples(job, table);
  }
}

}  // namespace

template <VectorElement Element, class Metric>
Job::Job(const ExecutionSpace& space, int way, const BlockSource<Element>& source, const Metric& metric,
         const Selection& selection, const Tuning& tuning, const KernelEntry& kernel)
    : tuning_(tuning),
      vectors_(source.vector_count()),
      grid_(tuning.communicator.ranks(), agree_on_grid(way, source, selection, tuning)),
      exchange_(grid_.peers(), vectors_, own_length(source, grid_) * Index{sizeof(Element)},
                reader_of(source, grid_)),
      context_{.space = space,
               .way = way,
               .selection = selection,
               .kernel = kernel,
               .layout = tuning.layout,
               .prunes = tuning.prune && can_prune(selection),
               .grid = grid_,
               .exchange = exchange_,
               .samples = source.sample_count(),
               .own_samples = own_samples(source, grid_),
               .length = own_length(source, grid_),
               .traits = source.traits(),
               .stratum_count = stratum_count(selection)},
      comparison_(make_comparison<Element>(context_, metric)) {}

template Job::Job(const ExecutionSpace&, int, const CallSource&, const Ccc&, const Selection&, const Tuning&,
                  const KernelEntry&);
template Job::Job(const ExecutionSpace&, int, const CallSource&, const Duo&, const Selection&, const Tuning&,
                  const KernelEntry&);
template Job::Job(const ExecutionSpace&, int, const BlockSource<float>&, const Ps&, const Selection&,
                  const Tuning&, const KernelEntry&);
template Job::Job(const ExecutionSpace&, int, const BlockSource<double>&, const Ps&, const Selection&,
                  const Tuning&, const KernelEntry&);

}  // namespace komet::detail
