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

  void find_passers(Range rows, Range columns, MatrixRef<const std::int32_t> sums, int stop,
                    std::uint64_t* passers) const override {
    const auto apply = [&](const auto& passes) {
      with_widest_vectors([&] {
        const Index products = sums.rows / rows.size();
        for (Index own = 0; own < rows.size(); ++own) {
          passers[own] = passing_bits<most_columns>(columns.size(), [&](Index offset) {
            const auto sum = [&](Index product) { return sums(own * products + product, offset); };
            return passes(rows.begin + own, columns.begin + offset, sum, stop);
          });
        }
      });
    };
    stop == last_stop_ ? apply(at_end_) : apply(part_way_);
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
