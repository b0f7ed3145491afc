#include <cmath>

#include <fmt/format.h>

#include <komet/comm/detail/ranks.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/tasks.hpp>
#include <komet/io/text.hpp>
#include <komet/run/detail/budget.hpp>

namespace komet::detail {
namespace {

/// The program itself, labels and thread stacks lie outside the budget.
Index default_memory() { return usable_memory() / 4 * 3; }

Budget shares_of(Index total, bool was_requested, int ranks) {
  if (was_requested && total < 1) throw UsageError(fmt::format("--memory {}: give 1 byte or more", total));
  const Index quarter = divide_up(total, 4);
  // Each of several ranks parses a whole text input, so each keeps it on disk, and only its own part in
  // memory.
  const Index input = ranks > 1 ? std::min(quarter, Index{1} << 23) : quarter;
  // Sorting through the page cache is nearly as quick, so the sorter takes more only if it is given more.
  // With several ranks, that would be taken from all for the sake of one.
  // Each thread needs its own part, to have work between the sorter's rounds.
  const Index usual_sort = (Index{1} << 23) * std::max(ranks == 1 ? worker_count() : 1, 8);
  const Index sort = was_requested && ranks == 1 ? quarter : std::min(quarter, usual_sort);
  // With less, each of its rounds would move only a few records.
  constexpr Index least_sort = Index{64} << 10;
  return {.total = total,
          .input = input,
          .search = std::max(total - input - sort, quarter),
          .sort = std::max(sort, least_sort)};
}

}  // namespace

Budget divide_memory(std::optional<Index> requested, int ranks) {
  return shares_of(requested ? *requested : default_memory(), requested.has_value(), ranks);
}

Budget budget_for(std::optional<Index> requested, const Communicator& ranks) {
  const Index own = requested ? *requested : default_memory() / ranks.node_size();
  return shares_of(ranks.ranks().reduced(own, Reduction::least), requested.has_value(), ranks.size());
}

void refuse_memory(std::string_view what, Index budget, double enough, std::string_view other_way) {
  throw Error(fmt::format("this run has {} of memory, which is too little for {}; give --memory {:.0f}M{}{}",
                          size_text(static_cast<double>(budget)), what, std::ceil(enough / 0x1p20),
                          other_way.empty() ? "" : ", or ", other_way));
}

}  // namespace komet::detail
