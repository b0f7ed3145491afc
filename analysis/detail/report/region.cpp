#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <komet/analysis/detail/report/region.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

using PlacedVariants = std::vector<MappedRegion::Variant>;

/// Few enough that each pair has a cell of its own.
constexpr Index default_variants = 120;

/// Some inputs give every variant the position 0.
bool has_placed_node(const RunNetwork& network) {
  const auto is_placed = [&](const Node& node) { return network.spot(key_of(node)).is_placed; };
  return network.labels().has_places && std::ranges::any_of(network.blocs(), [&](const Bloc& bloc) {
           return std::ranges::any_of(bloc.nodes, is_placed);
         });
}

/// The names under which the result has this chromosome.
std::set<std::string> spellings_of(const RunNetwork& network, const std::string& chromosome) {
  std::set<const std::string*> kept;
  for (const RunLabels::Vector& vector : network.labels().vectors) kept.insert(vector.chromosome);
  std::vector<std::string> names;
  names.reserve(kept.size());
  for (const std::string* name : kept) names.push_back(*name);
  // To choose_chromosomes, a dash may mean a range.
  if (chromosome.find('-') == std::string::npos) return choose_chromosomes(names, {chromosome});
  std::erase_if(names, [&](const std::string& name) { return to_lower(name) != to_lower(chromosome); });
  return {names.begin(), names.end()};
}

/// The nodes on a chromosome by position, or if it has no name, all of them by number.
PlacedVariants variants_along(const RunNetwork& network, const std::string& chromosome) {
  const std::set<std::string> names =
      chromosome.empty() ? std::set<std::string>() : spellings_of(network, chromosome);
  PlacedVariants variants;
  for (const Bloc& bloc : network.blocs()) {
    for (const Node& node : bloc.nodes) {
      const Index key = key_of(node);
      const RunLabels::Vector& vector = network.vector(key);
      if (chromosome.empty()) {
        variants.push_back({vector.record, key});
      } else if (network.spot(key).is_placed && names.contains(*vector.chromosome)) {
        variants.push_back({vector.position, key});
      }
    }
  }
  std::ranges::sort(variants, {}, [&](const MappedRegion::Variant& variant) {
    const RunLabels::Vector& vector = network.vector(variant.key);
    return std::tie(variant.place, vector.record, vector.id);
  });
  return variants;
}

/// Unset if no edge has both ends there.
std::optional<MappedRegion> cut_out(const RunNetwork& network, const PlacedVariants& along,
                                    const GenomeSpan& wanted) {
  const auto place = &MappedRegion::Variant::place;
  MappedRegion region{wanted, PlacedVariants(std::ranges::lower_bound(along, wanted.from, {}, place),
                                             std::ranges::upper_bound(along, wanted.to, {}, place))};
  std::vector<bool> is_inside(network.key_count());
  for (const MappedRegion::Variant& variant : region.variants) is_inside[variant.key] = true;
  bool has_edge = false;
  network.for_each_link(
      [&](const Link& link) { has_edge = has_edge || (is_inside[link.from] && is_inside[link.to]); });
  return has_edge ? std::optional(std::move(region)) : std::nullopt;
}

/// `degrees` counts each node's edges within its chromosome, and `hub` is a node of `bloc` that has some.
std::optional<MappedRegion> region_around(const RunNetwork& network, const Bloc& bloc, Index hub,
                                          const std::vector<Index>& degrees, const std::string& chromosome) {
  const PlacedVariants along = variants_along(network, chromosome);
  std::vector<bool> is_member(network.key_count());
  for (const Node& node : bloc.nodes) is_member[key_of(node)] = degrees[key_of(node)] > 0;
  const Index count = std::ssize(along);
  Index first = count;
  Index last = 0;
  Index middle = 0;
  for (Index rank = 0; rank < count; ++rank) {
    if (!is_member[along[rank].key]) continue;
    first = std::min(first, rank);
    last = rank;
    if (along[rank].key == hub) middle = rank;
  }
  const auto between = [&](Index low, Index high) {
    return cut_out(
        network, along,
        {chromosome, along[std::max<Index>(low, 0)].place, along[std::min(high, count - 1)].place});
  };

  const Index size = last - first + 1;
  if (size <= default_variants) {
    const Index margin = std::min(std::max<Index>(size / 2, 10), (default_variants - size) / 2);
    return between(first - margin, last + margin);
  }
  const Index start = std::clamp(middle - default_variants / 2, first, last + 1 - default_variants);
  // The hub's partners may all lie further off.
  if (auto part = between(start, start + default_variants - 1)) return part;
  return between(first, last);
}

}  // namespace

std::string GenomeSpan::text() const {
  return fmt::format("{}{}{}-{}", chromosome, chromosome.empty() ? "" : ":", from, to);
}

MappedRegion find_region(const RunNetwork& network, const GenomeSpan& wanted) {
  const std::string option = "--region " + wanted.text();
  if (network.edge_count() == 0)
    throw Error(option + ": there is no row to draw, there or elsewhere; leave the option out");
  if (const bool is_placed = has_placed_node(network); is_placed == wanted.chromosome.empty()) {
    throw UsageError(
        option + (is_placed
                      ? ": the result has positions; give CHR:FROM-TO"
                      : ": the result has no positions; give FROM-TO, as numbers of variants like i and j"));
  }
  const PlacedVariants along = variants_along(network, wanted.chromosome);
  if (auto region = cut_out(network, along, wanted)) return std::move(*region);
  if (along.empty()) {
    throw Error(fmt::format(
        "{}: no row has a position on chromosome {}; name one that the result has, or leave the option out",
        option, excerpt(wanted.chromosome)));
  }
  throw Error(fmt::format("{}: no row has both its variants there; those with a row lie in {}", option,
                          GenomeSpan{wanted.chromosome, along.front().place, along.back().place}.text()));
}

std::optional<MappedRegion> default_region(const RunNetwork& network) {
  const bool is_placed = has_placed_node(network);
  std::vector<Index> degrees(network.key_count());
  network.for_each_link([&](const Link& link) {
    const bool is_within =
        !is_placed || (network.spot(link.from).is_placed && network.spot(link.to).is_placed &&
                       network.vector(link.from).chromosome == network.vector(link.to).chromosome);
    if (!is_within) return;
    ++degrees[link.from];
    ++degrees[link.to];
  });
  for (Index number = 0; number < std::ssize(network.blocs()); ++number) {
    const Bloc& bloc = network.blocs()[number];
    const Index hub =
        key_of(std::ranges::max(bloc.nodes, {}, [&](const Node& node) { return degrees[key_of(node)]; }));
    if (degrees[hub] == 0) continue;
    auto region =
        region_around(network, bloc, hub, degrees, is_placed ? *network.vector(hub).chromosome : "");
    if (region) region->bloc = number + 1;
    return region;
  }
  return std::nullopt;
}

}  // namespace komet::detail
