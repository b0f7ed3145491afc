#pragma once

// The groups that a sample sheet gives.

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <komet/io/input.hpp>

namespace komet::detail {

struct SampleGroups {
  std::vector<std::string> names;     ///< Sorted, and in their `comparable` form.
  std::vector<int> of_sample;         ///< For each of the input's samples a place in `names`, or -1.
  std::string description;            ///< For people: the column, the groups' sizes, and what was assumed.
  std::string ungrouped;              ///< Likewise, the samples without a group; empty if there are none.
  std::vector<InputNote> notes;       ///< Of the sheet's names that the input lacks.
  std::string title{};                ///< Of the groups' column; empty if the sheet has no header.
  std::vector<std::string> titles{};  ///< Of all its columns.
};

/// Refuses a continuous column. PLINK's codes for unknown give no group.
SampleGroups read_sample_groups(const SampleSheet& sheet, const std::vector<std::string>& samples,
                                std::span<const std::string> families = {});

}  // namespace komet::detail
