#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/io/detail/prepare/scan.hpp>

namespace komet::detail {

/// Makes calls of another source's values, one vector at a time. Each worker has its own copy of `Caller`,
/// which may therefore keep scratch space.
template <class Real, std::invocable<std::span<const Real>, std::span<CallWord>> Caller>
class CallingSource final : public CallSource {
 public:
  /// Values are many times larger than their calls, so a block is read in batches of a part of `memory`.
  CallingSource(std::unique_ptr<BlockSource<Real>> values, Caller caller, Index memory)
      : values_(std::move(values)), caller_(std::move(caller)), memory_(memory) {}

  [[nodiscard]] Index vector_count() const override { return values_->vector_count(); }
  [[nodiscard]] Index sample_count() const override { return values_->sample_count(); }

  void read(Range vectors, std::span<CallWord> block) const override {
    const Index length = vector_length<CallWord>(sample_count());
    std::vector<Caller> callers(host_worker_count(), caller_);
    for_each_vector(*values_, vectors, memory_, [&](Index vector, std::span<const Real> values, int worker) {
      callers[worker](values, block.subspan((vector - vectors.begin) * length, length));
    });
  }

 private:
  std::unique_ptr<BlockSource<Real>> values_;
  Caller caller_;
  Index memory_;
};

}  // namespace komet::detail
