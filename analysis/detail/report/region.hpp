#pragma once

// Which variants a map of linkage shows.

#include <optional>
#include <string>
#include <vector>

#include <komet/analysis/detail/run_network.hpp>

namespace komet::detail {

/// Both ends belong to it. Without a chromosome, they are numbers of variants.
struct GenomeSpan {
  std::string chromosome{};
  Index from = 0;
  Index to = 0;

  /// As `--region` takes it.
  [[nodiscard]] std::string text() const;
};

/// A region that has an edge.
struct MappedRegion : GenomeSpan {
  struct Variant {
    Index place = 0;  ///< Its position, or its number.
    Index key = 0;
  };

  std::vector<Variant> variants{};  ///< The nodes in it, by place.
  Index bloc = 0;                   ///< The number of the bloc that it was chosen for; 0 if it was asked for.
};

/// Throws an `Error` that says what to ask for, if no edge lies in `wanted`.
MappedRegion find_region(const RunNetwork& network, const GenomeSpan& wanted);

/// Around the largest bloc that has an edge within a chromosome, if any has.
std::optional<MappedRegion> default_region(const RunNetwork& network);

}  // namespace komet::detail
