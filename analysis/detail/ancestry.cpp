#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include <komet/analysis/detail/ancestry.hpp>
#include <komet/core/detail/widest_vectors.hpp>
#include <komet/io/detail/prepare/genotype_counts.hpp>
#include <komet/io/detail/prepare/scan.hpp>
#include <komet/io/detail/prepare/some_vectors.hpp>
#include <komet/io/detail/synthetic/random.hpp>

namespace komet::detail {
namespace {

constexpr Index most_variants = 8192;
constexpr std::size_t ancestry_axes = 16;

/// A number for each component.
using Row = std::array<float, ancestry_axes>;
/// A variant's standardized value of each `Call`.
using Standard = std::array<float, 4>;

void add_scaled(Row& sum, float factor, const Row& row) {
  for (std::size_t component = 0; component < ancestry_axes; ++component)
    sum[component] += factor * row[component];
}

double dot(std::span<const Row> rows, std::size_t one, std::size_t other) {
  double sum = 0;
  for (const Row& row : rows) sum += double{row[one]} * row[other];
  return sum;
}

/// Makes one component orthogonal to another.
void remove_overlap(std::span<Row> rows, std::size_t component, std::size_t other) {
  const double squares = dot(rows, other, other);
  if (squares == 0) return;
  const auto overlap = static_cast<float>(dot(rows, component, other) / squares);
  for (Row& row : rows) row[component] -= overlap * row[other];
}

struct Variants {
  std::vector<Index> numbers;
  std::vector<Standard> standards;
};

/// From each of evenly spread stretches of the input, the first variant that is mostly called, and whose
/// minor allele has 5 copies and 0.2%.
Variants thin(const CallSource& genotypes) {
  constexpr Index most_tries = 32;
  const Index samples = genotypes.sample_count();
  const Index stretches = std::min(genotypes.vector_count(), most_variants);
  std::vector<CallWord> calls(vector_length<CallWord>(samples));
  std::vector<CallWord> everyone(calls.size());
  for (Index sample = 0; sample < samples; ++sample) set_call(everyone.data(), sample, Call::middle);

  Variants variants;
  for (Index stretch = 0; stretch < stretches; ++stretch) {
    const Range tries = piece_of(share_of({0, genotypes.vector_count()}, stretches, stretch), most_tries, 0);
    for (Index variant = tries.begin; variant < tries.end; ++variant) {
      genotypes.read({variant, variant + 1}, calls);
      const GenotypeCounts counts = count_genotypes(calls, everyone);
      const auto lows = static_cast<double>(counts.low);
      const auto highs = static_cast<double>(counts.high);
      const auto called = static_cast<double>(counts.called());
      if (2 * called < static_cast<double>(samples) ||
          counts.minor_allele_frequency() < std::max(0.002, 2.4 / called))
        continue;
      const double mean = (highs - lows) / called;
      const double squares = lows + highs - called * mean * mean;
      if (squares < 0.25) continue;
      const double scale = std::sqrt(static_cast<double>(samples) / squares);
      const auto standard = [&](double sign) { return static_cast<float>((sign - mean) * scale); };
      variants.numbers.push_back(variant);
      variants.standards.push_back({standard(-1), standard(0), 0, standard(1)});
      break;
    }
  }
  return variants;
}

/// Puts the even eighths of the variants before the odd ones, so that the two halves span the genome and yet
/// share little linkage.
Variants in_two_halves(const Variants& variants) {
  Variants halves;
  for (const Index eighth : {0, 2, 4, 6, 1, 3, 5, 7}) {
    const Range part = share_of({0, std::ssize(variants.numbers)}, 8, eighth);
    for (Index variant = part.begin; variant < part.end; ++variant) {
      halves.numbers.push_back(variants.numbers[variant]);
      halves.standards.push_back(variants.standards[variant]);
    }
  }
  return halves;
}

/// Subspace iteration on the samples' covariance, which is never formed.
class Subspace {
 public:
  Subspace(const CallSource& genotypes, Variants variants)
      : variants_(std::move(variants)),
        picked_(genotypes, variants_.numbers),
        samples_(genotypes.sample_count()),
        basis_(samples_),
        loadings_(variants_.numbers.size()) {
    Random random(0, 0);
    for (Row& row : basis_)
      std::ranges::generate(row, [&] { return static_cast<float>(random.uniform(-1, 1)); });
    orthonormalize();
  }

  /// Multiplies the basis by the covariance in these variants.
  void step(Range variants) {
    std::vector<Row> next(samples_);
    for_each_batch(picked_, variants, ample_memory, [&](Range batch, std::span<const CallWord> calls) {
      find_loadings(batch, calls);
      add_to_samples(batch, calls, next);
    });
    basis_ = std::move(next);
    orthonormalize();
  }

