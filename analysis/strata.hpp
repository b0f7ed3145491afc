#pragma once

#include <cstdint>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/settings.hpp>

namespace komet {

/// Sets of samples that are alike in what would link unrelated vectors. Shuffles stay within them.
struct Strata {
  enum class Basis : std::uint8_t { none, groups, depth, groups_and_depth, ancestry };

  Basis basis = Basis::none;
  std::vector<int> of_sample{};  ///< Numbered from 0.
  int count = 1;
  int components = 0;  ///< Of ancestry.
};

/// The strata of a default run. Counts go by depth, within any `groups`. Genotypes go by `groups` or, if that
/// is empty, by the ancestry that they show. `groups` has any number for each sample.
///
/// Every rank makes the call and gets the result, which no `tuning` changes.
template <VectorElement Element>
Strata choose_strata(const BlockSource<Element>& source, const Metric& metric,
                     const std::vector<int>& groups = {}, const Tuning& tuning = {});

/// Just these groups, or one stratum if there are none.
Strata strata_of_groups(const std::vector<int>& groups, Index samples);

}  // namespace komet
