#pragma once

#include <algorithm>
#include <functional>

#include <komet/metrics/detail/kernels/checkpoints.hpp>
#include <komet/metrics/detail/selection/probe.hpp>

namespace komet::detail {

/// Stops a tile's product once bounds on the rest of the samples leave so few pairs that it is quicker to
/// finish them one by one. Neighbouring tiles are alike, so each starts from where the one before it stopped.
class EarlyStop {
 public:
  /// Going on to the next checkpoint costs as much as finishing one pair in this many.
  static constexpr Index rarity = lone_product_cost * Checkpoints::most;

  /// Calls `multiply` on one stretch of elements after another, until `few_left` at a checkpoint or there are
  /// no more. Returns that checkpoint.
  int run(const Checkpoints& checkpoints, const std::function<void(Range)>& multiply,
          const std::function<bool(int)>& few_left) {
    const bool tries_earlier = tiles_to_wait_ == 0 && last_stop_ > 1;
    const int first =
        std::min(last_stop_, checkpoints.count) - (tries_earlier && checkpoints.count > 1 ? 1 : 0);
    int stop = first;
    multiply({0, checkpoints.edge(stop)});
    while (stop < checkpoints.count && !few_left(stop)) multiply(checkpoints.before(++stop));

    // A try that fails costs a pass over the tile, which must stay a small share where nothing can be
    // skipped.
    const int patience = stop == checkpoints.count ? 7 : 2;
    tiles_to_wait_ = stop > first ? patience : std::max(tiles_to_wait_ - 1, 0);
    last_stop_ = stop;
    return stop;
  }

 private:
  int last_stop_ = Checkpoints::most / 2;
  int tiles_to_wait_ = 0;
};

}  // namespace komet::detail
