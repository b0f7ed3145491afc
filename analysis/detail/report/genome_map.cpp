#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <komet/analysis/detail/markup.hpp>
#include <komet/analysis/detail/report/figures.hpp>
#include <komet/analysis/detail/report/svg.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

constexpr Index most_bins = 112;
constexpr double side = 560;
constexpr Point corner{84, 12};

/// The part of a chromosome that has nodes, or of the input if it has no positions.
struct Stretch {
  std::string_view name;
  Index first_record = 0;
  double start = 0;
  double end = 0;
  PlotAxis axis{};  ///< To pixels from the map's top left.
};

double coordinate_of(const RunNetwork& network, Index key) {
  const RunLabels::Vector& vector = network.vector(key);
  return network.labels().has_places ? static_cast<double>(vector.position) / 1e6
                                     : static_cast<double>(vector.record);
}

class Genome {
 public:
  explicit Genome(const RunNetwork& network) : network_(network) {
    for (const Bloc& bloc : network.blocs()) {
      for (const Node& node : bloc.nodes) include(key_of(node));
    }
    double length = 0;
    for (auto& [chromosome, stretch] : stretches_) {
      order_.push_back(&stretch);
      length += stretch.end - stretch.start;
    }
    std::ranges::sort(order_, {},
                      [](const Stretch* stretch) { return std::pair(stretch->first_record, stretch->name); });

    // A fifth of the room is shared evenly, so that a chromosome with one node can be seen.
    const double even = length > 0 ? 0.2 : 1;
    double from = 0;
    for (Stretch* stretch : order_) {
      const double own = length > 0 ? (stretch->end - stretch->start) / length : 0;
      const double to = from + side * (even / static_cast<double>(order_.size()) + (1 - even) * own);
      const double margin =
          network.labels().has_places ? std::max((stretch->end - stretch->start) / 100, 1e-6) : 0.5;
      stretch->axis = {"", stretch->start - margin, stretch->end + margin, from, to};
      from = to;
    }
    // A few vectors get a row and a column each.
    if (!network.labels().has_places) bins_ = static_cast<Index>(std::min<double>(length + 1, most_bins));
  }

  [[nodiscard]] Index bin_of(Index key) const {
    const PlotAxis& axis = stretches_.at(network_.vector(key).chromosome).axis;
    return std::min(static_cast<Index>(axis(coordinate_of(network_, key)) / cell()), bins_ - 1);
  }

  [[nodiscard]] Index bins() const { return bins_; }
  [[nodiscard]] double cell() const { return side / static_cast<double>(bins_); }

  [[nodiscard]] const std::vector<Stretch*>& stretches() const { return order_; }

 private:
  void include(Index key) {
    const RunLabels::Vector& vector = network_.vector(key);
    const double place = coordinate_of(network_, key);
    const std::string_view name = vector.chromosome != nullptr ? *vector.chromosome : std::string_view();
    Stretch& stretch =
        stretches_.try_emplace(vector.chromosome, Stretch{name, vector.record, place, place}).first->second;
    stretch.first_record = std::min(stretch.first_record, vector.record);
    stretch.start = std::min(stretch.start, place);
    stretch.end = std::max(stretch.end, place);
  }

  const RunNetwork& network_;
  std::map<const std::string*, Stretch> stretches_;
  std::vector<Stretch*> order_;
  Index bins_ = most_bins;
};

/// From pale to dark blue, for a `share` from 0 to 1.
std::string shade_of(double share) {
  const auto mix = [&](double pale, double dark) { return std::lround(pale + share * (dark - pale)); };
  return fmt::format("#{:02x}{:02x}{:02x}", mix(158, 8), mix(196, 40), mix(232, 92));
}

void draw_key(Svg& svg, double most, std::string_view noun) {
  constexpr int steps = 32;
  constexpr Point key{corner.x + side + 28, corner.y + 26};
  for (int step = 0; step < steps; ++step) {
    svg.box({key.x, key.y + step * 5.0}, {14, 5.5}, shade_of(1 - step / (steps - 1.0)));
  }
  svg.text({key.x, key.y - 18}, fmt::format("{}s in a cell", noun));
  const PlotAxis axis{"", 1, most, key.y + steps * 5.0, key.y, true};
  std::vector<Tick> ticks = decade_ticks(1, most);
  std::erase_if(ticks, [&](const Tick& tick) { return axis(tick.value) < key.y + 14; });
  ticks.push_back({most, count_text(most)});
  for (const Tick& tick : ticks)
    svg.text({key.x + 20, axis(tick.value)}, tick.label, {"start", 11, colour::faint});
}

