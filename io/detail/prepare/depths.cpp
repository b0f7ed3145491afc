#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <numeric>
#include <span>

#include <komet/io/detail/prepare/depths.hpp>
#include <komet/io/detail/prepare/scan.hpp>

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

struct Totals {
  std::vector<double> of_sample;  ///< Empty if the cells are not what was asked for.
  bool are_counts = false;
  bool are_presences = false;  ///< Only 0 and 1.
};

/// It stops at the first cell that is no amount or, with `counts_only`, no count.
template <class Real>
Totals plain_totals(const BlockSource<Real>& amounts, Index memory, bool counts_only, const Crew& crew) {
  if (amounts.vector_count() < least_counted_vectors) return {};
  const Index samples = amounts.sample_count();
  std::vector<double> totals(samples);
  std::atomic<bool> are_amounts = true;
  std::atomic<bool> are_whole = true;
  std::atomic<bool> are_small = true;
  const auto will_do = [&] { return are_amounts && (are_whole || !counts_only); };
  const auto add = [&](Index /*vector*/, Index sample, double cell) {
    if (cell >= 0 && cell < 0x1p53) {
      totals[sample] += cell;
      if (cell > 1 && are_small) are_small = false;
      if (static_cast<double>(static_cast<Index>(cell)) != cell && are_whole) are_whole = false;
    } else if (!std::isnan(cell) && are_amounts) {
      are_amounts = false;
    }
  };
  crew.add_in_turn(amounts.vector_count(), totals, [&](Range own) {
    for_each_batch_while(amounts, own, memory, [&](Range /*batch*/, std::span<const Real> cells) {
      add_by_sample(cells, samples, add);
      return will_do();
    });
    return will_do();
  });
  for (std::atomic<bool>* holds : {&are_amounts, &are_whole, &are_small})
    *holds = crew.total(*holds ? 0 : 1) == 0;
  return will_do() ? Totals{totals, are_whole, are_whole && are_small} : Totals();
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

template <class Real>
std::vector<double> weighted_totals(const BlockSource<Real>& counts, const Totals& plain, Index memory,
                                    const Crew& crew) {
  // No presence outweighs another, and weights would only break the totals' ties by the vectors themselves.
  if (plain.of_sample.empty() || plain.are_presences) return plain.of_sample;
  std::vector<double> per_read = plain.of_sample;
  for (double& total : per_read) total = total > 0 ? 1 / total : 0;

  const Index samples = counts.sample_count();
  std::vector<double> sums(2 * samples);
  const std::span<double> depths = std::span(sums).first(samples);
  const std::span<double> expected = std::span(sums).last(samples);
  std::vector<Weight> weights;
  const auto add_batch = [&](Range batch, std::span<const Real> cells) {
    weights.resize(batch.size());
    for_each_on_host("komet::depths::weigh", batch.size(), [&](Index vector) {
      weights[vector] = weight_of(cells.subspan(vector * samples, samples), per_read);
    });
    add_by_sample(cells, samples, [&](Index vector, Index sample, double cell) {
      if (std::isnan(cell)) return;
      depths[sample] += weights[vector].of_count * cell;
      expected[sample] += weights[vector].expected;
    });
  };
  crew.add_in_turn(counts.vector_count(), sums, [&](Range own) {
    for_each_batch(counts, own, memory, add_batch);
    return true;
  });
  // A sample is no shallower for the cells that it lacks.
  std::ranges::transform(depths, expected, depths.begin(),
                         [](double depth, double usual) { return depth > 0 ? depth / usual : 0; });
  return {depths.begin(), depths.end()};
}

/// Over the cells that are present; 0 if either side is constant.
template <class Real>
double correlation(std::span<const Real> cells, std::span<const double> depths) {
  double count = 0;
  std::array<double, 2> sums{};
  std::array<double, 3> products{};
  for (std::size_t sample = 0; sample < cells.size(); ++sample) {
    if (std::isnan(cells[sample])) continue;
    const double x = cells[sample];
    const double y = depths[sample];
    ++count;
    sums = {sums[0] + x, sums[1] + y};
    products = {products[0] + x * x, products[1] + x * y, products[2] + y * y};
  }
  const double spreads =
      (count * products[0] - sums[0] * sums[0]) * (count * products[2] - sums[1] * sums[1]);
  return spreads > 0 ? (count * products[1] - sums[0] * sums[1]) / std::sqrt(spreads) : 0;
}

/// A vector follows the total by about 1 / sqrt(vectors) just for being a part of it.
template <class Real>
bool do_most_follow(const BlockSource<Real>& amounts, const std::vector<double>& depths, Index memory) {
  const double least = 3 / std::sqrt(amounts.vector_count());
  std::atomic<Index> balance = 0;
  for_each_vector(amounts, {0, amounts.vector_count()}, memory, [&](Index, std::span<const Real> cells, int) {
    if (const double own = correlation(cells, depths); own != 0) balance += own > least ? 1 : -1;
  });
  return balance > 0;
}

/// Each sample's cells that are not 0, if their variance is over three times what unrelated vectors give.
template <class Real>
std::vector<double> uneven_detections(const BlockSource<Real>& amounts, Index memory) {
  const Index samples = amounts.sample_count();
  std::vector<double> detected(samples);
  double by_chance = 0;
  for_each_batch(amounts, {0, amounts.vector_count()}, memory, [&](Range batch, std::span<const Real> cells) {
    add_by_sample(cells, samples, [&](Index /*vector*/, Index sample, double cell) {
      detected[sample] += cell == 0 ? 0 : 1;
    });
    for (Index vector = 0; vector < batch.size(); ++vector) {
      const auto zeros = static_cast<double>(std::ranges::count(cells.subspan(vector * samples, samples), 0));
      by_chance += zeros * (1 - zeros / static_cast<double>(samples));
    }
  });
  const double mean = std::accumulate(detected.begin(), detected.end(), 0.0) / static_cast<double>(samples);
  double squares = 0;
  for (const double count : detected) squares += (count - mean) * (count - mean);
  return squares > 3 * by_chance ? detected : std::vector<double>();
}

}  // namespace

template <std::floating_point Real>
std::vector<double> depths_of_counts(const BlockSource<Real>& counts, Index memory, const Crew& crew) {
  return weighted_totals(counts, plain_totals(counts, memory, true, crew), memory, crew);
}

template <std::floating_point Real>
std::vector<double> find_depths(const BlockSource<Real>& amounts, Index memory) {
  const Totals totals = plain_totals(amounts, memory, false, Crew());
  std::vector<double> depths = weighted_totals(amounts, totals, memory, Crew());
  if (depths.empty() || totals.are_counts) return depths;
  std::vector<double> detected = uneven_detections(amounts, memory);
  // Proportions keep a little of their totals' noise, which has nothing to do with their zeros.
  const bool explain_zeros = detected.empty() || correlation<double>(detected, depths) > 0.4;
  return explain_zeros && do_most_follow(amounts, depths, memory) ? depths : detected;
}

template std::vector<double> depths_of_counts(const BlockSource<double>&, Index, const Crew&);
template std::vector<double> find_depths(const BlockSource<float>&, Index);
template std::vector<double> find_depths(const BlockSource<double>&, Index);

}  // namespace komet::detail
