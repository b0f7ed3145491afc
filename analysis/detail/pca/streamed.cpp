#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include <komet/analysis/detail/lanczos.hpp>
#include <komet/analysis/detail/pca/matrices.hpp>
#include <komet/analysis/detail/pca/streamed.hpp>
#include <komet/analysis/detail/standardized_calls.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/synthetic/random.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

constexpr CallValues one_if_called{1, 1, 0, 1};

/// The relationship matrix has S(i, j) / N(i, j), where S is Z'Z, and N counts the variants that both samples
/// have called. No pass can divide a pair at a time. So off the diagonal this has S(i, j) s(i) s(j), for the
/// scales s that give N's rows their sums. That is nearly exact unless samples lack calls together.
class ScaledRelationships {
 public:
  /// Collective, as is the rest. `calls` has this rank's share of `variants`.
  ScaledRelationships(StandardizedCalls& calls, Index variants, const PcaSettings& settings)
      : calls_(calls),
        ranks_(settings.communicator.ranks()),
        names_(settings.names),
        samples_(calls.sample_count()) {
    const SampleVector squares = add_up(calls_.sum_terms(1, [](const StandardizedCalls::Variant& variant) {
      StandardizedCalls::Term term{variant.values, {}};
      for (double& value : term.values) value *= value;
      term.entries.set(0, 1);
      return term;
    }))[0];
    const auto counts = add_up(calls_.sum_terms(2, [](const StandardizedCalls::Variant& variant) {
      StandardizedCalls::Term term{one_if_called, {}};
      term.entries.set(0, 1);
      term.entries.set(1, static_cast<double>(variant.called - 1));
      return term;
    }));

    // A row's own entry counts as if it were that of a like sample.
    SampleVector row_sums = counts[1];
    for (Index sample = 0; sample < samples_; ++sample) {
      const double called = counts[0][sample];
      if (called == 0) refuse_unshared(names_, 0, sample);
      missing_.push_back(1 - called / static_cast<double>(variants));
      row_sums[sample] += called * called / static_cast<double>(variants);
    }
    const double root = std::sqrt(std::accumulate(row_sums.begin(), row_sums.end(), 0.0));
    for (Index sample = 0; sample < samples_; ++sample) {
      const double scale = scales_.emplace_back(root / row_sums[sample]);
      const double own = squares[sample] / counts[0][sample];
      diagonal_.push_back(own - squares[sample] * scale * scale);
      trace_ += own;
    }
  }

  [[nodiscard]] double trace() const { return trace_; }

  std::vector<SampleVector> multiply(std::span<const SampleVector> vectors) {
    std::vector<SampleVector> products = add_up(calls_.multiply(vectors, scales_));
    run_host_tasks("komet::pca::scale", std::ssize(vectors), [&](Index lane, int /*worker*/) {
      for (Index sample = 0; sample < samples_; ++sample) {
        double& entry = products[lane][sample];
        entry = scales_[sample] * entry + diagonal_[sample] * vectors[lane][sample];
      }
    });
    return products;
  }

  /// For each pair, |Ex| / v, where E is the relationship matrix less this one. It is estimated from a few of
  /// E's rows, which are computed exactly.
  std::vector<double> departures(const LeadingPairs& pairs) {
    constexpr Index probes = 4 * StandardizedCalls::width;
    std::vector<double> found(pairs.values.size());
    if (found.empty() || std::ranges::max(missing_) == 0) return found;
    const SampleVector chances = chances_for(pairs);
    SampleVector running(samples_);
    std::partial_sum(chances.begin(), chances.end(), running.begin());
    Random random(1, 0);
    for (Index first = 0; first < probes; first += StandardizedCalls::width) {
      std::vector<Index> rows;
      for (Index probe = first; probe < first + StandardizedCalls::width; ++probe) {
        const double point = running.back() * (static_cast<double>(probe) + random.uniform()) / probes;
        rows.push_back(std::lower_bound(running.begin(), running.end() - 1, point) - running.begin());
      }
      const std::vector<SampleVector> errors = errors_in(rows);
      run_host_tasks("komet::pca::departures", std::ssize(found), [&](Index pair, int /*worker*/) {
        const SampleVector& score = pairs.scores[pair];
        for (std::size_t lane = 0; lane < rows.size(); ++lane) {
          const double entry = std::inner_product(score.begin(), score.end(), errors[lane].begin(), 0.0);
          found[pair] += entry * entry * running.back() / (probes * chances[rows[lane]]);
        }
      });
    }
    for (std::size_t pair = 0; pair < found.size(); ++pair)
      found[pair] = std::sqrt(found[pair]) / pairs.values[pair];
    return found;
  }

 private:
  /// Each rank decides for itself when to stop, so all need the same bits, which a reduction does not
  /// promise.
  std::vector<SampleVector> add_up(std::vector<SampleVector> vectors) {
    if (ranks_.size() == 1) return vectors;
    std::vector<double> all;
    all.reserve(vectors.size() * samples_);
    for (const SampleVector& vector : vectors) all.insert(all.end(), vector.begin(), vector.end());
    ranks_.reduce(std::span(all), Reduction::sum);
    ranks_.broadcast(0, std::as_writable_bytes(std::span(all)));
    for (Index lane = 0; lane < std::ssize(vectors); ++lane)
      std::copy_n(&all[lane * samples_], samples_, vectors[lane].begin());
    return vectors;
  }

