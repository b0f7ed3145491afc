// The instructions that each product cannot do without, and nothing else: on all threads, from the L1 cache,
// and in the vectors that the `simd` kernel uses.

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include <cblas.h>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/detail/kernels/simd/targets.hpp>

#include "benchmarks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/ceilings.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace komet::perf::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, 64 / sizeof(T)>;

/// Applies `step(sum, loaded, held)` to each pair of `rows` loaded vectors and `columns` held ones, again and
/// again, and returns how many lanes went through it. The sums must be enough to hide the step's latency, and
/// few enough for 16 registers.
template <class T, Index rows, Index columns, class Step>
HWY_INLINE Index repeat(const Step& step) {
  constexpr Tag<T> tag;
  constexpr Index lanes = hn::MaxLanes(tag);
  constexpr Index depth = 48;
  constexpr Index passes = 16'384;

  alignas(64) std::array<T, depth * rows * lanes> memory;
  memory.fill(1);
  benchmark::DoNotOptimize(memory.data());
  std::array<hn::Vec<Tag<T>>, columns> held;
  for (Index column = 0; column < columns; ++column) held[column] = hn::Load(tag, &memory[column * lanes]);
  std::array<hn::Vec<Tag<T>>, rows * columns> sums;
  for (auto& sum : sums) sum = hn::Zero(tag);

  for (Index pass = 0; pass < passes; ++pass) {
#pragma GCC unroll 4
    for (Index word = 0; word < depth; ++word) {
#pragma GCC unroll 16
      for (Index at = 0; at < rows * columns; ++at) {
        sums[at] =
            step(sums[at], hn::Load(tag, &memory[(word * rows + at / columns) * lanes]), held[at % columns]);
      }
    }
    benchmark::ClobberMemory();
  }
  for (Index at = 0; at < rows * columns; ++at) hn::Store(sums[at], tag, &memory[at * lanes]);
  benchmark::ClobberMemory();
  return passes * depth * rows * columns * lanes;
}

}  // namespace

/// An entry of a lookup table has two columns to a byte.
Index look_up_columns() {
  return 2 * repeat<std::uint8_t, 8, 1>([](auto sum, auto entry, auto /*held*/)
                                            HWY_ATTR { return hn::Add(sum, entry); });
}

/// A count that is not zero meets a byte of each column.
Index add_byte_minima() {
  return repeat<std::uint8_t, 5, 2>([](auto sum, auto a, auto b)
                                        HWY_ATTR { return hn::Add(sum, hn::Min(a, b)); });
}

Index add_byte_differences() {
  return repeat<std::uint8_t, 5, 2>([](auto sum, auto a, auto b) HWY_ATTR {
    return hn::Add(sum, hn::BitCast(Tag<std::uint8_t>(), hn::SumsOf8AbsDiff(a, b)));
  });
}

Index add_short_minima() {
  return repeat<std::uint16_t, 5, 2>([](auto sum, auto a, auto b)
                                         HWY_ATTR { return hn::SaturatedAdd(sum, hn::Min(a, b)); });
}

Index add_float_minima() {
  return repeat<float, 5, 2>([](auto sum, auto a, auto b) HWY_ATTR { return hn::Add(sum, hn::Min(a, b)); });
}

/// Some CPUs add on the ports that they need for the minimum, but multiply and add on others.
Index multiply_add_float_minima() {
  return repeat<float, 5, 2>([](auto sum, auto a, auto b) HWY_ATTR {
    return hn::MulAdd(hn::Min(a, b), hn::Set(Tag<float>(), 1), sum);
  });
}

}  // namespace komet::perf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace komet::perf {

HWY_EXPORT(look_up_columns);
HWY_EXPORT(add_byte_minima);
HWY_EXPORT(add_byte_differences);
HWY_EXPORT(add_short_minima);
HWY_EXPORT(add_float_minima);
HWY_EXPORT(multiply_add_float_minima);

namespace {

/// `task(worker)` returns the comparisons that it made. Several for each thread let the faster ones do more.
void time_tasks(benchmark::State& state, const std::function<Index(int)>& task) {
  std::vector<Index> done(Index{8} * detail::host_worker_count());
  while (state.KeepRunning()) {
    detail::run_host_tasks("komet::perf::ceiling", std::ssize(done),
                           [&](Index number, int worker) { done[number] = task(worker); });
  }
  report_rate(state, std::ssize(done) * done.front());
}

void register_loop(const std::string& name, Index (*loop)(), Index samples_per_step = 1) {
  register_benchmark("ceiling/" + name, 1, [=](benchmark::State& state) {
    time_tasks(state, [=](int /*worker*/) { return samples_per_step * loop(); });
  });
}

/// Each thread has products of its own, so none waits for another.
void time_dgemm(benchmark::State& state) {
  constexpr int side = 512;
  const std::vector<double> factor(Index{side} * side, 1);
  std::vector<std::vector<double>> products(detail::host_worker_count(), factor);
  time_tasks(state, [&](int worker) {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, side, side, side, 1, factor.data(), side,
                factor.data(), side, 1, products[worker].data(), side);
    return Index{side} * side * side;
  });
}

}  // namespace

void register_ceilings() {
  register_loop("signs/lookup", HWY_DYNAMIC_POINTER(look_up_columns), 3);
  register_loop("bits/lookup", HWY_DYNAMIC_POINTER(look_up_columns), 5);
  register_loop("counts/a_fifth_listed", HWY_DYNAMIC_POINTER(add_byte_minima), 5);
  register_loop("levels/differences", HWY_DYNAMIC_POINTER(add_byte_differences));
  register_loop("rounded_minima/add", HWY_DYNAMIC_POINTER(add_short_minima));
  register_loop("minima/add", HWY_DYNAMIC_POINTER(add_float_minima));
  register_loop("minima/multiply_add", HWY_DYNAMIC_POINTER(multiply_add_float_minima));
  register_benchmark("ceiling/doubles/dgemm", 1, time_dgemm);
}

}  // namespace komet::perf
#endif
