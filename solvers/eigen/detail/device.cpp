#include <algorithm>
#include <numeric>
#include <utility>

#include <KokkosBlas3_gemm.hpp>
#include <KokkosBlas3_trsm.hpp>

#include <komet/core/detail/hardware.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/eigen/detail/device_state.hpp>
#include <komet/eigen/detail/lapack.hpp>
#include <komet/eigen/detail/team_hemv.hpp>

namespace komet::detail::eigen {
namespace {

template <class T>
using KokkosScalar = std::conditional_t<is_complex<T>, Kokkos::complex<RealOf<T>>, T>;

/// Exactly the type for which Kokkos Kernels calls the vendor's BLAS.
template <class T>
using MatrixView = StripView<KokkosScalar<T>, Layout::soa>;

template <class T>
MatrixView<T> view_of(const Dense<T>& dense) {
  const MatrixView<T> with_gaps(reinterpret_cast<KokkosScalar<T>*>(dense.data), dense.stride, dense.columns);
  return MatrixView<T>(with_gaps, std::pair<Index, Index>(0, dense.rows), Kokkos::ALL());
}

const auto gemm = [](const auto&... arguments) { KokkosBlas::gemm(arguments...); };
const auto trsm = [](const auto&... arguments) { KokkosBlas::trsm(arguments...); };

}  // namespace

Device::Device(bool as_card) : Device(device_on(ExecutionSpace(), as_card)) {}

bool Device::is_card() const { return state_->is_card; }

std::shared_ptr<void> Device::allocate(const std::string& label, Index bytes) {
  const auto view = std::make_shared<DeviceArray<char>>(detail::allocate<char>(label, bytes));
  return {view, view->data()};
}

template <class T>
void Device::multiply(Adjoint adjoint, Coefficient<T> alpha, const Dense<T>& a, const Dense<T>& b,
                      Coefficient<T> beta, const Dense<T>& c) const {
  if (a.empty() || b.empty()) return;
  if (state_->in_tasks) return Lapack<T>::multiply(adjoint, alpha, a, b, beta, c);
  queue_on(state_->space, gemm, adjoint == Adjoint::first ? "C" : "N", adjoint == Adjoint::second ? "C" : "N",
           KokkosScalar<T>(alpha), view_of(a), view_of(b), KokkosScalar<T>(beta), view_of(c));
}

template <class T>
void Device::divide(Adjoint adjoint, const Dense<T>& lower, const Dense<T>& b) const {
  if (b.empty()) return;
  queue_on(state_->space, trsm, adjoint == Adjoint::second ? "R" : "L", "L",
           adjoint == Adjoint::neither ? "N" : "C", "N", KokkosScalar<T>(1), view_of(lower), view_of(b));
}

template <class T>
void Device::multiply_hermitian(const Deal& deal, const Dense<T>& own, Index from, const T* x, T* y) const {
  using Scalar = KokkosScalar<T>;
  using Kernel = TeamHemv<Scalar>;
  const Kernel kernel = Kernel{deal,
                               reinterpret_cast<const Scalar*>(own.data),
                               own.stride,
                               from,
                               reinterpret_cast<const Scalar*>(x),
                               reinterpret_cast<Scalar*>(y),
                               static_cast<int>(std::gcd(deal.tile, Index{Kernel::most_columns}))};
  const auto teams = static_cast<int>(kernel.row_patches().size() * kernel.column_patches().size());
  if (teams == 0) return;
  typename Kernel::Policy policy(state_->space, teams, runs_on_host ? 1 : 256);
  // With room to align it.
  policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::scratch_bytes + 16));
  Kokkos::parallel_for("komet::eigen::hemv", policy, kernel);
}

void Device::run(const std::string& label, Index count, const std::function<void(Index)>& piece,
                 const std::function<void()>& on_host) const {
  if (is_card()) {
    for (Index number = 0; number < count; ++number) piece(number);
    if (on_host) on_host();
    return;
  }
  state_->in_tasks = true;
  const std::shared_ptr<void> afterwards(nullptr, [&](void* /*nothing*/) { state_->in_tasks = false; });
  const Index extra = on_host ? 1 : 0;
  run_host_tasks(label, extra + count,
                 [&](Index number, int /*worker*/) { number < extra ? on_host() : piece(number - extra); });
}

Index Device::parts_for(Index count) const {
  if (is_card() || count == 0) return 1;
  return std::min<Index>(divide_up(Index{4} * host_worker_count(), count), 8);
}

void Device::wait() const {
  state_->space.fence();
  check_launches();
}

#define KOMET_INSTANTIATE(T)                                                                                 \
  template void Device::multiply<T>(Adjoint, T, const Dense<T>&, const Dense<T>&, T, const Dense<T>&) const; \
  template void Device::divide<T>(Adjoint, const Dense<T>&, const Dense<T>&) const;                          \
  template void Device::multiply_hermitian<T>(const Deal&, const Dense<T>&, Index, const T*,                 \
                                              std::add_pointer_t<T>) const;
KOMET_FOR_EACH_SCALAR(KOMET_INSTANTIATE)
#undef KOMET_INSTANTIATE

}  // namespace komet::detail::eigen
