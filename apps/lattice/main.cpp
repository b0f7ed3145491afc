#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <komet/apps/program/messages.hpp>
#include <komet/apps/program/option_values.hpp>
#include <komet/apps/program/run_program.hpp>
#include <komet/comm/runtime.hpp>
#include <komet/core/machine.hpp>
#include <komet/io/process.hpp>
#include <komet/lattice/lattice.hpp>

namespace komet::app {
namespace {

using lattice::Coordinates;
using lattice::Form;
using lattice::Precision;
using Word = std::string;

Coordinates parse_extents(std::string_view text) {
  if (std::ranges::count(text, 'x') + std::ranges::count(text, ',') != 3) {
    throw UsageError(fmt::format("'{}' is not four extents, as in 24x24x24x48", text));
  }
  Coordinates extents{};
  for (Index& extent : extents) {
    const std::size_t end = text.find_first_of("x,");
    extent = parse_count(text.substr(0, end), 2, lattice::largest_extent);
    if (end != std::string_view::npos) text.remove_prefix(end + 1);
  }
  return extents;
}

void add_lattice_option(const Section& add, Text help, Coordinates& extents) {
  add.value("--lattice", "XxYxZxT", fmt::format("{}. Default: {}", help, lattice::name_of(extents)),
            [&extents](Text text) { extents = parse_extents(text); });
}

void add_precision_option(const Section& add, Text help, std::optional<Precision>& precision) {
  add.either("--precision", help, precision, std::pair(Word("single"), Precision::single),
             std::pair(Word("double"), Precision::twofold));
}

void add_links_option(const Section& add, Text help, std::optional<int>& rows) {
  add.either("--links", help, rows, std::pair(Word("18"), 3), std::pair(Word("12"), 2));
}

void add_form_options(const Section& add, Form& form) {
  add.either("--layout", "Default: aos on a CPU, and soa on a GPU", form.layout,
             std::pair(Word("soa"), Layout::soa), std::pair(Word("aos"), Layout::aos));
  add_precision_option(add, "Of the links and spinors", form.precision);
  add_links_option(add, "Numbers kept of each link; with 12, its third row is rebuilt", form.link_rows);
  add.yes_or_no("overlap", "Compute the interior while the halos travel", "Wait for the halos first",
                form.overlap);
}

const char* precision_name(const Form& form) {
  return form.precision == Precision::single ? "single" : "double";
}

/// Where a command runs.
struct Resources : RunOptions {
  std::optional<Coordinates> grid;

