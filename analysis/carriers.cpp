#include <algorithm>

#include <fmt/format.h>

#include <komet/analysis/carriers.hpp>
#include <komet/core/error.hpp>

namespace komet {
namespace {

std::vector<Proportion> count(const CallSource& source, std::span<const Node> nodes,
                              std::span<const int> groups, double most_missing, bool middle_carries) {
  const Index samples = source.sample_count();
  if (std::ssize(groups) != samples) {
    throw UsageError(
        fmt::format("{} groups were given for {} samples; give one for each", groups.size(), samples));
  }
  std::vector<CallWord> calls(vector_length<CallWord>(samples));
  std::vector<Index> missing(samples);
  std::vector<Index> carried(samples);
  for (const Node& node : nodes) {
    if (node.vector < 0 || node.vector >= source.vector_count()) {
      throw UsageError(
          fmt::format("vector {} is not among the source's {}", node.vector, source.vector_count()));
    }
    source.read({node.vector, node.vector + 1}, calls);
    const Call homozygous = node.allele == 0 ? Call::low : Call::high;
    for (Index sample = 0; sample < samples; ++sample) {
      const Call call = get_call(calls.data(), sample);
      missing[sample] += call == Call::missing;
      carried[sample] += call == homozygous || (middle_carries && call == Call::middle);
    }
  }

  std::vector<Proportion> counts(groups.empty() ? 0 : std::max(std::ranges::max(groups) + 1, 0));
  for (Index sample = 0; sample < samples; ++sample) {
    const Index called = std::ssize(nodes) - missing[sample];
    if (groups[sample] < 0 || called == 0) continue;
    if (static_cast<double>(missing[sample]) / static_cast<double>(nodes.size()) > most_missing) continue;
    ++counts[groups[sample]].total;
    counts[groups[sample]].count += carried[sample] == called;
  }
  return counts;
}

}  // namespace

std::vector<Proportion> count_carriers(const CallSource& source, std::span<const Node> nodes,
                                       std::span<const int> groups, double most_missing) {
  return count(source, nodes, groups, most_missing, true);
}

std::vector<Proportion> count_duo_carriers(const CallSource& source, std::span<const Node> nodes,
                                           std::span<const int> groups, double most_missing) {
  return count(source, nodes, groups, most_missing, false);
}

}  // namespace komet
