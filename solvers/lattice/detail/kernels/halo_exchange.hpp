#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <komet/lattice/detail/kernels/memory.hpp>
#include <komet/lattice/detail/stencil.hpp>

namespace komet::detail::lattice {

/// Carries the faces of a halo between ranks: through the host, with streams and pinned buffers for each
/// direction, unless MPI reaches the cards. Call `start` once the packing is queued, then queue other work,
/// then call `finish`.
class HaloExchange {
 public:
  HaloExchange(const ExecutionSpace& space, const Stencil& stencil, Index site_bytes);

  // In the execution space, and numbered as the stencil's halo.
  [[nodiscard]] void* outgoing() const { return outgoing_.data(); }
  [[nodiscard]] const void* incoming() const { return incoming_.data(); }

  void start();

  /// MPI moves data only while it is called. Returns whether all has been sent and received.
  bool make_progress();

  /// Work that is queued from now on sees the new halo.
  void finish();

 private:
  struct Channel;

  void post();

  ExecutionSpace space_;
  Ranks& ranks_;
  bool direct_;
  Memory<std::byte> outgoing_;
  Memory<std::byte> incoming_;
  std::vector<std::shared_ptr<Channel>> channels_;
  std::vector<Pending> transfers_;
};

}  // namespace komet::detail::lattice
