#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include <komet/core/block_source.hpp>

namespace komet::detail {

/// A source that is opened only when its vectors are asked for.
template <VectorElement Element>
class DeferredSource final : public BlockSource<Element> {
 public:
  using Open = std::function<std::unique_ptr<BlockSource<Element>>()>;

  DeferredSource(Index samples, Open open) : samples_(samples), open_(std::move(open)) {}

  [[nodiscard]] Index vector_count() const override { return opened().vector_count(); }
  [[nodiscard]] Index sample_count() const override { return samples_; }

  void read(Range vectors, std::span<Element> block) const override { opened().read(vectors, block); }
  void read_part(Range vectors, Range elements, std::span<Element> block) const override {
    opened().read_part(vectors, elements, block);
  }

 private:
  const BlockSource<Element>& opened() const {
    const std::scoped_lock lock(mutex_);
    if (!source_) source_ = open_();
    return *source_;
  }

  Index samples_;
  Open open_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<BlockSource<Element>> source_;
};

}  // namespace komet::detail
