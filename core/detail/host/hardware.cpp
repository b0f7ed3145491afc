#include <komet/core/detail/hardware.hpp>

namespace komet::detail {

bool is_built_for_cards() { return false; }

Cards find_cards() { return {}; }

std::optional<int> claim_card(int /*node_rank*/) { return std::nullopt; }

void check_launches() {}

std::string card_name() { return {}; }

Index card_identity() { return 0; }

Index affordable_memory(Index budget, Index /*sharers*/) { return budget; }

}  // namespace komet::detail
