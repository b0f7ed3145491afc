// Each time is that from a matrix in the host's memory to results there, with the memory for the work found
// on the way. All in one run, so that the ratios mean something.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>

#include <komet/core/detail/kokkos_scope.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/eigen/detail/hermitian_product.hpp>
#include <komet/eigen/detail/loading.hpp>
#include <komet/eigen/detail/solve.hpp>
#include <komet/io/detail/synthetic/random.hpp>

#include "benchmarks.hpp"
#include "eigen/rivals.hpp"

namespace komet::perf {
namespace {

namespace eigen = detail::eigen;

eigen::Stored<double> random_matrix(Index order) {
  eigen::Stored<double> matrix = eigen::host_matrix<double>(order, order);
  detail::Random random(1, 0);
  std::ranges::generate(matrix.entries(), [&] { return random.uniform(-1, 1); });
  return matrix;
}

/// The counter lets a reader see that all the rows solved the same problem.
void register_solver(const std::string& name, Index order,
                     const std::function<double(const Square&)>& solve) {
  register_benchmark(name, 1, [=](benchmark::State& state) {
    const eigen::Stored<double> matrix = random_matrix(order);
    while (state.KeepRunning()) state.counters["check"] = solve(matrix);
  });
}

void register_job(const std::string& job, Index order, const Rival& rival, EigenRequest request) {
  register_solver(job + '/' + rival.name, order, rival.solve);
  const EigenRoute chosen =
      eigen::faster_route(order, request.vectors ? request.indices.value_or(Range{0, order}).size() : 0);
  for (const EigenRoute route :
       {chosen, chosen == EigenRoute::one_stage ? EigenRoute::two_stage : EigenRoute::one_stage}) {
    request.route = route;
    const std::string name = job + (route == chosen ? "/komet/" : "/other_route/") +
                             (route == EigenRoute::one_stage ? "one_stage" : "two_stage");
    register_solver(name, order, [request](const Square& a) {
      return eigen::solve<double>(eigen::Device(), lower_triangle_of(a.data, a.rows), nullptr, request)
          .values.back();
    });
  }
}

void register_symv(const Rivals& others, bool is_rival) {
  register_benchmark("symv/" + (is_rival ? others.symv_name : "komet"), 200, [=](benchmark::State& state) {
    const Communicator alone;
    const eigen::Device device;
    const eigen::DealtMatrix<double> a(device, alone.ranks(), others.order, blocking_for(device).tile);
    load(lower_triangle_of(random_matrix(others.order).data, others.order), a);
    const eigen::HermitianProduct<double> product(a);
    std::vector<double> x(others.order, 1);
    std::vector<double> y(others.order);
    const auto multiply = [&] {
      is_rival ? others.symv(a.own, x.data(), y.data()) : product(0, x.data(), y.data());
    };
    multiply();
    while (state.KeepRunning()) multiply();
    state.counters["check"] = std::accumulate(y.begin(), y.end(), 0.0);
  });
}

}  // namespace
}  // namespace komet::perf

int main(int argc, char** argv) {
  namespace perf = komet::perf;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  try {
    const komet::detail::KokkosScope runtime(komet::detail::usable_threads());
    const perf::Rivals others = perf::rivals();
    const komet::Index order = others.order;
    benchmark::AddCustomContext("order", std::to_string(order));
    perf::register_symv(others, true);
    perf::register_symv(others, false);
    perf::register_job("top_20", order, others.top,
                       {.indices = komet::Range{order - perf::top_pairs, order}});
    perf::register_job("values", order, others.values, {.vectors = false});
    perf::register_job("all_pairs", order, others.all, {});
    benchmark::RunSpecifiedBenchmarks();
    // Some hold memory of the device, which must go before Kokkos does.
    benchmark::ClearRegisteredBenchmarks();
  } catch (const komet::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  benchmark::Shutdown();
}
