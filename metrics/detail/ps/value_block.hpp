#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <komet/comm/detail/exchange.hpp>
#include <komet/metrics/detail/blocks/block_envelopes.hpp>
#include <komet/metrics/detail/blocks/block_order.hpp>
#include <komet/metrics/detail/blocks/job_facts.hpp>
#include <komet/metrics/detail/kernels/checkpoints.hpp>
#include <komet/metrics/detail/ps/bounds.hpp>

namespace komet::detail {

/// Some consecutive vectors of a `ValueBlock`, in the execution space's memory.
template <class Real>
struct ValueStrip {
  const Index* numbers = nullptr;  ///< In the source.
  MatrixRef<const Real> values;
  MatrixRef<const float> rounded;  ///< What the kernels multiply, in either precision.
  const ValueSums* sums = nullptr;
  /// Row 0 has the sums in float, lowered where they are outside the bounds of a float product. Each later
  /// row has the sums of what follows that checkpoint.
  MatrixRef<const float> terms;
};

/// Vectors of real values, checked, with the sums of each. `HeldBlocks` and `BlockOrder` explain its life and
/// its positions.
template <class Real>
class ValueBlock {
 public:
  /// Only allocates.
  ValueBlock(const ExecutionSpace& space, const JobFacts& job, Range vectors);

  static Checkpoints checkpoints(const JobFacts& job) {
    return {job.length, 32, 256, job.may_stop_part_way()};
  }
  static Index bytes_per_vector(const JobFacts& job);
  static Summaries::Rule summary_rule(const JobFacts& job);

  void load(Range vectors, Exchange& exchange, Uploader& uploader);
  void finish(Ranks& fields, Uploader& uploader);

  [[nodiscard]] const BlockOrder& order() const { return order_; }
  [[nodiscard]] ValueStrip<Real> strip(Range positions) const;
  [[nodiscard]] ValueEnvelope envelope(Index position) const {
    const double sum = totals(order_.loaded_at(position))[0];
    return {sum, sum};
  }
  [[nodiscard]] EnvelopeTree<ValueEnvelope> envelopes() const { return envelopes_.tree(); }

  /// Whether any of these vectors holds small counts, not all zero.
  [[nodiscard]] bool has_counts(Range positions) const {
    return counts_before_[positions.end] > counts_before_[positions.begin];
  }
  /// How many hold anything else, not all zero.
  [[nodiscard]] Index others_than_counts(Range positions) const;

 private:
  static constexpr bool is_single = std::is_same_v<Real, float>;

  /// A vector's summary: its sum; the sum after each checkpoint but the last; and above 0 unless it holds
  /// small counts.
  [[nodiscard]] const double* totals(Index loaded) const {
    return &totals_[loaded * (checkpoints_.count + 1)];
  }

  [[nodiscard]] ValueSums sums_at(Index position) const;

  template <class T>
  [[nodiscard]] MatrixRef<T> matrix(const std::shared_ptr<T>& array) const {
    return {array.get(), vectors_.size(), job_.length, job_.length};
  }

  ExecutionSpace space_;
  const JobFacts& job_;
  Range vectors_;
  Checkpoints checkpoints_;
  BlockOrder order_;
  BlockEnvelopes<ValueEnvelope> envelopes_;
  std::unique_ptr<double[]> totals_;
  /// For each position, how many vectors before it hold small counts, not all zero.
  std::vector<std::uint32_t> counts_before_;
  std::shared_ptr<Real> values_;
  std::shared_ptr<float> rounded_;  ///< Empty in single precision.
  DeviceArray<ValueSums> sums_;
  DeviceArray<float> terms_;
};

extern template class ValueBlock<float>;
extern template class ValueBlock<double>;

}  // namespace komet::detail
