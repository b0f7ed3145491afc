#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <komet/core/record.hpp>

namespace komet::detail {

/// What a pair must reach to be among one vector's neighbours: the last of them, once it has all, or
/// what another rank has found.
struct Bar {
  double value = -std::numeric_limits<double>::infinity();
  Index other = 0;

  /// Never for NaN.
  [[nodiscard]] constexpr bool is_reached_by(double own_value, Index own_other) const {
    return own_value == value ? own_other <= other : own_value > value;
  }
};

/// Each vector's most similar others, from a stream of pairs in any order. Ties go to the lower number.
class Neighborhoods {
 public:
  Neighborhoods(Index vectors, Index wanted);

  static double bytes_for(Index vectors, Index wanted);

  /// No pair may come twice.
  void add(std::span<const Record> records);

  /// One for each vector. They never fall.
  [[nodiscard]] std::span<const Bar> bars() const { return bars_; }

  /// For the vectors from `first` on: enough neighbours are known elsewhere to reach these values.
  void raise_bars(Index first, std::span<const double> values);

  /// Gives each pair that either of its vectors keeps, once and in no set order.
  void give(const ResultSink& sink) const;
  /// Only those with a vector in each range. The two are the same or do not overlap.
  void give(Range one, Range other, const ResultSink& sink) const;

 private:
  /// A record less its owner, in half the bytes.
  struct Neighbor {
    double value;
    std::uint32_t other;
    std::int32_t shared;
    std::uint8_t allele_i;
    std::uint8_t allele_j;
    bool is_negative;
  };

  void offer(Index vector, Index other, const Record& record);

  Index wanted_;
  std::unique_ptr<Neighbor[]> heaps_;  ///< Room for `wanted_` a vector, with its last neighbour first.
  std::vector<std::uint32_t> counts_;
  std::vector<Bar> bars_;
};

}  // namespace komet::detail
