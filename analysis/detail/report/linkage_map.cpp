#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <komet/analysis/detail/markup.hpp>
#include <komet/analysis/detail/report/figures.hpp>
#include <komet/analysis/detail/report/svg.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

constexpr double map_width = 936;
constexpr double map_margin = 36;
constexpr double ruler_level = 44;
constexpr Index most_map_columns = 150;
constexpr Index most_named_columns = 64;
constexpr Index most_tips = 800;
constexpr int linkage_shades = 10;
constexpr std::string_view no_row_colour = "#e9ecef";

/// The pairs of a region, with consecutive variants sharing a column where they are many.
struct LinkageCells {
  /// The highest of the pairs in a cell.
  struct Cell {
    double value = -1;
    Index first = 0;  ///< Among the region's variants.
    Index second = 0;
  };

  LinkageCells(const RunNetwork& network, const MappedRegion& region)
      : per_column(divide_up(std::ssize(region.variants), most_map_columns)),
        columns(divide_up(std::ssize(region.variants), per_column)) {
    std::vector<Index> ranks(network.key_count(), -1);
    for (Index next = 0; const MappedRegion::Variant& variant : region.variants) ranks[variant.key] = next++;
    network.for_each_link([&](const Link& link) {
      const auto [first, second] = std::minmax(ranks[link.from], ranks[link.to]);
      if (first < 0) return;
      Cell& cell = cells[{first / per_column, second / per_column}];
      // Ties go by place, so that the order of the rows does not matter.
      if (std::tie(link.value, cell.first, cell.second) > std::tie(cell.value, first, second))
        cell = {link.value, first, second};
      depth = std::max(depth, second / per_column - first / per_column + 1);
    });
  }

  Index per_column;
  Index columns;
  Index depth = 0;  ///< To the tip of the lowest cell, in half cells.
  std::map<std::pair<Index, Index>, Cell> cells;
};

int linkage_step(double value) {
  return std::clamp(static_cast<int>(value * linkage_shades), 0, linkage_shades - 1);
}

