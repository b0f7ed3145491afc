#pragma once

#include <filesystem>

#include <komet/io/input.hpp>

namespace komet::detail {

/// Parses the genotypes of a VCF or BCF file once, into a store that keeps to `options.memory`. Of an
/// indexed file it may give only a region, even an empty one; `unfiltered` then has all the variants.
Input<CallWord> read_vcf(const std::filesystem::path& path, const InputOptions& options);

}  // namespace komet::detail
