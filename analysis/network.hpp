#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <komet/core/record.hpp>

namespace komet {

/// One allele of one vector; for PS, the vector.
struct Node {
  Index vector = 0;
  std::uint8_t allele = 0;
  Index degree = 0;  ///< The records that it is in.

  friend constexpr bool operator==(const Node&, const Node&) = default;
};

/// A connected component.
struct Bloc {
  std::vector<Node> nodes;  ///< By vector, then allele.
  Index edges = 0;          ///< Records: pairs, or triples.
  double density = 0;       ///< `edges` over all the pairs, or triples, of its nodes.
  double mean_value = 0;
};

/// The network whose edges are a run's records. It takes 48 bytes a vector, however many the records are.
class Network {
 public:
  /// Fits a `ResultSink`. Records may come in any order, but must all be pairs or all triples.
  void add(std::span<const Record> records);

  /// By falling size, then by first node.
  [[nodiscard]] std::vector<Bloc> blocs() const;

 private:
  struct Entry {
    Index parent = 0;  ///< Never above the entry's own place, so a root is its bloc's first node.
    Index degree = 0;
    double value_sum = 0;
  };

  Index visit(Index vector, std::uint8_t allele, double value);
  Index join(Index root, Index other_root);

  std::vector<Entry> entries_;
  int way_ = 0;
};

}  // namespace komet
