#pragma once

#include <optional>

#include <komet/metrics/detail/kernels/kernel.hpp>

namespace komet::detail {

/// The most rounded samples that one 16-bit sum takes.
inline constexpr Index rounded_run_samples = 128;

/// A scale at which few such sums would overflow, and rounding up would add under 2% to most vectors. Unset
/// if there is none, or if the operands ask for true sums. It judges by a few vectors: any scale gives a
/// valid bound.
std::optional<float> rounding_scale(const MinimumProduct::Operand& rows,
                                    const MinimumProduct::Operand& columns, Index unit_elements);

/// A step at which a byte holds nearly all the values, and rounding adds under about 6% to a vector. 0 if
/// there is none. It judges by a few values: any step gives a valid bound.
float level_step(MatrixRef<const float> rows, MatrixRef<const float> columns);

}  // namespace komet::detail
