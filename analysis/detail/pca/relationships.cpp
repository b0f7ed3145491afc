#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <fmt/format.h>

#include <komet/analysis/detail/pca/matrices.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/error.hpp>
#include <komet/eigen/detail/dealt_matrix.hpp>
#include <komet/eigen/detail/solve.hpp>
#include <komet/io/detail/prepare/genotype_counts.hpp>

namespace komet::detail {
namespace {

using eigen::Dense;

/// The sums over some variants that the matrix is made from.
class RelationshipSums {
 public:
  RelationshipSums(const eigen::Device& device, Index samples, const std::vector<bool>& founders)
      : samples_(samples),
        device_(device),
        block_size_(device_.is_card() ? 2048 : 256),
        sums_(device_, alone_.ranks(), samples, blocking_for(device_).tile),
        on_host_(eigen::host_matrix<double>(samples, block_size_)),
        block_(device_.is_card() ? device_.matrix<double>("komet::pca::block", samples, block_size_)
                                 : on_host_),
        founders_(vector_length<CallWord>(samples)),
        uncalled_(block_size_) {
    for (const Range tile : sums_.deal.tiles()) device_.clear(sums_.below(tile.begin, tile));
    for (Index sample = 0; sample < samples; ++sample) {
      if (founders.empty() || founders[sample]) set_call(founders_.data(), sample, Call::middle);
    }
  }

  [[nodiscard]] Index block_size() const { return block_size_; }

  /// At most `block_size` variants.
  void add(const std::vector<std::span<const CallWord>>& variants) {
    const Range all{0, std::ssize(variants)};
    for_each_on_host("komet::pca::standardize", all.end, [&](Index variant) {
      standardize(variants[variant], on_host_.column(variant), uncalled_[variant]);
    });
    const Dense<double> block = block_.column_slice(all);
    if (device_.is_card()) device_.transfer(on_host_.column_slice(all), block);
    sums_.update(0, 1, block, block);
    count_uncalled(variants);
    variants_ += all.end;
  }

  /// Collective.
  Triangle<double> means(Ranks& ranks, const std::vector<std::string>& names) {
    Triangle<double> matrix(samples_);
    for (Index column = 0; column < samples_; ++column) {
      const Dense<double> sums = sums_.below(column, {column, column + 1});
      device_.transfer(sums, Dense<double>{matrix.column(column).data(), sums.rows, 1, sums.rows});
    }
    ranks.reduce(std::span(matrix.entries), Reduction::sum);
    const Index variants = ranks.reduced(variants_, Reduction::sum);
    if (ranks.reduced(both_uncalled_.order, Reduction::most) > 0) {
      if (both_uncalled_.order == 0) both_uncalled_ = Triangle<std::int32_t>(samples_);
      ranks.reduce(std::span(both_uncalled_.entries), Reduction::sum);
      divide_by_called(matrix, variants, names);
    } else {
      for (double& entry : matrix.entries) entry /= static_cast<double>(variants);
    }
    return matrix;
  }

 private:
  /// (g - 2p) / sqrt(2p (1 - p)). A missing call gives 0, as does a variant that does not vary among the
  /// founders.
  void standardize(std::span<const CallWord> calls, double* values,
                   std::vector<std::int32_t>& uncalled) const {
    const GenotypeCounts counts = count_genotypes(calls, founders_);
    const double mean = counts.called() == 0 ? 1
                                             : static_cast<double>(counts.middle + 2 * counts.high) /
                                                   static_cast<double>(counts.called());
    const double variance = mean * (1 - mean / 2);
    const double weight = variance > 0 ? 1 / std::sqrt(variance) : 0;
    const std::array<double, 4> of_call{-mean * weight, (1 - mean) * weight, 0, (2 - mean) * weight};
    uncalled.clear();
    for (std::int32_t sample = 0; sample < samples_; ++sample) {
      const Call call = get_call(calls.data(), sample);
      values[sample] = of_call[static_cast<int>(call)];
      if (call == Call::missing) uncalled.push_back(sample);
    }
  }

