#pragma once

// What each function of the Python package does, in C++ alone. Most use Kokkos, so all of a process's calls
// must come from one thread.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <komet/apps/program/options.hpp>
#include <komet/io/held_table.hpp>
#include <komet/python/rows.hpp>
#include <komet/python/watch.hpp>
#include <komet/run/run.hpp>
#include <komet/run/tools/pca.hpp>

namespace komet::python {

/// A result that the memory cannot hold.
class TooLarge : public Error {
 public:
  using Error::Error;
};

/// A command line, and what words cannot say.
struct Request {
  std::string command{};
  std::vector<std::string> options{};
  std::vector<std::filesystem::path> inputs{};  ///< With a `table`, only its name.
  std::shared_ptr<const HeldTable> table{};
  bool has_output = false;
  std::vector<Covariate> covariates{};
  std::vector<Status> status{};
  Index free_memory = 0;
};

struct Components {
  PcaOutcome outcome;
  std::string summary;
};

struct Distances {
  std::unique_ptr<double[]> values;
  std::size_t count;
};

/// Those of a metric's subcommand, or of `pca` or `view`.
std::vector<app::ListedOption> options_of(const std::string& command);

Rows search(const Request& request, Watch& watch);

/// 1 minus PS, for the pairs (0, 1), (0, 2), ..., (1, 2), ...; NaN where that is undefined.
Distances pair_distances(const Request& request, Watch& watch);

Components find_components(const Request& request, Watch& watch);

Rows read_store(const Request& request, const Watch& watch);

}  // namespace komet::python
