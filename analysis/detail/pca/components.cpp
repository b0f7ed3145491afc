#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include <fmt/format.h>

#include <komet/analysis/detail/pca/components.hpp>
#include <komet/analysis/detail/pca/streamed.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/core/error.hpp>
#include <komet/eigen/detail/solve.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

/// `what` names the points.
void check_count(Index points, const PcaSettings& settings, const char* what) {
  if (points < 2) throw Error(fmt::format("components need at least 2 {}", what));
  if (settings.components < 1 || settings.components > points) {
    throw UsageError(fmt::format("{} {} have no {} components; give --components from 1 to {}", points, what,
                                 settings.components, points));
  }
}

/// The same on every rank, so that all choose alike.
Index memory_of(const PcaSettings& settings) {
  return settings.communicator.ranks().reduced(settings.memory.value_or(usable_memory()), Reduction::least);
}

/// The matrix, the solver's copy and the reflectors; and for many components, all the tridiagonal's vectors.
double exact_bytes(Index points, Index components) {
  return (10 * components > points ? 34 : 18) * static_cast<double>(points) * static_cast<double>(points);
}

void check_matrix_fits(Index points, const PcaSettings& settings, const char* what, const char* way_out) {
  const double bytes = exact_bytes(points, settings.components);
  if (const auto memory = static_cast<double>(memory_of(settings)); bytes > memory) {
    throw Error(fmt::format(
        "the components of {} {} need {} of memory on each rank, and have {}; give more --memory, use fewer "
        "ranks a node, or {}",
        count_text(points), what, size_text(bytes), size_text(memory), way_out));
  }
}

Index chosen_variants(const CallSource& source, const PcaSettings& settings) {
  return source.vector_count() - std::ranges::count(settings.variants, false);
}

void check_genotypes(const CallSource& source, const PcaSettings& settings) {
  check_count(source.sample_count(), settings, "samples");
  if ((!settings.variants.empty() && std::ssize(settings.variants) != source.vector_count()) ||
      (!settings.founders.empty() && std::ssize(settings.founders) != source.sample_count())) {
    throw UsageError(
        "PcaSettings::variants and ::founders need an entry for each variant and sample, or none");
  }
  if (source.vector_count() > std::numeric_limits<std::int32_t>::max()) {
    throw Error(
        "missing calls are counted in 32 bits, which is too few for so many variants; thin them first");
  }
  if (chosen_variants(source, settings) == 0)
    throw Error("no variant is left for the relationship matrix; loosen the filters");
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

PrincipalComponents exact_components_of(const eigen::Device& device, const CallSource& source,
                                        const PcaSettings& settings) {
  check_matrix_fits(source.sample_count(), settings, "samples", "give --method streamed");
  return largest_of(device, relationship_matrix(device, source, settings), settings,
                    [](double /*value*/) { return 1.0; });
}

/// The constants are seconds on a core of Zen 3. Only their ratios count.
bool is_streaming_faster(const CallSource& source, const PcaSettings& settings) {
  const auto samples = static_cast<double>(source.sample_count());
  const auto variants = static_cast<double>(chosen_variants(source, settings));
  const auto basis = static_cast<double>(2 * settings.components + 45);
  const double exact = samples * samples * (2.2e-11 * variants + 5.4e-11 * samples);
  const double pass = samples * (5e-10 * variants + 1.1e-8 * basis) + 1e-8 * basis * basis * basis;
  return static_cast<double>(usual_passes(settings.components)) * pass < exact;
}

/// Up to so many samples the exact method takes minutes, so streaming must match it or give way to it.
constexpr Index modest_samples = 20'000;
constexpr double matching_departure = 1e-4;

double largest_departure(const PrincipalComponents& components) {
  double largest = 0;
  for (const ComponentAccuracy& one : components.accuracy) largest = std::max(largest, one.departure);
  return largest;
}

bool can_stand_in(const PrincipalComponents& streamed, bool is_modest) {
  if (!is_modest) return largest_departure(streamed) <= doubtful_departure;
  return largest_departure(streamed) <= matching_departure &&
         std::ranges::all_of(streamed.accuracy, &ComponentAccuracy::is_settled);
}

PrincipalComponents components_by_best_method(const eigen::Device& device, const CallSource& source,
                                              PcaSettings settings) {
  settings.memory = memory_of(settings);
  const Index samples = source.sample_count();
  const bool is_modest = samples <= modest_samples;
  const double bytes = exact_bytes(samples, settings.components);
  const bool may_be_exact = !settings.method && bytes <= static_cast<double>(*settings.memory);
  if (settings.method == PcaMethod::exact ||
      (may_be_exact && ((device.is_card() && is_modest) || !is_streaming_faster(source, settings)))) {
    return exact_components_of(device, source, settings);
  }

  // Settling the noise of a large cohort would take several times as long, and tell nothing.
  const Index patience = std::max<Index>(64, 4 * settings.components);
  PrincipalComponents streamed =
      streamed_components_of(source, settings, is_modest ? std::nullopt : std::optional(patience));
  const Index found = std::ssize(streamed.values);
  if (may_be_exact && (found < settings.components || !can_stand_in(streamed, is_modest))) {
    PrincipalComponents exact = exact_components_of(device, source, settings);
    exact.passes = streamed.passes;
    return exact;
  }
  if (found == 0) throw Error("no variant varies among the founders, so there is no component to stream");
  if (found < settings.components) {
    throw Error(
        fmt::format("these calls have only {}; give --components {}", counted(found, "component"), found));
  }
  if (!settings.method && !can_stand_in(streamed, false)) {
    throw Error(fmt::format(
        "groups of samples lack the same variants, so streamed components could be false (departure {:.0e}), "
        "and the exact ones need {} of memory on each rank; drop those variants with a lower --geno, or give "
        "--method streamed to take the components as they are",
        largest_departure(streamed), size_text(bytes)));
  }
  return streamed;
}

}  // namespace

PrincipalComponents components_of(const eigen::Device& device, const CallSource& source,
                                  const PcaSettings& settings) {
  PrincipalComponents components;
  settings.communicator.ranks().together([&] {
    check_genotypes(source, settings);
    components = components_by_best_method(device, source, settings);
  });
  return components;
}

PrincipalComponents coordinates_of(const eigen::Device& device, Index points, const PsSearch& search,
                                   const PcaSettings& settings) {
  PrincipalComponents components;
  settings.communicator.ranks().together([&] {
    if (settings.method == PcaMethod::streamed)
      throw UsageError("--method streamed is for genotypes; leave it out, or give --genotypes");
    check_count(points, settings, "rows");
    check_matrix_fits(points, settings, "rows", "give --transpose if the points are the columns");
    components = largest_of(device, centred_distances(points, search, settings), settings,
                            [](double value) { return std::sqrt(std::max(value, 0.0)); });
  });
  return components;
}

}  // namespace komet::detail
