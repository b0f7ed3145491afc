#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <komet/analysis/detail/markup.hpp>
#include <komet/analysis/detail/report/svg.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

std::string tick_text(double value) {
  return std::abs(value) >= 1000 && value == std::round(value) ? count_text(value)
                                                               : fmt::format("{:.9g}", value);
}

std::string power_text(int exponent) {
  if (exponent >= -3 && exponent <= 5) return tick_text(std::pow(10, exponent));
  return fmt::format("1e{}", exponent);
}

std::string tip_markup(std::string_view tip) {
  return tip.empty() ? "" : "<title>" + escaped(tip) + "</title>";
}

}  // namespace

Svg::Svg(std::string_view title, double width, double height)
    : markup_(fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
                          R"(viewBox="0 0 {0:.0f} {1:.0f}" role="img" aria-label="{2}" )"
                          R"(font-family="Helvetica, Arial, sans-serif">)",
                          width, height, escaped(title))) {
  box({0, 0}, {width, height}, "#fff");
}

void Svg::line(const std::vector<Point>& points, const Pen& pen) {
  markup_ += "<polyline points=\"";
  for (const Point& point : points) markup_ += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  markup_ += fmt::format(R"(" fill="none" stroke="{}" stroke-width="{}")", pen.colour, pen.width);
  if (pen.dashed) markup_ += R"( stroke-dasharray="4 3")";
  if (pen.opacity < 1) markup_ += fmt::format(R"( opacity="{:.2f}")", pen.opacity);
  markup_ += "/>";
}

void Svg::box(Point corner, Point size, std::string_view fill) {
  markup_ += fmt::format(R"(<rect x="{:.5g}" y="{:.5g}" width="{:.4g}" height="{:.4g}" fill="{}"/>)",
                         corner.x, corner.y, size.x, size.y, fill);
}

void Svg::dot(Point centre, double radius, std::string_view fill, std::string_view tip) {
  markup_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}" stroke="#fff">{}</circle>)",
                         centre.x, centre.y, radius, fill, tip_markup(tip));
}

void Svg::disc(Point centre, double radius, std::string_view fill, std::string_view tip) {
  markup_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}">{}</circle>)", centre.x,
                         centre.y, radius, fill, tip_markup(tip));
}

void Svg::shape(std::string_view outline, std::string_view fill, std::string_view tip) {
  markup_ += fmt::format(R"(<path d="{}" fill="{}">{}</path>)", outline, fill, tip_markup(tip));
}

void Svg::enter_frame(Point origin, Point across, Point down) {
  markup_ += fmt::format("<g transform=\"matrix({:.6g} {:.6g} {:.6g} {:.6g} {:.6g} {:.6g})\">", across.x,
                         across.y, down.x, down.y, origin.x, origin.y);
}

void Svg::text(Point place, std::string_view text, const Lettering& lettering) {
  markup_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" font-size="{}" fill="{}")", place.x,
                         place.y + 0.35 * lettering.size, lettering.anchor, lettering.size, lettering.colour);
  if (lettering.angle != 0) {
    markup_ += fmt::format(" transform=\"rotate({:.1f} {:.1f} {:.1f})\"", lettering.angle, place.x, place.y);
  }
  markup_ += fmt::format("{}>{}</text>", lettering.bold ? R"( font-weight="bold")" : "", escaped(text));
}

double PlotAxis::operator()(double value) const {
  value = std::clamp(value, low, high);
  return from + (to - from) * (logarithmic ? std::log(value / low) / std::log(high / low)
                                           : (value - low) / (high - low));
}

std::vector<Tick> round_ticks(double low, double high, int about) {
  const double rough = (high - low) / about;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double share = rough / decade;
  const double step = decade * (share > 7 ? 10 : share > 3 ? 5 : share > 1.5 ? 2 : 1);
  std::vector<Tick> ticks;
  for (int count = 0; count <= 2 * about; ++count) {
    const double value = (std::ceil(low / step - 1e-9) + count) * step;
    if (value <= high + step * 1e-9) ticks.push_back({value, tick_text(value)});
  }
  return ticks;
}

std::vector<Tick> decade_ticks(double low, double high) {
  const auto first = static_cast<int>(std::ceil(std::log10(low) - 1e-9));
  const auto last = static_cast<int>(std::floor(std::log10(high) + 1e-9));
  std::vector<Tick> ticks;
  for (int exponent = first; exponent <= last; exponent += 1 + (last - first) / 9) {
    ticks.push_back({std::pow(10, exponent), power_text(exponent)});
  }
  return ticks;
}

void draw_x_axis(Svg& svg, const PlotAxis& axis, double y) {
  svg.line({{axis.from, y}, {axis.to, y}}, {colour::faint});
  for (const Tick& tick : axis.ticks) {
    svg.line({{axis(tick.value), y}, {axis(tick.value), y + 4}}, {colour::faint});
    svg.text({axis(tick.value), y + 14}, tick.label, {"middle", 11, colour::faint});
  }
  svg.text({(axis.from + axis.to) / 2, y + 35}, axis.title, {"middle"});
}

void draw_axes(Svg& svg, const PlotAxis& x, const PlotAxis& y) {
  for (const Tick& tick : y.ticks) {
    svg.line({{x.from, y(tick.value)}, {x.to, y(tick.value)}}, {colour::grid});
    svg.text({x.from - 7, y(tick.value)}, tick.label, {"end", 11, colour::faint});
  }
  svg.text({x.from - 58, (y.from + y.to) / 2}, y.title, {.anchor = "middle", .angle = -90});
  draw_x_axis(svg, x, y.from);
}

}  // namespace komet::detail
