#pragma once

// What a program can find out before Kokkos starts.

#include <string>

#include <komet/core/index.hpp>

namespace komet {

/// What the library was built for.
struct Build {
  std::string backend;  ///< The name of Kokkos's default execution space.
  std::string kokkos_version;
  bool needs_card = false;   ///< Kokkos cannot start without a GPU.
  bool can_restart = false;  ///< A `Runtime` may follow another, with other threads or on another thread.
};

Build this_build();

/// The first GPU that this build's code runs on.
struct Card {
  std::string name;      ///< Empty if there is none.
  std::string obstacle;  ///< Why a build that needs a card can use none; otherwise empty.
};

/// It takes no card, and holds none.
Card find_card();

/// The most that Kokkos 3 can start.
inline constexpr int most_threads = 512;

/// What the machine, a container, a batch scheduler and `OMP_NUM_THREADS` allow this process.
struct Allowance {
  int threads = 1;
  Index memory = 0;  ///< In bytes.
};

Allowance this_allowance();

/// Call it before `exec`. With OMP_PROC_BIND, loading a program ties it to OpenMP's first place, and a
/// program that replaces this one would take that for all that it may use.
void release_thread_binding();

}  // namespace komet
