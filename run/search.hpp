#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/core/layout.hpp>
#include <komet/io/input.hpp>
#include <komet/metrics/settings.hpp>

namespace komet {

/// Tests a search against shuffled data. It does so if it has a `target` or `rounds`, or is to write
/// `Output::fdr_table`.
struct Shuffling {
  /// `--fdr`: keep the rows that chance does not explain, of which at most this share is false.
  std::optional<double> target{};
  std::optional<Index> rounds{};  ///< `--permutations`. Default: 10.
  std::optional<Index> seed{};    ///< `--seed`. Default: 1.
  /// `--groups`: shuffle within this sheet's groups. Default: among samples of like ancestry or depth.
  SampleSheet groups{};
  bool across_all = false;  ///< `--groups none`: take no account of groups, ancestry or depth.
};

/// What rules pairs and triples out by the labels of their vectors.
struct PairFilters {
  Index min_distance = 0;           ///< `--min-distance`, in base pairs.
  bool inter_chr = false;           ///< `--inter-chr`
  std::filesystem::path between{};  ///< `--between`: a list of the vectors to compare with the others.
  std::optional<Index> window{};    ///< `--window`: only the pairs at most so many base pairs apart.

  friend bool operator==(const PairFilters&, const PairFilters&) = default;
};

/// What LD is adjusted for, after any covariates that its `Ld` holds. Give a sheet or components, not both.
struct Adjustment {
  std::filesystem::path sheet{};       ///< `--covariates`
  std::string sample_column{};         ///< As in `SampleSheet`.
  std::vector<std::string> columns{};  ///< `--covariate`, once for each. Default: all but the names.
  Index components = 0;                ///< `--pcs`: so many of the samples' principal components.

  friend bool operator==(const Adjustment&, const Adjustment&) = default;
};

/// What to look for in a dataset. Messages point to each setting by the flag that is given beside it.
struct Search {
  int way = 2;                       ///< `--way`: 2 for pairs, 3 for triples.
  std::vector<double> thresholds{};  ///< `--threshold`, as in `Selection`.
  std::optional<Index> top{};        ///< `--top`
  Shuffling fdr{};
  PairFilters pair_filters{};
  Index least_shared = 0;  ///< `--min-shared`. Default: half of the samples, where calls can be missing.
  bool histogram = false;  ///< Count every value, even without `Output::histogram`.

  // These change only the speed. `Tuning` explains them.

  std::string kernel{};
  std::optional<Layout> layout{};
  bool prune = true;
  std::optional<Grid> grid{};
  bool overlap = true;

  Adjustment adjustment{};  ///< For LD.

  // For epistasis. With no threshold, `top` or `max_p`, it keeps what passes Bonferroni's correction at 0.05.

  SampleSheet status{};  ///< `--groups`. Default: the status that its `Epistasis` holds, or the .fam's.
  InteractionRules interactions{};

  std::optional<Index> neighbors{};  ///< `--neighbors`, as in `Selection`.
};

}  // namespace komet
