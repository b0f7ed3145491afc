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
  using Shared = std::shared_ptr<const BlockSource<Element>>;
  using Depths = std::function<std::vector<double>()>;

  DescribedSource(Shared source, CallTraits traits, Depths depths = {}, Shared unfiltered = {})
      : source_(std::move(source)),
        traits_(std::move(traits)),
        depths_(std::move(depths)),
        unfiltered_(std::move(unfiltered)) {}

  [[nodiscard]] Index vector_count() const override { return source_->vector_count(); }
  [[nodiscard]] Index sample_count() const override { return source_->sample_count(); }

  void read(Range vectors, std::span<Element> block) const override { source_->read(vectors, block); }
  void read_part(Range vectors, Range elements, std::span<Element> block) const override {
    source_->read_part(vectors, elements, block);
  }
  void read_listed(std::span<const Index> numbers, std::span<Element> block) const override {
    source_->read_listed(numbers, block);
  }

  [[nodiscard]] CallTraits traits() const override { return traits_; }
  [[nodiscard]] std::vector<double> depths() const override {
    return depths_ ? depths_() : std::vector<double>();
  }
  [[nodiscard]] const BlockSource<Element>& unfiltered() const override {
    return unfiltered_ ? *unfiltered_ : source_->unfiltered();
  }

 private:
  Shared source_;
  CallTraits traits_;
  Depths depths_;
  Shared unfiltered_;
};

}  // namespace komet::detail
