#include <algorithm>
#include <numeric>
#include <utility>

#include <komet/metrics/driver/block_order.hpp>

namespace komet::detail {

BlockOrder::BlockOrder(const JobContext& job, Range vectors)
    : job_(job),
      vectors_(vectors),
      numbers_(allocate<Index>("komet::block::numbers", vectors.size())),
      swaps_(allocate<Index>("komet::block::swaps", job.sorts_blocks() ? vectors.size() : 0)) {}

void BlockOrder::settle(const std::function<double(Index)>& key, Uploader& uploader) {
  loaded_at_.resize(size());
  std::iota(loaded_at_.begin(), loaded_at_.end(), 0);
  if (job_.sorts_blocks()) {
    std::vector<Index> now_at = loaded_at_;
    std::vector<Index> occupant = loaded_at_;
    std::vector<double> keys(size());
    std::ranges::transform(loaded_at_, keys.begin(), key);
    std::ranges::stable_sort(loaded_at_, [&](Index a, Index b) {
      return is_second(a) != is_second(b) ? is_second(b) : keys[a] > keys[b];
    });

    const std::span<Index> swaps = uploader.stage(swaps_.data(), size());
    for (Index position = 0; position < size(); ++position) {
      const Index from = swaps[position] = now_at[loaded_at_[position]];
      occupant[from] = occupant[position];
      now_at[occupant[from]] = from;
    }
  }
  std::ranges::transform(loaded_at_, uploader.stage(numbers_.data(), size()).begin(),
                         [&](Index loaded) { return vectors_.begin + loaded; });
}

template <class T>
void BlockOrder::arrange(MatrixRef<T> vectors) const {
  if (!job_.sorts_blocks()) return;
  // The swaps depend on each other and the columns do not, so each thread makes them all on some columns.
  constexpr Index least_host_width = 256 / sizeof(T);
  const Index width =
      runs_on_host ? std::max(divide_up(vectors.columns, job_.space.concurrency()), least_host_width) : 1;
  const Index* const swaps = swaps_.data();
  Kokkos::parallel_for(
      "komet::block::arrange", RangePolicy(job_.space, 0, divide_up(vectors.columns, width)),
      KOKKOS_LAMBDA(Index piece) {
        const Range columns = piece_of({0, vectors.columns}, width, piece);
        for (Index row = 0; row < vectors.rows; ++row) {
          T* const here = vectors.row(row);
          T* const there = vectors.row(swaps[row]);
          for (Index column = columns.begin; column < columns.end && here != there; ++column) {
            const T element = here[column];
            here[column] = there[column];
            there[column] = element;
          }
        }
      });
}

template void BlockOrder::arrange(MatrixRef<CallWord>) const;
template void BlockOrder::arrange(MatrixRef<float>) const;
template void BlockOrder::arrange(MatrixRef<double>) const;

}  // namespace komet::detail
