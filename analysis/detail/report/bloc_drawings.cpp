#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <komet/analysis/detail/markup.hpp>
#include <komet/analysis/detail/report/figures.hpp>
#include <komet/analysis/detail/report/svg.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

constexpr Index most_blocs = 6;
constexpr Index most_nodes = 40;
constexpr Index columns = 3;
constexpr Point panel{312, 364};

/// The nodes and links that are drawn of one bloc.
struct Excerpt {
  Index size = 0;
  std::set<std::pair<Index, Index>> links;
};

/// Marks in `shown`, with its bloc's number, each node to draw. Of a large bloc, those are its best-connected
/// node and what lies around it, so that what is drawn hangs together.
std::vector<Excerpt> choose_excerpts(const RunNetwork& network, std::span<const Bloc> blocs,
                                     std::vector<int>& shown) {
  std::vector<Excerpt> excerpts(blocs.size());
  const auto show = [&](Index key, int bloc) {
    if (bloc < 0 || shown[key] >= 0 || excerpts[bloc].size == most_nodes) return false;
    shown[key] = bloc;
    ++excerpts[bloc].size;
    return true;
  };
  for (int bloc = 0; bloc < std::ssize(blocs); ++bloc) {
    const std::vector<Node>& nodes = blocs[bloc].nodes;
    show(key_of(std::ranges::max(nodes, {}, &Node::degree)), bloc);
    if (std::ssize(nodes) > most_nodes) continue;
    for (const Node& node : nodes) show(key_of(node), bloc);
  }
  for (bool grew = true; grew;) {
    // A ring at a time, and by record, so that the order of the rows does not matter.
    std::map<std::pair<Index, std::string>, std::pair<Index, int>> ring;
    network.for_each_link([&](const Link& link) {
      const int bloc = std::max(shown[link.from], shown[link.to]);
      if (shown[link.from] == shown[link.to] || excerpts[bloc].size == most_nodes) return;
      const Index key = shown[link.from] < 0 ? link.from : link.to;
      ring.try_emplace({network.vector(key).record, network.name(key)}, key, bloc);
    });
    grew = false;
    for (const auto& entry : ring) grew = show(entry.second.first, entry.second.second) || grew;
  }
  network.for_each_link([&](const Link& link) {
    if (shown[link.from] >= 0 && shown[link.to] >= 0)
      excerpts[shown[link.from]].links.insert(std::minmax(link.from, link.to));
  });
  return excerpts;
}

std::string place_text(const Extent& extent) {
  if (extent.chromosomes == 0) return "";
  if (extent.chromosomes > 1) return fmt::format("on {} chromosomes", extent.chromosomes);
  if (!extent.has_span) return fmt::format("on {}, span unknown", shortened(extent.chromosome, 16));
  return fmt::format("{}:{}–{}", shortened(extent.chromosome, 16), count_text(extent.start),
                     count_text(extent.end));
}

void draw_ring(Svg& svg, const RunNetwork& network, const std::vector<Index>& keys, const Excerpt& excerpt,
               Point centre) {
  constexpr double radius = 68;
  const auto count = static_cast<double>(keys.size());
  std::map<Index, double> angles;
  for (const Index key : keys)
    angles.emplace(key, 360 * (static_cast<double>(angles.size()) + 0.5) / count - 90);
  const auto place = [&](Index key, double distance) {
    const double angle = angles[key] * std::numbers::pi / 180;
    return Point{centre.x + distance * std::cos(angle), centre.y + distance * std::sin(angle)};
  };

  const double opacity = std::clamp(4 / std::sqrt(static_cast<double>(excerpt.links.size())), 0.15, 0.8);
  for (const auto& [from, to] : excerpt.links) {
    svg.line({place(from, radius), place(to, radius)}, {.colour = colour::faint, .opacity = opacity});
  }
  bool alternate = false;
  const std::string* chromosome = network.vector(keys.front()).chromosome;
  for (const Index key : keys) {
    const RunLabels::Vector& vector = network.vector(key);
    if (std::exchange(chromosome, vector.chromosome) != vector.chromosome) alternate = !alternate;
    const bool orange = network.is_ranked() ? network.allele(key) == "high" : alternate;
    svg.dot(place(key, radius), count > 20 ? 4.5 : 6, orange ? colour::orange : colour::blue,
            network.name(key));
    const bool flipped = angles[key] > 90;
    const std::string allele = shortened(network.allele(key), 4);
    svg.text(place(key, radius + 9),
             shortened(vector.id, allele.size() > 1 ? 11 : 13) + (allele.empty() ? "" : " ") + allele,
             {flipped ? "end" : "start", 9.5, colour::ink, angles[key] - (flipped ? 180 : 0)});
  }
}

}  // namespace

Figure largest_blocs(const RunNetwork& network) {
  const auto blocs = std::span(network.blocs()).first(std::min(most_blocs, std::ssize(network.blocs())));
  std::vector<int> shown(network.key_count(), -1);
  const std::vector<Excerpt> excerpts = choose_excerpts(network, blocs, shown);

  Svg svg("The largest blocs", columns * panel.x,
          static_cast<double>(divide_up(std::ssize(blocs), columns)) * panel.y);
  for (Index number = 0; number < std::ssize(blocs); ++number) {
    const Bloc& bloc = blocs[number];
    std::vector<Index> keys;
    for (const Node& node : bloc.nodes) {
      if (shown[key_of(node)] >= 0) keys.push_back(key_of(node));
    }
    const Index row = number / columns;
    const Point head{(static_cast<double>(number % columns) + 0.5) * panel.x,
                     static_cast<double>(row) * panel.y + 12};
    svg.text(head, fmt::format("Bloc {}", number + 1), {.anchor = "middle", .size = 13, .bold = true});
    svg.text({head.x, head.y + 17},
             fmt::format("{}{}, {}", counted(std::ssize(bloc.nodes), "node"),
                         keys.size() < bloc.nodes.size() ? fmt::format(" ({} drawn)", keys.size()) : "",
                         counted(bloc.edges, network.edge_noun())),
             {"middle", 11, colour::faint});
    svg.text({head.x, head.y + 32}, place_text(network.extent(bloc)), {"middle", 11, colour::faint});
    draw_ring(svg, network, keys, excerpts[number], {head.x, head.y + 194});
  }

  std::string caption = network.labels().has_records
                            ? "The largest blocs, with their nodes clockwise in the input's order."
                            : "The largest blocs.";
  if (network.is_ranked()) {
    caption += " Orange is high, and blue is low.";
  } else if (network.labels().has_places) {
    caption += " The colour changes with the chromosome.";
  }
  if (std::ssize(blocs.front().nodes) > most_nodes) {
    caption += fmt::format(
        " Of a bloc with more than {} nodes, the part around its best-connected node is drawn.", most_nodes);
  }
  return {"largest-blocs", svg.markup(), caption};
}

}  // namespace komet::detail
