#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <map>
#include <span>

#include <fmt/format.h>

#include <komet/analysis/detail/ancestry.hpp>
#include <komet/analysis/detail/partition.hpp>
#include <komet/analysis/strata.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/synthetic/random.hpp>

namespace komet {
namespace {

using detail::Points;

/// What a stratum leaves of a nuisance must fall faster than the noise in a count does, and each stratum
/// costs about one sample's worth of power.
Index strata_for(Index samples) {
  return std::max<Index>(std::min(static_cast<Index>(2 * std::sqrt(samples)), samples / 5), 1);
}

/// Divides each stratum further.
void refine(Strata& strata, const Points& points) {
  std::vector<std::vector<Index>> members(strata.count);
  for (Index sample = 0; sample < std::ssize(strata.of_sample); ++sample)
    members[strata.of_sample[sample]].push_back(sample);
  strata.count = 0;
  for (const std::vector<Index>& group : members) {
    for (const std::vector<Index>& part : partition(points, group, strata_for(std::ssize(group)))) {
      for (const Index sample : part) strata.of_sample[sample] = strata.count;
      ++strata.count;
    }
  }
}

Points log_depths(std::vector<double> depths) {
  // A sample without a read lies far below all the others.
  for (double& depth : depths) depth = detail::portable_log(std::max(depth, 1e-30));
  return {1, std::move(depths)};
}

void refine_by_ancestry(Strata& strata, const CallSource& source) {
  if (strata.basis == Strata::Basis::groups) return;
  const Points ancestry = detail::find_ancestry(source.unfiltered());
  if (ancestry.dimensions == 0) return;
  refine(strata, ancestry);
  strata.basis = Strata::Basis::ancestry;
  strata.components = static_cast<int>(ancestry.dimensions);
}

void refine_by_depth(Strata& strata, std::vector<double> depths) {
  if (depths.empty()) return;
  if (depths.size() != strata.of_sample.size()) {
    throw UsageError(fmt::format("the source gives {} depths for {} samples; give one for each",
                                 depths.size(), strata.of_sample.size()));
  }
  refine(strata, log_depths(std::move(depths)));
  strata.basis =
      strata.basis == Strata::Basis::groups ? Strata::Basis::groups_and_depth : Strata::Basis::depth;
}

template <VectorElement Element>
void refine_by_data(Strata& strata, const BlockSource<Element>& source, VectorKind kind) {
  if (kind != VectorKind::genotypes) {
    refine_by_depth(strata, source.depths());
  } else if constexpr (std::same_as<Element, CallWord>) {
    refine_by_ancestry(strata, source);
  }
}

}  // namespace

Strata strata_of_groups(const std::vector<int>& groups, Index samples) {
  if (groups.empty()) return {.of_sample = std::vector<int>(samples)};
  if (std::ssize(groups) != samples) {
    throw UsageError(
        fmt::format("{} groups were given for {} samples; give one for each", groups.size(), samples));
  }
  std::map<int, int> numbers;
  for (const int group : groups) numbers[group] = 0;
  Strata strata{.basis = Strata::Basis::groups, .count = 0};
  for (auto& entry : numbers) entry.second = strata.count++;
  for (const int group : groups) strata.of_sample.push_back(numbers[group]);
  return strata;
}

template <VectorElement Element>
Strata choose_strata(const BlockSource<Element>& source, const Metric& metric, const std::vector<int>& groups,
                     const Tuning& tuning) {
  Strata strata = strata_of_groups(groups, source.sample_count());
  detail::Ranks& ranks = tuning.communicator.ranks();
  ranks.together([&] {
    if (ranks.rank() == 0) refine_by_data(strata, source, info_of(metric).vectors);
    std::array facts{static_cast<int>(strata.basis), strata.count, strata.components};
    ranks.broadcast(0, std::as_writable_bytes(std::span(facts)));
    ranks.broadcast(0, std::as_writable_bytes(std::span(strata.of_sample)));
    strata.basis = static_cast<Strata::Basis>(facts[0]);
    strata.count = facts[1];
    strata.components = facts[2];
  });
  return strata;
}

template Strata choose_strata(const BlockSource<CallWord>&, const Metric&, const std::vector<int>&,
                              const Tuning&);
template Strata choose_strata(const BlockSource<float>&, const Metric&, const std::vector<int>&,
                              const Tuning&);
template Strata choose_strata(const BlockSource<double>&, const Metric&, const std::vector<int>&,
                              const Tuning&);

}  // namespace komet
