#pragma once

#include <komet/comm/detail/schedule.hpp>

namespace komet::detail {

/// Brings vectors into the execution space a piece at a time, so that reading can run beside the products.
class BlockLoader {
 public:
  virtual ~BlockLoader() = default;

  /// Makes a step's blocks ready for the work that is queued from now on, keeping what is there already, and
  /// makes room for one block of the next step. Ranks that divide the samples call it together.
  virtual void hold(const WorkUnit& step, const WorkUnit& next) = 0;

  /// Asks other ranks for what a step lacks, while fewer than `most_unread` vectors are on their way.
  virtual void send_for(const WorkUnit& step, Index most_unread) = 0;

  /// Starts to load up to so many more vectors of that block, if they are at hand.
  virtual void load_ahead(Index vectors) = 0;
};

}  // namespace komet::detail
