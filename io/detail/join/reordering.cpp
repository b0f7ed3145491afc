#include <algorithm>
#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/widest_vectors.hpp>
#include <komet/io/detail/join/reordering.hpp>

namespace komet::detail {
namespace {

/// Turns each square of 32 by 32 calls in 32 vectors. Word `w` of vector `v` then holds sample `32 w + v` of
/// them all, and turning it again undoes that.
void turn_squares(std::span<CallWord> vectors, Index length) {
  with_widest_vectors([words = vectors.data(), length] {
    CallWord mask = 0xFFFF'FFFF;
    for (Index step = calls_per_word / 2; step > 0; mask ^= mask << step, step /= 2) {
      for (Index vector = 0; vector < calls_per_word; ++vector) {
        if ((vector & step) != 0) continue;
        CallWord* const upper = words + vector * length;
        CallWord* const lower = upper + step * length;
        for (Index word = 0; word < length; ++word) {
          const CallWord change = (upper[word] >> 2 * step ^ lower[word]) & mask;
          lower[word] ^= change;
          upper[word] ^= change << 2 * step;
        }
      }
    }
  });
}

/// It moves whole elements only. Calls are first turned, so that a word holds one sample of 32 vectors.
template <VectorElement Element>
class ReorderedSource final : public BlockSource<Element> {
 public:
  ReorderedSource(std::unique_ptr<BlockSource<Element>> source, std::span<const Index> order, Index memory)
      : source_(std::move(source)),
        length_(vector_length<Element>(std::ssize(order))),
        origins_(group * length_),
        most_tasks_(std::max<Index>(memory / (2 * group * length_ * Index{sizeof(Element)}), 1)) {
    const auto place_of = [&](Index sample) { return sample % group * length_ + sample / group; };
    for (Index sample = 0; sample < std::ssize(origins_); ++sample) {
      const Index origin = sample < std::ssize(order) ? order[sample] : sample;
      origins_[place_of(sample)] = static_cast<std::uint32_t>(place_of(origin));
    }
  }

  [[nodiscard]] Index vector_count() const override { return source_->vector_count(); }
  [[nodiscard]] Index sample_count() const override { return source_->sample_count(); }

  void read(Range vectors, std::span<Element> block) const override {
    source_->read(vectors, block);
    const Index groups = divide_up(vectors.size(), group);
    const Index tasks = std::min({groups, most_tasks_, Index{host_worker_count()}});
    run_host_tasks("komet::reorder_samples", tasks, [&](Index task, int /*worker*/) {
      std::vector<Element> before(origins_.size());
      std::vector<Element> after(origins_.size());
      const Range own = share_of({0, groups}, tasks, task);
      for (Index number = own.begin; number < own.end; ++number) {
        const Range some = piece_of({0, vectors.size()}, group, number);
        reorder(block.subspan(some.begin * length_, some.size() * length_), before, after);
      }
    });
  }

 private:
  static constexpr bool has_calls = std::same_as<Element, CallWord>;
  static constexpr Index group = has_calls ? calls_per_word : 1;

  void reorder(std::span<Element> vectors, std::span<Element> before, std::span<Element> after) const {
    std::ranges::copy(vectors, before.begin());
    if constexpr (has_calls) turn_squares(before, length_);
    std::ranges::transform(origins_, after.begin(), [before](std::uint32_t place) { return before[place]; });
    if constexpr (has_calls) turn_squares(after, length_);
    std::ranges::copy(after.first(vectors.size()), vectors.begin());
  }

  std::unique_ptr<BlockSource<Element>> source_;
  Index length_;
  std::vector<std::uint32_t> origins_;  ///< For each element of a group, the one that takes its place.
  Index most_tasks_;
};

}  // namespace

template <VectorElement Element>
std::unique_ptr<BlockSource<Element>> reorder_samples(std::unique_ptr<BlockSource<Element>> source,
                                                      std::span<const Index> order, Index memory) {
  return std::make_unique<ReorderedSource<Element>>(std::move(source), order, memory);
}

template std::unique_ptr<CallSource> reorder_samples(std::unique_ptr<CallSource>, std::span<const Index>,
                                                     Index);
template std::unique_ptr<BlockSource<float>> reorder_samples(std::unique_ptr<BlockSource<float>>,
                                                             std::span<const Index>, Index);
template std::unique_ptr<BlockSource<double>> reorder_samples(std::unique_ptr<BlockSource<double>>,
                                                              std::span<const Index>, Index);

}  // namespace komet::detail
