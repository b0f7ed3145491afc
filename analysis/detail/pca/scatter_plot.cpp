#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include <komet/analysis/detail/markup.hpp>
#include <komet/analysis/detail/pca/outputs.hpp>
#include <komet/analysis/detail/report/svg.hpp>

namespace komet::detail {
namespace {

constexpr double plot_left = 80;
constexpr double plot_right = 600;
constexpr double plot_top = 20;
constexpr double plot_bottom = 480;
constexpr double legend_width = 190;
constexpr int legend_rows = 26;

/// Okabe and Ito's colours, which colour-blind readers can tell apart; after those, hues a golden angle
/// apart.
std::string colour_of(int group) {
  constexpr std::array known{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};
  if (group < 0) return "#b8bec6";
  if (group < std::ssize(known)) return known[group];
  const auto channel = [&](double phase) {
    return static_cast<int>(110 + 25 * (group % 3) + 90 * std::cos(2.4 * group + phase));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(2.1), channel(4.2));
}

PlotAxis axis_of(const PrincipalComponents& components, Index component, std::span<const double> scores,
                 double from, double to) {
  const auto [least, most] = std::ranges::minmax(scores);
  const double spread = most - least;
  const double margin = spread > 1e-6 * std::abs(most) && spread > 1e-100 ? spread / 20 : 1;
  return {.title = fmt::format("PC{} ({})", component + 1, share_text(components, component)),
          .low = least - margin,
          .high = most + margin,
          .from = from,
          .to = to,
          .ticks = round_ticks(least - margin, most + margin)};
}

}  // namespace

std::string scatter_plot(const PrincipalComponents& components, const std::vector<std::string>& names,
                         const SampleGroups& groups) {
  const auto xs = std::span(components.scores).first(names.size());
  const auto ys = std::span(components.scores).subspan(names.size(), names.size());
  const PlotAxis x = axis_of(components, 0, xs, plot_left, plot_right);
  const PlotAxis y = axis_of(components, 1, ys, plot_bottom, plot_top);
  const auto group_count = static_cast<int>(groups.names.size());
  const int entries = group_count + (groups.ungrouped.empty() ? 0 : 1);

  Svg svg("The first two components",
          plot_right + 20 + legend_width * static_cast<double>(divide_up(entries, legend_rows)),
          plot_bottom + 50);
  draw_axes(svg, x, y);
  for (std::size_t point = 0; point < names.size(); ++point) {
    const int group = groups.of_sample.empty() ? 0 : groups.of_sample[point];
    const bool named = group >= 0 && group_count > 0;
    svg.dot({x(xs[point]), y(ys[point])}, 3.5, colour_of(group),
            named ? fmt::format("{} ({})", names[point], groups.names[group]) : names[point]);
  }
  for (int entry = 0; entry < entries; ++entry) {
    const int column = entry / legend_rows;
    const Point place{plot_right + 25 + legend_width * column, plot_top + 8 + 18 * (entry % legend_rows)};
    const bool is_group = entry < group_count;
    svg.dot(place, 5, colour_of(is_group ? entry : -1));
    svg.text({place.x + 11, place.y}, is_group ? shortened(groups.names[entry], 24) : "(no group)");
  }
  return svg.markup() + '\n';
}

}  // namespace komet::detail
