#pragma once

// The hardware behind the execution space. core/host/ and core/cuda/ each implement this.

#include <optional>
#include <string>
#include <vector>

#include <komet/core/index.hpp>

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

/// The number of the card for this rank of a node; unset on a host backend. Throws `Error` if Kokkos could
/// not start on it, where Kokkos itself would abort.
std::optional<int> claim_card(int node_rank);

/// Throws `Error` if any kernel since the last call could not be started, which Kokkos does not check.
void check_launches();

/// The card that Kokkos runs on; empty on a host backend.
std::string card_name();

/// The same for all the processes that use this card, and for no others; 0 on a host backend.
Index card_identity();

/// The part of `budget` that the execution space's own memory has room for now, if so many ranks share it.
Index affordable_memory(Index budget, Index sharers);

}  // namespace komet::detail
