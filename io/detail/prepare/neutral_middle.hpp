#pragma once

#include <memory>
#include <span>
#include <utility>

#include <komet/core/block_source.hpp>

namespace komet::detail {

/// For files that write what is neither low nor high as missing: reads every missing call as a middle one.
class NeutralMiddle final : public CallSource {
 public:
  explicit NeutralMiddle(std::unique_ptr<CallSource> source) : source_(std::move(source)) {}

  [[nodiscard]] Index vector_count() const override { return source_->vector_count(); }
  [[nodiscard]] Index sample_count() const override { return source_->sample_count(); }

  void read(Range vectors, std::span<CallWord> block) const override {
    source_->read(vectors, block);
    const Index words = vector_length<CallWord>(sample_count());
    for (Index vector = 0; vector < vectors.size(); ++vector) {
      CallWord* const calls = &block[vector * words];
      for (Index sample = 0; sample < sample_count(); ++sample) {
        if (get_call(calls, sample) == Call::missing) set_call(calls, sample, Call::middle);
      }
    }
  }

 private:
  std::unique_ptr<CallSource> source_;
};

}  // namespace komet::detail
