#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include <fmt/format.h>

#include <komet/analysis/detail/pca/components.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/core/error.hpp>
#include <komet/eigen/detail/solve.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

/// `what` names the points, and `way_out` how to have fewer.
void check_size(Index points, const PcaSettings& settings, const char* what, const char* way_out) {
  if (points < 2) throw Error(fmt::format("components need at least 2 {}", what));
  if (settings.components < 1 || settings.components > points) {
    throw UsageError(fmt::format("{} {} have no {} components; give --components from 1 to {}", points, what,
                                 settings.components, points));
  }
  // The matrix, the solver's copy and the reflectors; and for many components, all the tridiagonal's vectors.
  const double per_entry = 10 * settings.components > points ? 34 : 18;
  const double bytes = per_entry * static_cast<double>(points) * static_cast<double>(points);
  if (bytes > static_cast<double>(settings.memory.value_or(usable_memory()))) {
    throw Error(
        fmt::format("the components of {} {} need {} of memory on each rank; use fewer ranks a node, or {}",
                    count_text(points), what, size_text(bytes), way_out));
  }
}

void check_genotypes(const CallSource& source, const PcaSettings& settings) {
  check_size(source.sample_count(), settings, "samples", "choose some with --keep");
  if ((!settings.variants.empty() && std::ssize(settings.variants) != source.vector_count()) ||
      (!settings.founders.empty() && std::ssize(settings.founders) != source.sample_count())) {
    throw UsageError(
        "PcaSettings::variants and ::founders need an entry for each variant and sample, or none");
  }
  if (source.vector_count() > std::numeric_limits<std::int32_t>::max()) {
    throw Error(
        "missing calls are counted in 32 bits, which is too few for so many variants; thin them first");
  }
}

/// `length_of` gives a component's length from its eigenvalue.
PrincipalComponents largest_of(const eigen::Device& device, Triangle<double> matrix,
                               const PcaSettings& settings, double (*length_of)(double)) {
  const Index order = matrix.order;
  const HermitianMatrix<double> hermitian{order, [&](Index column, std::span<double> entries) {
                                            std::ranges::copy(matrix.column(column), entries.begin());
                                          }};
  const Eigenpairs<double> pairs = eigen::solve<double>(
      device, hermitian, nullptr,
      {.indices = Range{order - settings.components, order}, .communicator = settings.communicator});

  PrincipalComponents components{{pairs.values.rbegin(), pairs.values.rend()}, {}};
  for (Index column = 0; column < order; ++column) components.total += matrix.column(column)[0];
  for (Index pair = std::ssize(pairs.vectors) / order - 1; pair >= 0; --pair) {
    const auto vector = std::span(pairs.vectors).subspan(pair * order, order);
    const double largest = std::ranges::max(vector, {}, [](double entry) { return std::abs(entry); });
    const double factor = std::copysign(length_of(pairs.values[pair]), largest);
    // Adding zero turns -0 into 0.
    for (const double entry : vector) components.scores.push_back(entry * factor + 0.0);
  }
  return components;
}

}  // namespace

PrincipalComponents components_of(const eigen::Device& device, const CallSource& source,
                                  const PcaSettings& settings) {
  PrincipalComponents components;
  settings.communicator.ranks().together([&] {
    check_genotypes(source, settings);
    components = largest_of(device, relationship_matrix(device, source, settings), settings,
                            [](double /*value*/) { return 1.0; });
  });
  return components;
}

PrincipalComponents coordinates_of(const eigen::Device& device, Index points, const PsSearch& search,
                                   const PcaSettings& settings) {
  PrincipalComponents components;
  settings.communicator.ranks().together([&] {
    check_size(points, settings, "rows", "give --transpose if the points are the columns");
    components = largest_of(device, centred_distances(points, search, settings), settings,
                            [](double value) { return std::sqrt(std::max(value, 0.0)); });
  });
  return components;
}

}  // namespace komet::detail
