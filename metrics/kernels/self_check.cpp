#include <algorithm>
#include <random>
#include <vector>

#include <komet/core/detail/counter.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/mirrored_array.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/kernels/fused_kernel.hpp>
#include <komet/metrics/kernels/self_check.hpp>

namespace komet::detail {
namespace {

/// More than one thread block each way, and more steps than any kernel has buffers.
constexpr Index height = 131;
constexpr Index width = 259;
constexpr Index length = 43;
constexpr Index pairs = height * width;
constexpr Index all_wanted = -height;

/// The rows are the first `height` vectors, and the columns the rest.
template <class Product, class Element>
struct Problem {
  using Sum = typename Product::Sum;

  MirroredArray<Element> elements{"komet::check::vectors", (height + width) * length};
  std::vector<Sum> expected = std::vector<Sum>(pairs);
  typename Product::Operand rows{{elements.device(), height, length, length}};
  typename Product::Operand columns{{elements.device() + height * length, width, length, length}};

  template <class Draw, class Term>
  Problem(const ExecutionSpace& space, const Draw& draw, const Term& term) {
    std::mt19937_64 random(1);
    for (Element& element : elements.host()) element = draw(random());
    elements.upload(space);
    const MatrixRef<Element> host{elements.host().data(), height + width, length, length};
    for_each_on_host("komet::check::expected", pairs, [&](Index pair) {
      for (Index at = 0; at < length; ++at)
        expected[pair] += static_cast<Sum>(term(host(pair / width, at), host(height + pair % width, at)));
    });
  }

  bool is_solved_by(const ExecutionSpace& space, Kernel<Product>& kernel) const {
    const MirroredArray<Sum> sums("komet::check::sums", pairs);
    std::fill_n(sums.host().begin(), pairs, Sum{12'345});
    sums.upload(space);
    kernel.multiply(rows, columns, {{sums.device(), height, width, width}, all_wanted});
    return std::equal(expected.begin(), expected.end(), sums.download(space, pairs).begin());
  }
};

using CallProblem = Problem<CallProduct, CallWord>;

/// Vectors with no sample present pass any screen, so every pair must be listed, once.
bool lists_every_pair(const ExecutionSpace& space, const CallProblem& problem, FusedKernel& kernel) {
  const Kokkos::View<float*, MemorySpace> zeros("komet::check::terms", width);
  const ScreenTerms terms{{zeros.data(), ScreenTerms::count, width, 0}};
  const SignScreen screen{TableScreen<2>({1, 1, 1, 1}, 1, 1, 1), 1, terms, terms};
  const MirroredArray<Candidate> candidates("komet::check::candidates", pairs);
  Counter found(space, "komet::check::found");
  kernel.screen(problem.rows, problem.columns,
                CandidateList<SignScreen>{screen, all_wanted, candidates.device(), pairs, found.restart()});
  if (found.read() != pairs) return false;

  std::vector<std::int32_t> sums(pairs, 12'345);
  for (const Candidate& candidate : candidates.download(space, pairs)) {
    const Index pair = candidate.row * width + candidate.column;
    if (pair >= 0 && pair < pairs) sums[pair] = candidate.sum;
  }
  return sums == problem.expected;
}

void require(bool agrees, const std::string& name) {
  if (agrees) return;
  throw Error(
      "the " + name + " kernel and the host disagree on a small test block, so its results cannot be " +
      "trusted here; choose another --kernel (komet info lists them), and report the card and driver");
}

}  // namespace

void check_against_host(const ExecutionSpace& space, Kernel<CallProduct>& kernel, const std::string& name) {
  const auto problem_for = [&](Plane plane) {
    CallProblem problem(
        space, [](std::uint64_t bits) { return bits; },
        [=](CallWord a, CallWord b) { return dot(read_plane(a, plane), read_plane(b, plane)); });
    problem.rows.plane = problem.columns.plane = plane;
    return problem;
  };
  // A plane without a -1 takes a shorter way through the 1-bit kernels.
  require(problem_for(Plane::high).is_solved_by(space, kernel), name);
  const CallProblem problem = problem_for(Plane::sign);
  auto* const fused = dynamic_cast<FusedKernel*>(&kernel);
  require(
      problem.is_solved_by(space, kernel) && (fused == nullptr || lists_every_pair(space, problem, *fused)),
      name);
}

void check_against_host(const ExecutionSpace& space, Kernel<MinimumProduct>& kernel,
                        const std::string& name) {
  // Small whole numbers add up exactly in any order.
  const Problem<MinimumProduct, float> problem(
      space, [](std::uint64_t bits) { return static_cast<float>(bits % 1000); },
      [](float a, float b) { return std::min(a, b); });
  require(problem.is_solved_by(space, kernel), name);
}

}  // namespace komet::detail
