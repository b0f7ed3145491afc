#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <komet/core/block_source.hpp>

namespace komet::detail {

/// The vectors of several sources with the same samples, one source after another.
template <VectorElement Element>
class JoinedSource final : public BlockSource<Element> {
 public:
  void append(std::unique_ptr<BlockSource<Element>> part) {
    starts_.push_back(starts_.back() + part->vector_count());
    parts_.push_back(std::move(part));
  }

  [[nodiscard]] Index vector_count() const override { return starts_.back(); }
  [[nodiscard]] Index sample_count() const override { return parts_.front()->sample_count(); }

  void read(Range vectors, std::span<Element> block) const override {
    deal_out(
        vectors, vector_length<Element>(sample_count()), block,
        [](const BlockSource<Element>& part, Range own, std::span<Element> into) { part.read(own, into); });
  }

  void read_part(Range vectors, Range elements, std::span<Element> block) const override {
    deal_out(vectors, elements.size(), block,
             [&](const BlockSource<Element>& part, Range own, std::span<Element> into) {
               // A source's `read_part` may go by way of a copy.
               if (elements.size() == vector_length<Element>(sample_count())) return part.read(own, into);
               part.read_part(own, elements, into);
             });
  }

 private:
  /// Calls `fill(part, own, into)` for each part that has some of `vectors`, with its own numbers for them.
  template <class Fill>
  void deal_out(Range vectors, Index length, std::span<Element> block, const Fill& fill) const {
    Index part = std::ranges::upper_bound(starts_, vectors.begin) - starts_.begin() - 1;
    for (; part < std::ssize(parts_) && starts_[part] < vectors.end; ++part) {
      const Range some = overlap_of(vectors, {starts_[part], starts_[part + 1]});
      if (some.size() == 0) continue;
      fill(*parts_[part], Range{some.begin - starts_[part], some.end - starts_[part]},
           block.subspan((some.begin - vectors.begin) * length, some.size() * length));
    }
  }

  std::vector<std::unique_ptr<BlockSource<Element>>> parts_;
  std::vector<Index> starts_{0};  ///< Each part's first vector, and then the count of all.
};

}  // namespace komet::detail
