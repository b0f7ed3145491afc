// For builds without MPI.

#include <komet/comm/detail/launcher.hpp>
#include <komet/comm/launch.hpp>
#include <komet/core/error.hpp>

namespace komet {

Launch::Launch() {
  if (detail::least_launched_tasks() > 1) {
    throw Error("this build has no MPI, so each of its " + std::to_string(detail::least_launched_tasks()) +
                " ranks would do the whole job; start one, or build with -DKOMET_WITH_MPI=ON; " +
                task_farm_advice);
  }
}

Launch::~Launch() = default;

void Launch::end_failed(int /*status*/) const {}

std::string mpi_version() { return {}; }

}  // namespace komet
