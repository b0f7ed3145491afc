#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <komet/analysis/detail/jacobi.hpp>
#include <komet/analysis/detail/lanczos.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/widest_vectors.hpp>
#include <komet/io/detail/synthetic/random.hpp>

namespace komet::detail {
namespace {

/// Eight sums, which vector instructions can keep apart without changing the order of any.
double interleaved_dot(std::span<const double> one, std::span<const double> other) {
  return with_widest_vectors([&] {
    std::array<double, 8> sums{};
    const std::size_t whole = one.size() - one.size() % sums.size();
    for (std::size_t first = 0; first < whole; first += sums.size()) {
      for (std::size_t lane = 0; lane < sums.size(); ++lane)
        sums[lane] += one[first + lane] * other[first + lane];
    }
    double total = 0;
    for (std::size_t entry = whole; entry < one.size(); ++entry) total += one[entry] * other[entry];
    for (const double sum : sums) total += sum;
    return total;
  });
}

double euclidean_length(std::span<const double> vector) { return std::sqrt(interleaved_dot(vector, vector)); }

void add_multiple(std::span<double> sum, double factor, const double* terms) {
  with_widest_vectors([&] {
    for (std::size_t entry = 0; entry < sum.size(); ++entry) sum[entry] += factor * terms[entry];
  });
}

/// Beyond the values that there are, the rest are 0.
bool stands_clear(const std::vector<double>& values, Index pair) {
  const double gap = clear_gap * values[pair];
  const double next = pair + 1 < std::ssize(values) ? values[pair + 1] : 0;
  return values[pair] - next >= gap && (pair == 0 || values[pair - 1] - values[pair] >= gap);
}

/// Block Lanczos with full reorthogonalization and thick restarts. The basis grows a vector at a time, so a
/// product that adds nothing new just narrows the block, and an input of low rank ends with none.
class BlockLanczos {
 public:
  BlockLanczos(const MatrixProducts& matrix, Index count, Index block_size)
      : matrix_(matrix),
        count_(count),
        kept_(count + std::max<Index>(16, count / 3)),
        passes_a_cycle_(std::max<Index>(8, divide_up(count, matrix.width))) {
    Random random(0, 0);
    for (Index number = 0; number < block_size; ++number) {
      SampleVector start(matrix_.order);
      std::ranges::generate(start, [&] { return random.uniform(-1, 1); });
      const double length = euclidean_length(start);
      extend(std::move(start), length);
    }
  }

  /// Leaves `residuals` unset.
  LeadingPairs solve(std::optional<Index> patience) && {
    const Index most_passes = 400 + 4 * count_;
    for (Index passes = 0;;) {
      for (Index pass = 0; pass < passes_a_cycle_ && waiting() > 0; ++pass, ++passes) multiply_next();
      SmallEigenpairs pairs = jacobi_eigenpairs(projection());
      const Index wanted = count_wanted(pairs.values);
      std::vector<bool> clear;
      bool is_done = true;
      for (Index pair = 0; pair < wanted; ++pair) {
        clear.push_back(stands_clear(pairs.values, pair));
        if (clear.back() || !patience || passes < *patience) is_done = is_done && has_converged(pairs, pair);
      }
      const bool is_last = is_done || passes >= most_passes;
      restart(pairs, is_last ? wanted : std::min(kept_, multiplied()));
      if (is_last) {
        pairs.values.resize(wanted);
        basis_.resize(wanted);
        return {std::move(pairs.values), std::move(basis_), {}, std::move(clear)};
      }
    }
  }

 private:
  static constexpr Index task_samples = 512;

  [[nodiscard]] Index multiplied() const { return std::ssize(products_); }
  [[nodiscard]] Index waiting() const { return std::ssize(basis_) - multiplied(); }

  /// Adds to the basis what is new in `vector`, unless that is mere rounding beside `scale`. Returns the
  /// vector's coordinates.
  std::vector<double> extend(SampleVector vector, double scale) {
    const Index size = std::ssize(basis_);
    const Range samples{0, std::ssize(vector)};
    std::vector<double> coordinates(size);
    std::vector<double> overlaps(size);
    // The second round removes what rounding left of the first.
    for (int round = 0; round < 2; ++round) {
      run_host_tasks("komet::components::overlaps", size, [&](Index other, int /*worker*/) {
        overlaps[other] = interleaved_dot(basis_[other], vector);
      });
      run_host_tasks("komet::components::orthogonalize", divide_up(samples.end, task_samples),
                     [&](Index task, int /*worker*/) {
                       const Range some = piece_of(samples, task_samples, task);
                       const std::span<double> part(&vector[some.begin], some.size());
                       for (Index other = 0; other < size; ++other)
                         add_multiple(part, -overlaps[other], &basis_[other][some.begin]);
                     });
      add_multiple(coordinates, 1, overlaps.data());
    }
    if (const double length = euclidean_length(vector); length > 1e-13 * scale && size < samples.end) {
      for (double& entry : vector) entry /= length;
      basis_.push_back(std::move(vector));
      coordinates.push_back(length);
    }
    return coordinates;
  }

