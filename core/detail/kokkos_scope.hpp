#pragma once

namespace komet::detail {

/// Keeps Kokkos running, for code that includes none of its headers. One a process, ever.
class KokkosScope {
 public:
  /// The ranks of a node take its cards in turn.
  explicit KokkosScope(int threads, int node_rank = 0);
  ~KokkosScope();
  KokkosScope(const KokkosScope&) = delete;
  KokkosScope& operator=(const KokkosScope&) = delete;
};

/// Whether Kokkos is running, and takes work from the calling thread.
bool can_use_kokkos();

/// Throws `UsageError` unless Kokkos is running, where Kokkos itself would abort.
void require_kokkos();

}  // namespace komet::detail
