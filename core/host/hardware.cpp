#include <komet/core/detail/hardware.hpp>

namespace komet::detail {

std::optional<int> claim_card(int /*node_rank*/) { return std::nullopt; }

void check_launches() {}

std::string card_name() { return {}; }

Index affordable_memory(Index budget) { return budget; }

}  // namespace komet::detail
