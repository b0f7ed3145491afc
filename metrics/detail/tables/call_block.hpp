#pragma once

#include <memory>

#include <komet/comm/detail/exchange.hpp>
#include <komet/metrics/detail/blocks/block_envelopes.hpp>
#include <komet/metrics/detail/blocks/call_counts.hpp>
#include <komet/metrics/detail/blocks/call_vectors.hpp>
#include <komet/metrics/detail/tables/bounds.hpp>
#include <komet/metrics/detail/tables/screen.hpp>
#include <komet/metrics/detail/tables/stratum_terms.hpp>

namespace komet::detail {

/// Some consecutive vectors of a `CallBlock`, in the execution space's memory.
struct CallStrip : CallSlice {
  const VectorSums* sums = nullptr;
  ScreenTerms terms;
  StratumTerms strata{};  ///< Only if pairs are kept by their score.
};

/// Vectors of calls, with the sums of each. `HeldBlocks` and `BlockOrder` explain its life and its positions.
class CallBlock {
 public:
  /// Only allocates.
  CallBlock(const ExecutionSpace& space, const JobFacts& job, Range vectors, const TableMetric& metric);

  static Index bytes_per_vector(const JobFacts& job, const TableMetric& metric);
  static Summaries::Rule summary_rule(const JobFacts& job);

  void load(Range vectors, Exchange& exchange, Uploader& uploader);
  void finish(Ranks& fields, Uploader& uploader);

  [[nodiscard]] const BlockOrder& order() const { return calls_.order(); }
  [[nodiscard]] CallStrip strip(Range positions) const;
  [[nodiscard]] CallEnvelope envelope(Index position) const;
  [[nodiscard]] EnvelopeTree<CallEnvelope> envelopes() const { return envelopes_.tree(); }

  [[nodiscard]] Index most_missing() const { return most_missing_; }
  /// A neutral call is present and yet has no weight.
  [[nodiscard]] bool has_neutral() const { return has_neutral_; }
  [[nodiscard]] bool is_mostly_weighted() const { return weightless_ <= vectors_.size() * job_.samples / 16; }
  [[nodiscard]] bool is_all_weighted() const { return weightless_ == 0; }

 private:
  /// The counts by stratum follow those by checkpoint.
  static Index summary_length(const JobFacts& job) {
    return Index{call_checkpoints(job).count} * CallCount::kinds + job.stratum_count * counts_per_stratum;
  }

  [[nodiscard]] const std::int32_t* counts(Index loaded, int after_stop = 0) const {
    return &counts_[loaded * summary_length_ + Index{after_stop} * CallCount::kinds];
  }
  [[nodiscard]] VectorSums sums_of(Index loaded) const;
  void stage_terms(Uploader& uploader);
  void stage_strata(Uploader& uploader);

  const JobFacts& job_;
  Range vectors_;
  TableMetric metric_;
  Checkpoints checkpoints_;
  Index summary_length_;
  CallVectors calls_;
  BlockEnvelopes<CallEnvelope> envelopes_;
  std::unique_ptr<std::int32_t[]> counts_;
  DeviceArray<VectorSums> sums_;
  DeviceArray<float> terms_;
  DeviceArray<float> stratum_terms_;
  Index most_missing_ = 0;
  Index weightless_ = 0;
  bool has_neutral_ = false;
};

}  // namespace komet::detail
