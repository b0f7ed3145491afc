#pragma once

// Numbers as people read them, the same in every locale.

#include <string>
#include <string_view>

#include <komet/core/index.hpp>

namespace komet::detail {

/// `1,249,975,000`.
std::string count_text(double count);
inline std::string count_text(Index count) { return count_text(static_cast<double>(count)); }

/// `1 row`, `1,024 rows`.
std::string counted(Index count, std::string_view noun);

/// `18.6 GiB`.
std::string size_text(double bytes);

/// `0.42 s`, `3 min 05 s`, `2 h 10 min`, `41 days`.
std::string duration_text(double seconds);

}  // namespace komet::detail
