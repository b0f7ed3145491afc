#pragma once

#include <filesystem>

#include <komet/io/detail/opening.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// A PLINK 1 .bed file, read in place, with the .bim and .fam that lie beside it.
/// With `options.samples`, which only `join_inputs` gives, the .fam is known already and is not parsed.
Input<CallWord> read_plink(const std::filesystem::path& path, const InputOptions& options, Opening& opening);

}  // namespace komet::detail
