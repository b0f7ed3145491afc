#pragma once

#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <komet/core/block_source.hpp>

namespace komet::detail {

/// The samples that a pair or triple must share by default.
constexpr Index half_of(Index samples) { return greater<Index>(samples / 2, 1); }

/// Another source's vectors, with what the reader knows of them.
template <VectorElement Element>
class DescribedSource final : public BlockSource<Element> {
 public:
  using Depths = std::function<std::vector<double>()>;

  DescribedSource(std::shared_ptr<const BlockSource<Element>> source, CallTraits traits, Depths depths = {})
      : source_(std::move(source)), traits_(std::move(traits)), depths_(std::move(depths)) {}

  [[nodiscard]] Index vector_count() const override { return source_->vector_count(); }
  [[nodiscard]] Index sample_count() const override { return source_->sample_count(); }

  void read(Range vectors, std::span<Element> block) const override { source_->read(vectors, block); }
  void read_part(Range vectors, Range elements, std::span<Element> block) const override {
    source_->read_part(vectors, elements, block);
  }

  [[nodiscard]] CallTraits traits() const override { return traits_; }
  [[nodiscard]] std::vector<double> depths() const override {
    return depths_ ? depths_() : std::vector<double>();
  }

 private:
  std::shared_ptr<const BlockSource<Element>> source_;
  CallTraits traits_;
  Depths depths_;
};

}  // namespace komet::detail
