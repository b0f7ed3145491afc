#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include <zlib.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/gzip.hpp>

namespace komet::detail {
namespace {

constexpr std::size_t most_block_bytes = 0x10000;

/// Leaves room in a block for text that does not compress.
constexpr std::size_t most_text_bytes = 0xFF00;

void append_block(z_stream& stream, std::string_view text, std::string& blocks) {
  std::array<Bytef, 6> size_field{'B', 'C', 2, 0, 0, 0};
  gz_header header{};
  header.os = 255;
  header.extra = size_field.data();
  header.extra_len = size_field.size();
  deflateReset(&stream);
  deflateSetHeader(&stream, &header);

  const std::size_t start = blocks.size();
  blocks.resize(start + most_block_bytes);
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(&blocks[start]);
  stream.avail_out = most_block_bytes;
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw Error("zlib could not compress the output");
  blocks.resize(start + stream.total_out);

  constexpr std::size_t size_offset = 16;
  blocks[start + size_offset] = static_cast<char>((stream.total_out - 1) & 0xFF);
  blocks[start + size_offset + 1] = static_cast<char>((stream.total_out - 1) >> 8);
}

}  // namespace

std::string bgzf_blocks(std::string_view text) {
  constexpr int window_with_gzip_header = MAX_WBITS + 16;
  constexpr int memory_level = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window_with_gzip_header, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> cleanup(&stream, deflateEnd);

  std::string blocks;
  for (std::size_t start = 0; start < text.size(); start += most_text_bytes) {
    append_block(stream, text.substr(start, most_text_bytes), blocks);
  }
  return blocks;
}

}  // namespace komet::detail
