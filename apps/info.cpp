#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <komet/apps/commands.hpp>
#include <komet/apps/common/kernel_needs.hpp>
#include <komet/apps/program/handover.hpp>
#include <komet/apps/program/threads.hpp>
#include <komet/core/detail/cards.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/core/detail/runtime.hpp>
#include <komet/io/detail/file.hpp>
#include <komet/io/output/quantities.hpp>

namespace komet::app {
namespace {

/// What a search would find here, from one program or from a pair of them.
struct Machine {
  GpuSide gpu;
  std::vector<ListedKernel> host_kernels;
  int threads = 1;
};

int started_threads() {
  const detail::Runtime runtime(threads_to_start());
  return detail::host_worker_count();
}

Machine survey() {
  const std::vector<ListedKernel> own = kernel_needs(Place::both).kernels;
  if (!detail::is_built_for_cards()) return {handed_over().value_or(GpuSide()), own, started_threads()};
  const detail::Cards cards = detail::find_cards();
  return {{cards.name, cards.obstacle, detail::backend_name(), detail::kokkos_version(), own},
          {},
          cards.usable.empty() ? threads_to_start() : started_threads()};
}

std::string facts_of(const Machine& machine) {
  const GpuSide& gpu = machine.gpu;
  const bool has_card = !gpu.card.empty();
  std::string text;
  const auto line = [&](std::string_view name, std::string_view value) {
    text += fmt::format("{:9}{}\n", name, value);
  };
  line("komet", KOMET_VERSION);
  line("backend", has_card ? gpu.backend : detail::backend_name());
  if (has_card) line("card", gpu.card);
  if (!gpu.obstacle.empty()) {
    line("card", "none: " + gpu.obstacle);
    std::vector<std::string> idle;
    for (const ListedKernel& kernel : gpu.kernels) {
      if (!has_kernel(machine.host_kernels, kernel.name)) idle.push_back(kernel.name);
    }
    line("unusable", fmt::format("{}: these need a card", fmt::join(idle, ", ")));
  }
  line("Kokkos", has_card ? gpu.kokkos_version : detail::kokkos_version());
  line("htslib", sizeof KOMET_HTSLIB_VERSION > 1 ? KOMET_HTSLIB_VERSION : "none: VCF and BCF cannot be read");
  const std::string mpi = detail::mpi_version();
  line("MPI", mpi.empty() ? "none: a run is one process" : mpi);
  line("threads", std::to_string(machine.threads));
  line("memory", detail::size_text(static_cast<double>(detail::usable_memory())));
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

void print_info(const detail::Launch& launch) {
  if (launch.world().rank() > 0) return;
  const Machine machine = survey();
  detail::File::standard_output().write(facts_of(machine) + '\n' + kernels_of(machine));
}

}  // namespace

void add_info_command(Program& program) {
  program.add_command("info", "Show the backend, kernels and versions", "", print_info,
                      [] { return kernel_needs(Place::both); });
}

}  // namespace komet::app