  /// Drops the components that these variants, which had no part in them, do not bear out. A squared loading
  /// on such a one is 1 on average. The median over stretches of the genome ignores a bloc, however strong.
  std::vector<std::size_t> confirm(Range variants) {
    for_each_batch(picked_, variants, ample_memory,
                   [&](Range batch, std::span<const CallWord> calls) { find_loadings(batch, calls); });
    std::vector<std::size_t> confirmed;
    const Index stretches = std::min<Index>(variants.size(), 32);
    for (std::size_t component = 0; component < ancestry_axes; ++component) {
      // What an earlier component missed of its own direction shows in the later ones, and is nothing new.
      for (const std::size_t earlier : confirmed)
        remove_overlap(std::span(loadings_).subspan(variants.begin, variants.size()), component, earlier);
      Index above = 0;
      for (Index stretch = 0; stretch < stretches; ++stretch) {
        const Range part = share_of(variants, stretches, stretch);
        const double squares =
            dot(std::span(loadings_).subspan(part.begin, part.size()), component, component);
        above += squares > 1.4 * static_cast<double>(part.size()) ? 1 : 0;
      }
      // Of only a few, chance could make a majority.
      if (above > std::max<Index>(stretches / 2, 13)) {
        confirmed.push_back(component);
      } else {
        for (Row& row : basis_) row[component] = 0;
      }
    }
    return confirmed;
  }

  [[nodiscard]] Points points(const std::vector<std::size_t>& wanted) const {
    Points points{std::ssize(wanted)};
    for (const Row& row : basis_) {
      for (const std::size_t component : wanted)
        points.coordinates.push_back(row[component] * std::sqrt(lengths_[component]));
    }
    return points;
  }

 private:
  void find_loadings(Range batch, std::span<const CallWord> calls) {
    const Index length = vector_length<CallWord>(samples_);
    for_each_on_host("komet::ancestry::loadings", batch.size(), [&](Index number) {
      loadings_[batch.begin + number] = with_widest_vectors([&] {
        const Standard standard = variants_.standards[batch.begin + number];
        const CallWord* const own = &calls[number * length];
        const auto add = [&](Row& sum, Index sample) {
          add_scaled(sum, standard[static_cast<int>(get_call(own, sample))], basis_[sample]);
        };
        // Two sums, so that neither waits for its last addition.
        Row even{};
        Row odd{};
        for (Index sample = 1; sample < samples_; sample += 2) {
          add(even, sample - 1);
          add(odd, sample);
        }
        if (samples_ % 2 != 0) add(even, samples_ - 1);
        add_scaled(even, 1, odd);
        return even;
      });
    });
  }

  /// A sample meets the variants in order, whatever the threads.
  void add_to_samples(Range batch, std::span<const CallWord> calls, std::vector<Row>& sums) const {
    const Index length = vector_length<CallWord>(samples_);
    constexpr Index task_samples = 8 * calls_per_word;
    run_host_tasks(
        "komet::ancestry::samples", divide_up(samples_, task_samples), [&](Index task, int /*worker*/) {
          const Range some = piece_of({0, samples_}, task_samples, task);
          with_widest_vectors([&] {
            // Few enough variants that their calls stay in the cache from one sample to the next.
            for (Index piece = 0; piece < divide_up(batch.size(), 8); ++piece) {
              const Range variants = piece_of(batch, 8, piece);
              for (Index sample = some.begin; sample < some.end; ++sample) {
                Row sum = sums[sample];
                for (Index variant = variants.begin; variant < variants.end; ++variant) {
                  const Call call = get_call(&calls[(variant - batch.begin) * length], sample);
                  add_scaled(sum, variants_.standards[variant][static_cast<int>(call)], loadings_[variant]);
                }
                sums[sample] = sum;
              }
            }
          });
        });
  }

  /// Gram and Schmidt's. The lengths that it divides by tend to the eigenvalues.
  void orthonormalize() {
    for (std::size_t component = 0; component < ancestry_axes; ++component) {
      for (std::size_t earlier = 0; earlier < component; ++earlier)
        remove_overlap(basis_, component, earlier);
      const double length = lengths_[component] = std::sqrt(dot(basis_, component, component));
      // With few samples or variants, the last components are nothing but rounding.
      const auto scale = static_cast<float>(length > 1e-5 * lengths_[0] ? 1 / length : 0);
      for (Row& row : basis_) row[component] *= scale;
    }
  }

  Variants variants_;
  PickedVectors<CallWord> picked_;
  Index samples_;
  std::vector<Row> basis_;     ///< By sample.
  std::vector<Row> loadings_;  ///< By variant.
  std::array<double, ancestry_axes> lengths_{};
};

}  // namespace

Points find_ancestry(const CallSource& genotypes) {
  constexpr Index least_variants = 32;
  const Variants variants = thin(genotypes);
  const Range all{0, std::ssize(variants.numbers)};
  if (all.size() < least_variants) return {};
  const Range first = share_of(all, 2, 0);
  const Range second = share_of(all, 2, 1);

  Subspace subspace(genotypes, in_two_halves(variants));
  // A component that matters is twice as strong as noise, and gains that factor at each step.
  for (int step = 0; step < 8; ++step) subspace.step(first);
  const std::vector<std::size_t> confirmed = subspace.confirm(second);
  if (confirmed.empty()) return {};
  // The first of these sheds what only the first half had. More would let linkage grow back.
  subspace.step(second);
  subspace.step(all);
  return subspace.points(confirmed);
}

}  // namespace komet::detail
