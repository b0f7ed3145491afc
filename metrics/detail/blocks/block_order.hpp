#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <komet/core/detail/place.hpp>
#include <komet/core/detail/transfers.hpp>
#include <komet/metrics/detail/blocks/job_facts.hpp>

namespace komet::detail {

/// A vector's place in a block.
using BlockRow = std::uint32_t;

/// The order in which a block keeps its vectors. Sorting brings like vectors together, so that one bound
/// holds for a whole strip.
class BlockOrder {
 public:
  static constexpr Index bytes_per_vector = 6 * sizeof(Index);

  /// Only allocates.
  BlockOrder(const ExecutionSpace& space, Range vectors, const JobFacts& job);

  /// Settles the order and stages it. If it sorts, that is by set, and then by falling key or, with a
  /// window, along the line.
  /// `key` takes a vector's place as it was loaded, and is called on the host's threads.
  void settle(const std::function<double(Index)>& key, Uploader& uploader);

  /// Where the vector that is now at `position` was loaded.
  [[nodiscard]] Index loaded_at(Index position) const { return loaded_at_[position]; }
  /// Its number in the source.
  [[nodiscard]] Index number_at(Index position) const { return vectors_.begin + loaded_at(position); }

  [[nodiscard]] Index size() const { return vectors_.size(); }
  [[nodiscard]] bool in_second_set(Index position) const { return is_second(loaded_at(position)); }
  /// `unknown_place` unless the job has a window.
  [[nodiscard]] Index place(Index position) const { return place_of(loaded_at(position)); }

  /// The vectors' numbers in their source, by position, in the execution space's memory.
  [[nodiscard]] const Index* numbers() const { return numbers_.data(); }

  /// Queues the moves that put the rows of a loaded matrix in this order, in place.
  template <class T>
  void arrange(MatrixRef<T> vectors) const;

 private:
  /// A round of rotations. From `first` on, `moves_` has their rows, and then where each one's end.
  struct Round {
    Index first;
    Index rows;
    Index rotations;
  };

  [[nodiscard]] bool is_second(Index loaded) const {
    return !selection_.in_second_set.empty() && selection_.in_second_set[vectors_.begin + loaded];
  }
  [[nodiscard]] Index place_of(Index loaded) const {
    return selection_.window ? selection_.places[vectors_.begin + loaded] : unknown_place;
  }

  ExecutionSpace space_;
  Range vectors_;
  bool sorts_;
  const Selection& selection_;
  std::unique_ptr<BlockRow[]> loaded_at_;
  DeviceArray<Index> numbers_;
  std::vector<Round> rounds_;
  DeviceArray<BlockRow> moves_;  ///< All the rounds take under two for each vector.
};

}  // namespace komet::detail
