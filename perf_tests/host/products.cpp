// Each micro-kernel of the default kernel on one tile, with its packing and the tile's stores. The names are
// those of the ceilings.

#include <random>
#include <vector>

#include <komet/core/block_source.hpp>
#include <komet/metrics/detail/driver/kernel_list.hpp>

#include "benchmarks.hpp"
#include "draws.hpp"

namespace komet::perf {
namespace {

using detail::CallProduct;
using detail::MinimumProduct;
using detail::Plane;

/// `form` is an operand without its vectors.
template <class Product, class Element>
void register_product(const std::string& name, Index samples, typename Product::Operand form,
                      Element (*draw)(std::uint64_t)) {
  register_benchmark("product/" + name, 10, [=](benchmark::State& state) {
    const detail::KernelEntry entry = detail::kernel_list().front();
    const auto kernel = entry.factory<Product>()(detail::ExecutionSpace(), entry.best_layout);
    const detail::KernelShape shape = kernel->shape();
    const Index length = vector_length<Element>(samples);
    std::vector<Element> elements((shape.rows + shape.columns) * length);
    std::mt19937_64 random(1);
    for (Element& element : elements) element = draw(random());

    typename Product::Operand all = form;
    all.vectors = {elements.data(), shape.rows + shape.columns, length, length};
    detail::Workspace<typename Product::Sum> sums("komet::perf::tile");
    const auto multiply = [&] {
      kernel->multiply(some_vectors(all, {0, shape.rows}), some_vectors(all, {shape.rows, all.vectors.rows}),
                       {sums.padded_matrix(shape.rows, shape.columns), -shape.rows});
    };
    multiply();
    while (state.KeepRunning()) multiply();
    report_rate(state, shape.rows * shape.columns * samples);
  });
}

}  // namespace

void register_bare_kernels() {
  register_product<CallProduct>("signs", 16'384, {{}, Plane::sign}, draw_genotypes);
  register_product<CallProduct>("bits", 16'384, {{}, Plane::high}, draw_genotypes);
  register_product<MinimumProduct>("counts", 2048, {}, draw_count);
  register_product<MinimumProduct>("levels", 2048, {{}, true, 1.0F / 0xFF}, draw_value);
  register_product<MinimumProduct>("rounded_minima", 2048, {{}, true}, draw_value);
  register_product<MinimumProduct>("minima", 2048, {}, draw_value);
}

}  // namespace komet::perf
