#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <zlib.h>

#include <komet/core/index.hpp>
#include <komet/io/detail/files/file.hpp>

namespace komet::detail {

/// The text of a file that may be gzipped. Unlike zlib's `gzread`, which stops without a word at whatever is
/// no member, it takes only a series of whole members (RFC 1952), and BGZF only with its end marker.
class GzipReader {
 public:
  explicit GzipReader(File file);
  ~GzipReader() { inflateEnd(&stream_); }
  GzipReader(const GzipReader&) = delete;
  GzipReader& operator=(const GzipReader&) = delete;

  static constexpr Index most_unpacked = Index{256} << 10;

  /// Fills `text`, unless the file ends first, and returns how much. It unpacks only so much in one call.
  Index read(std::span<char> text);

 private:
  bool has_input();
  void start_member();
  void end_member();
  Index copy(std::span<char> text);
  [[noreturn]] void refuse(std::string_view fault) const;

  File file_;
  std::vector<Bytef> input_;
  Index bytes_read_ = 0;
  z_stream stream_{};
  gz_header header_{};
  std::vector<Bytef> extra_field_;
  Index member_offset_ = 0;
  bool is_gzip_ = false;
  bool in_member_ = false;
  bool needs_end_marker_ = false;
};

}  // namespace komet::detail
