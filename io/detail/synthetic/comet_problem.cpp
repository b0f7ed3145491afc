#include <komet/io/detail/files/pieces.hpp>
#include <komet/io/detail/read/packed_calls.hpp>
#include <komet/io/detail/synthetic/comet_problem.hpp>

namespace komet::detail {
namespace {

template <VectorElement Element>
class ProblemSource final : public BlockSource<Element> {
 public:
  ProblemSource(const CometProblem& problem, CometCoding coding) : problem_(problem), coding_(coding) {}

  [[nodiscard]] Index vector_count() const override { return problem_.vectors; }
  [[nodiscard]] Index sample_count() const override { return problem_.samples; }

  void read(Range vectors, std::span<Element> block) const override {
    const Index length = vector_length<Element>(problem_.samples);
    run_in_pieces("komet::comet_problem", vectors, length * Index{sizeof(Element)}, [&](Range piece, int) {
      for (Index vector = piece.begin; vector < piece.end; ++vector) {
        fill(vector, block.subspan((vector - vectors.begin) * length, length));
      }
    });
  }

 private:
  void fill(Index vector, std::span<Element> elements) const {
    if constexpr (std::same_as<Element, CallWord>) {
      pack_calls(problem_.samples, elements,
                 [&](Index sample) { return call_of_code(problem_.code(vector, sample), coding_); });
    } else {
      for (Index sample = 0; sample < problem_.samples; ++sample) {
        elements[sample] = static_cast<Element>(problem_.value(vector, sample));
      }
    }
  }

  CometProblem problem_;
  CometCoding coding_;
};

}  // namespace

template <VectorElement Element>
std::unique_ptr<BlockSource<Element>> comet_problem_source(const CometProblem& problem, CometCoding coding) {
  return std::make_unique<ProblemSource<Element>>(problem, coding);
}

template std::unique_ptr<CallSource> comet_problem_source(const CometProblem&, CometCoding);
template std::unique_ptr<BlockSource<float>> comet_problem_source(const CometProblem&, CometCoding);
template std::unique_ptr<BlockSource<double>> comet_problem_source(const CometProblem&, CometCoding);

}  // namespace komet::detail
