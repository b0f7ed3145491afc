#include <algorithm>
#include <cmath>
#include <numbers>

#include <komet/core/detail/split_mix.hpp>
#include <komet/metrics/detail/kernels/packing.hpp>
#include <komet/metrics/detail/ps/level_search.hpp>
#include <komet/metrics/detail/selection/probe.hpp>

namespace komet::detail {
namespace {

/// The highest level is one of 2, 4, 8, 16 and 32, so that a word holds whole samples.
constexpr int ladders = 5;
constexpr int highest_level(int ladder) { return 2 << ladder; }

/// A sample's codes and their packed form take half a byte for each level. Long vectors get no more than 8,
/// so that those of a tile take no more memory than its values.
constexpr int ladders_for(Index samples) { return samples <= 16'384 ? 5 : samples <= 32'768 ? 4 : 3; }

/// With fewer samples, choosing the levels takes as long as the sums of minima. With more, the sums of bits
/// would need a second pass.
constexpr Index least_samples = 128;
constexpr Index most_samples = (1 << 24) / 8;

/// Scoring a pair on its own costs as much as the sums of minima of about this many.
constexpr double lone_overlap_cost = 128;

/// The steps that are tried are half an octave apart. Every other one is a power of two, which suits counts.
constexpr int trial_steps = 24;
constexpr double trial_step(double smallest, int number) {
  return smallest * static_cast<double>(1 << number / 2) * (number % 2 == 0 ? 1 : std::numbers::sqrt2);
}

constexpr Index code_words(Index samples, int highest) {
  return divide_up(samples * highest, calls_per_word);
}

template <class Real>
double mean_value(const ExecutionSpace& space, MatrixRef<const Real> values) {
  const Index count = values.rows * values.columns;
  double mean = 0;
  Kokkos::parallel_reduce(
      "komet::levels::mean", RangePolicy(space, 0, count),
      KOKKOS_LAMBDA(Index at, double& sum) {
        sum += values(at / values.columns, at % values.columns) / static_cast<double>(count);
      },
      mean);
  return mean;
}

/// For each ladder and each trial step, the bound summed over the same scatter of rows, columns and samples.
template <class Real>
void try_steps(const ExecutionSpace& space, MatrixRef<const Real> rows, MatrixRef<const Real> columns,
               double smallest_step, double* overlaps) {
  constexpr Index draws = 8192;
  Kokkos::parallel_for(
      "komet::levels::try_steps", TeamPolicy(space, ladders * trial_steps, Kokkos::AUTO),
      KOKKOS_LAMBDA(const Team& team) {
        const int trial = team.league_rank();
        const Levels levels{trial_step(smallest_step, trial % trial_steps),
                            highest_level(trial / trial_steps)};
        double overlap = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, Index{draws}),
            [&](Index draw, double& sum) {
              const auto bits = static_cast<Index>(split_mix((draw + 1) * split_mix_step) >> 1);
              const Index sample = bits % rows.columns;
              sum += levels.most_overlap(rows((bits >> 23) % rows.rows, sample),
                                         columns((bits >> 43) % columns.rows, sample));
            },
            overlap);
        Kokkos::single(Kokkos::PerTeam(team), [&] { overlaps[trial] = overlap; });
      });
}

/// Writes each vector's thermometer codes, and its need.
template <class Real>
void encode_levels(const ExecutionSpace& space, MatrixRef<const Real> values, const Levels& levels,
                   double least, MatrixRef<CallWord> codes, std::int32_t* needs) {
  Kokkos::parallel_for(
      "komet::levels::encode", TeamPolicy(space, static_cast<int>(values.rows), Kokkos::AUTO),
      KOKKOS_LAMBDA(const Team& team) {
        const Real* const vector = values.row(team.league_rank());
        const Index per_word = calls_per_word / levels.highest;
        double excesses = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, codes.columns),
            [&](Index word, double& own) {
              const Range samples = piece_of({0, values.columns}, per_word, word);
              CallWord code = 0;
              for (Index sample = samples.begin; sample < samples.end; ++sample) {
                const int level = levels.of(vector[sample]);
                const CallWord highs = level == 0 ? 0 : ~CallWord{0} >> 2 * (calls_per_word - level);
                code |= highs << 2 * (sample - samples.begin) * levels.highest;
                own += levels.excess(vector[sample]);
              }
              codes(team.league_rank(), word) = code;
            },
            excesses);
        // On a device, two reductions of a team use the same shared memory, and the first leaves it
        // unguarded.
        team.team_barrier();
        double sum = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, values.columns),
            [&](Index sample, double& own) { own += vector[sample]; }, sum);
        Kokkos::single(Kokkos::PerTeam(team),
                       [&] { needs[team.league_rank()] = levels.need(least, sum, excesses); });
      });
}

/// For a kernel that cannot screen as it multiplies.
void list_stored(const ExecutionSpace& space, const TileShape& shape, MatrixRef<std::int32_t> sums,
                 const CandidateList<LevelScreen>& list) {
  Kokkos::parallel_for(
      "komet::levels::list", TeamPolicy(space, static_cast<int>(shape.rows), Kokkos::AUTO),
      KOKKOS_LAMBDA(const Team& team) {
        const Index row = team.league_rank();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, shape.columns), [&](Index column) {
          if (shape.wants(row, column)) list.update(row, column, sums(row, column));
        });
      });
}

}  // namespace

