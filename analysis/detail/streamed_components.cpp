#include <komet/analysis/detail/standardized_calls.hpp>
#include <komet/analysis/detail/streamed_components.hpp>

namespace komet::detail {

LeadingPairs stream_components(const CallSource& source, std::span<const Index> variants,
                               const std::vector<bool>& founders, Index count,
                               const std::function<void()>& heed) {
  if (count <= 0 || variants.empty() || source.sample_count() == 0) return {};
  // Enough to give many threads a tile each, and for a small input to be read only once.
  constexpr Index memory = Index{32} << 20;
  StandardizedCalls calls(source, variants, founders, memory, heed);
  const auto multiply = [&](std::span<const SampleVector> vectors) {
    std::vector<SampleVector> products = calls.multiply(vectors);
    for (SampleVector& product : products) {
      for (double& entry : product) entry /= static_cast<double>(variants.size());
    }
    return products;
  };
  return leading_eigenpairs({source.sample_count(), StandardizedCalls::width, multiply}, count);
}

}  // namespace komet::detail
