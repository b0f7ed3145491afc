#pragma once

#include <deque>

#include <komet/comm/detail/unit_queue.hpp>

namespace komet::detail {

/// Brings vectors into the execution space a piece at a time, so that reading can run beside the products.
class BlockLoader {
 public:
  virtual ~BlockLoader() = default;

  /// Makes the first step's blocks ready for the work that is queued from now on, and makes room for the
  /// first block that the later steps lack. Other blocks stay, up to `MemoryPlan::held_vectors`. Ranks that
  /// divide the samples call it together, and with the same arguments they decide alike.
  virtual void hold(const std::deque<Step>& steps, Index held_vectors) = 0;

  /// Asks other ranks for what a step lacks, while fewer than `most_unread` vectors are on their way.
  virtual void send_for(const WorkUnit& step, Index most_unread) = 0;

  /// Given how many of the step's pairs or triples are done or queued, starts to load as much of that block
  /// as will have it ready in time, if the vectors are at hand.
  virtual void load_ahead(Index tuples) = 0;

  /// All so far, each as often as it was loaded.
  [[nodiscard]] virtual Index vectors_loaded() const = 0;
};

}  // namespace komet::detail