template <class Real>
bool LevelSearch<Real>::suits(const JobFacts& job, const KernelEntry& kernel) {
  const Selection& selection = job.selection;
  const bool selects =
      selection.top || selection.neighbors || (!selection.thresholds.empty() && selection.thresholds[0] > 0);
  return kernel.bits_per_minimum > 0 && selects && !selection.histogram && !job.divides_samples &&
         job.samples >= least_samples && job.samples <= most_samples;
}

template <class Real>
LevelSearch<Real>::LevelSearch(const ExecutionSpace& space, const KernelEntry& kernel, Layout layout,
                               Index samples)
    : space_(space),
      samples_(samples),
      bits_per_minimum_(kernel.bits_per_minimum),
      kernel_(kernel.calls(space, layout)),
      fused_(screening_of<LevelScreen>(*kernel_)),
      overlaps_("komet::levels::overlaps", Index{ladders} * trial_steps),
      candidates_(space) {}

template <class Real>
void LevelSearch<Real>::add_to(KernelOutline& outline) const {
  const KernelShape shape = kernel_->shape();
  const Index words = code_words(samples_, highest_level(ladders_for(samples_) - 1));
  outline.tile_rows = shape.rows;
  outline.tile_columns = shape.columns;
  outline.bytes_per_sum += fused_ == nullptr ? sizeof(std::int32_t) + 1 : 1;
  outline.packed_bytes_per_vector +=
      words * Index{sizeof(CallWord)} + std::min(words, shape.depth) * shape.packed_bytes;
}

template <class Real>
std::optional<std::span<const Candidate>> LevelSearch<Real>::find(const Overlap& overlap,
                                                                  const TileShape& shape, Values rows,
                                                                  Values columns, double least) {
  const std::optional<Levels> levels = choose_levels(shape, rows, columns, least);
  if (!levels) return std::nullopt;
  overlap([&] {
    const Encoded encoded = encode(*levels, rows, columns, least);
    const CandidateList<LevelScreen> list = candidates_.restart(shape, encoded.screen);
    if (fused_ != nullptr) {
      fused_->screen(encoded.rows, encoded.columns, list);
      return;
    }
    const MatrixRef<std::int32_t> sums = sums_.matrix(shape.rows, shape.columns);
    kernel_->multiply(encoded.rows, encoded.columns, {sums, shape.lead, true, shape.reach});
    list_stored(space_, shape, sums, list);
  });
  return candidates_.finish();
}

template <class Real>
typename LevelSearch<Real>::Encoded LevelSearch<Real>::encode(const Levels& levels, Values rows,
                                                              Values columns, double least) {
  const Index words = code_words(samples_, levels.highest);
  const MatrixRef<CallWord> row_codes = rows_.codes.matrix(rows.rows, words);
  const MatrixRef<CallWord> column_codes = columns_.codes.matrix(columns.rows, words);
  std::int32_t* const row_needs = rows_.needs.reserve(rows.rows);
  std::int32_t* const column_needs = columns_.needs.reserve(columns.rows);
  encode_levels(space_, rows, levels, least, row_codes, row_needs);
  encode_levels(space_, columns, levels, least, column_codes, column_needs);
  return {
      {row_codes.as_const(), Plane::high}, {column_codes.as_const(), Plane::high}, {row_needs, column_needs}};
}

/// Each ladder gets the step that makes its bound least. A sample of the tile then shows what each would
/// cost.
template <class Real>
std::optional<Levels> LevelSearch<Real>::choose_levels(const TileShape& shape, Values rows, Values columns,
                                                       double least) {
  const TileSample sample{shape};
  const Values some_rows = sample.rows_of(rows);
  const Values some_columns = sample.columns_of(columns);
  // A pair's minima are of the size of its smaller vector's values.
  const double mean = std::min(mean_value(space_, some_rows), mean_value(space_, some_columns));
  if (mean < 1e-100 || mean > 1e100) return std::nullopt;
  const double smallest_step = std::ldexp(1.0, std::ilogb(mean) - 5);
  try_steps(space_, some_rows, some_columns, smallest_step, overlaps_.device());
  const std::span<const double> overlaps = overlaps_.download(space_, Index{ladders} * trial_steps);

  std::optional<Levels> best;
  // As a share of the cost of the sums of minima. The costs are rough, so a small gain is not taken.
  double best_cost = 0.75;
  for (int ladder = 0; ladder < ladders_for(samples_); ++ladder) {
    const double product_cost = highest_level(ladder) / bits_per_minimum_;
    if (product_cost >= best_cost) break;
    const auto own = overlaps.subspan(Index{ladder} * trial_steps, trial_steps);
    const auto tightest = static_cast<int>(std::ranges::min_element(own) - own.begin());
    const Levels levels{trial_step(smallest_step, tightest), highest_level(ladder)};

    const Encoded encoded = encode(levels, some_rows, some_columns, least);
    const Tile<std::int32_t> tile = sample.sums_in(sums_);
    kernel_->multiply(encoded.rows, encoded.columns, tile);
    const double cost =
        product_cost + lone_overlap_cost * passing_share(space_, sample, tile.sums, encoded.screen);
    if (cost >= best_cost) continue;
    best = levels;
    best_cost = cost;
  }
  return best;
}

template class LevelSearch<float>;
template class LevelSearch<double>;

}  // namespace komet::detail
