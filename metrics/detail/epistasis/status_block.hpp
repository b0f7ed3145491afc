#pragma once

#include <cstdint>
#include <vector>

#include <komet/comm/detail/exchange.hpp>
#include <komet/metrics/detail/blocks/block_envelopes.hpp>
#include <komet/metrics/detail/blocks/call_counts.hpp>
#include <komet/metrics/detail/blocks/call_vectors.hpp>
#include <komet/metrics/detail/epistasis/sample_split.hpp>

namespace komet::detail {

struct StatusStrip : CallSlice {
  /// A row for each `CallCount` of the controls, and then of the cases.
  MatrixRef<const std::int32_t> counts;
  /// A row for each genotype: its odds of being a case, over the root of those of all the samples.
  MatrixRef<const float> odds;

  [[nodiscard]] constexpr std::int32_t count(int group, int kind, Index vector) const {
    return counts(group * CallCount::kinds + kind, vector);
  }
};

/// Variants whose calls are split by status. `HeldBlocks` and `BlockOrder` explain its life and its
/// positions.
class StatusBlock {
 public:
  /// Only a window or two sets rule out pairs.
  struct NoEnvelope {
    constexpr void add(const NoEnvelope& /*other*/) {}
  };

  /// Only allocates. `split` is of this rank's samples, of which so many on all ranks have a status.
  StatusBlock(const ExecutionSpace& space, const JobFacts& job, Range vectors, const SampleSplit& split,
              Index samples);

  static Index bytes_per_vector(const JobFacts& job, const SampleSplit& split);
  static Summaries::Rule summary_rule(const JobFacts& job, std::span<const Status> own_status);

  void load(Range vectors, Exchange& exchange, Uploader& uploader);
  void finish(Ranks& fields, Uploader& uploader);

  [[nodiscard]] StatusStrip strip(Range positions) const;
  [[nodiscard]] static NoEnvelope envelope(Index /*position*/) { return {}; }
  [[nodiscard]] EnvelopeTree<NoEnvelope> envelopes() const { return envelopes_.tree(); }
  [[nodiscard]] bool is_complete() const { return is_complete_; }

 private:
  static constexpr Index summary_length = Index{status_groups} * CallCount::kinds;

  void stage_terms(Uploader& uploader);

  Range vectors_;
  Index source_length_;
  const SampleSplit& split_;
  Index samples_;
  CallVectors calls_;
  BlockEnvelopes<NoEnvelope> envelopes_;
  std::vector<std::int32_t> summaries_;
  DeviceArray<std::int32_t> counts_;
  DeviceArray<float> odds_;
  bool is_complete_ = true;
};

}  // namespace komet::detail
