#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <poll.h>
#include <unistd.h>

#include <komet/comm/detail/launcher.hpp>

namespace komet::detail {
namespace {

constexpr const char* alone_variable = "KOMET_ALONE";

/// The names of a launcher's variables; empty where it has none.
struct Launcher {
  const char* rank;
  const char* size = "";
  const char* node_size = "";
};

constexpr Launcher slurm{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"};
constexpr Launcher pmix{"PMIX_RANK"};
constexpr Launcher open_mpi{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"};
constexpr Launcher jsrun{"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE"};

constexpr std::array<Launcher, 7> mpi_launchers{{
    {"PMI_RANK", "PMI_SIZE"},           // Hydra, Intel MPI, Flux, and srun --mpi=pmi2.
    {"PMI_ID", "", "MPI_LOCALNRANKS"},  // Hydra with -pmi-port.
    open_mpi,
    jsrun,
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"PALS_RANKID", "", "PALS_LOCAL_SIZE"},
    {"ALPS_APP_PE"},
}};

bool is_set(const char* name) { return std::getenv(name) != nullptr; }

std::string_view text_of(const char* name) {
  const char* const text = std::getenv(name);
  return text != nullptr ? text : "";
}

/// 0 if it is unset.
int number_of(const char* name) { return std::atoi(std::string(text_of(name)).c_str()); }

bool is_present(const Launcher& launcher) { return is_set(launcher.rank) || is_set(launcher.size); }

/// What has befallen the socket that PMI talks through; 0 if nothing has, or there is none.
int connection_events() {
  if (!is_set("PMI_FD")) return 0;
  pollfd connection{.fd = number_of("PMI_FD"), .events = POLLRDHUP, .revents = 0};
  return ::poll(&connection, 1, 0) > 0 ? connection.revents : 0;
}

/// Launchers nest, and an mpiexec in a Slurm job starts its helpers with srun. So Slurm's count is that of
/// the ranks only where no other launcher has given its own.
std::vector<Launcher> present_launchers() {
  std::vector<Launcher> present;
  if (const char* const alone = std::getenv(alone_variable); alone != nullptr) {
    if (*alone != '\0' && std::string_view(alone) != "0") return present;
  }
  std::ranges::copy_if(mpi_launchers, std::back_inserter(present), is_present);
  // PMIx itself gives no count.
  if (is_present(pmix) && !is_present(open_mpi) && !is_present(jsrun)) {
    const bool is_slurms = text_of("PMIX_NAMESPACE").starts_with("slurm.");
    if (!is_slurms || present.empty()) present.push_back({pmix.rank, is_slurms ? slurm.size : ""});
  }
  // A batch script has a SLURM_PROCID too, but is no step. An srun passes on the variables of a launcher
  // above it, but not its connection.
  if (is_set(slurm.size) && (present.empty() || (connection_events() & POLLNVAL) != 0))
    present.push_back(slurm);
  return present;
}

/// Empty if it cannot be read, as that of a scheduler's daemon cannot.
std::set<std::string> parent_environment() {
  std::ifstream file("/proc/" + std::to_string(::getppid()) + "/environ");
  std::set<std::string> entries;
  for (std::string entry; std::getline(file, entry, '\0');) entries.insert(entry);
  return entries;
}

}  // namespace

bool may_have_peers() {
  return std::ranges::any_of(present_launchers(),
                             [](const Launcher& launcher) { return number_of(launcher.size) != 1; });
}

int least_launched_tasks() {
  const std::vector<Launcher> present = present_launchers();
  int tasks = 1;
  for (const Launcher& launcher : present) {
    tasks = std::max(
        {tasks, number_of(launcher.rank) + 1, number_of(launcher.size), number_of(launcher.node_size)});
  }
  const bool is_uncounted =
      std::ranges::none_of(present, [](const Launcher& launcher) { return is_set(launcher.size); });
  return is_uncounted && !present.empty() && !is_set("PMI_ID") ? std::max(tasks, number_of(slurm.size))
                                                               : tasks;
}

bool can_reach_peers() { return is_present(pmix) || std::ranges::any_of(mpi_launchers, is_present); }

bool is_connection_spent() {
  // A launcher with a connection of another kind may have inherited this one from an outer launcher.
  return !is_present(pmix) && !is_set("PMI_PORT") && connection_events() != 0;
}

bool is_whole_task() {
  const std::set<std::string> inherited = parent_environment();
  const auto is_new = [&](const char* name) {
    return is_set(name) && !inherited.contains(std::string(name).append("=").append(text_of(name)));
  };
  return std::ranges::any_of(present_launchers(), [&](const Launcher& launcher) {
    return is_new(launcher.rank) || is_new(launcher.size);
  });
}

void go_alone() { ::setenv(alone_variable, "1", 1); }

}  // namespace komet::detail
