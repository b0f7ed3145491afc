#pragma once

#include <functional>
#include <vector>

#include <komet/core/detail/transfers.hpp>

namespace komet::detail {

/// The order in which a block keeps its vectors. Sorting brings like vectors together, so that one bound
/// holds for a whole strip.
class BlockOrder {
 public:
  static constexpr Index bytes_per_vector = 6 * sizeof(Index);

  /// Only allocates. `in_second_set` is the selection's.
  BlockOrder(const ExecutionSpace& space, Range vectors, bool sorts, const std::vector<bool>& in_second_set);

  /// Settles the order and stages it. If it sorts, that is by set, and then by falling key.
  /// `key` takes a vector's place as it was loaded, and is called on the host's threads.
  void settle(const std::function<double(Index)>& key, Uploader& uploader);

  /// Where the vector that is now at `position` was loaded.
  [[nodiscard]] Index loaded_at(Index position) const { return loaded_at_[position]; }

  [[nodiscard]] Index size() const { return vectors_.size(); }
  [[nodiscard]] bool in_second_set(Index position) const { return is_second(loaded_at(position)); }

  /// The vectors' numbers in their source, by position, in the execution space's memory.
  [[nodiscard]] const Index* numbers() const { return numbers_.data(); }

  /// Queues the moves that put the rows of a loaded matrix in this order, in place.
  template <class T>
  void arrange(MatrixRef<T> vectors) const;

 private:
  [[nodiscard]] bool is_second(Index loaded) const {
    return !in_second_set_.empty() && in_second_set_[vectors_.begin + loaded];
  }

  ExecutionSpace space_;
  Range vectors_;
  bool sorts_;
  const std::vector<bool>& in_second_set_;
  std::vector<Index> loaded_at_;
  DeviceArray<Index> numbers_;
  /// Two rounds, in each of which every row has a partner to change places with.
  DeviceArray<Index> partners_;
};

}  // namespace komet::detail
