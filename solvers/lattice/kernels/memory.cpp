#include <cstdint>

#include <sys/mman.h>
#include <unistd.h>

#include <komet/lattice/kernels/memory.hpp>

namespace komet::detail::lattice {
namespace {

/// A hop follows a dozen streams, and a processor's prefetchers stop at the end of each page.
void ask_for_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] Index size) {
#ifdef MADV_HUGEPAGE
  const Index page = ::sysconf(_SC_PAGESIZE);
  const auto address = static_cast<Index>(reinterpret_cast<std::uintptr_t>(start));
  const Index skipped = round_up(address, page) - address;
  if (size - skipped >= page) {
    ::madvise(static_cast<char*>(start) + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
  }
#endif
}

struct Zero {
  Index* words;

  KOKKOS_INLINE_FUNCTION void operator()(Index word) const { words[word] = 0; }
};

}  // namespace

Bytes::Bytes(const std::string& label, Index size)
    : words_(allocate<Index>(label, divide_up(size, sizeof(Index)))) {
  const auto count = static_cast<Index>(words_.size());
  if (runs_on_host && size >= Index{1} << 21) ask_for_huge_pages(data(), size);
  // Each thread touches first, and so places in its own memory, the part that it will work on.
  Kokkos::parallel_for("komet::lattice::zero", RangePolicy(0, count), Zero{words_.data()});
  ExecutionSpace().fence();
}

void Bytes::write(const std::function<void(void*)>& produce) const {
  const auto host = Kokkos::create_mirror_view(words_);
  produce(host.data());
  Kokkos::deep_copy(words_, host);
}

void Bytes::read(const std::function<void(const void*)>& consume) const {
  const auto host = Kokkos::create_mirror_view(words_);
  Kokkos::deep_copy(host, words_);
  consume(host.data());
}

}  // namespace komet::detail::lattice
