#include <komet/metrics/detail/kernels/simd/micro_kernel.hpp>
#include <komet/metrics/detail/kernels/simd/panel_product.hpp>
#include <komet/metrics/detail/kernels/simd/targets.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "komet/metrics/detail/kernels/simd/panel_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace komet::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Eight sums at a time are enough that no multiply-add waits for another.
void panel_product(const float* rows, const float* columns, Index terms, float* sums) {
  const hn::CappedTag<float, panel_vectors / 2> tag;
  const auto lanes = static_cast<Index>(hn::Lanes(tag));
  struct Row {
    hn::Vec<decltype(tag)> left;
    hn::Vec<decltype(tag)> right;
  };
  for (Index column = 0; column < panel_vectors; column += 2 * lanes) {
    Row own[panel_product_rows];
    for (Row& row : own) row = {hn::Zero(tag), hn::Zero(tag)};
    for (Index term = 0; term < terms * panel_vectors; term += panel_vectors) {
      const auto left = hn::LoadU(tag, columns + term + column);
      const auto right = hn::LoadU(tag, columns + term + column + lanes);
      for (int row = 0; row < panel_product_rows; ++row) {
        const auto factor = hn::Set(tag, rows[term + row]);
        own[row].left = hn::MulAdd(factor, left, own[row].left);
        own[row].right = hn::MulAdd(factor, right, own[row].right);
      }
    }
    for (int row = 0; row < panel_product_rows; ++row) {
      hn::StoreU(own[row].left, tag, sums + row * panel_vectors + column);
      hn::StoreU(own[row].right, tag, sums + row * panel_vectors + column + lanes);
    }
  }
}

}  // namespace komet::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace komet::detail {

HWY_EXPORT(panel_product);

void multiply_panels(const float* rows, const float* columns, Index terms, float* sums) {
  static const auto best =
      HWY_DISPATCH_TABLE(panel_product)[dispatch_index(instruction_sets().front().target)];
  best(rows, columns, terms, sums);
}

}  // namespace komet::detail
#endif
