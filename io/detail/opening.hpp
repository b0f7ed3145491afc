#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include <komet/io/detail/prepare/crew.hpp>
#include <komet/io/input.hpp>

// What the command needs beside the public ways to open an input.

namespace komet::detail {

/// The ways of <komet/io/input.hpp> to open an input, for a crew. Its first member must ask for the labels,
/// and no other may.
struct Opening {
  const Crew& crew;
  bool wants_fingerprint = false;
  bool may_share_labels = false;

  /// Set, for all the crew or for none, if each has the labels of only these vectors. They follow those of
  /// the member before. Only a single .bed is opened so, and only if no filter has a list of vectors.
  std::optional<Range> label_share{};
  /// Set, for all the crew or for none, if the filters have read the very vectors that were opened. Their
  /// parts add up to the input's fingerprint, which then takes no reading of its own.
  std::optional<std::uint64_t> fingerprint_part{};

  Input<CallWord> genotypes(const std::filesystem::path& path, const InputOptions& options);
  Input<CallWord> ranked(const std::filesystem::path& path, const InputOptions& options,
                         const Quantiles& quantiles);
  template <std::floating_point Real>
  Input<Real> abundances(const std::filesystem::path& path, const InputOptions& options);
};

/// Any numbers, filtered but otherwise as they are; a missing cell is NaN.
template <std::floating_point Real>
Input<Real> open_numbers(const std::filesystem::path& path, const InputOptions& options);

/// The regular files that opening `path` reads: itself, the further inputs, their companions and the filters'
/// lists.
std::vector<std::filesystem::path> files_read(const std::filesystem::path& path, const InputOptions& options);

}  // namespace komet::detail
