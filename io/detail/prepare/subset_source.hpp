#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <komet/io/detail/prepare/scan.hpp>
#include <komet/io/detail/prepare/subset.hpp>
#include <komet/io/detail/read/packed_calls.hpp>

namespace komet::detail {

/// Copies some samples of a vector, of which only `elements()` need be at hand.
class SamplePicker {
 public:
  /// `samples` rise, and an element holds `per_element` of them.
  SamplePicker(std::span<const Index> samples, Index per_element)
      : elements_{samples.front() / per_element, samples.back() / per_element + 1},
        count_(std::ssize(samples)),
        is_unbroken_(samples.back() + 1 == elements_.begin * per_element + count_) {
    if (is_unbroken_) {
      runs_.push_back({0, 0, count_});
      return;
    }
    for (Index to = 0; to < count_; ++to) {
      const Index from = samples[to] - elements_.begin * per_element;
      const bool follows = to > 0 && samples[to] == samples[to - 1] + 1;
      const bool same_words = per_element == 1 || (from % per_element != 0 && to % per_element != 0);
      if (!follows || !same_words) runs_.push_back({from, to, 0});
      ++runs_.back().count;
    }
  }

  /// Those that hold the samples.
  [[nodiscard]] Range elements() const { return elements_; }

  template <std::floating_point Real>
  void operator()(const Real* from, std::span<Real> to) const {
    for (const Run& run : runs_) std::copy_n(from + run.from, run.count, &to[run.to]);
  }

  void operator()(const CallWord* from, std::span<CallWord> to) const {
    if (is_unbroken_) {
      std::ranges::copy(std::span(from, to.size()), to.begin());
    } else {
      gather(from, to);
    }
    pad(to.back(), count_);
  }

 private:
  void gather(const CallWord* from, std::span<CallWord> to) const {
    std::ranges::fill(to, 0);
    for (const Run& run : runs_) {
      const CallWord calls = from[run.from / calls_per_word] >> 2 * (run.from % calls_per_word);
      const CallWord mask = ~CallWord{0} >> 2 * (calls_per_word - run.count);
      to[run.to / calls_per_word] |= (calls & mask) << 2 * (run.to % calls_per_word);
    }
  }

  /// Neighbouring samples. Calls lie in one word on each side.
  struct Run {
    Index from;
    Index to;
    Index count;
  };

  Range elements_;
  Index count_;
  bool is_unbroken_;  ///< They follow one another from the start of an element.
  std::vector<Run> runs_;
};

/// Some of the vectors and samples of another source.
template <VectorElement Element>
class SubsetSource final : public BlockSource<Element> {
 public:
  SubsetSource(std::shared_ptr<const BlockSource<Element>> whole, Subset vectors, const Subset& samples,
               Index memory)
      : whole_(std::move(whole)),
        vectors_(std::move(vectors)),
        samples_(samples.members()),
        memory_(memory) {}

  [[nodiscard]] Index vector_count() const override { return vectors_.size(); }
  [[nodiscard]] Index sample_count() const override { return std::ssize(samples_); }

  void read(Range vectors, std::span<Element> block) const override {
    read_part(vectors, {0, vector_length<Element>(sample_count())}, block);
  }

  void read_part(Range vectors, Range elements, std::span<Element> block) const override {
    if (elements.size() == 0) return;
    const Range samples =
        overlap_of({elements.begin * per_element, elements.end * per_element}, {0, sample_count()});
    const auto picked = std::span(samples_).subspan(samples.begin, samples.size());
    const SamplePicker pick(picked, per_element);
    const Index length = pick.elements().size();
    const Index vector_bytes = length * Index{sizeof(Element)};
    std::unique_ptr<Element[]> buffer;
    Index room = 0;

    for (Range batch{0, vectors.begin}; batch.end < vectors.end;) {
      batch = next_batch({batch.end, vectors.end}, vector_bytes);
      const Range held{vectors_[batch.begin], vectors_[batch.end - 1] + 1};
      const auto place_in_block = [&](Index vector, Index count) {
        return block.subspan((vector - vectors.begin) * elements.size(), count * elements.size());
      };
      if (held.size() == batch.size() && sample_count() == whole_->sample_count()) {
        whole_->read_part(held, elements, place_in_block(batch.begin, batch.size()));
        continue;
      }
      if (room < held.size()) {
        buffer = nullptr;
        room = held.size();
        buffer = std::make_unique_for_overwrite<Element[]>(room * length);
      }
      whole_->read_part(held, pick.elements(), std::span(buffer.get(), held.size() * length));
      run_in_pieces("komet::pick_samples", batch, vector_bytes, [&](Range piece, int /*worker*/) {
        vectors_.for_each(piece, [&](Index vector, Index number) {
          pick(&buffer[(number - held.begin) * length], place_in_block(vector, 1));
        });
      });
    }
  }

 private:
  static constexpr Index per_element = std::is_same_v<Element, CallWord> ? calls_per_word : 1;

  /// The first of `vectors` that are read at once, with the dropped ones between. Reading a short gap costs
  /// less than starting the threads again.
  [[nodiscard]] Range next_batch(Range vectors, Index vector_bytes) const {
    const Index limit = vectors_[vectors.begin] + vectors_within(batch_bytes(memory_), vector_bytes);
    const Index end = std::min(vectors.end, vectors_.place_of(std::min(limit, vectors_.bound())));
    const Index longest_step = vectors_within(piece_bytes, vector_bytes);
    // From one vector to the last that is within a step of it, until there is none.
    Index last = vectors.begin;
    while (last + 1 < end) {
      const Index reached =
          vectors_.place_of(std::min(vectors_[last] + longest_step + 1, vectors_.bound())) - 1;
      if (reached == last) break;
      last = reached;
    }
    return {vectors.begin, std::min(last + 1, end)};
  }

  std::shared_ptr<const BlockSource<Element>> whole_;
  Subset vectors_;
  std::vector<Index> samples_;
  Index memory_;
};

}  // namespace komet::detail
