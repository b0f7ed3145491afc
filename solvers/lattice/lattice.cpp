#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <komet/core/detail/resources.hpp>
#include <komet/core/error.hpp>
#include <komet/lattice/detail/nersc.hpp>
#include <komet/lattice/detail/pion.hpp>
#include <komet/lattice/detail/rates.hpp>
#include <komet/lattice/lattice.hpp>

namespace komet::lattice {
namespace {

namespace qcd = detail::lattice;

/// Refuses a lattice if this rank's share of its node cannot hold so many copies of its links in double.
void require_memory(const qcd::Domain& domain, double copies, const Communicator& world) {
  constexpr double site_bytes = qcd::axes * sizeof(qcd::Link);
  const double needed = copies * site_bytes * static_cast<double>(domain.own().volume());
  const int sharers = std::min(world.node_size(), domain.ranks().size());
  const double available = static_cast<double>(detail::usable_memory()) / sharers;
  if (needed <= available) return;
  throw Error(
      fmt::format("a {} lattice needs about {:.1f} GiB for each rank, and there are {:.1f}; use more "
                  "nodes, or a smaller lattice",
                  name_of(domain.extents()), needed / 0x1p30, available / 0x1p30));
}

qcd::EngineSettings settings_of(const PionRequest& request) {
  const Form& form = request.form;
  const qcd::EngineSettings usual;
  return {.layout = form.layout.value_or(usual.layout),
          .precision = form.precision.value_or(usual.precision),
          .link_rows = form.link_rows.value_or(usual.link_rows),
          .antiperiodic_time = request.antiperiodic_time,
          .overlap = form.overlap.value_or(usual.overlap)};
}

/// The engine's links, the solver's fields, and the links as they were read.
double copies_of_links(const qcd::EngineSettings& settings) {
  return 1 + (2 * settings.link_rows / 3.0 + 2) * (settings.precision == Precision::single ? 0.5 : 1);
}

Form form_of(const qcd::EngineSettings& settings) {
  return {settings.layout, settings.precision, settings.link_rows, settings.overlap};
}

void check_rows(std::optional<int> rows) {
  if (rows && rows != 2 && rows != 3) throw UsageError(fmt::format("a link has 2 or 3 rows, not {}", *rows));
}

template <class T>
std::vector<T> chosen_or_all(const std::optional<T>& chosen, const std::vector<T>& all) {
  return chosen ? std::vector<T>{*chosen} : all;
}

std::vector<qcd::EngineSettings> settings_to_time(const Form& form, int ranks) {
  // One rank has no halos to overlap.
  const std::vector<bool> overlaps = ranks > 1 ? std::vector{true, false} : std::vector{true};
  std::vector<qcd::EngineSettings> all;
  for (const Layout layout : chosen_or_all(form.layout, {Layout::aos, Layout::soa})) {
    for (const Precision precision : chosen_or_all(form.precision, {Precision::twofold, Precision::single})) {
      for (const int rows : chosen_or_all(form.link_rows, {3, 2})) {
        for (const bool overlap : chosen_or_all(form.overlap, overlaps)) {
          all.push_back({.layout = layout, .precision = precision, .link_rows = rows, .overlap = overlap});
        }
      }
    }
  }
  return all;
}

void time_on(const qcd::Domain& domain, const BenchRequest& request, const Communicator& world,
             const std::function<void(const BenchRow&)>& take) {
  // The field, the engine's two copies, the triad's arrays and the solver's vectors.
  require_memory(domain, 7, world);
  const qcd::GaugeField gauge = random_gauge(domain, 0);
  qcd::Roofs roofs(domain.own().volume());
  const int ranks = domain.ranks().size();
  for (const qcd::EngineSettings& settings : settings_to_time(request.form, ranks)) {
    const Rates rates = measure_rates(gauge, settings, roofs, request.seconds);
    if (world.rank() == 0) take({domain.extents(), ranks, form_of(settings), rates});
  }
}

/// The other ranks wait.
void time_on_first(int count, const BenchRequest& request, const Communicator& world,
                   const std::function<void(const BenchRow&)>& take) {
  const bool takes_part = world.rank() < count;
  const auto group = world.ranks().split(takes_part ? 0 : 1);
  if (takes_part) {
    time_on(qcd::Domain(*group, request.extents), request, world, take);
    Coordinates grown = request.extents;
    grown[qcd::time_axis] *= count;
    if (count > 1) time_on(qcd::Domain(*group, grown), request, world, take);
  }
  world.ranks().barrier();
}

}  // namespace

std::string name_of(const Coordinates& extents) {
  return fmt::format("{}x{}x{}x{}", extents[0], extents[1], extents[2], extents[3]);
}

double Rates::roof_share() const { return std::max(hop_bytes / triad_bytes, hop_flops / peak_flops); }

GaugeFacts verify_gauge(const std::filesystem::path& gauge, const Placement& placement) {
  GaugeFacts facts;
  placement.ranks.together([&] {
    const qcd::NerscFile file(gauge);
    const qcd::Domain domain(placement.ranks.ranks(), file.header().extents, placement.grid);
    require_memory(domain, 1, placement.ranks);
    const qcd::GaugeField links = file.read(domain);
    facts = {domain.extents(), file.header().checksum, plaquette(links), link_trace(links)};
  });
  return facts;
}

void generate_gauge(const std::filesystem::path& output, const GaugeRequest& request,
                    const Placement& placement) {
  if (request.unit && request.seed) throw UsageError("--unit has no use for --seed; leave one out");
  check_rows(request.link_rows);
  placement.ranks.together([&] {
    const qcd::Domain domain(placement.ranks.ranks(), request.extents, placement.grid);
    // The file is read back.
    require_memory(domain, 2, placement.ranks);
    write_nersc(output, request.unit ? unit_gauge(domain) : random_gauge(domain, request.seed.value_or(0)),
                {.rows = request.link_rows.value_or(3),
                 .number_bytes = request.precision == Precision::single ? 4 : 8});
  });
}

PionOutcome pion_correlator(const PionRequest& request, const Placement& placement) {
  if (!request.kappa || !std::isfinite(*request.kappa))
    throw UsageError("--kappa is required; see komet-lattice pion --help");
  check_rows(request.form.link_rows);
  const qcd::EngineSettings settings = settings_of(request);
  const double tolerance =
      request.tolerance.value_or(settings.precision == Precision::single ? 1e-6 : qcd::Stopping().tolerance);
  if (std::isnan(tolerance) || tolerance <= 0 || tolerance >= 1)
    throw UsageError(fmt::format("--tolerance {}: give a number above 0 and below 1", tolerance));
  PionOutcome outcome;
  placement.ranks.together([&] {
    const qcd::NerscFile file(request.gauge);
    const qcd::Domain domain(placement.ranks.ranks(), file.header().extents, placement.grid);
    require_memory(domain, copies_of_links(settings), placement.ranks);
    const auto engine = make_engine(file.read(domain), settings);
    qcd::Solver solver(*engine, *request.kappa, {tolerance, request.most_iterations});
    const auto [correlator, convergence] = pion(solver);
    outcome = {.correlator = correlator,
               .least_resolved =
                   1e4 * tolerance * tolerance * std::accumulate(correlator.begin(), correlator.end(), 0.0),
               .extents = domain.extents(),
               .grid = domain.grid(),
               .form = form_of(settings),
               .iterations = convergence.iterations,
               .restarts = convergence.restarts,
               .residual = convergence.residual};
  });
  return outcome;
}

void time_operator(const BenchRequest& request, const std::function<void(const BenchRow&)>& take,
                   const Placement& placement) {
  if (request.scaling && placement.grid)
    throw UsageError("--scaling chooses a grid for each number of ranks; leave out --grid");
  check_rows(request.form.link_rows);
  const Communicator& world = placement.ranks;
  world.together([&] {
    const qcd::Domain domain(world.ranks(), request.extents, placement.grid);
    if (!request.scaling) {
      time_on(domain, request, world, take);
      return;
    }
    for (int count = 1; count < world.size(); count *= 2) time_on_first(count, request, world, take);
    time_on_first(world.size(), request, world, take);
  });
}

}  // namespace komet::lattice
