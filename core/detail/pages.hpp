#pragma once

// Getting pages from the system and giving them back take longer than filling them, so all the host's threads
// do it. Both are only hints, and do nothing where Kokkos is not running.

#include <cstddef>

namespace komet::detail {

/// For fresh memory that one thread is about to fill.
void claim_pages(void* memory, std::size_t bytes);

/// For memory that is about to be freed. What it held is lost.
void release_pages(void* memory, std::size_t bytes);

}  // namespace komet::detail