/// From pale yellow to dark red. Each step is darker than the last, so the order holds without colour.
std::string linkage_colour(int step) {
  const double share = step / (linkage_shades - 1.0);
  const auto mix = [&](double pale, double middle, double dark) {
    return std::lround(share < 0.5 ? std::lerp(pale, middle, 2 * share)
                                   : std::lerp(middle, dark, 2 * share - 1));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", mix(255, 240, 122), mix(236, 134, 12), mix(170, 56, 28));
}

/// The cell of columns a and b is the unit square at (a, b), in a frame that is turned by 45 degrees.
void draw_cells(Svg& svg, const RunNetwork& network, const MappedRegion& region, const LinkageCells& triangle,
                Point origin, double pitch) {
  svg.enter_frame(origin, {pitch / 2, -pitch / 2}, {pitch / 2, pitch / 2});
  svg.shape(fmt::format("M0 0L{0} {0}H{1}L0 {2}z", triangle.columns, triangle.columns - triangle.depth,
                        triangle.depth),
            no_row_colour);
  std::array<std::string, linkage_shades> outlines;
  for (const auto& [at, cell] : triangle.cells) {
    const std::string outline =
        fmt::format("M{} {}v1h1{}z", at.first, at.second, at.first == at.second ? "" : "v-1");
    const int step = linkage_step(cell.value);
    if (std::ssize(triangle.cells) > most_tips) {
      outlines[step] += outline;
      continue;
    }
    const auto name = [&](Index rank) { return shortened(network.name(region.variants[rank].key), 40); };
    svg.shape(outline, linkage_colour(step),
              fmt::format("{} and {}: r² {:.3g}", name(cell.first), name(cell.second), cell.value));
  }
  for (int step = 0; step < linkage_shades; ++step) {
    if (!outlines[step].empty()) svg.shape(outlines[step], linkage_colour(step));
  }
  svg.leave_frame();
}

std::string ruler_title(const RunNetwork& network, const MappedRegion& region) {
  if (region.chromosome.empty())
    return network.labels().has_records ? "Variant's number in the input"
                                        : "Variant, in the order of the rows";
  return fmt::format("Position on {}{}, in bp",
                     to_lower(region.chromosome).starts_with("chr") ? "" : "chromosome ",
                     shortened(region.chromosome, 40));
}

PlotAxis draw_ruler(Svg& svg, const RunNetwork& network, const MappedRegion& region) {
  // A region may have been asked for with room to spare.
  const auto low = static_cast<double>(region.variants.front().place);
  const double high = std::max(static_cast<double>(region.variants.back().place), low + 1);
  PlotAxis ruler{"", low, high, map_margin, map_width - map_margin};
  svg.line({{ruler.from, ruler_level}, {ruler.to, ruler_level}}, {colour::faint});
  for (const Tick& tick : round_ticks(low, high, 6)) {
    if (tick.value != std::round(tick.value)) continue;
    svg.line({{ruler(tick.value), ruler_level - 4}, {ruler(tick.value), ruler_level}}, {colour::faint});
    svg.text({ruler(tick.value), ruler_level - 13}, tick.label, {"middle", 11, colour::faint});
  }
  svg.text({map_width / 2, 10}, ruler_title(network, region), {"middle"});
  return ruler;
}

void draw_linkage_key(Svg& svg, double level, bool is_binned) {
  constexpr double step_width = 22;
  constexpr double start = (map_width - linkage_shades * step_width) / 2;
  svg.text({start - 14, level + 6}, is_binned ? "Highest r²" : "r²", {"end"});
  for (int step = 0; step <= linkage_shades; ++step) {
    const double place = start + step * step_width;
    if (step < linkage_shades) svg.box({place, level}, {step_width, 12}, linkage_colour(step));
    if (step % 2 == 0)
      svg.text({place, level + 22}, fmt::format("{}", step / double{linkage_shades}),
               {"middle", 11, colour::faint});
  }
  svg.box({map_width - start + 28, level}, {step_width, 12}, no_row_colour);
  svg.text({map_width - start + 56, level + 6}, "no row", {"start", 11, colour::faint});
}

std::string linkage_caption(const MappedRegion& region, const LinkageCells& triangle) {
  std::string caption =
      fmt::format("Linkage in {}{}", region.chromosome.empty() ? "variants " : "", region.text());
  if (region.bloc > 0) {
    caption += fmt::format(", at bloc {}; choose another region with --region {}", region.bloc,
                           region.chromosome.empty() ? "FROM-TO" : "CHR:FROM-TO");
  }
  caption += fmt::format(". Only variants that have an edge are drawn: {} here, evenly spaced. ",
                         count_text(std::ssize(region.variants)));
  caption += triangle.per_column == 1 ? "A pair's cell lies where the diagonals from its two variants meet."
                                      : fmt::format(
                                            "A column holds {} of them, and a cell shows the highest r² of "
                                            "its pairs; a smaller region shows each pair.",
                                            count_text(triangle.per_column));
  caption += " Grey is not 0: such a pair was below the cut, undefined, or not compared.";
  if (triangle.depth < triangle.columns) caption += " The triangle is cut off below its last edge.";
  return caption;
}

}  // namespace

Figure linkage_map(const RunNetwork& network, const MappedRegion& region) {
  const LinkageCells triangle(network, region);
  const bool has_names = triangle.columns <= most_named_columns;
  const auto columns = static_cast<double>(triangle.columns);
  const double pitch = std::min((map_width - 2 * map_margin) / columns, 44.0);
  const double fan_end = ruler_level + 40;
  const Point origin{(map_width - pitch * columns) / 2, fan_end + (has_names ? 88 : 2)};
  const double key_level = origin.y + pitch / 2 * static_cast<double>(triangle.depth) + 18;

  Svg svg("A map of linkage", map_width, key_level + 34);
  const PlotAxis ruler = draw_ruler(svg, network, region);
  for (Index column = 0; column < triangle.columns; ++column) {
    const MappedRegion::Variant& variant = region.variants[std::min(
        column * triangle.per_column + triangle.per_column / 2, std::ssize(region.variants) - 1)];
    const double place = ruler(static_cast<double>(variant.place));
    const double middle = origin.x + pitch * (static_cast<double>(column) + 0.5);
    svg.line({{place, ruler_level}, {place, ruler_level + 6}, {middle, fan_end - 4}, {middle, fan_end}},
             {"#98a1ac", 0.6});
    if (has_names)
      svg.text({middle, origin.y - 4}, shortened(network.name(variant.key), 14),
               {"start", 10, colour::ink, -90});
  }
  draw_cells(svg, network, region, triangle, origin, pitch);
  draw_linkage_key(svg, key_level, triangle.per_column > 1);
  return {"linkage-map", svg.markup(), linkage_caption(region, triangle)};
}

}  // namespace komet::detail
