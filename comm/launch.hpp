#pragma once

#include <cstdint>
#include <string>

#include <komet/comm/communicator.hpp>

namespace komet {

/// Keeps MPI running for a program that mpiexec, srun or jsrun started. Any other program is one rank, and is
/// spared MPI's start-up. One a process, ever.
class Launch {
 public:
  /// Throws `Error` if several ranks were started and this build has no MPI.
  Launch();
  ~Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  [[nodiscard]] const Communicator& world() const { return world_; }

  /// For every rank to call after `Communicator::together` has thrown, rank 0 once it has printed the
  /// message. With several ranks it does not return: they all end with `status`, and MPI adds no message of
  /// its own.
  void end_failed(int status) const;

 private:
  Communicator world_;
};

/// Who carries out a job that needs no ranks, if a launcher started several tasks with it.
enum class Turn : std::uint8_t {
  this_task,
  another_task,  ///< A lower rank has the same job in the same folder.
  every_task,    ///< They cannot meet to find that out.
};

/// In place of a `Launch`, or before one: it leaves this process without peers. With an empty `job`, the
/// tasks do not meet.
Turn take_job_alone(const std::string& job);

/// How a message about ranks ends.
inline constexpr const char* task_farm_advice = "if each task has a job of its own, set KOMET_ALONE=1";

/// The MPI library's name and version; empty in a build without MPI.
std::string mpi_version();

}  // namespace komet
