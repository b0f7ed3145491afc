#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/core/index.hpp>
#include <komet/core/layout.hpp>

namespace komet {

/// What becomes of a pair or triple with no shared sample (CCC, DUO) or with only all-zero vectors (PS).
enum class Undefined : std::uint8_t {
  skip,      ///< No record, and no count in the histogram.
  as_comet,  ///< CoMet's way: cells of 0 for CCC and DUO; NaN, which passes no threshold, for PS.
};

/// A threshold for each class of distance, which `Calibration::select` sets. A pair or triple is as far apart
/// as its two nearest vectors.
struct Cuts {
  /// For near, far and between chromosomes: a record's value, or its score, must be above its class's.
  std::array<double, 3> thresholds{};
  /// Where each vector lies on a line. If it is empty, everything is near.
  std::vector<Index> places{};
  /// The least distances that are far, and between chromosomes.
  std::array<Index, 2> edges{};
  /// Empty to go by value. Pairs of CCC and DUO go by their score if it has each sample's stratum, numbered
  /// from 0.
  std::vector<int> strata{};
};

/// Which tests of epistasis become records. docs/epistasis.md has the two rules.
struct InteractionRules {
  std::optional<double> max_p{};  ///< `--max-p`: only those whose p is no higher.
  bool keeps_sparse = false;      ///< `--keep-sparse`: also those that reach it only through sparse cells.
  bool keeps_linked = false;      ///< `--keep-linked`: also those whose variants are in linkage.

  friend bool operator==(const InteractionRules&, const InteractionRules&) = default;
};

/// Two variants are near if they are at most so many bases apart. Linkage seldom reaches further.
inline constexpr Index near_bases = 1'000'000;

namespace detail {

/// A number for each pair, in the order (0, 1), (0, 2), ..., (1, 2), ...
struct DistanceList {
  std::span<double> values{};
  Index vectors = 0;

  [[nodiscard]] double& at(Index i, Index j) const { return values[i * (2 * vectors - i - 3) / 2 + j - 1]; }
};

}  // namespace detail

/// Which values become records.
struct Selection {
  /// Empty or negative: all values. One number: the values above it. CCC and DUO also take one for each
  /// class and a sum: LL, LH, HH and LL + HH for pairs; LLL, LLH, LHH, HHH and LLL + HHH for triples.
  std::vector<double> thresholds{};
  /// Of those, only the so many largest.
  std::optional<Index> top{};
  /// Also count every value, whatever the thresholds.
  bool histogram = false;
  Undefined undefined = Undefined::skip;

  /// All but PS: with fewer shared samples than this, a pair or triple is undefined. With 0 the source
  /// decides: half of its samples for what `open_genotypes` reads, and `open_ranked` with a neutral middle;
  /// else 1.
  Index least_shared = 0;

  // What the rest rule out has no record, and no count in the histogram or among the undefined.

  /// Empty, or where each vector lies on a line. No two of a pair or triple may be nearer than
  /// `least_distance`.
  std::vector<Index> places{};
  Index least_distance = 0;
  /// Empty, or which of two sets each vector is in. A pair or triple must draw on both.
  std::vector<bool> in_second_set{};

  /// Like `thresholds`, it leaves the histogram alone, and `top` ranks what it keeps.
  std::optional<Cuts> cuts{};

  /// Pairs only: those whose `places` are further apart, or unknown, are never compared.
  std::optional<Index> window{};

  InteractionRules interactions{};
  /// Epistasis: where each variant lies on a line of bases. If it is empty, no two are near.
  std::vector<Index> linkage_places{};

  /// Pairs only: of what the rest keeps, the pairs in which either vector is among the other's so many most
  /// similar, with ties by index. A pair of CCC or DUO goes by its largest cell, which is its one record.
  std::optional<Index> neighbors{};

  /// Internal, for `pair_distances`: a tile of PS may put its distances here, in place of giving records.
  detail::DistanceList distances{};
};

/// How a run is carried out. Nothing here changes a record.
struct Tuning {
  /// One of `available_kernels()`; empty for the fastest.
  std::string kernel{};
  /// Unset for the kernel's faster one.
  std::optional<Layout> layout{};
  /// Bytes for blocks, tiles and buffers. An input that does not fit is read a block at a time.
  Index memory = Index{1} << 30;
  /// Called after each tile, on the thread that started the run, with this rank's pairs or triples done, and
  /// its pairs or triples in all.
  std::function<void(Index done, Index total)> progress{};
  /// Skip the work that provably yields no record.
  bool prune = true;

  /// The ranks that share the run. All make the same call, each with a source of all the vectors, of which it
  /// reads only its own part. Rank 0's sink gets the records, and every rank the summary or the exception.
  Communicator communicator{};
  /// Unset to have it chosen from the sizes.
  std::optional<Grid> grid{};
  /// Fetch the next block from other ranks while this one is multiplied. Off only to measure the gain.
  bool overlap = true;
};

}  // namespace komet
