#pragma once

// The files of an input, before any is read.

#include <filesystem>
#include <functional>
#include <vector>

#include <komet/io/input.hpp>

namespace komet::detail {

/// `path`, and then the further inputs.
std::vector<std::filesystem::path> inputs_of(const std::filesystem::path& path, const InputOptions& options);

struct ListedInput {
  std::filesystem::path path;
  Format format = Format::bed;
  Index memory = 0;  ///< Its share, which goes by its size.
};

/// A file's format, or a `UsageError` if the options do not suit it.
using FormatCheck = std::function<Format(const std::filesystem::path&)>;

/// Refuses a file that is not there, is given twice, or is of another kind than the first. Raises the
/// process's soft limit on open files, if so many need that.
std::vector<ListedInput> list_inputs(const std::filesystem::path& path, const InputOptions& options,
                                     const FormatCheck& check);

}  // namespace komet::detail
