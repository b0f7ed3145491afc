#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <span>
#include <system_error>
#include <utility>

#include <komet/analysis/detail/distances.hpp>
#include <komet/analysis/detail/run_network.hpp>
#include <komet/io/detail/results/result_text.hpp>
#include <komet/io/detail/store/store.hpp>

namespace komet::detail {
namespace {

struct Edge {
  std::array<Index, 3> keys;
  double value;
  float q;
  int df;
};

constexpr Index edge_memory = Index{1} << 24;

template <class Visit>
void for_each_edge(const ByteStore& store, Index count, const Visit& visit) {
  constexpr Index step = Index{1} << 15;
  std::vector<Edge> edges;
  for (Index number = 0; number < count;) {
    edges.resize(std::min(step, count - number));
    store.read_at(number * Index{sizeof(Edge)}, std::as_writable_bytes(std::span(edges)));
    for (const Edge& edge : edges) visit(edge, number++);
  }
}

/// Of spots from `spots_for_classes`.
Distance distance_of(const Spot& one, const Spot& other) {
  if (!one.has_chromosome() || !other.has_chromosome()) return Distance::far;
  if (one.chromosome != other.chromosome) return Distance::between;
  return std::abs(one.position - other.position) <= near_bases ? Distance::near : Distance::far;
}

RunLabels labels_of(const StoreReader& store) {
  Labels stored = store.labels();
  const RowKind kind = store.manifest().row_kind();
  RunLabels labels;
  labels.way = store.manifest().way;
  labels.statistic = store.manifest().info().statistic;
  labels.has_alleles = kind == RowKind::alleles || kind == RowKind::low_high;
  labels.has_places = !stored.chromosomes.empty() && !stored.positions.empty();
  const std::array<std::string, 2> unspelled{kind == RowKind::low_high ? "low" : "0",
                                             kind == RowKind::low_high ? "high" : "1"};
  for (std::size_t number = 0; number < stored.ids.size(); ++number) {
    const auto& alleles =
        kind == RowKind::alleles && !stored.alleles.empty() ? stored.alleles[number] : unspelled;
    labels.vectors.push_back({std::move(stored.ids[number]),
                              stored.records[number],
                              labels.has_places ? stored.positions[number] : 0,
                              labels.has_places ? labels.keep(stored.chromosomes[number]) : nullptr,
                              {labels.keep(alleles[0]), labels.keep(alleles[1])}});
  }
  labels.has_q = store.manifest().rate_columns() != RateColumns::none;
  return labels;
}

}  // namespace

RunNetwork::RunNetwork(const std::filesystem::path& run, const Options& options)
    : edges_(edge_memory, options.scratch_folder) {
  komet::Network network;
  std::vector<Record> kept;
  std::vector<Edge> edges;
  const ResultSink sink = [&](std::span<const Record> records) {
    kept.assign(records.begin(), records.end());
    if (options.threshold)
      std::erase_if(kept, [&](const Record& record) { return record.value <= *options.threshold; });
    network.add(kept);
    row_count_ += std::ssize(records);
    edge_count_ += std::ssize(kept);
    if (!options.keep_edges) return;
    edges.clear();
    for (const Record& record : kept) {
      edges.push_back({{key_of(record.i, record.allele_i), key_of(record.j, record.allele_j),
                        key_of(record.k, record.allele_k)},
                       record.value,
                       record.q,
                       record.df});
    }
    edges_.append(std::as_bytes(std::span(edges)));
  };
  std::error_code unreadable;
  const bool is_store = is_store_name(run) || std::filesystem::is_directory(run, unreadable);
  if (is_store) {
    read_store(run, sink);
  } else {
    ranking_ = ranking_beside(run);
    read_result_text(run, labels_, sink);
  }
  blocs_ = std::exchange(network, {}).blocs();
  for (const Bloc& bloc : blocs_) node_count_ += std::ssize(bloc.nodes);
  sort_blocs();
  locate_and_tally(options.keep_edges);
}

void RunNetwork::read_store(const std::filesystem::path& folder, const ResultSink& sink) {
  const StoreReader store(folder);
  manifest_ = store.manifest();
  ranking_ = {ranking_in_store(folder, store.manifest())};
  labels_ = labels_of(store);
  store.read(sink);
}

/// A text names its chromosomes row by row, so this waits for the last.
void RunNetwork::locate_and_tally(bool has_edges) {
  Atlas atlas(labels_.has_places ? std::ssize(labels_.vectors) : 0, [&](Index number) {
    const RunLabels::Vector& labels = labels_.vectors[number];
    return Atlas::Address{*labels.chromosome, labels.position,
                          labels.alleles[0] != nullptr ? *labels.alleles[0] : std::string_view()};
  });
  spots_ = atlas.spots;
  if (!has_edges) return;
  const std::vector<Spot> spots = spots_for_classes(std::move(atlas)).spots;
  for_each_edge(edges_, edge_count_, [&](const Edge& edge, Index) {
    const auto add_to = [&](Distance distance) {
      EdgeTally& tally = tallies_[static_cast<std::size_t>(distance)];
      tally = {tally.edges + 1, std::max(tally.greatest_q, edge.q)};
    };
    add_to(Distance::any);
    if (!labels_.has_places) return;
    const auto apart = [&](int one, int other) {
      return distance_of(spots[edge.keys[one] / 2], spots[edge.keys[other] / 2]);
    };
    add_to(labels_.way == 2 ? apart(0, 1) : std::min({apart(0, 1), apart(0, 2), apart(1, 2)}));
  });
}

bool RunNetwork::has_unplaced() const {
  const auto is_unplaced = [&](const Node& node) { return !spots_[node.vector].is_placed; };
  return labels_.has_places && std::ranges::any_of(blocs_, [&](const Bloc& bloc) {
           return std::ranges::any_of(bloc.nodes, is_unplaced);
         });
}

bool RunNetwork::is_ranked() const {
  if (blocs_.empty()) return false;
  const std::string_view first = allele(key_of(blocs_.front().nodes.front()));
  return first == "low" || first == "high";
}

/// A reader's own numbers depend on the order of the rows.
void RunNetwork::sort_blocs() {
  // The labels lie far apart in memory, so only a tie looks at them.
  using Entry = std::pair<Index, Node>;
  const auto entry_of = [&](const Node& node) { return Entry(vector(key_of(node)).record, node); };
  const auto name_of = [&](const Node& node) {
    return std::pair<std::string_view, std::string_view>(vector(key_of(node)).id, allele(key_of(node)));
  };
  const auto precedes = [&](const Entry& a, const Entry& b) {
    return a.first != b.first ? a.first < b.first : name_of(a.second) < name_of(b.second);
  };
  std::vector<Entry> entries;
  for (Bloc& bloc : blocs_) {
    entries.resize(bloc.nodes.size());
    std::ranges::transform(bloc.nodes, entries.begin(), entry_of);
    std::ranges::sort(entries, precedes);
    std::ranges::transform(entries, bloc.nodes.begin(), &Entry::second);
  }
  std::ranges::sort(blocs_, [&](const Bloc& a, const Bloc& b) {
    if (a.nodes.size() != b.nodes.size()) return a.nodes.size() > b.nodes.size();
    return precedes(entry_of(a.nodes.front()), entry_of(b.nodes.front()));
  });
}

std::string_view RunNetwork::allele(Index key) const {
  return labels_.has_alleles ? *vector(key).alleles[key % 2] : std::string_view();
}

std::string RunNetwork::name(Index key) const {
  std::string name = vector(key).id;
  if (labels_.has_alleles) name.append(":").append(allele(key));
  return name;
}

Extent RunNetwork::extent(const Bloc& bloc) const {
  if (!labels_.has_places) return {};
  Extent extent;
  std::set<Index> chromosomes;
  const Spot& first = spots_[bloc.nodes.front().vector];
  extent.has_span = true;
  extent.start = extent.end = first.position;
  for (const Node& node : bloc.nodes) {
    const Spot& spot = spots_[node.vector];
    extent.has_span = extent.has_span && spot.is_placed && spot.chromosome == first.chromosome &&
                      spot.may_be_autosome == first.may_be_autosome;
    if (!spot.has_chromosome()) continue;
    if (chromosomes.empty()) extent.chromosome = *vector(key_of(node)).chromosome;
    chromosomes.insert(spot.chromosome);
    extent.start = std::min(extent.start, spot.position);
    extent.end = std::max(extent.end, spot.position);
  }
  extent.chromosomes = std::ssize(chromosomes);
  return extent;
}

void RunNetwork::for_each_link(const std::function<void(const Link&)>& visit) const {
  for_each_edge(edges_, edge_count_, [&](const Edge& edge, Index number) {
    const std::array<Index, 3>& keys = edge.keys;
    visit({keys[0], keys[1], edge.value, number, edge.df});
    if (labels_.way == 3) {
      visit({keys[0], keys[2], edge.value, number});
      visit({keys[1], keys[2], edge.value, number});
    }
  });
}

}  // namespace komet::detail
