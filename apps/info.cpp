#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/kernel_needs.hpp>
#include <komet/apps/program/handover.hpp>
#include <komet/comm/launch.hpp>
#include <komet/comm/runtime.hpp>
#include <komet/core/machine.hpp>
#include <komet/io/process.hpp>
#include <komet/io/text.hpp>

namespace komet::app {
namespace {

/// What a search would find here, from one program or from a pair of them.
struct Machine {
  GpuSide gpu;
  std::vector<ListedKernel> host_kernels;
  int threads = 1;
};

Machine survey() {
  const std::vector<ListedKernel> own = kernel_needs(Place::both).kernels;
  const Build build = this_build();
  if (!build.needs_card) return {handed_over().value_or(GpuSide()), own, Runtime().threads()};
  const Card card = find_card();
  return {{card.name, card.obstacle, build.backend, build.kokkos_version, own},
          {},
          card.name.empty() ? this_allowance().threads : Runtime().threads()};
}

std::string facts_of(const Machine& machine) {
  const GpuSide& gpu = machine.gpu;
  const bool has_card = !gpu.card.empty();
  std::string text;
  const auto line = [&](std::string_view name, std::string_view value) {
    text += fmt::format("{:9}{}\n", name, value);
  };
  line("komet", KOMET_VERSION);
  line("backend", has_card ? gpu.backend : this_build().backend);
  if (has_card) line("card", gpu.card);
  if (!gpu.obstacle.empty()) {
    line("card", "none: " + gpu.obstacle);
    std::vector<std::string> idle;
    for (const ListedKernel& kernel : gpu.kernels) {
      if (!has_kernel(machine.host_kernels, kernel.name)) idle.push_back(kernel.name);
    }
    line("unusable", fmt::format("{}: these need a card", fmt::join(idle, ", ")));
  }
  line("Kokkos", has_card ? gpu.kokkos_version : this_build().kokkos_version);
  line("htslib", sizeof KOMET_HTSLIB_VERSION > 1 ? KOMET_HTSLIB_VERSION : "none: VCF and BCF cannot be read");
  line("HDF5",
       sizeof KOMET_HDF5_VERSION > 1 ? KOMET_HDF5_VERSION : "none: .h5, .biom and .h5ad cannot be read");
  line("pgenlib", KOMET_WITH_PGENLIB ? "a shared library, under the LGPL 3" : "none: .pgen cannot be read");
  const std::string mpi = mpi_version();
  line("MPI", mpi.empty() ? "none: a run is one process" : mpi);
  line("threads", std::to_string(machine.threads));
  line("memory", size_text(static_cast<double>(this_allowance().memory)));
  return text;
}

/// Only those that can run, since scripts try each.
std::string kernels_of(const Machine& machine) {
  const bool has_card = !machine.gpu.card.empty();
  std::vector<ListedKernel> kernels;
  if (has_card) kernels = machine.gpu.kernels;
  for (ListedKernel kernel : machine.host_kernels) {
    if (has_card) kernel.description = "on the CPU: " + kernel.description;
    if (!has_kernel(kernels, kernel.name)) kernels.push_back(kernel);
  }
  std::string text = "kernels, the default first:\n";
  for (const ListedKernel& kernel : kernels) {
    text += fmt::format("  {:15} {:11} {}\n", kernel.name, kernel.metrics, kernel.description);
  }
  return text;
}

void print_info(const Communicator& /*world*/) {
  const Machine machine = survey();
  print_output(facts_of(machine) + '\n' + kernels_of(machine));
}

}  // namespace

void add_info_command(Program& program) {
  program.add_command("info", "Show the backend, kernels and versions", "", print_info,
                      [] { return kernel_needs(Place::both); });
}

}  // namespace komet::app
