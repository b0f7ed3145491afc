#pragma once

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/files/line_reader.hpp>

namespace komet::detail {

/// The lines of a file that is a series of whole Zstandard frames.
LineReader zstd_lines(File file);

}  // namespace komet::detail
