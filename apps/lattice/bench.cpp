#include <vector>

#include <fmt/core.h>

#include <komet/apps/lattice/commands.hpp>
#include <komet/apps/lattice/shared_options.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/lattice/rates.hpp>

namespace komet::app::lattice {
namespace {

namespace qcd = detail::lattice;

struct BenchRequest {
  Coordinates extents{24, 24, 24, 48};
  double seconds = 2;
  bool scaling = false;
  Variant variant;
  Placement placement;
};

template <class T>
std::vector<T> chosen_or_all(const std::optional<T>& chosen, const std::vector<T>& all) {
  return chosen ? std::vector<T>{*chosen} : all;
}

std::vector<qcd::EngineSettings> settings_to_time(const Variant& variant, int ranks) {
  // One rank has no halos to overlap.
  const std::vector<bool> overlaps = ranks > 1 ? std::vector{true, false} : std::vector{true};
  std::vector<qcd::EngineSettings> all;
  for (const Layout layout : chosen_or_all(variant.layout, {Layout::aos, Layout::soa})) {
    for (const Precision precision :
         chosen_or_all(variant.precision, {Precision::twofold, Precision::single})) {
      for (const int rows : chosen_or_all(variant.link_rows, {3, 2})) {
        for (const bool overlap : chosen_or_all(variant.overlap, overlaps)) {
          all.push_back({.layout = layout, .precision = precision, .link_rows = rows, .overlap = overlap});
        }
      }
    }
  }
  return all;
}

constexpr const char* columns =
    "lattice\tranks\tthreads\tlayout\tprecision\tlinks\toverlap\thop_gflops\thop_gbytes\ttriad_gbytes\t"
    "peak_gflops\tof_roof\tsolver_gflops\tof_hop\n";

void time_on(const Domain& domain, const BenchRequest& request, const detail::Launch& launch) {
  // The field, the engine's two copies, the triad's arrays and the solver's vectors.
  require_memory(domain, 7, launch);
  const qcd::GaugeField gauge = random_gauge(domain, 0);
  qcd::Roofs roofs(domain.own().volume());
  const int ranks = domain.ranks().size();
  for (const qcd::EngineSettings& settings : settings_to_time(request.variant, ranks)) {
    const qcd::Rates rates = measure_rates(gauge, settings, roofs, request.seconds);
    const char* const overlap = settings.overlap ? "on" : "off";
    print(launch,
          fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:.1f}\t{:.1f}\t{:.1f}\t{:.1f}\t{:.2f}\t{:.1f}\t{:.2f}\n",
                      qcd::name_of(domain.extents()), ranks, detail::host_worker_count(),
                      komet::name_of(settings.layout), name_of(settings.precision), 6 * settings.link_rows,
                      ranks > 1 ? overlap : "-", rates.hop_flops / 1e9, rates.hop_bytes / 1e9,
                      rates.triad_bytes / 1e9, rates.peak_flops / 1e9, rates.roof_share(),
                      rates.solver_flops / 1e9, rates.solver_flops / rates.hop_flops));
  }
}

/// The other ranks wait.
void time_on_first(int count, const BenchRequest& request, const detail::Launch& launch) {
  detail::Ranks& world = launch.world().ranks();
  const bool takes_part = world.rank() < count;
  const auto group = world.split(takes_part ? 0 : 1);
  if (takes_part) {
    time_on(Domain(*group, request.extents), request, launch);
    Coordinates grown = request.extents;
    grown[qcd::time_axis] *= count;
    if (count > 1) time_on(Domain(*group, grown), request, launch);
  }
  world.barrier();
}

void run(const BenchRequest& request, const detail::Launch& launch) {
  if (request.scaling && request.placement.grid) {
    throw UsageError("--scaling chooses a grid for each number of ranks; leave out --grid");
  }
  const Domain domain(launch.world().ranks(), request.extents, request.placement.grid);
  const detail::Runtime runtime = request.placement.start(launch);
  print(launch, columns);
  if (!request.scaling) {
    time_on(domain, request, launch);
    return;
  }
  const int ranks = launch.world().size();
  for (int count = 1; count < ranks; count *= 2) time_on_first(count, request, launch);
  time_on_first(ranks, request, launch);
}

}  // namespace

void add_bench_command(Program& program) {
  const auto kept = std::make_shared<BenchRequest>();
  BenchRequest& request = *kept;
  const Section add = program.add_command(
      "bench", "Time the operator and BiCGStab against the machine's bandwidth and peak",
      "Prints a row for each form of the operator. Rates are in 10^9 a second, for all ranks together.",
      [kept](const detail::Launch& launch) { run(*kept, launch); }, card_if_any);
  add_lattice_option(add, "Even extents", request.extents);
  add.value("--seconds", "S", fmt::format("The time for each row. Default: {}", request.seconds),
            [&](Text text) {
              request.seconds = parse_number(text);
              if (request.seconds < 0) throw UsageError(fmt::format("'{}' is below 0", text));
            });
  add.flag("--scaling",
           "Use 1, 2, 4, ... ranks, on the same lattice (strong) and on one that grows in T (weak)",
           request.scaling);
  request.variant.add_options(add.section("The operator (default: each in turn)"));
  request.placement.add_options(add.section("Resources"));
}

}  // namespace komet::app::lattice
