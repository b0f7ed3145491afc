#pragma once

#include <filesystem>
#include <optional>

#include <komet/io/input.hpp>

namespace komet::detail {

/// Of an indexed file, only the variants that `--chr` and the positions may keep, which may be none. They
/// have the numbers and get the labels that they would in the whole file. Unset where the whole must be read.
std::optional<Input<CallWord>> read_vcf_region(const std::filesystem::path& path,
                                               const InputOptions& options);

}  // namespace komet::detail
