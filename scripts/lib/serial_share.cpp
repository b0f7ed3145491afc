// Preloaded into a program, it prints the seconds spent outside GCC's OpenMP regions, and those inside them.

#include <chrono>
#include <cstdio>

#include <dlfcn.h>

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Account {
  Clock::time_point start = Clock::now();
  Seconds inside{};
  bool is_inside = false;

  ~Account() { std::printf("%f %f\n", Seconds(Clock::now() - start - inside).count(), inside.count()); }
} account;

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libgomp's name
extern "C" void GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags) {
  static const auto start_region =
      reinterpret_cast<decltype(&GOMP_parallel)>(dlsym(RTLD_NEXT, "GOMP_parallel"));
  if (account.is_inside || threads == 1) {
    start_region(body, data, threads, flags);
    return;
  }
  const Clock::time_point before = Clock::now();
  account.is_inside = true;
  start_region(body, data, threads, flags);
  account.is_inside = false;
  account.inside += Clock::now() - before;
}
