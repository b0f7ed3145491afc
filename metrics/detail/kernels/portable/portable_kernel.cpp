#include <komet/metrics/detail/kernels/kernel_entry.hpp>
#include <komet/metrics/detail/kernels/portable/operations.hpp>
#include <komet/metrics/detail/kernels/portable/team_product.hpp>

namespace komet::detail {
namespace {

template <class Operation, Layout layout>
class PortableKernel final : public Kernel<typename Operation::Product> {
 public:
  using Operand = Operation::Product::Operand;
  using Sum = Operation::Product::Sum;

  explicit PortableKernel(const ExecutionSpace& space) : space_(space) {}

  [[nodiscard]] KernelShape shape() const override {
    constexpr Index side = runs_on_host ? 12 * HostTeam::thread_size : 8192;
    return {.rows = side,
            .columns = side,
            .depth = Operation::depth,
            .packed_bytes = sizeof(typename Operation::Packed)};
  }

  void accumulate(const Operand& rows, const Operand& columns, const Tile<Sum>& tile) override {
    const TeamProduct<Operation, layout, std::conditional_t<runs_on_host, HostTeam, DeviceTeam>> product{
        pack_strip<Operation, layout>(space_, rows, rows_),
        pack_strip<Operation, layout>(space_, columns, columns_), tile};
    product.launch(space_);
  }

 private:
  ExecutionSpace space_;
  Workspace<typename Operation::Word> rows_{"komet::portable::rows"};
  Workspace<typename Operation::Word> columns_{"komet::portable::columns"};
};

template <class Operation>
KernelFactory<typename Operation::Product> factory_of() {
  return
      [](const ExecutionSpace& space, Layout layout) -> std::unique_ptr<Kernel<typename Operation::Product>> {
        if (layout == Layout::soa) return std::make_unique<PortableKernel<Operation, Layout::soa>>(space);
        return std::make_unique<PortableKernel<Operation, Layout::aos>>(space);
      };
}

}  // namespace

KernelEntry portable_kernel() {
  return {.name = "portable",
          .description = "one Kokkos team kernel for every backend",
          .best_layout = Layout::soa,
          .calls = factory_of<CountBits>(),
          .minima = factory_of<AddMinima>()};
}

}  // namespace komet::detail