  /// Missing calls are few, so walking their lists beats a second product.
  void count_uncalled(const std::vector<std::span<const CallWord>>& variants) {
    std::vector<Index> incomplete;
    for (Index variant = 0; variant < std::ssize(variants); ++variant) {
      if (!uncalled_[variant].empty()) incomplete.push_back(variant);
    }
    if (incomplete.empty()) return;
    if (both_uncalled_.order == 0) both_uncalled_ = Triangle<std::int32_t>(samples_);
    for_each_on_host("komet::pca::uncalled", samples_, [&](Index sample) {
      const std::span<std::int32_t> counts = both_uncalled_.column(sample);
      for (const Index variant : incomplete) {
        if (get_call(variants[variant].data(), sample) != Call::missing) continue;
        const std::vector<std::int32_t>& others = uncalled_[variant];
        for (auto other = others.rbegin(); other != others.rend() && *other >= sample; ++other) {
          ++counts[*other - sample];
        }
      }
    });
  }

  void divide_by_called(Triangle<double>& matrix, Index variants, const std::vector<std::string>& names) {
    std::vector<Index> uncalled(samples_);
    for (Index sample = 0; sample < samples_; ++sample) uncalled[sample] = both_uncalled_.column(sample)[0];
    for_each_on_host("komet::pca::means", samples_, [&](Index first) {
      const std::span<double> sums = matrix.column(first);
      const std::span<std::int32_t> both = both_uncalled_.column(first);
      for (Index second = first; second < samples_; ++second) {
        const Index called = variants - uncalled[first] - uncalled[second] + both[second - first];
        if (called == 0) refuse_unshared(names, first, second);
        sums[second - first] /= static_cast<double>(called);
      }
    });
  }

  Index samples_;
  eigen::Device device_;
  Index block_size_;
  Communicator alone_;  ///< Ranks divide the variants, so each has sums for all the columns.
  eigen::DealtMatrix<double> sums_;
  eigen::Stored<double> on_host_;
  eigen::Stored<double> block_;
  std::vector<CallWord> founders_;
  std::vector<std::vector<std::int32_t>> uncalled_;  ///< The samples, for each variant of the block.
  Triangle<std::int32_t> both_uncalled_;             ///< Empty until a call is missing.
  Index variants_ = 0;
};

}  // namespace

void refuse_unshared(const std::vector<std::string>& names, Index first, Index second) {
  throw Error(
      fmt::format("no variant is called in both of the samples {} and {}; drop the emptier one, "
                  "as --mind 0.1 would",
                  name_or_number(names, first), name_or_number(names, second)));
}

Triangle<double> relationship_matrix(const eigen::Device& device, const CallSource& source,
                                     const PcaSettings& settings) {
  Ranks& ranks = settings.communicator.ranks();
  RelationshipSums sums(device, source.sample_count(), settings.founders);
  const Index length = vector_length<CallWord>(source.sample_count());
  const Range own = share_of({0, source.vector_count()}, ranks.size(), ranks.rank());
  std::vector<CallWord> words;
  for (Index block = 0; block < divide_up(own.size(), sums.block_size()); ++block) {
    const Range variants = piece_of(own, sums.block_size(), block);
    words.resize(variants.size() * length);
    source.read(variants, words);
    std::vector<std::span<const CallWord>> chosen;
    for (Index variant = variants.begin; variant < variants.end; ++variant) {
      if (!settings.variants.empty() && !settings.variants[variant]) continue;
      chosen.emplace_back(&words[(variant - variants.begin) * length], length);
    }
    sums.add(chosen);
    ranks.poll();
    if (settings.progress) settings.progress(variants.end - own.begin, own.size());
  }
  return sums.means(ranks, settings.names);
}

}  // namespace komet::detail
