#include <algorithm>
#include <cmath>
#include <ranges>

#include <komet/metrics/detail/kernels/simd/strip_tasks.hpp>

namespace komet::detail {

TileShape StripDealer::best_tile() const {
  // Packing the rows is then a small part of the work.
  constexpr Index least_columns = 2048;
  const Index tasks = tasks_per_worker * workers;
  const auto bands = std::max<Index>(static_cast<Index>(std::sqrt(tasks * strip_columns / band_rows)), 1);
  return TileShape::whole(bands * band_rows,
                          std::max(divide_up(tasks, bands) * strip_columns, least_columns));
}

Index StripDealer::least_side() const {
  return static_cast<Index>(std::sqrt(tasks_per_worker * workers * strip_columns * least_band_rows));
}

std::vector<StripTask> StripDealer::deal(const TileShape& shape) const {
  std::vector<StripTask> strips(divide_up(shape.columns, strip_columns));
  Index all_rows = 0;
  for (Index number = 0; number < std::ssize(strips); ++number) {
    const Range columns = piece_of({0, shape.columns}, strip_columns, number);
    strips[number] = {shape.wanted_rows(columns), columns};
    all_rows += strips[number].rows.size();
  }

  const Index rows = std::min(std::max(all_rows / (tasks_per_worker * workers), least_band_rows), band_rows);
  std::vector<StripTask> tasks;
  tasks.reserve(all_rows / rows + strips.size());
  for (const StripTask& strip : std::views::reverse(strips)) {
    const Index bands = divide_up(strip.rows.size(), rows);
    for (Index band = 0; band < bands; ++band)
      tasks.push_back({share_of(strip.rows, bands, band), strip.columns});
  }
  return tasks;
}

}  // namespace komet::detail
