#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <komet/analysis/fdr.hpp>
#include <komet/analysis/network.hpp>
#include <komet/io/detail/files/byte_store.hpp>
#include <komet/io/detail/prepare/places.hpp>
#include <komet/io/detail/results/ranking_file.hpp>
#include <komet/io/detail/results/run_labels.hpp>
#include <komet/io/detail/store/manifest.hpp>

namespace komet::detail {

/// A number for each node, below `RunNetwork::key_count`.
constexpr Index key_of(Index vector, int allele) { return 2 * vector + allele; }
constexpr Index key_of(const Node& node) { return key_of(node.vector, node.allele); }

/// A line between two nodes. A pair is one link, and a triple three.
struct Link {
  Index from = 0;  ///< Keys.
  Index to = 0;
  double value = 0;
  Index edge = 0;  ///< The number of its pair or triple.
  int df = 0;      ///< Of a test of epistasis.
};

/// Where a bloc's nodes lie.
struct Extent {
  Index chromosomes = 0;          ///< Those that are known.
  std::string_view chromosome{};  ///< The name of one of them.
  bool has_span = false;          ///< Whether all have a position on that one. The rest hold only then.
  Index start = 0;
  Index end = 0;
};

/// The edges at one distance.
struct EdgeTally {
  Index edges = 0;
  float greatest_q = 0;
};

/// The network of a finished run, with its labels.
class RunNetwork {
 public:
  struct Options {
    std::optional<double> threshold{};  ///< Only the values above it are edges.
    bool keep_edges = false;            ///< For `tally` and `for_each_link`: 40 bytes each, in a file.
    std::filesystem::path scratch_folder{};
  };

  /// `run` is a store, or a text result.
  RunNetwork(const std::filesystem::path& run, const Options& options);

  [[nodiscard]] const RunLabels& labels() const { return labels_; }
  /// By falling size, then in the input's order, as are their nodes.
  [[nodiscard]] const std::vector<Bloc>& blocs() const { return blocs_; }
  [[nodiscard]] Index edge_count() const { return edge_count_; }
  [[nodiscard]] Index node_count() const { return node_count_; }
  [[nodiscard]] Index key_count() const { return 2 * std::ssize(labels_.vectors); }
  /// The run's rows, including those below `Options::threshold`.
  [[nodiscard]] Index row_count() const { return row_count_; }
  /// `Distance::any` stands for all the edges. The others have none unless there are positions.
  [[nodiscard]] const EdgeTally& tally(Distance distance) const {
    return tallies_[static_cast<std::size_t>(distance)];
  }
  /// Whether a node's chromosome or position is given as unknown.
  [[nodiscard]] bool has_unplaced() const;
  /// Unset for text.
  [[nodiscard]] const std::optional<Manifest>& manifest() const { return manifest_; }
  [[nodiscard]] const FoundRanking& ranking() const { return ranking_; }
  /// Whether the alleles are the ranks `low` and `high`.
  [[nodiscard]] bool is_ranked() const;
  /// What an edge is called.
  [[nodiscard]] std::string_view edge_noun() const { return labels_.way == 3 ? "triple" : "edge"; }

  [[nodiscard]] const RunLabels::Vector& vector(Index key) const { return labels_.vectors[key / 2]; }
  /// The labels must have places.
  [[nodiscard]] const Spot& spot(Index key) const { return spots_[key / 2]; }
  /// Empty for PS, LD and epistasis.
  [[nodiscard]] std::string_view allele(Index key) const;
  /// `ID:ALLELE`, or without alleles the ID.
  [[nodiscard]] std::string name(Index key) const;
  [[nodiscard]] Extent extent(const Bloc& bloc) const;

  void for_each_link(const std::function<void(const Link&)>& visit) const;

 private:
  void read_store(const std::filesystem::path& folder, const ResultSink& sink);
  void locate_and_tally(bool has_edges);
  void sort_blocs();

  RunLabels labels_;
  std::vector<Spot> spots_;  ///< Of each vector, if there are places.
  std::vector<Bloc> blocs_;
  Index edge_count_ = 0;
  Index node_count_ = 0;
  Index row_count_ = 0;
  std::array<EdgeTally, 4> tallies_{};
  std::optional<Manifest> manifest_;
  FoundRanking ranking_;
  ByteStore edges_;
};

}  // namespace komet::detail
