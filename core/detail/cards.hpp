#pragma once

// What can be known of the GPUs before Kokkos starts. core/host/ and core/cuda/ each implement this.

#include <string>
#include <vector>

namespace komet::detail {

/// Whether Kokkos's default execution space is a card, without which it cannot start.
bool is_built_for_cards();

struct Cards {
  std::vector<int> usable;  ///< The numbers of those that this build's code runs on.
  std::string name;         ///< Of the first of them.
  std::string obstacle;     ///< Why a build for cards can use none; otherwise empty.
};

/// Takes no card, and holds none.
Cards find_cards();

}  // namespace komet::detail
