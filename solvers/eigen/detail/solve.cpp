#include <string>
#include <utility>

#include <komet/eigen/detail/back_transformation.hpp>
#include <komet/eigen/detail/band_reduction.hpp>
#include <komet/eigen/detail/loading.hpp>
#include <komet/eigen/detail/one_stage.hpp>
#include <komet/eigen/detail/solve.hpp>

namespace komet::detail::eigen {
namespace {

template <class T>
std::vector<T> converted(std::vector<double>&& numbers) {
  if constexpr (std::is_same_v<T, double>) {
    return std::move(numbers);
  } else {
    std::vector<T> result(numbers.size());
    std::ranges::transform(numbers, result.begin(),
                           [](double number) { return static_cast<RealOf<T>>(number); });
    return result;
  }
}

template <class T>
HermitianMatrix<T> named(HermitianMatrix<T> matrix, const char* default_name) {
  if (matrix.name.empty()) matrix.name = default_name;
  if (matrix.order < 0 || !matrix.read_column) {
    throw UsageError(matrix.name + " needs an order of at least 0, and a function that reads its columns");
  }
  return matrix;
}

/// One call, from the matrices to the pairs. Rank 0 alone goes from the band to the tridiagonal matrix's
/// vectors and back, since those of a cluster would differ between ranks that round differently.
template <class T>
class Solver {
 public:
  Solver(const Device& device, Index order, const EigenRequest& request, Range indices, Blocking blocking)
      : a_(device, request.communicator.ranks(), order, blocking.tile),
        order_(order),
        indices_(indices),
        vector_count_(request.vectors ? indices.size() : 0),
        blocking_(blocking) {
    pairs_.route = request.route.value_or(faster_route(order, vector_count_));
  }

  Eigenpairs<T> solve(const HermitianMatrix<T>& a, const HermitianMatrix<T>* b) && {
    int b_exponent = 0;
    if (b != nullptr) {
      factor_ = a_.device.template matrix<T>("komet::eigen::cholesky", order_, order_);
      b_exponent = load_factor(a_.device, named(*b, "B"), factor_);
    }
    exponent_ = (b != nullptr ? load_standard_form(a, factor_, a_) : load(a, a_)) - b_exponent;

    const Reflectors<T> reflectors = pairs_.route == EigenRoute::one_stage ? in_one_stage() : in_two_stages();
    pairs_.values.resize(indices_.size());
    broadcast(a_.ranks, 0, std::span(pairs_.values));
    if (!std::isfinite(pairs_.values.front()) || !std::isfinite(pairs_.values.back())) {
      throw Error("an eigenvalue of " + a.name + " is too large for this precision; scale the matrix down");
    }
    if (vector_count_ > 0) transform_back(reflectors);
    scale(std::span(pairs_.vectors), -b_exponent / 2);
    return std::move(pairs_);
  }

 private:
  Reflectors<T> in_one_stage() {
    Tridiagonal tridiagonal(order_);
    Reflectors<T> reflectors = OneStage<T>(a_, blocking_.panel).reduce(tridiagonal);
    if (a_.ranks.rank() == 0) take_pairs_of(std::move(tridiagonal));
    return reflectors;
  }

  Reflectors<T> in_two_stages() {
    Band<T> band(order_, blocking_.band);
    Reflectors<T> reflectors = BandReduction<T>(a_, band).reduce();
    if (a_.ranks.rank() > 0) return reflectors;
    Tridiagonal tridiagonal(order_);
    const Sweeps<T> sweeps = BulgeChasing<T>(band, vector_count_ > 0).reduce(tridiagonal);
    take_pairs_of(std::move(tridiagonal));
    if (vector_count_ > 0) {
      a_.device.borrow(all_vectors(),
                       [&](const Dense<T>& z) { apply_sweeps(a_.device, sweeps, blocking_.sweeps, z); });
    }
    return reflectors;
  }

