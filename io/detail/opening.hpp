#pragma once

#include <filesystem>
#include <vector>

#include <komet/io/input.hpp>

// What the command needs beside the public ways to open an input.

namespace komet::detail {

/// Any numbers, filtered but otherwise as they are; a missing cell is NaN.
template <std::floating_point Real>
Input<Real> open_numbers(const std::filesystem::path& path, const InputOptions& options);

/// The regular files that opening `path` reads: itself, the further inputs, their companions and the filters'
/// lists.
std::vector<std::filesystem::path> files_read(const std::filesystem::path& path, const InputOptions& options);

}  // namespace komet::detail
