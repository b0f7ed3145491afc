#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include <komet/core/block_source.hpp>

namespace komet::detail {

/// The vectors of several sources with the same samples, one source after another.
template <VectorElement Element>
class JoinedSource final : public BlockSource<Element> {
 public:
  using Part = std::shared_ptr<const BlockSource<Element>>;

  explicit JoinedSource(std::vector<Part> parts) : parts_(std::move(parts)) {
    std::vector<Part> wholes(parts_.size());
    std::ranges::transform(parts_, wholes.begin(),
                           [](const Part& part) { return Part(part, &part->unfiltered()); });
    if (wholes != parts_) unfiltered_ = std::make_unique<JoinedSource>(std::move(wholes));
  }

  [[nodiscard]] Index vector_count() const override { return part_starts().back(); }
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

  [[nodiscard]] const BlockSource<Element>& unfiltered() const override {
    return unfiltered_ ? *unfiltered_ : *this;
  }

 private:
  /// Each part's first vector, and then the count of all. Not before they are needed: a part may have to
  /// parse its file to count them.
  const std::vector<Index>& part_starts() const {
    const std::scoped_lock lock(mutex_);
    while (starts_.size() <= parts_.size())
      starts_.push_back(starts_.back() + parts_[starts_.size() - 1]->vector_count());
    return starts_;
  }

  /// Calls `fill(part, own, into)` for each part that has some of `vectors`, with its own numbers for them.
  template <class Fill>
  void deal_out(Range vectors, Index length, std::span<Element> block, const Fill& fill) const {
    const std::vector<Index>& starts = part_starts();
    Index part = std::ranges::upper_bound(starts, vectors.begin) - starts.begin() - 1;
    for (; part < std::ssize(parts_) && starts[part] < vectors.end; ++part) {
      const Range some = overlap_of(vectors, {starts[part], starts[part + 1]});
      if (some.size() == 0) continue;
      fill(*parts_[part], Range{some.begin - starts[part], some.end - starts[part]},
           block.subspan((some.begin - vectors.begin) * length, some.size() * length));
    }
  }

  std::vector<Part> parts_;
  std::unique_ptr<JoinedSource> unfiltered_;  ///< Null unless a reader has left vectors out.
  mutable std::mutex mutex_;
  mutable std::vector<Index> starts_{0};
};

}  // namespace komet::detail
