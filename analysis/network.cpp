#include <algorithm>
#include <functional>

#include <komet/analysis/network.hpp>
#include <komet/core/error.hpp>

namespace komet {

/// Counts a record at a node, and returns the node's root.
Index Network::visit(Index vector, std::uint8_t allele, double value) {
  if (vector < 0 || allele > 1)
    throw UsageError("a record's vectors must be 0 or more, and its alleles 0 or 1");
  Index node = 2 * vector + allele;
  while (std::ssize(entries_) <= node) entries_.push_back({.parent = std::ssize(entries_)});
  ++entries_[node].degree;
  entries_[node].value_sum += value;
  while (entries_[node].parent != node) {
    Index& parent = entries_[node].parent;
    parent = entries_[parent].parent;
    node = parent;
  }
  return node;
}

Index Network::join(Index root, Index other_root) {
  return entries_[std::max(root, other_root)].parent = std::min(root, other_root);
}

void Network::add(std::span<const Record> records) {
  for (Index place = 0; place < std::ssize(records); ++place) {
    // In a large network, each record's second node is otherwise a cache miss.
    const Record& ahead = records[std::min(place + 8, std::ssize(records) - 1)];
    if (const Index node = 2 * ahead.j + ahead.allele_j; node >= 0 && node < std::ssize(entries_))
      __builtin_prefetch(&entries_[node]);
    const Record& record = records[place];
    const int way = record.k < 0 ? 2 : 3;
    if (way_ != 0 && way_ != way) throw UsageError("a network takes pairs or triples, not both");
    way_ = way;
    const Index first = visit(record.i, record.allele_i, record.value);
    const Index root = join(first, visit(record.j, record.allele_j, record.value));
    if (way == 3) join(root, visit(record.k, record.allele_k, record.value));
  }
}

std::vector<Bloc> Network::blocs() const {
  std::vector<Bloc> blocs;
  std::vector<Index> bloc_of(entries_.size());
  for (Index node = 0; node < std::ssize(entries_); ++node) {
    const Entry& entry = entries_[node];
    if (entry.degree == 0) continue;
    bloc_of[node] = entry.parent == node ? std::ssize(blocs) : bloc_of[entry.parent];
    Bloc& bloc = entry.parent == node ? blocs.emplace_back() : blocs[bloc_of[node]];
    bloc.nodes.push_back({node / 2, static_cast<std::uint8_t>(node % 2), entry.degree});
    bloc.edges += entry.degree;
    bloc.mean_value += entry.value_sum;
  }
  for (Bloc& bloc : blocs) {
    bloc.mean_value /= static_cast<double>(bloc.edges);
    bloc.edges /= way_;
    const auto size = static_cast<double>(bloc.nodes.size());
    bloc.density =
        static_cast<double>(bloc.edges) / (size * (size - 1) / 2 * (way_ == 3 ? (size - 2) / 3 : 1));
  }
  std::ranges::stable_sort(blocs, std::greater(), [](const Bloc& bloc) { return bloc.nodes.size(); });
  return blocs;
}

}  // namespace komet
