#pragma once

// The Wilson-Dirac solver: a function for each command of `komet-lattice`. Kokkos must be running.

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/core/layout.hpp>

namespace komet::lattice {

/// X, Y, Z and T.
using Coordinates = std::array<Index, 4>;

/// Far beyond any machine, and small enough that no count of bytes overflows.
inline constexpr Index largest_extent = 8192;

/// Such as `24x24x24x48`.
std::string name_of(const Coordinates& extents);

enum class Precision : std::uint8_t { single, twofold };

/// Every one of the ranks makes the call.
struct Placement {
  Communicator ranks{};
  /// The ranks along each axis, of which X has one. Default: the grid with the smallest halos.
  std::optional<Coordinates> grid{};
};

/// Which form of the operator runs.
struct Form {
  std::optional<Layout> layout{};
  std::optional<Precision> precision{};
  std::optional<int> link_rows{};  ///< 3, or 2 to rebuild the third at each use.
  std::optional<bool> overlap{};   ///< Halos travel while the interior is computed.
};

struct GaugeFacts {
  Coordinates extents{};
  std::uint32_t checksum = 0;
  double plaquette = 0;
  double link_trace = 0;
};

/// Reads a NERSC file, and throws `Error` unless its links agree with its header.
GaugeFacts verify_gauge(const std::filesystem::path& gauge, const Placement& placement = {});

struct GaugeRequest {
  Coordinates extents{8, 8, 8, 16};
  std::optional<Index> seed{};
  bool unit = false;  ///< Every link is 1. Otherwise they are random.
  std::optional<Precision> precision{};
  std::optional<int> link_rows{};
};

void generate_gauge(const std::filesystem::path& output, const GaugeRequest& request,
                    const Placement& placement = {});

struct PionRequest {
  std::filesystem::path gauge{};
  std::optional<double> kappa{};  ///< The hopping parameter. It must be set.
  bool antiperiodic_time = false;
  std::optional<double> tolerance{};  ///< For |b - M x| / |b|. Default: 1e-12, or 1e-6 in single precision.
  Index most_iterations = 10'000;     ///< For each solve.
  Form form{};                        ///< Default: the space's own layout, double, 3 rows, overlap.
};

struct PionOutcome {
  std::vector<double> correlator{};  ///< By time.
  /// Values below this may be wrong in their first digits: the tolerance bounds only the error of the whole.
  double least_resolved = 0;
  Coordinates extents{};
  Coordinates grid{};
  Form form{};           ///< With all of it set.
  Index iterations = 0;  ///< Of the twelve solves together.
  Index restarts = 0;
  double residual = 0;  ///< Their largest.
};

/// The pion correlator of a point source at the origin.
PionOutcome pion_correlator(const PionRequest& request, const Placement& placement = {});

struct BenchRequest {
  Coordinates extents{24, 24, 24, 48};
  double seconds = 2;    ///< For each row.
  bool scaling = false;  ///< On 1, 2, 4, ... ranks, with this lattice and with one that grows in T.
  Form form{};           ///< What is unset takes each of its values in turn.
};

/// Each is for all ranks together, and for a second.
struct Rates {
  double hop_flops = 0;  ///< At the customary 1,320 a site.
  double hop_bytes = 0;  ///< Compulsory ones: eight links, a spinor read and a spinor written, a site.
  double solver_flops = 0;
  double triad_bytes = 0;
  double peak_flops = 0;

  /// How near the operator is to the lower of its two roofs.
  [[nodiscard]] double roof_share() const;
};

struct BenchRow {
  Coordinates extents{};
  int ranks = 1;
  Form form{};
  Rates rates{};
};

/// Times the operator and BiCGStab against the machine's bandwidth and peak. Rank 0's `take` gets each row.
void time_operator(const BenchRequest& request, const std::function<void(const BenchRow&)>& take,
                   const Placement& placement = {});

}  // namespace komet::lattice
