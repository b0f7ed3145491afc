#pragma once

#include <string>
#include <vector>

#include <komet/core/index.hpp>
#include <komet/core/layout.hpp>

namespace komet::detail {

struct KernelOutline {
  std::string name;
  Layout layout;
  Index tile_rows;  ///< Its preferred tile.
  Index tile_columns;
  Index bytes_per_sum;  ///< Of a tile, with all the products that the metric may need.
  Index packed_bytes_per_vector;
  Index least_side = 0;  ///< As in `KernelShape`.
};

/// What the driver must know of a comparison, whatever its metric.
struct JobOutline {
  Index bytes_per_vector;  ///< In a block.
  Index records_per_tuple;
  std::vector<std::string> histogram_columns;
  Index histogram_buckets;
  KernelOutline kernel;
};

}  // namespace komet::detail
