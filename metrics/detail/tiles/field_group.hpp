#pragma once

#include <algorithm>
#include <span>

#include <komet/comm/detail/ranks.hpp>
#include <komet/core/detail/transfers.hpp>

namespace komet::detail {

/// The ranks that divide the samples of the same vectors. They go in step, and add up their tiles.
class FieldGroup {
 public:
  FieldGroup(const ExecutionSpace& space, Ranks& ranks)
      : space_(space), ranks_(ranks), downloader_(space), uploader_(space) {}

  [[nodiscard]] Ranks& ranks() const { return ranks_; }

  /// The first screens and scores for all.
  [[nodiscard]] bool scores() const { return ranks_.rank() == 0; }

  /// Turns each rank's partial sums into their total.
  template <Number T>
  void add_up(MatrixRef<T> sums) {
    if (ranks_.size() == 1) return;
    const Index count = sums.rows * sums.stride;
    // Through the host even where MPI reaches the cards: Open MPI's non-blocking reductions do not.
    const std::span<const T> own = downloader_.start(sums.data, count);
    downloader_.wait();
    const std::span<T> total = uploader_.stage(sums.data, count);
    if (total.data() != own.data()) std::ranges::copy(own, total.begin());
    ranks_.reduce(total, Reduction::sum);
    uploader_.send();
    uploader_.hand_over();
    space_.fence();
  }

 private:
  ExecutionSpace space_;
  Ranks& ranks_;
  Downloader downloader_;
  Uploader uploader_;
};

}  // namespace komet::detail