  void take_pairs_of(Tridiagonal tridiagonal) {
    Eigenpairs<double> found = solve_tridiagonal(std::move(tridiagonal), indices_, vector_count_ > 0);
    scale(std::span(found.values), exponent_);
    pairs_.values = converted<RealOf<T>>(std::move(found.values));
    pairs_.vectors = converted<T>(std::move(found.vectors));
  }

  Dense<T> all_vectors() { return {pairs_.vectors.data(), order_, vector_count_, order_}; }

  /// Each rank takes a share of the vectors.
  void transform_back(const Reflectors<T>& reflectors) {
    Ranks& ranks = a_.ranks;
    const auto share_for = [&](int rank) { return share_of({0, vector_count_}, ranks.size(), rank); };
    const Stored<T> lent = host_matrix<T>(order_, ranks.rank() > 0 ? share_for(ranks.rank()).size() : 0);
    const auto vectors_of = [&](int rank) {
      return ranks.rank() == 0 ? all_vectors().column_slice(share_for(rank))
                               : lent.column_slice({0, lent.columns});
    };
    const auto pass_shares = [&](bool outwards) {
      for (int rank = 1; rank < ranks.size(); ++rank) {
        if (ranks.rank() != 0 && ranks.rank() != rank) continue;
        ranks.pass(outwards ? 0 : rank, outwards ? rank : 0,
                   std::as_writable_bytes(vectors_of(rank).entries()));
      }
    };
    pass_shares(true);
    a_.device.borrow(vectors_of(ranks.rank()), [&](const Dense<T>& z) {
      apply_reflectors(a_, reflectors, z);
      if (!factor_.empty()) a_.device.divide(Adjoint::first, factor_, z);
    });
    pass_shares(false);
  }

  DealtMatrix<T> a_;
  Index order_;
  Range indices_;
  Index vector_count_;
  Blocking blocking_;
  Stored<T> factor_{};  ///< Of B, if there is one.
  int exponent_ = 0;    ///< The power of 2 that scaling has taken out of the eigenvalues.
  Eigenpairs<T> pairs_;
};

}  // namespace

Blocking blocking_for(const Device& device) {
  return device.is_card() ? Blocking{.panel = 32, .band = 64, .tile = 1024, .sweeps = 64} : Blocking{};
}

/// Two stages save the passes over memory, and cost a second back-transformation of each vector.
EigenRoute faster_route(Index order, Index vectors) {
  return order >= 1000 && 2 * vectors <= order ? EigenRoute::two_stage : EigenRoute::one_stage;
}

template <EigenScalar T>
Eigenpairs<T> solve(const Device& device, const HermitianMatrix<T>& a, const HermitianMatrix<T>* b,
                    const EigenRequest& request, std::optional<Blocking> blocking) {
  const HermitianMatrix<T> first = named(a, "A");
  const std::string order = std::to_string(a.order);
  if (b != nullptr && b->order != a.order) {
    throw Error(first.name + " has the order " + order + " and " + named(*b, "B").name + " the order " +
                std::to_string(b->order) + "; give two matrices of one size");
  }
  const Range indices = request.indices.value_or(Range{0, a.order});
  if (indices.begin < 0 || indices.size() < 0 || indices.end > a.order) {
    throw UsageError(first.name + " has " + order + " eigenvalues; ask for indices from 0 up to that");
  }
  Eigenpairs<T> pairs;
  if (indices.size() == 0) return pairs;
  request.communicator.ranks().together([&] {
    pairs =
        Solver<T>(device, a.order, request, indices, blocking.value_or(blocking_for(device))).solve(first, b);
  });
  return pairs;
}

#define KOMET_INSTANTIATE(T)                                                                        \
  template Eigenpairs<T> solve(const Device&, const HermitianMatrix<T>&, const HermitianMatrix<T>*, \
                               const EigenRequest&, std::optional<Blocking>);
KOMET_FOR_EACH_SCALAR(KOMET_INSTANTIATE)
#undef KOMET_INSTANTIATE

}  // namespace komet::detail::eigen
