#include <komet/comm/communicator.hpp>
#include <komet/lattice/detail/kernels/vector_updates.hpp>
#include <komet/lattice/detail/roofs.hpp>

namespace komet::detail::lattice {
namespace {

struct TriadQuad {
  Quad<double>* a;
  const Quad<double>* b;
  const Quad<double>* c;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index at, Quad<double>& /*squares*/) const {
    a[at] = b[at] + c[at] * 3.0;
  }
};

template <class Real>
struct MultiplyAdds {
  static constexpr int sum_count = 1;
  /// Enough chains to cover the latency of two pipelines, and few enough for 16 registers.
  static constexpr int chains = 12;
  static constexpr int lanes = runs_on_host ? 32 / sizeof(Real) : 1;
  static constexpr int steps = runs_on_host ? 8192 : 1024;

  Real factor;

  KOKKOS_FORCEINLINE_FUNCTION Sums operator()(Range /*sites*/, int thread) const {
    Real values[chains * lanes];
    KOMET_UNROLL
    for (int at = 0; at < chains * lanes; ++at) values[at] = static_cast<Real>(at + thread);
    for (int step = 0; step < steps; ++step) {
      KOMET_UNROLL
      for (int at = 0; at < chains * lanes; ++at) values[at] = values[at] * factor + factor;
    }
    Sums sums;
    KOMET_UNROLL
    for (int at = 0; at < chains * lanes; ++at) sums.values[0] += values[at];
    return sums;
  }
};

}  // namespace

struct Roofs::State {
  explicit State(Index lattice_sites)
      : sites(2 * lattice_sites), launcher(space, multiply_add_teams() * team_sites, 1) {
    for (auto& array : arrays) array = Memory<Quad<double>>("komet::lattice::triad", spinor_quads * sites);
  }

  [[nodiscard]] Index multiply_add_teams() const {
    return Index{runs_on_host ? 128 : 8} * space.concurrency() / team_size;
  }

  template <class Real>
  double multiply_add_flops() {
    using Kernel = MultiplyAdds<Real>;
    launcher.run("komet::lattice::multiply_adds", Kernel{0.5}, Range{0, multiply_add_teams() * team_sites},
                 true);
    launcher.totals(1, alone.ranks());
    return 2.0 * Kernel::chains * Kernel::lanes * Kernel::steps * team_size *
           static_cast<double>(multiply_add_teams());
  }

  ExecutionSpace space;
  Index sites;
  Launcher launcher;
  Communicator alone;
  std::array<Memory<Quad<double>>, 3> arrays;
};

Roofs::Roofs(Index sites) : state_(std::make_unique<State>(sites)) {}
Roofs::~Roofs() = default;

double Roofs::triad_bytes() {
  const auto& arrays = state_->arrays;
  const TriadQuad triad{arrays[0].data(), arrays[1].data(), arrays[2].data()};
  state_->launcher.run("komet::lattice::triad", EachQuad<double, TriadQuad>{triad}, Range{0, state_->sites});
  state_->space.fence();
  check_launches();
  return 3.0 * sizeof(Quad<double>) * spinor_quads * static_cast<double>(state_->sites);
}

double Roofs::multiply_add_flops(Precision precision) {
  return precision == Precision::single ? state_->multiply_add_flops<float>()
                                        : state_->multiply_add_flops<double>();
}

}  // namespace komet::detail::lattice
