#include <komet/lattice/detail/kernels/memory.hpp>

namespace komet::detail::lattice {
namespace {

struct Zero {
  Index* words;

  KOKKOS_INLINE_FUNCTION void operator()(Index word) const { words[word] = 0; }
};

}  // namespace

Bytes::Bytes(const std::string& label, Index size)
    : words_(allocate<Index>(label, divide_up(size, sizeof(Index)))) {
  const auto count = static_cast<Index>(words_.size());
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
