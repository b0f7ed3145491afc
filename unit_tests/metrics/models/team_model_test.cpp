// The portable kernel with the team that it has on a GPU, on a model of the card.

#include <gtest/gtest.h>

#include <komet/metrics/detail/kernels/portable/operations.hpp>
#include <komet/metrics/detail/kernels/portable/team_product.hpp>

#include "../products.hpp"
#include "model_card.hpp"

namespace komet::test {
namespace {

using detail::ExecutionSpace;

struct ModelTeam {
  int block;
  ModelThread& thread;
  ExecutionSpace::scratch_memory_space scratch;

  [[nodiscard]] int league_rank() const { return block; }
  [[nodiscard]] int team_rank() const { return thread.rank(); }
  void team_barrier() const { thread.barrier(); }
  [[nodiscard]] const auto& team_scratch(int /*level*/) const { return scratch; }
};

template <class Product>
struct TeamGrid {
  /// What a block has on any card without asking for more.
  struct alignas(16) Shared {
    std::array<char, 48 << 10> bytes;
  };
  static constexpr int threads = Product::team_size;

  Product product;

  [[nodiscard]] int blocks() const { return product.teams(); }
  void run(int block, ModelThread& thread, Shared& shared) const {
    product(ModelTeam{block, thread, {shared.bytes.data(), int{sizeof(Shared)}}});
  }
};

template <class Operation, Layout layout>
class ModelKernel final : public detail::Kernel<typename Operation::Product> {
 public:
  using Operand = Operation::Product::Operand;

  [[nodiscard]] detail::KernelShape shape() const override { return {1, 1, 70, 1}; }

  void accumulate(const Operand& rows, const Operand& columns,
                  const detail::Tile<typename Operation::Product::Sum>& tile) override {
    const ExecutionSpace space;
    ModelLauncher::launch(space,
                          TeamGrid<detail::TeamProduct<Operation, layout, detail::DeviceTeam>>{
                              {detail::pack_strip<Operation, layout>(space, rows, rows_),
                               detail::pack_strip<Operation, layout>(space, columns, columns_), tile}});
  }

 private:
  detail::Workspace<typename Operation::Word> rows_{"rows"};
  detail::Workspace<typename Operation::Word> columns_{"columns"};
};

template <Layout layout>
void expect_products() {
  const auto calls = [](const ExecutionSpace&, Layout) {
    return std::make_unique<ModelKernel<detail::CountBits, layout>>();
  };
  const auto minima = [](const ExecutionSpace&, Layout) {
    return std::make_unique<ModelKernel<detail::AddMinima, layout>>();
  };
  ProductCheck check{{{"model", "", layout, calls, minima}}, layout};
  check.expect_both(131, 140, 75, 0);
  check.expect_dots(random_calls(check.random, 20, 1100, 0.1), random_calls(check.random, 37, 1100, 0.1));
}

TEST(TeamModel, Soa) { expect_products<Layout::soa>(); }

TEST(TeamModel, Aos) { expect_products<Layout::aos>(); }

}  // namespace
}  // namespace komet::test
