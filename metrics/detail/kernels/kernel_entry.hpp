#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <komet/core/detail/views.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>
#include <komet/metrics/detail/kernels/simd/overlap_patch.hpp>

namespace komet::detail {

template <class Product>
using KernelFactory = std::function<std::unique_ptr<Kernel<Product>>(const ExecutionSpace&, Layout)>;

/// What stands behind one name of `--kernel`.
struct KernelEntry {
  std::string name;
  std::string description;
  Layout best_layout;
  KernelFactory<CallProduct> calls;
  KernelFactory<MinimumProduct> minima;  ///< Empty if the kernel has no such form.
  /// A kernel that keeps blocks packed does so in steps of this many words of calls. 0 for any other.
  Index step_words = 0;
  /// How many products of bits `calls` makes in the time of one term of `minima`. Above 0, pairs of PS are
  /// screened on them: see `LevelSearch`.
  double bits_per_minimum = 0;
  /// For `TileOverlaps`, which only the SIMD kernels have.
  std::optional<OverlapPatches> overlap_patches{};
  /// Chooses `MinimumProduct::Operand::level_step` for some rows and columns. Null unless `minima` gains by
  /// it.
  float (*level_step)(MatrixRef<const float> rows, MatrixRef<const float> columns) = nullptr;

  template <class Product>
  [[nodiscard]] const KernelFactory<Product>& factory() const {
    if constexpr (std::is_same_v<Product, CallProduct>) {
      return calls;
    } else {
      return minima;
    }
  }
};

/// `simd`, on the best instruction set of this CPU, and then one entry for each set that it has.
std::vector<KernelEntry> simd_kernels();
KernelEntry portable_kernel();
KernelEntry blas_kernel();

}  // namespace komet::detail
