#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/gzip_reader.hpp>
#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

constexpr unsigned read_size = 256U << 10;

LineReader::Supply unzip(File file) {
  return [reader = std::make_shared<GzipReader>(std::move(file))](std::span<char> buffer) {
    return reader->read(buffer);
  };
}

/// Two searches for one byte are several times faster than one for either.
std::size_t find_ending(std::string_view text, std::size_t from) {
  // Without the window, a file with CR alone would be searched to the buffer's end for each line.
  constexpr std::size_t window = 4096;
  for (; from < text.size(); from += window) {
    const std::string_view part = text.substr(from, window);
    const std::size_t feed = part.find('\n');
    const std::size_t ending = std::min(feed, part.substr(0, feed).find('\r'));
    if (ending != std::string_view::npos) return from + ending;
  }
  return text.size();
}

}  // namespace

LineReader::LineReader(File file) : name_(file.name()), supply_(unzip(std::move(file))) { start(); }

LineReader::LineReader(std::string name, Supply supply) : name_(std::move(name)), supply_(std::move(supply)) {
  start();
}

void LineReader::start() {
  read_more();
  unread_ = buffer_.size() - without_byte_order_mark(buffer_).size();
}

std::optional<std::string_view> LineReader::next() {
  for (std::size_t length = 0;; read_more()) {
    const std::string_view text = preview();
    length = find_ending(text, length);
    // The byte after a CR decides whether the ending is one byte or two.
    if (!ended_ && length + 1 >= text.size()) continue;
    if (text.empty()) return std::nullopt;
    if (needs_last_ending_ && length == text.size()) {
      throw Error(
          fmt::format("{}: line {} has no line ending, so the file was cut short; copy it again, or run the "
                      "command that wrote it again. If you edited it, and it is whole, end that line",
                      name_, line_number_ + 1));
    }

    unread_ += std::min(text.size(), length + (text.substr(length, 2) == "\r\n" ? 2 : 1));
    ++line_number_;
    return text.substr(0, length);
  }
}

void LineReader::read_more() {
  buffer_.erase(0, unread_);
  unread_ = 0;
  const std::size_t kept = buffer_.size();
  if (std::ssize(buffer_) > max_line_bytes) refuse_length(line_number_ + 1, max_line_bytes, "bytes");

  buffer_.resize(kept + read_size);
  const Index count = supply_(std::span(buffer_).subspan(kept));
  buffer_.resize(kept + count);
  ended_ = count == 0;

  if (buffer_.find('\0', kept) != std::string::npos) {
    if (name_.ends_with(".gz")) {
      throw Error(fmt::format(
          "{}: it holds NUL bytes, so it is damaged or is not UTF-8 text; fetch the file again, or "
          "save the text as UTF-8 and compress it with gzip",
          name_));
    }
    throw Error(
        fmt::format("{}: it holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text", name_));
  }
}

void LineReader::refuse_length(Index line, Index limit, std::string_view unit) const {
  throw Error(fmt::format("{}: line {} is longer than the limit of {} {}; use a binary format", name_, line,
                          limit, unit));
}

}  // namespace komet::detail
