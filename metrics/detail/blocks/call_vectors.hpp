#pragma once

#include <memory>
#include <span>

#include <komet/metrics/detail/blocks/block_order.hpp>
#include <komet/metrics/detail/kernels/kept_forms.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>

namespace komet::detail {

/// Some consecutive vectors of a block of calls, in the execution space's memory.
struct CallSlice {
  const Index* numbers = nullptr;  ///< In the source.
  MatrixRef<const CallWord> calls;
  KeptForms* kept = nullptr;  ///< In the host's memory.

  [[nodiscard]] CallProduct::Operand operand(Plane plane) const { return {calls, plane, kept}; }
};

/// What every block of calls holds: the calls themselves, their order, and a kernel's forms of them.
class CallVectors {
 public:
  /// Only allocates, for vectors of `length` words.
  CallVectors(const ExecutionSpace& space, const JobFacts& job, Range vectors, Index length);

  static Index bytes_per_vector(const JobFacts& job, Index length);

  /// The host's memory to load these of the source's vectors into.
  std::span<CallWord> stage(Range vectors, Uploader& uploader);

  [[nodiscard]] BlockOrder& order() { return order_; }
  [[nodiscard]] const BlockOrder& order() const { return order_; }

  /// Once the order is settled: uploads all that is staged, and puts the vectors in that order.
  void finish(Uploader& uploader);

  [[nodiscard]] CallSlice slice(Range positions) const;

 private:
  [[nodiscard]] MatrixRef<CallWord> matrix() const { return {calls_.get(), order_.size(), length_, length_}; }

  Index first_;
  Index length_;
  BlockOrder order_;
  std::shared_ptr<CallWord> calls_;
  std::unique_ptr<KeptForms> kept_;
};

}  // namespace komet::detail
