#include <algorithm>
#include <iterator>

#include <komet/core/detail/place.hpp>
#include <komet/metrics/detail/driver/window.hpp>

namespace komet::detail {

Window::Window(const Selection& selection)
    : places_(selection.places),
      window_(*selection.window),
      last_up_to_(divide_up(std::ssize(places_), group)),
      first_from_(last_up_to_.size()) {
  for (Index vector = 0, last = -line_end; vector < std::ssize(places_); ++vector)
    last_up_to_[vector / group] = last = std::max(last, places_[vector]);
  for (Index vector = std::ssize(places_) - 1, first = line_end; vector >= 0; --vector)
    first_from_[vector / group] = first =
        is_point(places_[vector]) ? std::min(first, places_[vector]) : first;
}

std::vector<Index> Window::sorted_points(Range vectors) const {
  std::vector<Index> points;
  std::ranges::copy_if(std::span(places_).subspan(vectors.begin, vectors.size()), std::back_inserter(points),
                       is_point);
  if (!std::ranges::is_sorted(points)) std::ranges::sort(points);
  return points;
}

Index Window::pairs_in(const WorkUnit& unit) const {
  const Range rows = unit.blocks[0];
  const Range columns = unit.blocks[1];
  if (unit.tuples() <= 0 ||
      first_from_[columns.begin / group] - last_up_to_[(rows.end - 1) / group] > window_)
    return 0;

  const std::vector<Index> others = sorted_points(columns);
  auto first = others.begin();
  auto end = others.begin();
  Index pairs = 0;
  for (const Index place : sorted_points(rows)) {
    while (first != others.end() && place - *first > window_) ++first;
    while (end != others.end() && *end - place <= window_) ++end;
    pairs += end - first;
  }
  return rows == columns ? (pairs - std::ssize(others)) / 2 : pairs;
}

}  // namespace komet::detail
