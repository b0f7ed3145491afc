#pragma once

#include <filesystem>
#include <functional>

#include <komet/io/detail/join/input_list.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// Reads one file. Its options still have the further inputs, by which it knows that it is one of several: it
/// then names its samples on every rank, and may give a source of no vectors.
template <VectorElement Element>
using FileReader = std::function<Input<Element>(const std::filesystem::path&, Format, const InputOptions&)>;

/// What a reader would give for one file with the records of `path` and then of the further inputs, and the
/// samples in the order of `path`.
template <VectorElement Element>
Input<Element> join_inputs(const std::filesystem::path& path, const InputOptions& options,
                           const FormatCheck& check, const FileReader<Element>& read);

}  // namespace komet::detail
