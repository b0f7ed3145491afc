#pragma once

#include <string>

#include <komet/core/detail/views.hpp>

namespace komet::detail {

/// Calls `pack(vector, element)` for each element of each vector, in an order that suits a strip of `layout`.
template <Layout layout, class Pack>
void for_each_element(const std::string& label, const ExecutionSpace& space, Index vectors, Index elements,
                      const Pack& pack) {
  constexpr auto order = layout == Layout::soa ? Kokkos::Iterate::Left : Kokkos::Iterate::Right;
  using Policy =
      Kokkos::MDRangePolicy<ExecutionSpace, Kokkos::Rank<2, order, order>, Kokkos::IndexType<Index>>;
  // In patches of 8 vectors, because the source is read along vectors whichever way the strip is written.
  Kokkos::parallel_for(label, Policy(space, {0, 0}, {vectors, elements}, {8, 32}), pack);
}

}  // namespace komet::detail
