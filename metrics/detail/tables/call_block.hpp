#pragma once

#include <algorithm>
#include <memory>

#include <komet/comm/detail/exchange.hpp>
#include <komet/metrics/detail/blocks/block_envelopes.hpp>
#include <komet/metrics/detail/blocks/block_order.hpp>
#include <komet/metrics/detail/blocks/checkpoints.hpp>
#include <komet/metrics/detail/blocks/job_facts.hpp>
#include <komet/metrics/detail/kernels/kept_forms.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>
#include <komet/metrics/detail/tables/bounds.hpp>
#include <komet/metrics/detail/tables/screen.hpp>
#include <komet/metrics/detail/tables/stratum_terms.hpp>

namespace komet::detail {

/// Some consecutive vectors of a `CallBlock`, in the execution space's memory.
struct CallStrip {
  const Index* numbers = nullptr;  ///< In the source.
  MatrixRef<const CallWord> calls;
  const VectorSums* sums = nullptr;
  ScreenTerms terms;
  KeptForms* kept = nullptr;  ///< In the host's memory.
  StratumTerms strata{};      ///< Only if pairs are kept by their score.

  [[nodiscard]] CallProduct::Operand operand(Plane plane) const { return {calls, plane, kept}; }
};

/// Vectors of calls, with the sums of each. `HeldBlocks` and `BlockOrder` explain its life and its positions.
class CallBlock {
 public:
  /// Only allocates.
  CallBlock(const ExecutionSpace& space, const JobFacts& job, Range vectors, const TableMetric& metric);

  static Checkpoints checkpoints(const JobFacts& job) {
    const Index grain = std::max<Index>(job.step_words, 3);
    return {job.length, grain, std::max<Index>(Checkpoints::most * grain, 32), job.may_stop_part_way()};
  }
  static Index bytes_per_vector(const JobFacts& job, const TableMetric& metric);
  static Summaries::Rule summary_rule(const JobFacts& job);

  void load(Range vectors, Exchange& exchange, Uploader& uploader);
  void finish(Ranks& fields, Uploader& uploader);

  [[nodiscard]] const BlockOrder& order() const { return order_; }
  [[nodiscard]] CallStrip strip(Range positions) const;
  [[nodiscard]] CallEnvelope envelope(Index position) const;
  [[nodiscard]] EnvelopeTree<CallEnvelope> envelopes() const { return envelopes_.tree(); }

  [[nodiscard]] Index most_missing() const { return most_missing_; }
  /// A neutral call is present and yet has no weight.
  [[nodiscard]] bool has_neutral() const { return has_neutral_; }
  [[nodiscard]] bool is_mostly_weighted() const { return weightless_ <= vectors_.size() * job_.samples / 16; }
  [[nodiscard]] bool is_all_weighted() const { return weightless_ == 0; }

 private:
  /// A vector's summary has a count of each kind for each checkpoint, from the one before it to the end. The
  /// counts by stratum follow.
  enum Kind : std::uint8_t { lows, highs, present, kinds };

  static Index summary_length(const JobFacts& job) {
    return Index{checkpoints(job).count} * kinds + job.stratum_count * counts_per_stratum;
  }

  [[nodiscard]] const std::int32_t* counts(Index loaded, int after_stop = 0) const {
    return &counts_[loaded * summary_length_ + Index{after_stop} * kinds];
  }
  [[nodiscard]] VectorSums sums_of(Index loaded) const;
  void stage_terms(Uploader& uploader);
  void stage_strata(Uploader& uploader);

  const JobFacts& job_;
  Range vectors_;
  TableMetric metric_;
  Checkpoints checkpoints_;
  Index summary_length_;
  BlockOrder order_;
  BlockEnvelopes<CallEnvelope> envelopes_;
  std::unique_ptr<std::int32_t[]> counts_;
  DeviceArray<CallWord> calls_;
  DeviceArray<VectorSums> sums_;
  DeviceArray<float> terms_;
  DeviceArray<float> stratum_terms_;
  std::unique_ptr<KeptForms> kept_;
  Index most_missing_ = 0;
  Index weightless_ = 0;
  bool has_neutral_ = false;
};

}  // namespace komet::detail
