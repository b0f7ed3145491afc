#pragma once

#include <algorithm>

#include <komet/core/index.hpp>

namespace komet::detail {

/// The blocks of a new store. They go by the input's size alone, so that phases agree wherever they run.
/// Blocks are large enough for full-speed tiles and pruning, and a job has at most about 5e7 work units.
constexpr Index store_blocks(int way, Index vectors) {
  const Index side =
      way == 2 ? std::clamp<Index>(vectors / 32, 2048, 16'384) : std::clamp<Index>(vectors / 16, 512, 1024);
  return std::clamp<Index>(vectors / side, 4, way == 2 ? 10'000 : 660);
}

}  // namespace komet::detail