  /// A row's error grows with its sample's missing calls, and with its weight in the components.
  [[nodiscard]] SampleVector chances_for(const LeadingPairs& pairs) const {
    const auto samples = static_cast<double>(samples_);
    const double usually_missing = std::accumulate(missing_.begin(), missing_.end(), 0.0) / samples;
    SampleVector chances(samples_);
    for (Index sample = 0; sample < samples_; ++sample) {
      double weight = static_cast<double>(pairs.scores.size()) / samples;
      for (const SampleVector& score : pairs.scores) weight += score[sample] * score[sample];
      chances[sample] = weight * (missing_[sample] + usually_missing);
    }
    return chances;
  }

  /// These rows of E.
  std::vector<SampleVector> errors_in(const std::vector<Index>& rows) {
    const auto sum_products = [&](bool of_values) {
      return add_up(calls_.sum_terms(std::ssize(rows), [&](const StandardizedCalls::Variant& variant) {
        StandardizedCalls::Term term{of_values ? variant.values : one_if_called, {}};
        for (Index lane = 0; lane < std::ssize(rows); ++lane)
          term.entries.set(lane, term.values[static_cast<int>(get_call(variant.calls, rows[lane]))]);
        return term;
      }));
    };
    std::vector<SampleVector> errors = sum_products(true);
    const std::vector<SampleVector> shared = sum_products(false);
    run_host_tasks("komet::pca::errors", std::ssize(rows), [&](Index lane, int /*worker*/) {
      const Index row = rows[lane];
      for (Index sample = 0; sample < samples_; ++sample) {
        if (shared[lane][sample] == 0) refuse_unshared(names_, std::min(row, sample), std::max(row, sample));
        errors[lane][sample] *= 1 / shared[lane][sample] - scales_[row] * scales_[sample];
      }
      errors[lane][row] = 0;
    });
    return errors;
  }

  StandardizedCalls& calls_;
  Ranks& ranks_;
  const std::vector<std::string>& names_;
  Index samples_;
  SampleVector missing_;  ///< As a share of the variants.
  SampleVector scales_;
  SampleVector diagonal_;  ///< What makes it exact.
  double trace_ = 0;
};

std::vector<Index> own_variants(const std::vector<bool>& chosen, Range own) {
  std::vector<Index> variants;
  variants.reserve(own.size());
  for (Index variant = 0, passed = 0; passed < own.end; ++variant) {
    if (!chosen.empty() && !chosen[variant]) continue;
    if (passed++ >= own.begin) variants.push_back(variant);
  }
  return variants;
}

/// What is left of the memory, beside the vectors and a few numbers for each variant.
Index memory_for_calls(Index samples, Index variants, const PcaSettings& settings) {
  const Index vectors = lanczos_vectors(settings.components) + 6 * StandardizedCalls::width;
  const Index others = 8 * vectors * samples + 32 * variants;
  const Index least = others + StandardizedCalls::least_memory(samples);
  if (least > *settings.memory) {
    throw Error(fmt::format(
        "streaming {} of {} samples needs {} of memory on each rank, and has {}; give more --memory, fewer "
        "--components, or fewer ranks a node",
        counted(settings.components, "component"), count_text(samples), size_text(static_cast<double>(least)),
        size_text(static_cast<double>(*settings.memory))));
  }
  return *settings.memory - others;
}

}  // namespace

PrincipalComponents streamed_components_of(const CallSource& source, const PcaSettings& settings,
                                           std::optional<Index> patience) {
  Ranks& ranks = settings.communicator.ranks();
  const Index samples = source.sample_count();
  const Index variants = source.vector_count() - std::ranges::count(settings.variants, false);
  const std::vector<Index> own =
      own_variants(settings.variants, share_of({0, variants}, ranks.size(), ranks.rank()));
  const Index expected = patience.value_or(usual_passes(settings.components));
  Index passes = 0;
  StandardizedCalls calls(source, own, settings.founders,
                          memory_for_calls(samples, divide_up(variants, ranks.size()), settings), [&] {
                            ranks.poll();
                            if (settings.progress) settings.progress(passes, std::max(expected, passes + 1));
                          });
  ScaledRelationships matrix(calls, variants, settings);
  const auto multiply = [&](std::span<const SampleVector> vectors) {
    ++passes;
    return matrix.multiply(vectors);
  };
  LeadingPairs pairs =
      leading_eigenpairs({samples, StandardizedCalls::width, multiply}, settings.components, patience);

  PrincipalComponents components{pairs.values, {}, matrix.trace(), PcaMethod::streamed};
  const std::vector<double> departures = matrix.departures(pairs);
  components.passes = calls.passes();
  for (std::size_t pair = 0; pair < pairs.values.size(); ++pair) {
    const double residual = pairs.residuals[pair];
    components.accuracy.push_back(
        {residual, departures[pair], residual <= component_tolerance, pairs.stand_clear[pair]});
    // Adding zero turns -0 into 0.
    for (const double entry : std::exchange(pairs.scores[pair], {})) {
      if (ranks.rank() == 0) components.scores.push_back(entry + 0.0);
    }
  }
  return components;
}

}  // namespace komet::detail
