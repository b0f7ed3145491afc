#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include <hdf5.h>

#include <komet/io/detail/read/hdf5_lzf.hpp>

namespace komet::detail {
namespace {

constexpr H5Z_filter_t lzf_filter = 32000;

/// Returns the bytes that `in` stands for, or 0 if it is damaged, and writes them unless `out` is null. A
/// lead byte below 32 stands before a literal. Any other has the length of a copy in its top three bits, and
/// the high bits of its distance in the rest.
std::size_t expand_lzf(std::span<const std::uint8_t> in, std::uint8_t* out) {
  std::size_t written = 0;
  for (std::size_t read = 0; read < in.size();) {
    const std::size_t lead = in[read++];
    if (lead < 32) {
      const std::size_t length = lead + 1;
      if (length > in.size() - read) return 0;
      if (out != nullptr) std::memcpy(out + written, &in[read], length);
      read += length;
      written += length;
      continue;
    }
    const bool is_long = lead >> 5 == 7;
    if (in.size() - read < (is_long ? 2U : 1U)) return 0;
    const std::size_t end = written + (lead >> 5) + 2 + (is_long ? in[read++] : 0);
    const std::size_t distance = ((lead & 31) << 8) + in[read++] + 1;
    if (distance > written) return 0;
    for (; out != nullptr && written < end; ++written) out[written] = out[written - distance];
    written = end;
  }
  return written;
}

/// Returns the bytes in the new `buffer`, or 0. The third setting, which strings lack, is the size of a
/// chunk.
std::size_t run_lzf_filter(unsigned flags, std::size_t count, const unsigned* settings, std::size_t bytes,
                           std::size_t* capacity, void** buffer) {
  if ((flags & H5Z_FLAG_REVERSE) == 0) return 0;
  const std::span in(static_cast<const std::uint8_t*>(*buffer), bytes);
  const std::size_t size = expand_lzf(in, nullptr);
  if (size == 0 || (count >= 3 && size < settings[2])) return 0;
  void* const chunk = H5allocate_memory(size, false);
  if (chunk == nullptr) return 0;
  expand_lzf(in, static_cast<std::uint8_t*>(chunk));
  H5free_memory(std::exchange(*buffer, chunk));
  return *capacity = size;
}

}  // namespace

void register_lzf_filter() {
  constexpr H5Z_class2_t filter{H5Z_CLASS_T_VERS, lzf_filter, 0, 1, "lzf", nullptr, nullptr, run_lzf_filter};
  if (H5Zfilter_avail(lzf_filter) <= 0) H5Zregister(&filter);
}

}  // namespace komet::detail
