#pragma once

#include <filesystem>
#include <optional>

#include <komet/io/input.hpp>

namespace komet::detail {

/// Reads a VCF or BCF file on all threads, each of which unpacks and parses its own pieces of it. Unset if
/// the file must be read from its start by one: it is small, a pipe or plain gzip, or it has a fault or a
/// last line without an ending, which only that reading can judge.
std::optional<Input<CallWord>> read_vcf_in_pieces(const std::filesystem::path& path,
                                                  const InputOptions& options);

}  // namespace komet::detail
