#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include <komet/analysis/detail/pca/matrices.hpp>
#include <komet/core/error.hpp>
#include <komet/eigen/detail/messages.hpp>

namespace komet::detail {

Triangle<double> centred_distances(Index count, const PsSearch& search, const PcaSettings& settings) {
  Triangle<double> matrix(count);
  // A pair whose PS is undefined gives no record.
  std::ranges::fill(matrix.entries, std::numeric_limits<double>::quiet_NaN());
  const ResultSink keep = [&](std::span<const Record> records) {
    // The Bray-Curtis distance is 1 - PS.
    for (const Record& pair : records)
      matrix.column(pair.i)[pair.j - pair.i] = -(1 - pair.value) * (1 - pair.value) / 2;
  };
  search(keep, {.progress = settings.progress, .communicator = settings.communicator});
  eigen::broadcast(settings.communicator.ranks(), 0, std::span(matrix.entries));

  std::vector<double> means(count);
  for (Index column = 0; column < count; ++column) {
    matrix.column(column)[0] = 0;
    for (Index row = column + 1; row < count; ++row) {
      const double share = matrix.column(column)[row - column] / static_cast<double>(count);
      if (std::isnan(share)) {
        throw Error(
            fmt::format("{} and {} hold only zeros, so they have no distance; drop them with --exclude",
                        name_or_number(settings.names, column), name_or_number(settings.names, row)));
      }
      means[row] += share;
      means[column] += share;
    }
  }
  const double mean = std::accumulate(means.begin(), means.end(), 0.0) / static_cast<double>(count);
  for (Index column = 0; column < count; ++column) {
    for (Index row = column; row < count; ++row) {
      matrix.column(column)[row - column] += mean - means[row] - means[column];
    }
  }
  return matrix;
}

}  // namespace komet::detail
