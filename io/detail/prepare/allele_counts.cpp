#include <cmath>
#include <utility>

#include <komet/io/detail/prepare/allele_counts.hpp>
#include <komet/io/detail/prepare/calling_source.hpp>
#include <komet/io/detail/read/packed_calls.hpp>

namespace komet::detail {
namespace {

struct CountCaller {
  void operator()(std::span<const float> counts, std::span<CallWord> words) const {
    pack_calls(std::ssize(counts), words, [&](Index sample) {
      // Not a cast: GCC would convert whole vectors, in which QEMU 7.2's POWER9 lets a NaN spoil its
      // neighbour.
      const float count = counts[sample];
      return std::isnan(count) ? Call::missing : call_with_copies(Index{count >= 1} + Index{count >= 2});
    });
  }
};

}  // namespace

std::unique_ptr<CallSource> call_allele_counts(std::unique_ptr<BlockSource<float>> counts, Index memory) {
  return std::make_unique<CallingSource<float, CountCaller>>(std::move(counts), CountCaller(), memory);
}

}  // namespace komet::detail