  void multiply_next() {
    std::vector<SampleVector> products =
        matrix_.multiply(std::span(basis_).subspan(multiplied(), std::min(waiting(), matrix_.width)));
    for (const SampleVector& product : products) longest_ = std::max(longest_, euclidean_length(product));
    for (SampleVector& product : products) products_.push_back(extend(std::move(product), longest_));
  }

  [[nodiscard]] std::vector<std::vector<double>> projection() const {
    std::vector<std::vector<double>> matrix(multiplied(), std::vector<double>(multiplied()));
    for (Index row = 0; row < multiplied(); ++row) {
      for (Index column = 0; column <= row; ++column)
        matrix[row][column] = matrix[column][row] = products_[row][column];
    }
    return matrix;
  }

  [[nodiscard]] Index count_wanted(const std::vector<double>& values) const {
    constexpr double negligible = 1e-9;
    return std::min<Index>(
        count_, std::ranges::count_if(values, [&](double value) { return value > negligible * values[0]; }));
  }

  /// A pair's residual is the part of its product that lies in the waiting vectors, so it takes no pass.
  [[nodiscard]] bool has_converged(const SmallEigenpairs& pairs, Index pair) const {
    std::vector<double> residual(waiting());
    for (Index vector = 0; vector < multiplied(); ++vector) {
      for (Index other = multiplied(); other < std::ssize(products_[vector]); ++other)
        residual[other - multiplied()] += pairs.vectors[pair][vector] * products_[vector][other];
    }
    return euclidean_length(residual) <= component_tolerance * pairs.values[pair];
  }

  /// Puts the best `kept` eigenvectors in the place of those multiplied. Their overlaps with the waiting ones
  /// can be dropped: the next cycle multiplies all of those, and so finds them again.
  void restart(const SmallEigenpairs& pairs, Index kept) {
    const Range samples{0, matrix_.order};
    constexpr Index cached_samples = 128;
    run_host_tasks("komet::components::restart", divide_up(samples.end, cached_samples),
                   [&](Index task, int /*worker*/) {
                     const Range some = piece_of(samples, cached_samples, task);
                     std::vector<SampleVector> parts(kept, SampleVector(some.size()));
                     for (Index pair = 0; pair < kept; ++pair) {
                       for (Index vector = 0; vector < multiplied(); ++vector)
                         add_multiple(parts[pair], pairs.vectors[pair][vector], &basis_[vector][some.begin]);
                     }
                     for (Index pair = 0; pair < kept; ++pair)
                       std::ranges::copy(parts[pair], &basis_[pair][some.begin]);
                   });
    basis_.erase(basis_.begin() + kept, basis_.begin() + multiplied());
    products_.resize(kept);
    for (Index pair = 0; pair < kept; ++pair) {
      products_[pair].assign(pair + 1, 0);
      products_[pair][pair] = pairs.values[pair];
    }
  }

  const MatrixProducts& matrix_;
  Index count_;
  Index kept_;  ///< More than are wanted, lest the last of those be slowed by its neighbours.
  Index passes_a_cycle_;
  std::vector<SampleVector> basis_;            ///< Orthonormal. Those that have been multiplied come first.
  std::vector<std::vector<double>> products_;  ///< Of each of those, as coordinates in the basis.
  double longest_ = 0;                         ///< Of all the products so far.
};

/// A block finds no more copies of a repeated eigenvalue than it has vectors.
bool may_lack_copies(const std::vector<double>& values, Index count, Index width) {
  for (Index last = width - 1; last < std::min(std::ssize(values), count - 1); ++last) {
    if (values[last] > (1 - 10 * component_tolerance) * values[last + 1 - width]) return true;
  }
  return false;
}

void measure_residuals(const MatrixProducts& matrix, LeadingPairs& pairs) {
  const Range all{0, std::ssize(pairs.values)};
  for (Index piece = 0; piece < divide_up(all.end, matrix.width); ++piece) {
    const Range some = piece_of(all, matrix.width, piece);
    auto products = matrix.multiply(std::span(pairs.scores).subspan(some.begin, some.size()));
    for (Index pair = some.begin; pair < some.end; ++pair) {
      SampleVector& residual = products[pair - some.begin];
      add_multiple(residual, -pairs.values[pair], pairs.scores[pair].data());
      pairs.residuals.push_back(euclidean_length(residual) / pairs.values[pair]);
    }
  }
}

}  // namespace

LeadingPairs leading_eigenpairs(const MatrixProducts& matrix, Index count, std::optional<Index> patience) {
  // A narrow block needs fewer products in all than a wide one.
  LeadingPairs pairs = BlockLanczos(matrix, count, matrix.width).solve(patience);
  if (may_lack_copies(pairs.values, count, matrix.width)) {
    pairs = {};
    pairs = BlockLanczos(matrix, count, count).solve(patience);
  }
  for (SampleVector& score : pairs.scores) {
    const double largest = std::ranges::max(score, {}, [](double entry) { return std::abs(entry); });
    for (double& entry : score) entry = largest < 0 ? -entry : entry;
  }
  measure_residuals(matrix, pairs);
  return pairs;
}

}  // namespace komet::detail
