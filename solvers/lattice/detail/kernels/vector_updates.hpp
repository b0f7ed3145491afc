#pragma once

// Updates that treat every quad alike, and so serve both layouts. They include the padding, which stays zero.

#include <komet/lattice/detail/kernels/launcher.hpp>

namespace komet::detail::lattice {

/// Runs `update(quad, squares)` on a field's quads, and sums what it adds to `squares`.
template <class Real, class Update>
struct EachQuad {
  static constexpr int sum_count = 1;

  Update update;

  KOKKOS_FORCEINLINE_FUNCTION Sums operator()(Range sites, int thread) const {
    // A copy, which no store can change, stays in registers.
    const Update own = update;
    Quad<Real> squares{};
    for (Index quad = spinor_quads * sites.begin + thread; quad < spinor_quads * sites.end;
         quad += team_size) {
      own(quad, squares);
    }
    return Sums{{sum_of(squares)}};
  }
};

template <class Real>
struct ClearQuad {
  Quad<Real>* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index at, Quad<Real>& /*squares*/) const {
    out[at] = Quad<Real>{};
  }
};

template <class Real>
struct AddQuad {
  Quad<Real>* out;
  const Quad<Real>* x;
  const Quad<Real>* y;
  Factor<Real> scale;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index at, Quad<Real>& /*squares*/) const {
    out[at] = scale.onto(x[at], y[at]);
  }
};

template <class Real>
struct SquareQuad {
  const Quad<Real>* x;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index at, Quad<Real>& squares) const {
    squares = squares + x[at] * x[at];
  }
};

/// See `Advance`.
template <class Real>
struct AdvanceQuad {
  Quad<Real>*x, *r, *p;
  const Quad<Real>*v, *t;
  Factor<Real> alpha, omega, minus_omega, beta;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index at, Quad<Real>& squares) const {
    const Quad<Real> solution = omega.onto(alpha.onto(x[at], p[at]), r[at]);
    const Quad<Real> residual = minus_omega.onto(r[at], t[at]);
    p[at] = beta.onto(residual, minus_omega.onto(p[at], v[at]));
    r[at] = residual;
    x[at] = solution;
    squares = squares + residual * residual;
  }
};

}  // namespace komet::detail::lattice
