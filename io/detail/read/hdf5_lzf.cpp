#include <cstdint>
#include <cstring>
#include <span>

#include <hdf5.h>

#include <komet/io/detail/read/hdf5_lzf.hpp>

namespace komet::detail {
namespace {

constexpr H5Z_filter_t lzf_filter = 32000;

/// Whether `in` is whole, and fills `out` exactly. A lead byte below 32 stands before a literal. Any other
/// has the length of a copy in its top three bits, and the high bits of its distance in the rest.
bool expand_lzf(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) {
  std::size_t read = 0;
  std::size_t written = 0;
  while (read < in.size()) {
    const std::size_t lead = in[read++];
    if (lead < 32) {
      const std::size_t length = lead + 1;
      if (length > in.size() - read || length > out.size() - written) return false;
      std::memcpy(&out[written], &in[read], length);
      read += length;
      written += length;
      continue;
    }
    const bool is_long = lead >> 5 == 7;
    if (in.size() - read < (is_long ? 2U : 1U)) return false;
    std::size_t length = (lead >> 5) + 2 + (is_long ? in[read++] : 0);
    const std::size_t distance = ((lead & 31) << 8) + in[read++] + 1;
    if (distance > written || length > out.size() - written) return false;
    for (; length > 0; --length, ++written) out[written] = out[written - distance];
  }
  return written == out.size();
}

/// Returns the bytes in the new `buffer`, or 0. The filter's third setting is the size of a chunk, except
/// that h5py takes a string of any length for 8 bytes, and the file has 16 for it.
std::size_t run_lzf_filter(unsigned flags, std::size_t count, const unsigned* settings, std::size_t bytes,
                           std::size_t* capacity, void** buffer) {
  if ((flags & H5Z_FLAG_REVERSE) == 0 || count < 3) return 0;
  for (const std::size_t size : {std::size_t{settings[2]}, 2 * std::size_t{settings[2]}}) {
    void* const chunk = H5allocate_memory(size, false);
    if (chunk == nullptr) return 0;
    if (expand_lzf({static_cast<std::uint8_t*>(*buffer), bytes}, {static_cast<std::uint8_t*>(chunk), size})) {
      H5free_memory(*buffer);
      *buffer = chunk;
      return *capacity = size;
    }
    H5free_memory(chunk);
  }
  return 0;
}

}  // namespace

void register_lzf_filter() {
  constexpr H5Z_class2_t filter{H5Z_CLASS_T_VERS, lzf_filter, 0, 1, "lzf", nullptr, nullptr, run_lzf_filter};
  if (H5Zfilter_avail(lzf_filter) <= 0) H5Zregister(&filter);
}

}  // namespace komet::detail
