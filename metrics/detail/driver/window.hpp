#pragma once

#include <vector>

#include <komet/comm/detail/schedule.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::detail {

/// Tells which work a selection's window leaves, before any vector is read.
class Window {
 public:
  /// The selection has a window and places, and must outlive this.
  explicit Window(const Selection& selection);

  /// If the vectors are in the order of their places, blocks that are far apart take no time.
  [[nodiscard]] Index pairs_in(const WorkUnit& unit) const;

 private:
  static constexpr Index group = 64;

  [[nodiscard]] std::vector<Index> sorted_points(Range vectors) const;

  const std::vector<Index>& places_;
  Index window_;
  std::vector<Index> last_up_to_;  ///< Of the known places of each group of vectors and those before it.
  std::vector<Index> first_from_;  ///< Likewise, and those after it.
};

}  // namespace komet::detail
