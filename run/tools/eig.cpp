#include <algorithm>
#include <complex>
#include <limits>

#include <fmt/format.h>

#include <komet/core/detail/resources.hpp>
#include <komet/core/error.hpp>
#include <komet/core/stopwatch.hpp>
#include <komet/eigen/detail/solve.hpp>
#include <komet/io/detail/matrices/dense_matrix.hpp>
#include <komet/io/detail/output/file_kind.hpp>
#include <komet/io/text.hpp>
#include <komet/run/detail/files.hpp>
#include <komet/run/tools/eig.hpp>

namespace komet {
namespace {

using detail::DenseMatrix;

struct Solution {
  std::vector<double> values;
  DenseMatrix vectors;
  EigenRoute route;
};

Range wanted_indices(const EigRequest& request, const DenseMatrix& a) {
  const Range range = request.largest    ? Range{a.rows - *request.largest, a.rows}
                      : request.smallest ? Range{0, *request.smallest}
                                         : request.indices.value_or(Range{0, a.rows});
  if (range.size() < 1 && a.rows > 0) throw UsageError("ask for 1 or more eigenvalues");
  if (range.begin < 0 || range.end > a.rows) {
    throw UsageError(fmt::format("{} has only {}; ask for fewer", a.name, counted(a.rows, "eigenvalue")));
  }
  return range;
}

template <class T>
HermitianMatrix<T> converted(const DenseMatrix& matrix) {
  const auto read_column = [&matrix](Index column, std::span<T> entries) {
    for (Index row = column; row < matrix.rows; ++row) {
      if constexpr (std::is_floating_point_v<T>) {
        entries[row - column] = static_cast<T>(matrix(row, column).real());
      } else {
        entries[row - column] = static_cast<T>(matrix(row, column));
      }
    }
  };
  return {matrix.rows, read_column, matrix.name + (sizeof(RealOf<T>) == 4 ? " in single precision" : "")};
}

template <class T>
Solution solve_as(const std::vector<DenseMatrix>& matrices, const EigenRequest& request) {
  const HermitianMatrix<T> b = converted<T>(matrices.back());
  const Eigenpairs<T> pairs = detail::eigen::solve(detail::eigen::Device(), converted<T>(matrices[0]),
                                                   matrices.size() > 1 ? &b : nullptr, request);
  const auto* const parts = reinterpret_cast<const RealOf<T>*>(pairs.vectors.data());
  return {{pairs.values.begin(), pairs.values.end()},
          {"", b.order, std::ssize(pairs.vectors) / b.order, detail::eigen::is_complex<T>,
           std::vector<double>(parts, parts + pairs.vectors.size() * (detail::eigen::is_complex<T> ? 2 : 1))},
          pairs.route};
}

void check_request(const EigRequest& request, const Communicator& world) {
  if (request.matrices.empty() || request.matrices.size() > 2)
    throw UsageError("give the matrix A, or the two matrices A and B");
  if ((request.largest && request.smallest) || (request.indices && (request.largest || request.smallest))) {
    throw UsageError("give only one of --largest, --smallest and --indices");
  }
  for (const std::string& matrix : request.matrices) detail::check_ranks_can_share(matrix, world);
  detail::compression_of(request.output);
  const std::string values = detail::kind_of(request.output);
  if (values == ".npy" || values == ".npz" || values == ".mtx") {
    throw UsageError("-o writes the eigenvalues as text, one a line; name a .txt or .tsv");
  }
  const std::string vectors = detail::kind_of(request.vectors);
  if (!vectors.empty() && vectors != ".npy" && vectors != ".mtx" && vectors != ".tsv" && vectors != ".txt") {
    throw UsageError("--vectors writes .npy, .mtx or .tsv; name one of those");
  }
}

/// The bytes that a matrix may take. Every rank holds each file, and B's factor and the standard form. A
/// node's ranks together hold at most one copy to reduce, and rank 0 the vectors twice.
Index room_for_matrix(const EigRequest& request, const Communicator& world) {
  const Index on_each_rank = request.matrices.size() > 1 ? 4 : 1;
  const bool chooses = request.largest || request.smallest || request.indices;
  const Index for_vectors = request.vectors.empty() ? 0 : chooses ? 1 : 2;
  return detail::usable_memory() / (on_each_rank * world.node_size() + 1 + for_vectors);
}

void check_single_range(const DenseMatrix& matrix) {
  constexpr double least = std::numeric_limits<float>::min() / std::numeric_limits<float>::epsilon();
  const double largest =
      std::abs(std::ranges::max(matrix.parts, {}, [](double part) { return std::abs(part); }));
  if (largest > 0 && largest < least) {
    throw Error(fmt::format(
        "{}: its largest entry, {}, is too small for single precision; leave out --precision single",
        matrix.name, largest));
  }
}

EigOutcome solve_files(const EigRequest& request, const Communicator& world) {
  check_request(request, world);
  detail::OutputFiles outputs(
      std::vector<std::filesystem::path>(request.matrices.begin(), request.matrices.end()));
  detail::meet_before_reading(world);
  detail::OutputFile* const values = world.rank() == 0 ? &outputs.add(request.output) : nullptr;
  detail::OutputFile* const vectors =
      world.rank() == 0 && !request.vectors.empty() ? &outputs.add(request.vectors) : nullptr;

  std::vector<DenseMatrix> matrices;
  matrices.reserve(request.matrices.size());
  for (const std::string& path : request.matrices) {
    matrices.push_back(detail::read_hermitian(path, room_for_matrix(request, world)));
    if (request.single && !matrices.back().parts.empty()) check_single_range(matrices.back());
  }
  const bool is_complex = std::ranges::any_of(matrices, &DenseMatrix::is_complex);
  const auto solve = request.single ? (is_complex ? solve_as<std::complex<float>> : solve_as<float>)
                                    : (is_complex ? solve_as<std::complex<double>> : solve_as<double>);
  const Stopwatch solving;
  const Solution solution =
      solve(matrices, {!request.vectors.empty(), wanted_indices(request, matrices[0]), request.route, world});
  const EigOutcome outcome{matrices[0].rows, std::ssize(solution.values), is_complex, solution.route,
                           solving.seconds()};
  if (values == nullptr) return outcome;

  std::string text;
  for (const double value : solution.values) text += fmt::format("{:.16e}\n", value);
  write_text(*values, text);
  if (vectors != nullptr) write_matrix(solution.vectors, request.single, *vectors);
  outputs.commit();
  return outcome;
}

}  // namespace

EigOutcome solve_eigenproblem(const EigRequest& request, const Communicator& ranks) {
  EigOutcome outcome;
  ranks.together([&] { outcome = solve_files(request, ranks); });
  return outcome;
}

}  // namespace komet
