#pragma once

#include <span>
#include <vector>

#include <komet/analysis/network.hpp>
#include <komet/analysis/statistics.hpp>
#include <komet/core/block_source.hpp>

namespace komet {

/// For each group, the samples that carry a bloc among those that could be judged.
///
/// A carrier has at least one copy of the allele of every node. A sample whose calls are missing at more
/// than the share `most_missing` of the nodes is not judged, and the others go by the calls that they have.
/// `groups` has each sample's group, from 0, or -1 for none.
std::vector<Proportion> count_carriers(const CallSource& source, std::span<const Node> nodes,
                                       std::span<const int> groups, double most_missing = 0.05);

/// The same for DUO's calls, read with `Middle::neutral`: a sample must be low or high as every node is.
std::vector<Proportion> count_duo_carriers(const CallSource& source, std::span<const Node> nodes,
                                           std::span<const int> groups, double most_missing = 0.05);

}  // namespace komet
