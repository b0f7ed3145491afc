#pragma once

#include <algorithm>
#include <string>
#include <type_traits>
#include <utility>

#include <Kokkos_Core.hpp>

#include <komet/core/detail/matrix_ref.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/core/index.hpp>
#include <komet/core/layout.hpp>

namespace komet::detail {

using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using MemorySpace = ExecutionSpace::memory_space;
using RangePolicy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<Index>>;
using TeamPolicy = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::Schedule<Kokkos::Dynamic>>;
using Team = TeamPolicy::member_type;

inline constexpr bool runs_on_host = std::is_same_v<ExecutionSpace, Kokkos::DefaultHostExecutionSpace>;

/// Packed vectors in either layout, indexed by (vector, word).
template <class T, Layout layout>
using StripView =
    Kokkos::View<T**, std::conditional_t<layout == Layout::soa, Kokkos::LayoutLeft, Kokkos::LayoutRight>,
                 ExecutionSpace, Kokkos::MemoryUnmanaged>;

template <class T>
using DeviceArray = Kokkos::View<T*, MemorySpace>;

/// Uninitialized memory of the execution space.
template <class T>
DeviceArray<T> allocate(const std::string& label, Index size) {
  DeviceArray<T> array(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
  if (runs_on_host) prefer_large_pages(array.data(), size * sizeof(T));
  return array;
}

template <class T, class List>
DeviceArray<T> copy_to_space(const std::string& label, const List& list) {
  const DeviceArray<T> array = allocate<T>(label, std::ssize(list));
  const auto mirror = Kokkos::create_mirror_view(array);
  std::ranges::copy(list, mirror.data());
  Kokkos::deep_copy(array, mirror);
  return array;
}

/// Uninitialized memory of the execution space that grows to the largest size asked of it.
template <class T>
class Workspace {
 public:
  explicit Workspace(std::string label) : label_(std::move(label)) {}

  /// Room for `size` elements. What was there is lost if the workspace has to grow.
  T* reserve(Index size) {
    if (std::cmp_less(view_.size(), size)) {
      view_ = {};
      view_ = allocate<T>(label_, size);
    }
    return view_.data();
  }

  template <Layout layout>
  StripView<T, layout> strip(Index vectors, Index words) {
    return StripView<T, layout>(reserve(vectors * words), vectors, words);
  }

  MatrixRef<T> matrix(Index rows, Index columns) { return {reserve(rows * columns), rows, columns, columns}; }

  /// A matrix whose rows are an odd number of cache lines long, so that a column spreads over all cache sets.
  MatrixRef<T> padded_matrix(Index rows, Index columns) {
    constexpr Index line = 64 / sizeof(T);
    return matrix(rows, round_up_to_odd(columns, line)).column_slice({0, columns});
  }

 private:
  std::string label_;
  DeviceArray<T> view_;
};

}  // namespace komet::detail
