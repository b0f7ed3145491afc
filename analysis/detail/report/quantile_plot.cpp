#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include <komet/analysis/detail/markup.hpp>
#include <komet/analysis/detail/number_text.hpp>
#include <komet/analysis/detail/report/figures.hpp>
#include <komet/analysis/detail/report/svg.hpp>

namespace komet::detail {
namespace {

constexpr Point quantile_corner{70, 16};
constexpr Point quantile_end{590, 436};
constexpr std::string_view sample_colour = "#98a1ac";

/// Infinite for 0.
double minus_log(double p) { return -std::log10(p); }

/// The axes. One very strong pair must not flatten the rest, so the highest points may lie off the scale.
struct QuantileFrame {
  QuantileFrame(const PTail& tail, const InteractionFacts& facts) {
    double reach = std::max(std::log10(tail.tests), 1.0);
    double highest = tail.strongest.empty() ? 0 : minus_log(tail.strongest.front().p);
    for (const auto& [expected, observed] : facts.quantiles) {
      reach = std::max(reach, expected);
      highest = std::max(highest, observed);
    }
    const double cut = minus_log(facts.max_p.value_or(1));
    double weakest = 0;
    if (!tail.strongest.empty())
      weakest = minus_log(tail.rest.empty() ? tail.strongest.back().p : tail.rest.back().p);
    limit = std::max({4 * reach, 1.5 * cut, std::isinf(weakest) ? 0 : 1.5 * weakest});
    is_clipped = highest > limit;
    const double high = 1.06 * std::max({reach, cut, std::min(highest, limit)});
    x = {"Expected −log₁₀ p",
         0,
         1.04 * reach,
         quantile_corner.x,
         quantile_end.x,
         false,
         round_ticks(0, 1.04 * reach, 7)};
    y = {"Observed −log₁₀ p", 0, high, quantile_end.y, quantile_corner.y, false, round_ticks(0, high, 6)};
  }

  [[nodiscard]] Point at(double expected, double observed) const {
    return {x(expected), y(std::min(observed, limit))};
  }

  void mark(Svg& svg, double expected, double observed, std::string_view fill,
            std::string_view tip = {}) const {
    const Point place = at(expected, observed);
    if (observed > limit) {
      svg.shape(fmt::format("M{:.1f} {:.1f}l4.5 8h-9z", place.x, place.y - 5), fill, tip);
    } else {
      svg.disc(place, 3, fill, tip);
    }
  }

  PlotAxis x;
  PlotAxis y;
  double limit = 0;
  bool is_clipped = false;
};

void draw_tail(Svg& svg, const RunNetwork& network, const PTail& tail, const QuantileFrame& frame) {
  const auto expected = [&](Index rank) { return minus_log(static_cast<double>(rank) / tail.tests); };
  if (!tail.rest.empty()) {
    std::vector<Point> curve{
        frame.at(expected(std::ssize(tail.strongest)), minus_log(tail.strongest.back().p))};
    for (const PTail::Step& step : tail.rest) {
      const Point place = frame.at(expected(step.rank), minus_log(step.p));
      if (&step == &tail.rest.back() || std::hypot(place.x - curve.back().x, place.y - curve.back().y) > 2)
        curve.push_back(place);
    }
    svg.line(curve, {colour::blue, 4});
  }
  for (Index rank = std::ssize(tail.strongest); rank > 0; --rank) {
    const auto& [link, p] = tail.strongest[rank - 1];
    frame.mark(svg, expected(rank), minus_log(p), colour::blue,
               fmt::format("{} and {}: p {}", shortened(network.name(link.from), 40),
                           shortened(network.name(link.to), 40), p_text(p)));
  }
}

void draw_quantile_key(Svg& svg, const PTail& tail, const InteractionFacts& facts) {
  Point place{quantile_end.x + 36, quantile_corner.y + 10};
  const auto name = [&](const std::string& text) {
    svg.text({place.x + 17, place.y}, text);
    place.y += 20;
  };
  const auto stroke = [&](const Pen& pen) {
    svg.line({{place.x - 10, place.y}, {place.x + 10, place.y}}, pen);
  };
  if (!tail.strongest.empty()) {
    svg.disc(place, 3, colour::blue);
    name("the rows");
  }
  if (!facts.quantiles.empty()) {
    svg.disc(place, 3, sample_colour);
    name("a sample of all pairs");
  }
  stroke({});
  name("chance alone");
  if (facts.max_p) {
    stroke({.colour = colour::orange, .dashed = true});
    name("the cut, p = " + p_text(*facts.max_p));
  }
  if (facts.inflation) name(fmt::format("λ = {:.2f}", *facts.inflation));
}

std::string quantile_caption(const PTail& tail, const InteractionFacts& facts, const QuantileFrame& frame) {
  std::string caption =
      "Observed against expected p-values. Where no pair interacts, the points follow the diagonal.";
  if (!facts.quantiles.empty())
    caption += fmt::format(" Grey points are quantiles of a random sample of {}.",
                           counted(facts.sampled_pairs, "pair"));
  if (tail.strongest.empty()) return caption + " There is no row to draw.";
  caption += fmt::format(" A row's expected p is its rank divided by {}{} tests.",
                         tail.assumed_variants > 0 ? "an assumed " : "", count_text(tail.tests));
  if (!tail.rest.empty())
    caption += fmt::format(" After the first {}, the rows are drawn as a line.", tail.strongest.size());
  if (frame.is_clipped) caption += " What lies above the scale is drawn at its top, as triangles.";
  if (facts.linked + facts.sparse > 0) caption += " Withheld pairs have no rank.";
  if (tail.is_cut_by_value)
    caption +=
        " The rows were cut by G, so a pair with fewer degrees of freedom and a smaller p may be missing.";
  return caption;
}

}  // namespace

Figure quantile_plot(const RunNetwork& network, const PTail& tail, const InteractionFacts& facts) {
  const QuantileFrame frame(tail, facts);
  Svg svg("Observed against expected p-values", quantile_end.x + 200, quantile_end.y + 48);
  draw_axes(svg, frame.x, frame.y);
  for (const auto& [expected, observed] : facts.quantiles) frame.mark(svg, expected, observed, sample_colour);
  svg.line({frame.at(0, 0), frame.at(frame.x.high, frame.x.high)});
  if (facts.max_p) {
    const double cut = minus_log(*facts.max_p);
    svg.line({frame.at(0, cut), frame.at(frame.x.high, cut)}, {.colour = colour::orange, .dashed = true});
  }
  draw_tail(svg, network, tail, frame);
  draw_quantile_key(svg, tail, facts);
  return {"quantile-plot", svg.markup(), quantile_caption(tail, facts, frame)};
}

}  // namespace komet::detail
