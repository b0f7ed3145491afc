#pragma once

#include <span>
#include <vector>

#include <komet/core/record.hpp>

namespace komet::detail {

/// The merging of runs of records that are each in index order, cut into pieces that threads make side by
/// side. The runs must outlive it.
class RunMerge {
 public:
  /// A piece has about `largest_piece` records at most.
  RunMerge(std::span<const std::vector<Record>> runs, Index largest_piece);

  [[nodiscard]] Index piece_count() const { return std::ssize(splitters_) + 1; }

  /// Among all the records.
  [[nodiscard]] Range place_of(Index piece) const { return {starts_[piece], starts_[piece + 1]}; }

  /// `records` has room for just that piece.
  void fill(Index piece, std::span<Record> records) const;

 private:
  /// How many of the run's records come before the piece.
  [[nodiscard]] Index cut(std::span<const Record> run, Index piece) const;

  std::span<const std::vector<Record>> runs_;
  std::vector<Record> splitters_;  ///< The least that each piece but the first may hold.
  std::vector<Index> starts_;
};

/// `in_index_order`, in a form that an algorithm inlines.
inline constexpr auto by_index = [](const Record& a, const Record& b) { return in_index_order(a, b); };

}  // namespace komet::detail
