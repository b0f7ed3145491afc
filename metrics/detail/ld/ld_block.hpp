#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <komet/comm/detail/exchange.hpp>
#include <komet/metrics/detail/blocks/block_envelopes.hpp>
#include <komet/metrics/detail/blocks/call_counts.hpp>
#include <komet/metrics/detail/blocks/call_vectors.hpp>
#include <komet/metrics/detail/ld/bounds.hpp>
#include <komet/metrics/detail/ld/covariate_basis.hpp>

namespace komet::detail {

/// The rows of `LdStrip::terms`, which a screen reads in float.
struct LdTerm {
  enum Kind : std::uint8_t { mean, missing, spread, explained, count };

  /// `SignLengths` of the samples after each checkpoint but the last.
  static constexpr Index along(int stop) { return count + 2 * (Index{stop} - 1); }
  static constexpr Index across(int stop) { return along(stop) + 1; }
};

struct LdStrip : CallSlice {
  const Moments* moments = nullptr;
  MatrixRef<const double> projections;  ///< A row for each variant, on the `CovariateBasis`.
  MatrixRef<const float> terms;
};

/// Variants, with what LD needs of each. `HeldBlocks` and `BlockOrder` explain its life and its positions.
class LdBlock {
 public:
  /// Only allocates.
  LdBlock(const ExecutionSpace& space, const JobFacts& job, Range vectors, Index covariates);

  static Index bytes_per_vector(const JobFacts& job, Index covariates);
  static Summaries::Rule summary_rule(const JobFacts& job, const Ld& metric);

  void load(Range vectors, Exchange& exchange, Uploader& uploader);
  void finish(Ranks& fields, Uploader& uploader);

  [[nodiscard]] const BlockOrder& order() const { return calls_.order(); }
  [[nodiscard]] LdStrip strip(Range positions) const;
  [[nodiscard]] LdEnvelope envelope(Index position) const;
  [[nodiscard]] EnvelopeTree<LdEnvelope> envelopes() const { return envelopes_.tree(); }
  [[nodiscard]] bool is_complete() const { return is_complete_; }

 private:
  /// A variant's moments, and the square of its projection's length.
  struct Described {
    Moments moments;
    double explained;
  };

  /// The sums of `CovariateBasis::project` follow the counts by checkpoint.
  static Index summary_length(const JobFacts& job, Index covariates) {
    return Index{call_checkpoints(job).count} * CallCount::kinds + 2 * covariates;
  }

  [[nodiscard]] const Index* counts(Index loaded, int after_stop = 0) const {
    return &summaries_[loaded * summary_length_ + Index{after_stop} * CallCount::kinds];
  }
  [[nodiscard]] double projection(Index loaded, double mean, Index covariate) const;
  [[nodiscard]] Described describe(Index loaded) const;
  [[nodiscard]] double sort_key(Index loaded) const;
  void stage_terms(Uploader& uploader);

  Index samples_;
  Range vectors_;
  Index covariates_;
  Checkpoints checkpoints_;
  Index summary_length_;
  CallVectors calls_;
  BlockEnvelopes<LdEnvelope> envelopes_;
  std::unique_ptr<Index[]> summaries_;
  DeviceArray<Moments> moments_;
  DeviceArray<double> projections_;
  DeviceArray<float> terms_;
  bool is_complete_ = true;
};

}  // namespace komet::detail
