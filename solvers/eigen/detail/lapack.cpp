#include <algorithm>
#include <cstddef>

#include <komet/eigen/detail/lapack.hpp>

namespace komet::detail::eigen {

// Fortran's interface is the one that every LAPACK has. It takes each string's length last.
using Int = const int&;
using Letter = const char*;

template <class T>
struct Routines;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define KOMET_DECLARE(T, letter)                                                                          \
  extern "C" {                                                                                            \
  void letter##gemm_(Letter, Letter, Int, Int, Int, const T&, const T*, Int, const T*, Int, const T&, T*, \
                     Int, std::size_t, std::size_t);                                                      \
  void letter##gemv_(Letter, Int, Int, const T&, const T*, Int, const T*, Int, const T&, T*, Int,         \
                     std::size_t);                                                                        \
  void letter##larfg_(Int, T*, T*, Int, T&);                                                              \
  void letter##geqrt_(Int, Int, Int, T*, Int, T*, Int, T*, int&);                                         \
  void letter##potrf_(Letter, Int, T*, Int, int&, std::size_t);                                           \
  }                                                                                                       \
  template <>                                                                                             \
  struct Routines<T> {                                                                                    \
    static constexpr auto gemm = letter##gemm_;                                                           \
    static constexpr auto gemv = letter##gemv_;                                                           \
    static constexpr auto larfg = letter##larfg_;                                                         \
    static constexpr auto geqrt = letter##geqrt_;                                                         \
    static constexpr auto potrf = letter##potrf_;                                                         \
  };
KOMET_DECLARE(float, s)
KOMET_DECLARE(double, d)
KOMET_DECLARE(std::complex<float>, c)
KOMET_DECLARE(std::complex<double>, z)
#undef KOMET_DECLARE
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

namespace {

/// An extent of a square matrix that fits in memory also fits in an `int`.
int narrow(Index extent) { return static_cast<int>(extent); }

Letter letter_for(bool adjoint) { return adjoint ? "C" : "N"; }

}  // namespace

template <class T>
void Lapack<T>::multiply(Adjoint adjoint, T alpha, const Dense<T>& a, const Dense<T>& b, T beta,
                         const Dense<T>& c) {
  if (c.empty()) return;
  const bool first = adjoint == Adjoint::first;
  Routines<T>::gemm(letter_for(first), letter_for(adjoint == Adjoint::second), narrow(c.rows),
                    narrow(c.columns), narrow(first ? a.rows : a.columns), alpha, a.data, narrow(a.stride),
                    b.data, narrow(b.stride), beta, c.data, narrow(c.stride), 1, 1);
}

template <class T>
void Lapack<T>::multiply(Adjoint adjoint, T alpha, const Dense<T>& a, const T* x, T beta, T* y) {
  if (a.empty()) return;
  Routines<T>::gemv(letter_for(adjoint == Adjoint::first), narrow(a.rows), narrow(a.columns), alpha, a.data,
                    narrow(a.stride), x, 1, beta, y, 1, 1);
}

template <class T>
T Lapack<T>::reflect(Index length, T* x, T* v) {
  T tau{};
  v[0] = 1;
  std::copy_n(x + 1, length - 1, v + 1);
  std::fill_n(x + 1, length - 1, T());
  Routines<T>::larfg(narrow(length), x, v + 1, 1, tau);
  return tau;
}

template <class T>
void Lapack<T>::factor_qr(const Dense<T>& a, const Dense<T>& t) {
  if (a.empty()) return;
  std::vector<T> work(t.rows * a.columns);
  int status = 0;
  Routines<T>::geqrt(narrow(a.rows), narrow(a.columns), narrow(t.rows), a.data, narrow(a.stride), t.data,
                     narrow(t.stride), work.data(), status);
}

template <class T>
Index Lapack<T>::factor_cholesky(const Dense<T>& a) {
  int status = 0;
  Routines<T>::potrf("L", narrow(a.rows), a.data, narrow(a.stride), status, 1);
  return status;
}

#define KOMET_INSTANTIATE(T) template struct Lapack<T>;
KOMET_FOR_EACH_SCALAR(KOMET_INSTANTIATE)
#undef KOMET_INSTANTIATE

}  // namespace komet::detail::eigen
