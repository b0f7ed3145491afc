#include <algorithm>
#include <random>
#include <vector>

#include <komet/core/detail/counter.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/mirrored_array.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/detail/driver/self_check.hpp>
#include <komet/metrics/detail/kernels/fused_kernel.hpp>
#include <komet/metrics/detail/tables/screen.hpp>

namespace komet::detail {
namespace {

/// More than one thread block each way, and more steps than any kernel has buffers.
constexpr Index test_rows = 131;
constexpr Index test_columns = 259;
constexpr Index test_length = 43;
constexpr Index test_pairs = test_rows * test_columns;
constexpr Index all_wanted = -test_rows;

/// The rows are the first `test_rows` vectors, and the columns the rest.
template <class Product, class Element>
struct TestBlock {
  using Sum = typename Product::Sum;

  MirroredArray<Element> elements{"komet::check::vectors", (test_rows + test_columns) * test_length};
  std::vector<Sum> expected = std::vector<Sum>(test_pairs);
  typename Product::Operand rows{{elements.device(), test_rows, test_length, test_length}};
  typename Product::Operand columns{
      {elements.device() + test_rows * test_length, test_columns, test_length, test_length}};

  template <class Draw, class Term>
  TestBlock(const ExecutionSpace& space, const Draw& draw, const Term& term) {
    std::mt19937_64 random(1);
    for (Element& element : elements.host()) element = draw(random());
    elements.upload(space);
    const MatrixRef<Element> host{elements.host().data(), test_rows + test_columns, test_length, test_length};
    for_each_on_host("komet::check::expected", test_pairs, [&](Index pair) {
      for (Index at = 0; at < test_length; ++at)
        expected[pair] +=
            static_cast<Sum>(term(host(pair / test_columns, at), host(test_rows + pair % test_columns, at)));
    });
  }

  bool is_solved_by(const ExecutionSpace& space, Kernel<Product>& kernel) const {
    const MirroredArray<Sum> sums("komet::check::sums", test_pairs);
    std::fill_n(sums.host().begin(), test_pairs, Sum{12'345});
    sums.upload(space);
    kernel.multiply(rows, columns, {{sums.device(), test_rows, test_columns, test_columns}, all_wanted});
    return std::equal(expected.begin(), expected.end(), sums.download(space, test_pairs).begin());
  }
};

using CallTestBlock = TestBlock<CallProduct, CallWord>;

/// Vectors with no sample present pass any screen, so every pair must be listed, once.
bool lists_every_pair(const ExecutionSpace& space, const CallTestBlock& problem,
                      Screening<SignScreen>& kernel) {
  const Kokkos::View<float*, MemorySpace> zeros("komet::check::terms", test_columns);
  const ScreenTerms terms{{zeros.data(), ScreenTerms::count, test_columns, 0}};
  const SignScreen screen{TableScreen<2>({1, 1, 1, 1}, 1, 1, 1), 1, terms, terms};
  const MirroredArray<Candidate> candidates("komet::check::candidates", test_pairs);
  Counter found(space, "komet::check::found");
  kernel.screen(
      problem.rows, problem.columns,
      CandidateList<SignScreen>{screen, all_wanted, candidates.device(), test_pairs, found.restart()});
  if (found.read() != test_pairs) return false;

  std::vector<std::int32_t> sums(test_pairs, 12'345);
  for (const Candidate& candidate : candidates.download(space, test_pairs)) {
    const Index pair = candidate.row * test_columns + candidate.column;
    if (pair >= 0 && pair < test_pairs) sums[pair] = candidate.sum;
  }
  return sums == problem.expected;
}

void require_agreement(bool agrees, const std::string& name) {
  if (agrees) return;
  throw Error(
      "the " + name + " kernel and the host disagree on a small test block, so its results cannot be " +
      "trusted here; choose another --kernel (komet info lists them), and report the card and driver");
}

template <class Product>
KernelFactory<Product> checking(const KernelFactory<Product>& factory, const std::string& name) {
  if (!factory) return {};
  return [factory, name](const ExecutionSpace& space, Layout layout) {
    std::unique_ptr<Kernel<Product>> kernel = factory(space, layout);
    check_against_host(space, *kernel, name);
    return kernel;
  };
}

}  // namespace

KernelEntry self_checking(KernelEntry kernel) {
  kernel.calls = checking<CallProduct>(kernel.calls, kernel.name);
  kernel.minima = checking<MinimumProduct>(kernel.minima, kernel.name);
  return kernel;
}

void check_against_host(const ExecutionSpace& space, Kernel<CallProduct>& kernel, const std::string& name) {
  const auto problem_for = [&](Plane plane) {
    CallTestBlock problem(
        space, [](std::uint64_t bits) { return bits; },
        [=](CallWord a, CallWord b) { return dot(read_plane(a, plane), read_plane(b, plane)); });
    problem.rows.plane = problem.columns.plane = plane;
    return problem;
  };
  // A plane without a -1 takes a shorter way through the 1-bit kernels.
  require_agreement(problem_for(Plane::high).is_solved_by(space, kernel), name);
  const CallTestBlock problem = problem_for(Plane::sign);
  auto* const fused = screening_of<SignScreen>(kernel);
  require_agreement(
      problem.is_solved_by(space, kernel) && (fused == nullptr || lists_every_pair(space, problem, *fused)),
      name);
}

void check_against_host(const ExecutionSpace& space, Kernel<MinimumProduct>& kernel,
                        const std::string& name) {
  // Small whole numbers add up exactly in any order.
  const TestBlock<MinimumProduct, float> problem(
      space, [](std::uint64_t bits) { return static_cast<float>(bits % 1000); },
      [](float a, float b) { return std::min(a, b); });
  require_agreement(problem.is_solved_by(space, kernel), name);
}

}  // namespace komet::detail
