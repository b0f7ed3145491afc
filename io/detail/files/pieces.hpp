#pragma once

#include <algorithm>
#include <string>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/index.hpp>

namespace komet::detail {

/// Enough to hide the cost of a system call, and little enough to be converted while it is still in cache.
inline constexpr Index piece_bytes = Index{128} << 10;

/// How many vectors of `vector_bytes` fit in `bytes`; at least one.
constexpr Index vectors_within(Index bytes, Index vector_bytes) {
  return std::max<Index>(1, bytes / std::max<Index>(1, vector_bytes));
}

/// Cuts `vectors` into pieces of about `piece_bytes`, and runs `task(piece, worker)` on the host's threads.
template <class Task>
void run_in_pieces(const std::string& label, Range vectors, Index vector_bytes, const Task& task) {
  const Index step = vectors_within(piece_bytes, vector_bytes);
  run_host_tasks(label, divide_up(vectors.size(), step),
                 [&](Index number, int worker) { task(piece_of(vectors, step, number), worker); });
}

}  // namespace komet::detail
