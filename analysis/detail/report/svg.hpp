#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace komet::detail {

namespace colour {
inline constexpr std::string_view ink = "#22272e";
inline constexpr std::string_view faint = "#66707c";
inline constexpr std::string_view grid = "#e3e6ea";
inline constexpr std::string_view blue = "#1f5fa8";
inline constexpr std::string_view orange = "#c8661b";
}  // namespace colour

/// In pixels, from the top left.
struct Point {
  double x = 0;
  double y = 0;
};

struct Pen {
  std::string_view colour = colour::ink;
  double width = 1;
  bool dashed = false;
  double opacity = 1;
};

struct Lettering {
  std::string_view anchor = "start";  ///< Or `middle`, or `end`.
  double size = 12;
  std::string_view colour = colour::ink;
  double angle = 0;  ///< Clockwise, in degrees.
  bool bold = false;
};

/// A picture that needs no style sheet, so that it looks the same in a page and in a file of its own.
class Svg {
 public:
  Svg(std::string_view title, double width, double height);

  void line(const std::vector<Point>& points, const Pen& pen = {});
  void box(Point corner, Point size, std::string_view fill);
  /// `tip` shows under the pointer.
  void dot(Point centre, double radius, std::string_view fill, std::string_view tip = {});
  /// A dot without a rim, since the white rims of a dense run of dots would hide it.
  void disc(Point centre, double radius, std::string_view fill, std::string_view tip = {});
  /// `outline` is in SVG's notation for paths.
  void shape(std::string_view outline, std::string_view fill, std::string_view tip = {});
  /// Until `leave_frame`, the point (x, y) lies at `origin + x * across + y * down`.
  void enter_frame(Point origin, Point across, Point down);
  void leave_frame() { markup_ += "</g>"; }
  /// `place` is halfway up the letters.
  void text(Point place, std::string_view text, const Lettering& lettering = {});

  [[nodiscard]] std::string markup() const { return markup_ + "</svg>"; }

 private:
  std::string markup_;
};

struct Tick {
  double value = 0;
  std::string label;
};

/// Values from `low` to `high`, laid on the pixels from `from` to `to`.
struct PlotAxis {
  std::string title;
  double low = 0;
  double high = 1;
  double from = 0;
  double to = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks{};

  [[nodiscard]] double operator()(double value) const;
};

/// A few round numbers from `low` to `high`.
std::vector<Tick> round_ticks(double low, double high, int about = 5);

/// Powers of ten, likewise.
std::vector<Tick> decade_ticks(double low, double high);

/// The lower axis of a chart whose bottom is at `y`.
void draw_x_axis(Svg& svg, const PlotAxis& axis, double y);

/// Both axes, and a faint line at each of `y`'s ticks.
void draw_axes(Svg& svg, const PlotAxis& x, const PlotAxis& y);

}  // namespace komet::detail
