#pragma once

// Komet's .gz files are BGZF (section 4.1 of the SAM specification): any gzip reader takes them, their blocks
// can be made side by side, and their end marker shows that no block was lost.

#include <string>
#include <string_view>

namespace komet::detail {

/// No deflate stream is shorter than its text divided by this.
inline constexpr double best_gzip_ratio = 1032;

/// Whole blocks, which others may follow.
std::string bgzf_blocks(std::string_view text);

/// The empty block that must follow the last.
inline constexpr std::string_view bgzf_end{
    "\x1F\x8B\x08\x04\0\0\0\0\0\xFF\x06\0BC\x02\0\x1B\0\x03\0\0\0\0\0\0\0\0\0", 28};

}  // namespace komet::detail
