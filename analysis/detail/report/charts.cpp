#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <komet/analysis/detail/markup.hpp>
#include <komet/analysis/detail/number_text.hpp>
#include <komet/analysis/detail/report/figures.hpp>
#include <komet/analysis/detail/report/svg.hpp>

namespace komet::detail {
namespace {

constexpr double width = 456;
constexpr double height = 310;
constexpr double left = 70;
constexpr double right = width - 16;
constexpr double top = 30;
constexpr double bottom = height - 48;

PlotAxis value_axis(const std::string& title, double low, double high) {
  if (high - low < 1e-6 * std::max(std::abs(high), 1.0)) high = low + 0.01 * std::max(std::abs(low), 1.0);
  return {title, low, high, left, right, false, round_ticks(low, high)};
}

PlotAxis logarithmic_axis(const std::string& title, double low, double high) {
  PlotAxis axis{title, low, high, left, right, true, decade_ticks(low, high)};
  if (high > 1000 * low) return axis;
  for (const Tick& decade : decade_ticks(low / 10, high)) {
    for (const double value : {2 * decade.value, 5 * decade.value}) {
      if (value >= low && value <= high) axis.ticks.push_back({value, mean_text(value)});
    }
  }
  return axis;
}

/// Chance gives scores below 20 or so, and links give thousands.
PlotAxis threshold_axis(const FdrClass& rates, const Measure& measure) {
  const std::string title = measure.name + " threshold";
  const double high = rates.rows.back().threshold;
  const auto positive = std::ranges::upper_bound(rates.rows, 0.0, {}, &FdrRow::threshold);
  if (!measure.is_score || positive == rates.rows.end() || high < 10 * positive->threshold)
    return value_axis(title, rates.rows.front().threshold, high);
  return logarithmic_axis(title, std::max(positive->threshold, high / 1e9), high);
}

/// Each class's picture is saved under a name of its own.
std::string file_name(std::string_view stem, const FdrClass& rates) {
  return rates.distance == Distance::any ? std::string(stem)
                                         : fmt::format("{}-{}", stem, name_of(rates.distance));
}

std::string capital_plural(std::string_view noun) { return noun == "triple" ? "Triples" : "Edges"; }

PlotAxis count_axis(const std::string& title, Index most) {
  const double high = 1.08 * static_cast<double>(std::max<Index>(most, 4));
  return {title, 0, high, bottom, top, false, round_ticks(0, high, 4)};
}

void mark_threshold(Svg& svg, const FdrClass& rates, const PlotAxis& x) {
  if (!rates.used) return;
  const double place = x(rates.used->threshold);
  svg.line({{place, top - 6}, {place, bottom}}, {.dashed = true});
  svg.text({std::clamp(place, left + 30, right - 34), top - 15},
           fmt::format("threshold {}", rates.used->threshold), {"middle", 11});
}

}  // namespace

Figure real_against_shuffled(const FdrClass& rates, const Measure& measure) {
  double least = 1;
  double most = 10;
  for (const FdrRow& row : rates.rows) {
    if (row.expected_false > 0) least = std::min(least, row.expected_false);
    most = std::max({most, static_cast<double>(row.real), row.expected_false});
  }
  const PlotAxis x = threshold_axis(rates, measure);
  const PlotAxis y{capital_plural(measure.noun) + " above the threshold",
                   least / 2,
                   most * 2,
                   bottom,
                   top,
                   true,
                   decade_ticks(least / 2, most * 2)};
  Svg svg(capital_plural(measure.noun) + " above each threshold, in real and in shuffled data", width,
          height);
  draw_axes(svg, x, y);

  std::vector<Point> real;
  std::vector<Point> shuffled;
  // Each curve ends where it first comes down to the axis.
  const auto extend = [&](std::vector<Point>& curve, double threshold, double count) {
    if (curve.empty() || curve.back().y < bottom) curve.push_back({x(threshold), y(count)});
  };
  for (const FdrRow& row : rates.rows) {
    extend(real, row.threshold, static_cast<double>(row.real));
    extend(shuffled, row.threshold, row.expected_false);
  }
  svg.line(shuffled, {colour::orange, 2});
  svg.line(real, {colour::blue, 2});
  mark_threshold(svg, rates, x);
  svg.box({right - 78, top - 4}, {78, 36}, "#fff");
  for (const bool is_real : {true, false}) {
    const double level = top + (is_real ? 6 : 22);
    svg.line({{right - 72, level}, {right - 54, level}}, {is_real ? colour::blue : colour::orange, 2});
    svg.text({right - 49, level}, is_real ? "real" : "shuffled");
  }
  return {
      file_name("real-against-shuffled", rates), svg.markup(),
      "Real against shuffled data. Each vector was shuffled on its own, so the shuffled curve, a mean of the "
      "rounds, is what chance gives among the samples that were shuffled together."};
}

Figure fdr_by_threshold(const FdrClass& rates, const Measure& measure, std::optional<double> target) {
  const PlotAxis x = threshold_axis(rates, measure);
  const PlotAxis y{"False discovery rate", 0, 1, bottom, top, false, round_ticks(0, 1)};
  Svg svg("The false discovery rate at each threshold", width, height);
  draw_axes(svg, x, y);
  if (target) {
    svg.line({{left, y(*target)}, {right, y(*target)}}, {.colour = colour::orange, .dashed = true});
    const bool crowded = rates.used && x(rates.used->threshold) > (left + right) / 2;
    svg.text({crowded ? left + 40 : right - 70, y(*target) - 9}, fmt::format("target {}", *target),
             {"middle", 11, colour::orange});
  }
  std::vector<Point> curve;
  for (const FdrRow& row : rates.rows) {
    if (!std::isnan(row.fdr)) curve.push_back({x(row.threshold), y(row.fdr)});
  }
  svg.line(curve, {colour::blue, 2});
  mark_threshold(svg, rates, x);
  return {
      file_name("false-discovery-rate", rates), svg.markup(),
      fmt::format(
          "The share of the {}s above a threshold that are expected to be false. The estimate is cautious, "
          "and so can rise again where only a few are left.",
          measure.noun)};
}

Figure edge_values(const RunNetwork& network, const std::string& value_name) {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  network.for_each_link([&](const Link& link) {
    least = std::min(least, link.value);
    most = std::max(most, link.value);
  });
  // G has no upper bound, and one strong pair would leave all the others in the first bar.
  const bool is_wide =
      network.labels().statistic == Statistic::interaction && least >= 1 && most > 10 * least;
  const PlotAxis x =
      is_wide ? logarithmic_axis(value_name, least, most) : value_axis(value_name, least, most);
  constexpr Index bars = 37;
  constexpr double step = (right - left) / bars;
  std::vector<Index> counts(bars);
  Index last_edge = -1;
  network.for_each_link([&](const Link& link) {
    if (std::exchange(last_edge, link.edge) == link.edge) return;
    ++counts[std::min(static_cast<Index>((x(link.value) - left) / step), bars - 1)];
  });

  const PlotAxis y = count_axis(capital_plural(network.edge_noun()), std::ranges::max(counts));
  Svg svg("The values of the edges", width, height);
  draw_axes(svg, x, y);
  for (Index bar = 0; bar < bars; ++bar) {
    const double level = y(static_cast<double>(counts[bar]));
    svg.box({left + static_cast<double>(bar) * step, level}, {step - 1, bottom - level}, colour::blue);
  }
  return {"edge-values", svg.markup(),
          fmt::format("The values of the {}s in the network.", network.edge_noun())};
}

Figure bloc_sizes(const RunNetwork& network) {
  // Each class reaches twice as far as the one before, and the last takes all the rest.
  constexpr std::size_t last_end = 64;
  const std::size_t largest = network.blocs().front().nodes.size();
  std::vector<std::size_t> ends{2, 3, 4, 8};
  while (ends.back() < largest) ends.push_back(ends.back() < last_end ? 2 * ends.back() : largest);
  std::vector<Index> counts(ends.size());
  for (const Bloc& bloc : network.blocs())
    ++counts[std::ranges::lower_bound(ends, bloc.nodes.size()) - ends.begin()];

  PlotAxis x{"Nodes in the bloc", -0.5, static_cast<double>(ends.size()) - 0.5, left, right};
  for (std::size_t bar = 0; bar < ends.size(); ++bar) {
    const std::size_t first = bar == 0 ? 2 : ends[bar - 1] + 1;
    x.ticks.push_back({static_cast<double>(bar), std::to_string(first)});
    if (first > last_end) {
      x.ticks.back().label += "+";
    } else if (first < ends[bar]) {
      x.ticks.back().label += fmt::format("–{}", ends[bar]);
    }
  }
  const PlotAxis y = count_axis("Blocs", std::ranges::max(counts));
  Svg svg("The sizes of the blocs", width, height);
  draw_axes(svg, x, y);
  for (std::size_t bar = 0; bar < ends.size(); ++bar) {
    if (counts[bar] == 0) continue;
    const auto middle = static_cast<double>(bar);
    const double level = y(static_cast<double>(counts[bar]));
    svg.box({x(middle - 0.36), level}, {x(middle + 0.36) - x(middle - 0.36), bottom - level}, colour::blue);
    svg.text({x(middle), level - 9}, count_text(counts[bar]), {"middle", 11});
  }
  return {"bloc-sizes", svg.markup(), "Bloc sizes. A bloc is a connected component of the network."};
}

Figure odds_ratios(std::span<const CarrierRow> rows) {
  constexpr double row_height = 22;
  double reach = 2;
  for (const CarrierRow& row : rows) reach = std::max({reach, row.association.high, 1 / row.association.low});
  reach = std::min(1.1 * reach, 1e6);
  PlotAxis x{"Odds ratio, with its 95% confidence interval",
             1 / reach,
             reach,
             330,
             900,
             true,
             decade_ticks(1 / reach, reach)};
  for (const double value : {0.2, 0.5, 2.0, 5.0}) {
    if (reach < 30 && value > x.low && value < x.high) x.ticks.push_back({value, statistic_text(value)});
  }
  const double base = 12 + row_height * static_cast<double>(rows.size());
  Svg svg("Odds ratios of carrying each bloc", 936, base + 48);
  svg.line({{x(1), 4}, {x(1), base}}, {.colour = colour::faint, .dashed = true});
  draw_x_axis(svg, x, base);
  double level = 16;
  for (const CarrierRow& row : rows) {
    const std::string_view shade = row.q <= 0.05 ? colour::blue : "#98a1ac";
    svg.text(
        {x.from - 14, level},
        fmt::format("Bloc {}: {} against {}", row.bloc, shortened(row.group, 15), shortened(row.versus, 15)),
        {"end"});
    svg.line({{x(row.association.low), level}, {x(row.association.high), level}}, {shade, 2});
    svg.dot({x(row.association.odds_ratio), level}, 5, shade);
    level += row_height;
  }
  return {
      "odds-ratios", svg.markup(),
      "The odds of carrying a bloc, for the comparisons with the smallest p-values. Blue marks a q-value of "
      "at most 0.05."};
}

}  // namespace komet::detail