  void add_options(const Section& add) {
    add.value("--grid", "Y,Z,T", "Ranks along each axis. Default: the grid with the smallest halos",
              [this](Text text) {
                const auto [y, z, t] = parse_grid(text);
                grid = Coordinates{1, y, z, t};
              });
    add.threads(threads);
  }
};

struct PionCommand : lattice::PionRequest, Resources {
  std::optional<bool> antiperiodic;
};

void carry_out(PionCommand command, const Communicator& world) {
  if (!command.antiperiodic) throw UsageError("--time-boundary is required: periodic or antiperiodic");
  command.antiperiodic_time = *command.antiperiodic;
  check_printing_spares(command.gauge);
  const Runtime runtime(command.threads, world);
  const lattice::PionOutcome pion = pion_correlator(command, {world, command.grid});
  if (world.rank() > 0) return;

  std::string text = "t\tvalue\n";
  for (std::size_t time = 0; time < pion.correlator.size(); ++time)
    text += fmt::format("{}\t{:.15e}\n", time, pion.correlator[time]);
  print_output(text);
  if (const auto unresolved =
          std::ranges::count_if(pion.correlator, [&](double value) { return value < pion.least_resolved; })) {
    print_message(
        fmt::format("warning: the {} values below {:.1e} may be wrong in their first digits; give a lower "
                    "--tolerance, in double precision\n",
                    unresolved, pion.least_resolved));
  }
  if (command.quiet) return;
  print_message(fmt::format("{} on {}, grid {},{},{}, {}, {}, {} numbers a link\n",
                            lattice::name_of(pion.extents), this_build().backend, pion.grid[1], pion.grid[2],
                            pion.grid[3], name_of(*pion.form.layout), precision_name(pion.form),
                            6 * *pion.form.link_rows));
  print_message(
      fmt::format("12 solves took {} iterations and {} restarts; the largest true residual is {:.1e}\n",
                  pion.iterations, pion.restarts, pion.residual));
}

void add_pion_command(Program& program) {
  const auto kept = std::make_shared<PionCommand>();
  PionCommand& request = *kept;
  const Section add = program.add_command(
      "pion", "The pion correlator of a point source at the origin",
      "Prints the columns t and value. Example:\n"
      "  komet-lattice pion gauge.nersc --kappa 0.12 --time-boundary antiperiodic",
      [kept](const Communicator& world) { carry_out(*kept, world); }, card_if_any);
  add.path("GAUGE", "", "A NERSC gauge file", request.gauge);
  add.value("--kappa", "K", "The hopping parameter: M = 1 - K H. Required",
            [&](Text text) { request.kappa = parse_number(text); });
  add.either("--time-boundary", "Required; space is periodic", request.antiperiodic,
             std::pair(std::string("periodic"), false), std::pair(std::string("antiperiodic"), true));
  add.value("--tolerance", "R", "For |b - M x| / |b|. Default: 1e-12, or 1e-6 in single precision",
            [&](Text text) {
              request.tolerance = parse_number(text);
              if (*request.tolerance <= 0 || *request.tolerance >= 1) {
                throw UsageError(fmt::format("'{}' is not above 0 and below 1", text));
              }
            });
  add.value("--max-iterations", "N", fmt::format("For each solve. Default: {}", request.most_iterations),
            [&](Text text) { request.most_iterations = parse_count(text, 1); });
  add.flag("-q,--quiet", "No summary", request.quiet);
  add_form_options(add.section("The operator (default: double, 18, overlap)"), request.form);
  request.add_options(add.section("Resources"));
}

struct FileCommand : lattice::GaugeRequest, Resources {
  std::filesystem::path path;
};

void add_plaquette_command(Program& program) {
  const auto request = std::make_shared<FileCommand>();
  const Action action = [request](const Communicator& world) {
    check_printing_spares(request->path);
    const Runtime runtime(request->threads, world);
    const lattice::GaugeFacts gauge = lattice::verify_gauge(request->path, {world, request->grid});
    if (world.rank() > 0) return;
    print_output(fmt::format(
        "quantity\tvalue\nlattice\t{}\nchecksum\t{:08x}\nplaquette\t{:.15e}\nlink_trace\t{:.15e}\n",
        lattice::name_of(gauge.extents), gauge.checksum, gauge.plaquette, gauge.link_trace));
  };
  const Section add = program.add_command(
      "plaquette", "Verify a gauge file, and print its plaquette and link trace", "", action, card_if_any);
  add.path("GAUGE", "", "A NERSC gauge file", request->path);
  request->add_options(add);
}

void add_generate_command(Program& program) {
  const auto request = std::make_shared<FileCommand>();
  const Action action = [request](const Communicator& world) {
    const Runtime runtime(request->threads, world);
    generate_gauge(request->path, *request, {world, request->grid});
  };
  const Section add =
      program.add_command("generate", "Write a random or a unit gauge field", "", action, card_if_any);
  add.path("OUTPUT", "", "The NERSC file to write", request->path);
  add_lattice_option(add, "Even extents", request->extents);
  add.value("--seed", "S", "Gives another random field",
            [request](Text text) { request->seed = parse_count(text, 0); });
  add.flag("--unit", "Every link is 1: the free field", request->unit);
  add_precision_option(add, "Default: double", request->precision);
  add_links_option(add, "Numbers stored of each link. Default: 18", request->link_rows);
  request->add_options(add);
}

struct BenchCommand : lattice::BenchRequest, Resources {};

void carry_out(const BenchCommand& command, const Communicator& world) {
  const Runtime runtime(command.threads, world);
  const char* header =
      "lattice\tranks\tthreads\tlayout\tprecision\tlinks\toverlap\thop_gflops\thop_gbytes\ttriad_gbytes\t"
      "peak_gflops\tof_roof\tsolver_gflops\tof_hop\n";
  const auto print = [&](const lattice::BenchRow& row) {
    const lattice::Rates& rates = row.rates;
    const char* const overlap = *row.form.overlap ? "on" : "off";
    print_output(
        fmt::format("{}{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:.1f}\t{:.1f}\t{:.1f}\t{:.1f}\t{:.2f}\t{:.1f}\t{:.2f}\n",
                    std::exchange(header, ""), lattice::name_of(row.extents), row.ranks, runtime.threads(),
                    name_of(*row.form.layout), precision_name(row.form), 6 * *row.form.link_rows,
                    row.ranks > 1 ? overlap : "-", rates.hop_flops / 1e9, rates.hop_bytes / 1e9,
                    rates.triad_bytes / 1e9, rates.peak_flops / 1e9, rates.roof_share(),
                    rates.solver_flops / 1e9, rates.solver_flops / rates.hop_flops));
  };
  time_operator(command, print, {world, command.grid});
}

void add_bench_command(Program& program) {
  const auto kept = std::make_shared<BenchCommand>();
  BenchCommand& request = *kept;
  const Section add = program.add_command(
      "bench", "Time the operator and BiCGStab against the machine's bandwidth and peak",
      "Prints a row for each form of the operator. Rates are in 10^9 a second, for all ranks together.",
      [kept](const Communicator& world) { carry_out(*kept, world); }, card_if_any);
  add_lattice_option(add, "Even extents", request.extents);
  add.value("--seconds", "S", fmt::format("The time for each row. Default: {}", request.seconds),
            [&](Text text) {
              request.seconds = parse_number(text);
              if (request.seconds < 0) throw UsageError(fmt::format("'{}' is below 0", text));
            });
  add.flag("--scaling",
           "Use 1, 2, 4, ... ranks, on the same lattice (strong) and on one that grows in T (weak)",
           request.scaling);
  add_form_options(add.section("The operator (default: each in turn)"), request.form);
  request.add_options(add.section("Resources"));
}

}  // namespace

}  // namespace komet::app

int main(int argc, char** argv) {
  constexpr const char* name = "komet-lattice";
  return komet::app::run_program(name, "use more nodes, or a smaller lattice", argv, [&] {
    komet::app::Program program(name,
                                "Solves the Wilson-Dirac equation of lattice QCD, and times its operator.",
                                "Each command also runs under mpiexec. See docs/lattice.md.");
    komet::app::add_pion_command(program);
    komet::app::add_plaquette_command(program);
    komet::app::add_generate_command(program);
    komet::app::add_bench_command(program);
    return program.parse(argc, argv);
  });
}
