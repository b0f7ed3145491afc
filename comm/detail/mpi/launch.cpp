#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <komet/comm/detail/launcher.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/comm/launch.hpp>
#include <komet/comm/mpi.hpp>
#include <komet/core/error.hpp>

namespace komet {

Launch::Launch() {
  if (!detail::may_have_peers()) return;
  if (detail::is_connection_spent()) {
    throw Error(
        std::string("this task's connection to its launcher is closed, as it is once a program has used "
                    "it; give each command an mpiexec or srun of its own; ") +
        task_farm_advice);
  }
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size == 1) {
    MPI_Finalize();
    if (detail::least_launched_tasks() == 1) return;
    throw Error("the launcher started " + std::to_string(detail::least_launched_tasks()) +
                " ranks that cannot see each other; use the mpiexec of " + mpi_version() +
                ", or the matching srun --mpi; " + task_farm_advice);
  }
  world_ = communicator_of(MPI_COMM_WORLD);
}

Launch::~Launch() {
  if (world_.size() == 1) return;
  const bool spans_nodes = world_.node_size() < world_.size();
  world_ = {};
  if (spans_nodes) {
    // Over TCP, MPICH 4.0 can hang in MPI_Finalize if one rank gets through it while another is still in an
    // earlier call: https://github.com/pmodels/mpich/pull/6596.
    MPI_Barrier(MPI_COMM_WORLD);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  MPI_Finalize();
}

void Launch::end_failed(int status) const {
  if (world_.size() == 1) return;
  // Unfinished transfers rule out MPI_Finalize. The launcher kills the rest when one rank leaves, so none may
  // before all have cleaned up, and it takes the status from an abort but not from a plain exit.
  std::fflush(nullptr);
  MPI_Allreduce(MPI_IN_PLACE, &status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  // The launcher needs a moment to pass on what has been printed, and a little longer to act on the abort.
  std::this_thread::sleep_for(std::chrono::milliseconds(world_.rank() == 0 ? 100 : 30'000));
  if (std::freopen("/dev/null", "w", stderr) != nullptr) MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  std::string line = text.data();
  line.erase(std::min(line.find_first_of(",\n"), line.size()));
  std::ranges::replace(line, '\t', ' ');
  return line;
}

}  // namespace komet
