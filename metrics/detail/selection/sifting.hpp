#pragma once

#include <cstdint>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/kernels/sifter.hpp>
#include <komet/metrics/detail/selection/scan.hpp>

namespace komet::detail {

/// Makes a `RowScreen` of two tests of one pair, `(row, column, sums, stop)`: one for the last checkpoint and
/// one for the others. `sums(product)` gives the pair's.
template <class AtEnd, class PartWay>
class ScreenOfRows final : public RowScreen {
 public:
  ScreenOfRows(int last_stop, const AtEnd& at_end, const PartWay& part_way)
      : last_stop_(last_stop), at_end_(at_end), part_way_(part_way) {}

  [[nodiscard]] std::uint64_t passing(Index row, Range columns, MatrixRef<const std::int32_t> sums,
                                      int stop) const override {
    const auto apply = [&](const auto& passes) {
      return with_widest_vectors([=, &passes] {
        return passing_bits<most_columns>(columns.size(), [&](Index offset) {
          return passes(
              row, columns.begin + offset, [&](Index product) { return sums(product, offset); }, stop);
        });
      });
    };
    return stop == last_stop_ ? apply(at_end_) : apply(part_way_);
  }

 private:
  int last_stop_;
  AtEnd at_end_;
  PartWay part_way_;
};

/// The test part-way, for products that have no checkpoint but their end.
struct NoPartWay {
  constexpr bool operator()(Index /*row*/, Index /*column*/, const auto& /*sums*/, int /*stop*/) const {
    return true;
  }
};

}  // namespace komet::detail