/// Writes along both axes, `distance` from the map.
void label(Svg& svg, double place, double distance, std::string_view text, Lettering lettering) {
  svg.text({corner.x + place, corner.y + side + distance}, text, lettering);
  lettering.angle = -90;
  svg.text({corner.x - distance, corner.y + place}, text, lettering);
}

void draw_scales(Svg& svg, const Genome& genome, const RunLabels& labels) {
  const bool has_places = labels.has_places;
  const bool few = genome.stretches().size() <= 4;
  double labelled_up_to = -side;
  for (const Stretch* stretch : genome.stretches()) {
    const PlotAxis& axis = stretch->axis;
    const double room = axis.to - axis.from;
    if (axis.from > 0 && room >= genome.cell()) {
      svg.line({{corner.x + axis.from, corner.y}, {corner.x + axis.from, corner.y + side}}, {"#cfd4da"});
      svg.line({{corner.x, corner.y + axis.from}, {corner.x + side, corner.y + axis.from}}, {"#cfd4da"});
    }
    const std::string name = shortened(stretch->name, 12);
    const double middle = (axis.from + axis.to) / 2;
    if (const double half = 3.3 * static_cast<double>(name.size()) + 2; middle - half >= labelled_up_to) {
      label(svg, middle, few ? 31 : 14, name, {.anchor = "middle", .size = 11, .bold = few});
      labelled_up_to = middle + half;
    }
    if (!few || room < 90) continue;
    for (const Tick& tick : round_ticks(axis.low, axis.high, std::max(static_cast<int>(room / 80), 2))) {
      const double place = axis(tick.value);
      const bool crowds = genome.stretches().size() > 1 && std::min(place - axis.from, axis.to - place) < 10;
      if (crowds || (!has_places && tick.value != std::round(tick.value))) continue;
      svg.line({{corner.x + place, corner.y + side}, {corner.x + place, corner.y + side + 4}},
               {colour::faint});
      svg.line({{corner.x - 4, corner.y + place}, {corner.x, corner.y + place}}, {colour::faint});
      label(svg, place, 14, tick.label, {"middle", 11, colour::faint});
    }
  }
  label(svg, side / 2, has_places && few ? 51 : 36,
        !has_places
            ? (labels.has_records ? "Vector's number in the input" : "Vector, in the order of the rows")
        : few ? "Chromosome, and position in Mb"
              : "Chromosome",
        {"middle"});
  const Point end{corner.x + side, corner.y + side};
  svg.line({corner, {end.x, corner.y}, end, {corner.x, end.y}, corner}, {colour::faint});
}

std::string caption_of(const RunNetwork& network) {
  if (!network.labels().has_places) return "The input against itself: where the edges lie.";
  if (network.has_unplaced()) {
    return "The genome against itself. Unplaced variants are drawn as the input labels them, and may lie "
           "anywhere.";
  }
  const bool all_between = network.tally(Distance::between).edges == network.edge_count();
  return fmt::format("The genome against itself. {} Each chromosome runs from its first node to its last.",
                     all_between ? "Every edge joins different chromosomes."
                                 : "Edges between neighbours lie along the diagonal.");
}

}  // namespace

Figure genome_map(const RunNetwork& network) {
  const Genome genome(network);
  std::vector<Index> bin_of(network.key_count());
  for (const Bloc& bloc : network.blocs()) {
    for (const Node& node : bloc.nodes) bin_of[key_of(node)] = genome.bin_of(key_of(node));
  }
  const Index bins = genome.bins();
  const double cell = genome.cell();
  std::vector<std::array<double, most_bins>> counts(bins);
  double most = 2;
  network.for_each_link([&](const Link& link) {
    const Index row = bin_of[link.from];
    const Index column = bin_of[link.to];
    const double count = counts[row][column] + 1;
    counts[row][column] = counts[column][row] = count;
    most = std::max(most, count);
  });

  Svg svg("A map of the edges", corner.x + side + 130, corner.y + side + 66);
  draw_scales(svg, genome, network.labels());
  for (Index row = 0; row < bins; ++row) {
    for (Index column = 0; column < bins; ++column) {
      if (counts[row][column] == 0) continue;
      svg.box({corner.x + static_cast<double>(column) * cell, corner.y + static_cast<double>(row) * cell},
              {cell, cell}, shade_of(std::log(counts[row][column]) / std::log(most)));
    }
  }
  draw_key(svg, most, network.labels().way == 3 ? "Link" : "Edge");

  std::string caption = caption_of(network);
  if (network.labels().way == 3) caption += " A triple counts as its three links.";
  return {"edge-map", svg.markup(), caption};
}

}  // namespace komet::detail
