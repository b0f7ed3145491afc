#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <komet/eigen/problem.hpp>

namespace komet {

struct EigRequest {
  std::vector<std::string> matrices{};  ///< A, or A and B: Matrix Market or .npy.
  std::filesystem::path output = "-";   ///< The eigenvalues.
  std::filesystem::path vectors{};      ///< A .npy, a .mtx or a .tsv; empty for none.
  /// At most one of these three. Default: all.
  std::optional<Index> largest{};
  std::optional<Index> smallest{};
  std::optional<Range> indices{};
  std::optional<EigenRoute> route{};
  bool single = false;  ///< The precision.
};

struct EigOutcome {
  Index order = 0;
  Index found = 0;
  bool is_complex = false;
  EigenRoute route = EigenRoute::one_stage;
  double seconds = 0;  ///< Without reading and writing.
};

/// `komet eig`: solves an eigenproblem that is in files. Every rank makes the call, and rank 0 writes.
EigOutcome solve_eigenproblem(const EigRequest& request, const Communicator& ranks = {});

}  // namespace komet
