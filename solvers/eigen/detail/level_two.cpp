#include <algorithm>
#include <array>
#include <type_traits>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/eigen/detail/lanes.hpp>
#include <komet/eigen/detail/level_two.hpp>

namespace komet::detail::eigen {
namespace {

/// Calls `work(first, width)` for groups of columns, which share their loads of the vectors. The width is a
/// constant, so that a group's sums stay in registers.
template <class T, int real_width = 4, class Work>
void by_groups(Index columns, const Work& work) {
  constexpr int width = is_complex<T> ? real_width / 2 : real_width;
  with_fused_vectors([&] {
    Index first = 0;
    for (; first + width <= columns; first += width) work(first, std::integral_constant<int, width>());
    for (; first < columns; ++first) work(first, std::integral_constant<int, 1>());
  });
}

/// What `multiply_group` does, for the rows from `row` on, which are too few to fill a vector.
template <bool plain, bool adjoint, int width, class T>
void multiply_singly(const Dense<T> a, Index row, const T* x_columns, T* y_rows, const T* x_rows,
                     T* y_columns) {
  for (; row < a.rows; ++row) {
    for (int column = 0; column < width; ++column) {
      if constexpr (plain) y_rows[row] += a(row, column) * x_columns[column];
      if constexpr (adjoint) y_columns[column] += conjugate(a(row, column)) * x_rows[row];
    }
  }
}

/// With `plain`, y_rows += a x_columns. With `adjoint`, y_columns += a^H x_rows.
template <bool plain, bool adjoint, int width, class T>
void multiply_group(const Dense<T> a, const T* x_columns, T* y_rows, const T* x_rows, T* y_columns) {
  using Vector = typename Lanes<T>::Vector;
  std::array<T, width> factors{};
  std::array<typename Lanes<T>::Dot, width> dots{};
  if constexpr (plain) std::copy_n(x_columns, width, factors.begin());

  Index row = 0;
  for (; row + Lanes<T>::count <= a.rows; row += Lanes<T>::count) {
    Vector sum{};
    Vector x{};
    if constexpr (plain) sum = Lanes<T>::load(y_rows + row);
    if constexpr (adjoint) x = Lanes<T>::load(x_rows + row);
#pragma GCC unroll 8
    for (int column = 0; column < width; ++column) {
      if constexpr (plain && adjoint) __builtin_prefetch(&a(row, column) + 12 * Lanes<T>::count);
      const Lanes<T> entries(&a(row, column));
      if constexpr (plain) entries.add_to(sum, factors[column]);
      if constexpr (adjoint) dots[column].add(entries, x);
    }
    if constexpr (plain) Lanes<T>::store(sum, y_rows + row);
  }
  if constexpr (adjoint) {
#pragma GCC unroll 8
    for (int column = 0; column < width; ++column) y_columns[column] += dots[column].total();
  }
  multiply_singly<plain, adjoint, width>(a, row, x_columns, y_rows, x_rows, y_columns);
}

/// a -= u p^H, and with `both` also w q^H.
template <int width, bool both = true, class T>
void subtract_group(const Dense<T> a, const T* u, const T* p, const T* w = nullptr, const T* q = nullptr) {
  std::array<T, width> of_u{};
  std::array<T, width> of_w{};
  for (int column = 0; column < width; ++column) {
    of_u[column] = -conjugate(p[column]);
    if constexpr (both) of_w[column] = -conjugate(q[column]);
  }
  Index row = 0;
  for (; row + Lanes<T>::count <= a.rows; row += Lanes<T>::count) {
    const Lanes<T> us(u + row);
    const Lanes<T> ws((both ? w : u) + row);
#pragma GCC unroll 8
    for (int column = 0; column < width; ++column) {
      auto entries = Lanes<T>::load(&a(row, column));
      us.add_to(entries, of_u[column]);
      if constexpr (both) ws.add_to(entries, of_w[column]);
      Lanes<T>::store(entries, &a(row, column));
    }
  }
  for (; row < a.rows; ++row) {
    for (int column = 0; column < width; ++column) {
      a(row, column) += u[row] * of_u[column] + (both ? w[row] * of_w[column] : T());
    }
  }
}

}  // namespace

template <class T>
void LevelTwo<T>::multiply(const Dense<T>& a, const T* x, T* y) {
  by_groups<T>(a.columns, [=](Index first, auto width) {
    multiply_group<true, false, width(), T>(a.column_slice({first, a.columns}), x + first, y, nullptr,
                                            nullptr);
  });
}

template <class T>
void LevelTwo<T>::multiply_adjoint(const Dense<T>& a, const T* x, T* y) {
  by_groups<T>(a.columns, [=](Index first, auto width) {
    multiply_group<false, true, width(), T>(a.column_slice({first, a.columns}), nullptr, nullptr, x,
                                            y + first);
  });
}

template <class T>
void LevelTwo<T>::multiply_hermitian(const Dense<T>& a, const T* x, T* y) {
  // This one comes from memory, where more columns at once, each fetched ahead, keep more loads in flight.
  by_groups<T, 8>(a.columns, [=](Index first, auto width) {
    const Index end = first + width();
    for (int column = 0; column < width(); ++column) {
      const T* const entries = &a(first, first + column);
      T sum = std::real(entries[column]) * x[first + column];
      for (int row = column + 1; row < width(); ++row) {
        y[first + row] += entries[row] * x[first + column];
        sum += conjugate(entries[row]) * x[first + row];
      }
      y[first + column] += sum;
    }
    multiply_group<true, true, width()>(a.part({end, a.rows}, {first, end}), x + first, y + end, x + end,
                                        y + first);
  });
}

template <class T>
void LevelTwo<T>::subtract_two(const Dense<T>& a, const T* u, const T* p, const T* w, const T* q) {
  by_groups<T>(a.columns, [=](Index first, auto width) {
    subtract_group<width()>(a.column_slice({first, a.columns}), u, p + first, w, q + first);
  });
}

template <class T>
void LevelTwo<T>::subtract_hermitian(const Dense<T>& a, const T* v, const T* w) {
  by_groups<T>(a.columns, [=](Index first, auto width) {
    const Index end = first + width();
    for (int column = 0; column < width(); ++column) {
      const T of_v = conjugate(w[first + column]);
      const T of_w = conjugate(v[first + column]);
      for (int row = column; row < width(); ++row) {
        a(first + row, first + column) -= v[first + row] * of_v + w[first + row] * of_w;
      }
    }
    subtract_group<width()>(a.part({end, a.rows}, {first, end}), v + end, w + first, w + end, v + first);
  });
}

template <class T>
void LevelTwo<T>::reflect(const Dense<T>& a, T tau, const T* v) {
  by_groups<T>(a.columns, [=](Index first, auto width) {
    const Dense<T> group = a.column_slice({first, a.columns});
    std::array<T, width()> products{};
    multiply_group<false, true, width(), T>(group, nullptr, nullptr, v, products.data());
    for (T& product : products) product *= conjugate(tau);
    subtract_group<width(), false>(group, v, products.data());
  });
}

template <class T>
T LevelTwo<T>::dot(Index length, const T* x, const T* y) {
  T sum{};
  multiply_adjoint({const_cast<T*>(x), length, 1, length}, y, &sum);
  return sum;
}

template <class T>
void LevelTwo<T>::make_partner(Index length, T tau, const T* v, T* y) {
  const RealOf<T> share = std::norm(tau) * std::real(dot(length, y, v)) / 2;
  for (Index row = 0; row < length; ++row) y[row] = tau * y[row] - share * v[row];
}

#define KOMET_INSTANTIATE(T) template struct LevelTwo<T>;
KOMET_FOR_EACH_SCALAR(KOMET_INSTANTIATE)
#undef KOMET_INSTANTIATE

}  // namespace komet::detail::eigen
