#pragma once

// What a program needs of the files that belong to its whole process.

#include <filesystem>
#include <string_view>

namespace komet {

/// Writes to standard output, unbuffered. Throws an `Error` that says why, if that fails.
void print_output(std::string_view text);

/// Throws a `UsageError` if the shell has opened standard output on this input.
void check_printing_spares(const std::filesystem::path& input);

/// Removes the drafts of all outputs, for a process that is about to end without running destructors. It is
/// safe to call in a signal handler.
void remove_unfinished_files() noexcept;

}  // namespace komet
