#include <algorithm>
#include <chrono>

#include <komet/lattice/detail/bicgstab.hpp>
#include <komet/lattice/detail/noise.hpp>
#include <komet/lattice/detail/rates.hpp>

namespace komet::detail::lattice {
namespace {

constexpr double flops_per_hop = 1320;

double bytes_per_hop(const EngineSettings& settings) {
  const double complex_bytes = settings.precision == Precision::single ? 8 : 16;
  return complex_bytes * (directions * settings.link_rows * colours + 2 * spins * colours);
}

}  // namespace

Rates measure_rates(const GaugeField& gauge, const EngineSettings& settings, Roofs& roofs, double seconds) {
  const Domain& domain = gauge.domain();
  Ranks& ranks = domain.ranks();
  const auto engine = make_engine(gauge, settings);
  const Field source = engine->make_field(Parity::even);
  const Field even = engine->make_field(Parity::even);
  const Field odd = engine->make_field(Parity::odd);
  engine->fill(source,
               [&](const Coordinates& site) { return random_spinor(0, domain.whole().number_of(site)); });
  Bicgstab iteration(*engine, 0.12);
  const auto sites = static_cast<double>(engine->stencil().sites());

  double spent = 0;
  // `work` returns how much this rank has done.
  const auto keep_best = [&](double& rate, const std::function<double()>& work) {
    engine->finish();
    ranks.barrier();
    const auto start = std::chrono::steady_clock::now();
    const double done = work();
    engine->finish();
    const std::chrono::duration<double> own_time = std::chrono::steady_clock::now() - start;
    const double time = ranks.reduced(own_time.count(), Reduction::most);
    rate = std::max(rate, ranks.reduced(done, Reduction::sum) / time);
    spent += time;
  };

  Rates rates;
  for (int round = 0; round < 2 || spent < seconds; ++round) {
    keep_best(rates.triad_bytes, [&] { return roofs.triad_bytes(); });
    keep_best(rates.peak_flops, [&] { return roofs.multiply_add_flops(settings.precision); });
    keep_best(rates.hop_flops, [&] {
      for (int pair = 0; pair < 2; ++pair) {
        engine->hop(odd, source);
        engine->hop(even, odd);
      }
      return 4 * flops_per_hop * sites;
    });
    engine->clear(even);
    iteration.restart(even, source);
    for (int step = 0; step < 2; ++step) {
      keep_best(rates.solver_flops,
                [&] { return iteration.step(even) ? Bicgstab::flops_per_step * sites : 0; });
    }
  }
  rates.hop_bytes = rates.hop_flops / flops_per_hop * bytes_per_hop(settings);
  return rates;
}

}  // namespace komet::detail::lattice
