#pragma once

#include <array>
#include <span>

#include <komet/comm/detail/ranks.hpp>
#include <komet/core/detail/hardware.hpp>
#include <komet/core/detail/transfers.hpp>
#include <komet/lattice/detail/kernels/memory.hpp>
#include <komet/lattice/detail/kernels/quads.hpp>

namespace komet::detail::lattice {

/// On a card, a team is four whole warps, with a site for each thread. On a CPU it is one thread with a run
/// of sites.
inline constexpr int team_size = runs_on_host ? 1 : 128;
inline constexpr int team_sites = runs_on_host ? 256 : team_size;

inline constexpr int most_sums = 7;

/// What one thread of a kernel adds up.
struct Sums {
  double values[most_sums]{};
};

/// A kernel is called with its team's sites and its thread's number, and returns `sum_count` sums.
template <class Kernel>
struct TeamTask {
  using Policy = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<team_size, 1>>;

  Kernel kernel;
  Range sites;
  Sums* team_sums;  ///< Null if they are not wanted.

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const Sums own = run_natively(kernel, piece_of(sites, team_sites, team.league_rank()), team.team_rank());
    if (team_sums == nullptr) return;
    KOMET_UNROLL
    for (int number = 0; number < Kernel::sum_count; ++number) {
      const double term = own.values[number];
      double total = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(team, team.team_size()), [=](int /*thread*/, double& sum) { sum += term; },
          total);
      if (team.team_rank() == 0) team_sums[team.league_rank()].values[number] = total;
    }
  }
};

/// Runs kernels over sites. Each team's sums are kept apart and added in order, so that they do not depend on
/// the number of threads, and a launch never waits for them.
class Launcher {
 public:
  /// Between two calls of `totals`, `most_sites` may be measured, in up to `most_launches`.
  Launcher(const ExecutionSpace& space, Index most_sites, Index most_launches)
      : space_(space),
        sums_("komet::lattice::sums", divide_up(most_sites, team_sites) + most_launches),
        downloader_(space) {}

  template <class Kernel>
  void run(const char* label, const Kernel& kernel, Range sites, bool measures = false) {
    const Index teams = divide_up(sites.size(), team_sites);
    if (teams == 0) return;
    Sums* const team_sums = measures ? sums_.data() + used_ : nullptr;
    if (measures) used_ += teams;
    if constexpr (runs_on_host) {
      // Waking the other threads would take longer than the work.
      if (teams <= 2) {
        for (Index team = 0; team < teams; ++team) {
          const Sums own = run_natively(kernel, piece_of(sites, team_sites, team), 0);
          if (measures) team_sums[team] = own;
        }
        return;
      }
    }
    Kokkos::parallel_for(label, typename TeamTask<Kernel>::Policy(space_, static_cast<int>(teams), team_size),
                         TeamTask<Kernel>{kernel, sites, team_sums});
  }

  /// The first `count` sums of all that every rank has measured since the last call.
  std::array<double, most_sums> totals(int count, Ranks& ranks) {
    const std::span<const Sums> teams = downloader_.start(sums_.data(), used_);
    downloader_.wait();
    check_launches();
    used_ = 0;
    std::array<double, most_sums> result{};
    for (const Sums& team : teams) {
      for (int number = 0; number < count; ++number) result[number] += team.values[number];
    }
    ranks.reduce(std::span<double>(result.data(), count), Reduction::sum);
    return result;
  }

 private:
  ExecutionSpace space_;
  Memory<Sums> sums_;
  Index used_ = 0;
  Downloader downloader_;
};

}  // namespace komet::detail::lattice
