#include <algorithm>
#include <array>
#include <span>
#include <string>

#include <komet/comm/detail/grid_choice.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/core/error.hpp>

namespace komet::detail {
namespace {

/// With fewer vectors than this, a rank's tiles are too small for the kernels' full speed.
constexpr Index efficient_vectors = 512;

/// Dividing the samples adds a sum of tiles to each product, which only a product this deep can hide.
constexpr Index least_field_bytes = Index{1} << 16;

}  // namespace

Grid choose_grid(int ranks, Index vectors, Index bytes_per_vector, Index memory) {
  // Samples are divided only as far as it takes to give each rank enough vectors, and room for a few blocks.
  Grid grid{.vectors = ranks};
  for (int fields = 2; fields <= ranks && bytes_per_vector / fields >= least_field_bytes; ++fields) {
    const bool has_enough = vectors / grid.vectors >= efficient_vectors;
    if (has_enough && 8 * efficient_vectors * (bytes_per_vector / grid.fields) <= memory) break;
    if (ranks % fields == 0) grid = {.vectors = ranks / fields, .fields = fields};
  }

  // Blocks shrink in step with the parts, but only with the square root of the replicas.
  const Index most_parts = std::max<Index>(vectors / (2 * efficient_vectors), 8);
  for (Index parts = most_parts; grid.vectors > most_parts && 8 * parts > most_parts; --parts) {
    if (grid.vectors % parts == 0)
      grid = {static_cast<int>(parts), grid.fields, static_cast<int>(grid.vectors / parts)};
  }
  return grid;
}

void check_grid(const Grid& grid, int ranks) {
  const bool is_positive = grid.vectors > 0 && grid.fields > 0 && grid.replicas > 0;
  if (is_positive && static_cast<double>(grid.vectors) * grid.fields * grid.replicas == ranks) return;
  throw UsageError("--grid " + std::to_string(grid.vectors) + "," + std::to_string(grid.fields) + "," +
                   std::to_string(grid.replicas) +
                   ": the three numbers must multiply to the number of ranks, " + std::to_string(ranks) +
                   "; change them, or leave the option out");
}

void check_same_sizes(Index vectors, Index samples, Ranks& ranks) {
  std::array<Index, 2> least{vectors, samples};
  ranks.reduce(std::span<Index>(least), Reduction::least);
  if (least[0] == vectors && least[1] == samples) return;
  throw Error("the input has " + std::to_string(vectors) + " vectors of " + std::to_string(samples) +
              " samples here, and fewer on another rank; give all the same file");
}

}  // namespace komet::detail
