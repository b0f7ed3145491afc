#include <algorithm>
#include <atomic>
#include <cmath>
#include <span>

#include <komet/io/prepare/depths.hpp>
#include <komet/io/prepare/scan.hpp>

namespace komet::detail {
namespace {

/// Calls `add(vector, sample, cell)` for a batch's cells. A sample meets its vectors in order, so no sum
/// depends on the threads or the batches.
template <class Real, class Add>
void add_by_sample(std::span<const Real> cells, Index samples, const Add& add) {
  constexpr Index width = 64;
  run_host_tasks("komet::depths::add", divide_up(samples, width), [&](Index piece, int /*worker*/) {
    const Range some = piece_of({0, samples}, width, piece);
    for (Index vector = 0; vector < std::ssize(cells) / samples; ++vector) {
      for (Index sample = some.begin; sample < some.end; ++sample)
        add(vector, sample, static_cast<double>(cells[vector * samples + sample]));
    }
  });
}

/// Empty as soon as a cell is no count.
template <class Real>
std::vector<double> plain_totals(const BlockSource<Real>& counts, Index memory) {
  const Index samples = counts.sample_count();
  std::vector<double> totals(samples);
  std::atomic<bool> are_counts = true;
  for_each_batch_while(counts, {0, counts.vector_count()}, memory, [&](Range, std::span<const Real> cells) {
    add_by_sample(cells, samples, [&](Index /*vector*/, Index sample, double cell) {
      if (cell >= 0 && cell < 0x1p53 && static_cast<double>(static_cast<Index>(cell)) == cell) {
        totals[sample] += cell;
      } else if (!std::isnan(cell) && are_counts) {
        are_counts = false;
      }
    });
    return are_counts.load();
  });
  return are_counts ? totals : std::vector<double>();
}

struct Weight {
  double of_count = 0;
  double expected = 0;  ///< What the vector adds to a sample, for each read of its plain total.
};

template <class Real>
Weight weight_of(std::span<const Real> cells, std::span<const double> per_read) {
  double shares = 0;
  double squares = 0;
  Index present = 0;
  for (std::size_t sample = 0; sample < cells.size(); ++sample) {
    const bool is_present = !std::isnan(cells[sample]);
    const double share = is_present ? cells[sample] * per_read[sample] : 0;
    shares += share;
    squares += share * share;
    present += Index{is_present};
  }
  if (shares == 0) return {};
  return {shares / squares, shares / squares * shares / static_cast<double>(present)};
}

}  // namespace

template <std::floating_point Real>
std::vector<double> measure_depths(const BlockSource<Real>& counts, Index memory) {
  if (counts.vector_count() < least_counted_vectors) return {};
  std::vector<double> per_read = plain_totals(counts, memory);
  if (per_read.empty()) return {};
  for (double& total : per_read) total = total > 0 ? 1 / total : 0;

  const Index samples = counts.sample_count();
  std::vector<double> depths(samples);
  std::vector<double> expected(samples);
  std::vector<Weight> weights;
  for_each_batch(counts, {0, counts.vector_count()}, memory, [&](Range batch, std::span<const Real> cells) {
    weights.resize(batch.size());
    for_each_on_host("komet::depths::weigh", batch.size(), [&](Index vector) {
      weights[vector] = weight_of(cells.subspan(vector * samples, samples), per_read);
    });
    add_by_sample(cells, samples, [&](Index vector, Index sample, double cell) {
      if (std::isnan(cell)) return;
      depths[sample] += weights[vector].of_count * cell;
      expected[sample] += weights[vector].expected;
    });
  });
  // A sample is no shallower for the cells that it lacks.
  std::ranges::transform(depths, expected, depths.begin(),
                         [](double depth, double usual) { return depth > 0 ? depth / usual : 0; });
  return depths;
}

template std::vector<double> measure_depths(const BlockSource<float>&, Index);
template std::vector<double> measure_depths(const BlockSource<double>&, Index);

}  // namespace komet::detail
