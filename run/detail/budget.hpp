#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include <komet/comm/communicator.hpp>
#include <komet/core/block_source.hpp>
#include <komet/core/metric_list.hpp>

namespace komet::detail {

/// A run's memory, in bytes, and each stage's share of it.
struct Budget {
  Index total = 0;
  Index input = 0;
  Index search = 0;
  Index sort = 0;
};

/// For each of so many ranks. Without a request, for one that has this machine to itself.
Budget divide_memory(std::optional<Index> requested, int ranks = 1);

/// Collective, and the same on every rank. Without a request, ranks share out their node's memory.
Budget budget_for(std::optional<Index> requested, const Communicator& ranks);

/// The bytes of one vector as it is read, and as it travels between ranks.
constexpr Index vector_size(const MetricInfo& metric, bool double_precision, Index samples) {
  if (metric.reads_calls()) return vector_length<CallWord>(samples) * Index{sizeof(CallWord)};
  return samples * (double_precision ? 8 : 4);
}

/// The part of `bytes` that counts against a budget. The first few megabytes are the program's own, so that a
/// small input runs under any.
constexpr Index beyond_allowance(Index bytes) { return std::max<Index>(bytes - (Index{8} << 20), 0); }

/// Throws an `Error` that names `enough` as the option takes it, rounded up.
[[noreturn]] void refuse_memory(std::string_view what, Index budget, double enough,
                                std::string_view other_way = {});

}  // namespace komet::detail
