#pragma once

#include <span>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

/// The lower triangle of a symmetric matrix, column after column. It starts as zeros.
template <class T>
struct Triangle {
  explicit Triangle(Index its_order = 0) : order(its_order), entries(order * (order + 1) / 2) {}

  /// From the diagonal down.
  [[nodiscard]] std::span<T> column(Index number) {
    return std::span(entries).subspan(number * (2 * order + 1 - number) / 2, order - number);
  }

  Index order;
  std::vector<T> entries;
};

}  // namespace komet::detail
