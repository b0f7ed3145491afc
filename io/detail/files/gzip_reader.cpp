#include <algorithm>
#include <new>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/gzip_reader.hpp>

namespace komet::detail {
namespace {

constexpr std::size_t input_bytes = std::size_t{64} << 10;

/// `BC`, the length 2, and a block's size: see section 4.1 of the SAM specification.
constexpr std::size_t bgzf_field_bytes = 6;

}  // namespace

GzipReader::GzipReader(File file)
    : file_(std::move(file)), input_(input_bytes), extra_field_(bgzf_field_bytes) {
  is_gzip_ = has_input() && stream_.avail_in >= 2 && input_[0] == 0x1F && input_[1] == 0x8B;
  constexpr int window_with_gzip_header = MAX_WBITS + 16;
  if (inflateInit2(&stream_, window_with_gzip_header) != Z_OK) throw std::bad_alloc();
}

Index GzipReader::read(std::span<char> text) {
  if (!is_gzip_) return copy(text);
  text = text.first(std::min(std::ssize(text), most_unpacked));
  stream_.next_out = reinterpret_cast<Bytef*>(text.data());
  stream_.avail_out = static_cast<uInt>(text.size());
  while (stream_.avail_out > 0) {
    const bool has_more = has_input();
    if (!has_more && !in_member_) {
      if (needs_end_marker_)
        refuse(fmt::format("it stops at byte {} without BGZF's end marker", bytes_read_));
      break;
    }
    if (!in_member_) start_member();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_STREAM_END) {
      end_member();
    } else if (status != Z_OK) {
      refuse(fmt::format("what starts at byte {} is no whole gzip member", member_offset_));
    }
  }
  return std::ssize(text) - stream_.avail_out;
}

bool GzipReader::has_input() {
  // A terminal would be asked again after its end.
  const bool has_ended = stream_.next_in != nullptr && stream_.next_in != input_.data() + input_.size();
  if (stream_.avail_in == 0 && !has_ended) {
    stream_.next_in = input_.data();
    stream_.avail_in = static_cast<uInt>(file_.read(std::as_writable_bytes(std::span(input_))));
    bytes_read_ += stream_.avail_in;
  }
  return stream_.avail_in > 0;
}

void GzipReader::start_member() {
  member_offset_ = bytes_read_ - stream_.avail_in;
  header_ = {};
  header_.extra = extra_field_.data();
  header_.extra_max = bgzf_field_bytes;
  inflateReset(&stream_);
  inflateGetHeader(&stream_, &header_);
  in_member_ = true;
}

void GzipReader::end_member() {
  const bool is_bgzf =
      header_.extra_len == bgzf_field_bytes && extra_field_[0] == 'B' && extra_field_[1] == 'C';
  if (needs_end_marker_ && !is_bgzf) {
    refuse(fmt::format("another file follows at byte {} without BGZF's end marker", member_offset_));
  }
  needs_end_marker_ = is_bgzf && stream_.total_out > 0;
  in_member_ = false;
}

Index GzipReader::copy(std::span<char> text) {
  std::size_t count = 0;
  while (count < text.size()) {
    if (stream_.avail_in == 0 && std::ssize(text.subspan(count)) > most_unpacked)
      count += file_.read_on_threads(std::as_writable_bytes(text.subspan(count)));
    if (count == text.size() || !has_input()) break;
    const auto taken = static_cast<uInt>(std::min<std::size_t>(stream_.avail_in, text.size() - count));
    std::copy_n(reinterpret_cast<const char*>(stream_.next_in), taken, text.data() + count);
    stream_.next_in += taken;
    stream_.avail_in -= taken;
    count += taken;
  }
  return static_cast<Index>(count);
}

void GzipReader::refuse(std::string_view fault) const {
  throw Error(fmt::format(
      "{}: the gzip data is truncated or damaged: {}; fetch the file again, or make it again from "
      "its source",
      file_.name(), fault));
}

}  // namespace komet::detail
