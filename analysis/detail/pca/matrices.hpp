#pragma once

// The two matrices whose eigenvectors are plotted. Every rank gets all of one.

#include <functional>
#include <string>
#include <vector>

#include <komet/analysis/detail/pca/triangle.hpp>
#include <komet/analysis/pca_settings.hpp>
#include <komet/core/block_source.hpp>
#include <komet/core/record.hpp>
#include <komet/eigen/detail/device.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::detail {

Triangle<double> relationship_matrix(const eigen::Device& device, const CallSource& source,
                                     const PcaSettings& settings);

/// Gives the sink the PS of every pair of the points.
using PsSearch = std::function<void(const ResultSink&, const Tuning&)>;

/// Gower's: minus half the squared distances, less the means of their rows and columns.
Triangle<double> centred_distances(Index count, const PsSearch& search, const PcaSettings& settings);

/// For messages.
inline std::string name_or_number(const std::vector<std::string>& names, Index number) {
  return number < std::ssize(names) ? names[number] : std::to_string(number);
}

/// Throws for two samples that share no called variant.
[[noreturn]] void refuse_unshared(const std::vector<std::string>& names, Index first, Index second);

}  // namespace komet::detail
