#pragma once

#include <string>

#include <komet/comm/communicator.hpp>

namespace komet::detail {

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

  /// This rank's number among those on its node, and how many they are.
  [[nodiscard]] int node_rank() const { return node_rank_; }
  [[nodiscard]] int node_size() const { return node_size_; }

  /// For every rank to call after `Ranks::together` has thrown, rank 0 once it has printed the message. With
  /// several ranks it does not return: they all end with `status`, and MPI adds no message of its own.
  void end_failed(int status) const;

 private:
  Communicator world_;
  int node_rank_ = 0;
  int node_size_ = 1;
};

/// The MPI library's name and version; empty in a build without MPI.
std::string mpi_version();

}  // namespace komet::detail
