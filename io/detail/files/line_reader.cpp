#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/gzip_reader.hpp>
#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/tasks.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// A supply that fails loses what it gave in that call. So the text that comes before a failure, and with it
/// the first error, must not depend on how much is wanted at once.
constexpr Index read_size = GzipReader::most_unpacked;

constexpr Index text_piece_bytes = Index{32} << 10;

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

/// Of the text up to and with the first line ending from this place on.
std::size_t length_through_ending(std::string_view text, std::size_t from) {
  const std::size_t ending = find_ending(text, from);
  return std::min(text.size(), ending + (text.substr(ending, 2) == "\r\n" ? 2 : 1));
}

/// Of the lines that are known to be whole, if more text follows.
std::size_t length_of_whole_lines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  const std::size_t last = text.find_last_of("\n\r");
  return last == std::string_view::npos ? 0 : last + 1;
}

Index count_lines(std::string_view text) {
  Index count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(length_through_ending(text, 0));
  return count;
}

std::exception_ptr failure_for_nul(const std::string& name) {
  return std::make_exception_ptr(
      Error(name.ends_with(".gz")
                ? fmt::format(
                      "{}: it holds NUL bytes, so it is damaged or is not UTF-8 text; fetch the file again, "
                      "or save the text as UTF-8 and compress it with gzip",
                      name)
                : fmt::format("{}: it holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text",
                              name)));
}

}  // namespace

LineReader::LineReader(File file) : name_(file.name()), supply_(unzip(std::move(file))) { start(); }

LineReader::LineReader(std::string name, Supply supply)
    : name_(std::move(name)), supply_([supply = std::move(supply)](std::span<char> buffer) {
        return supply(buffer.first(std::min(std::ssize(buffer), read_size)));
      }) {
  start();
}

LineReader::LineReader(const LineReader& whole, std::string_view text)
    : name_(whole.name_), unread_(text), ended_(true), needs_last_ending_(whole.needs_last_ending_) {}

void LineReader::start() {
  read_more(1);
  if (unread_.empty() && failure_) std::rethrow_exception(failure_);
  unread_ = without_byte_order_mark(unread_);
}

std::optional<std::string_view> LineReader::next() {
  for (std::size_t length = 0;; read_more(1)) {
    const std::string_view text = unread_;
    length = find_ending(text, length);
    if (std::cmp_greater(length, max_line_bytes)) refuse_length(line_number_ + 1, max_line_bytes, "bytes");
    // The byte after a CR decides whether the ending is one byte or two.
    if (!ended_ && (length == text.size() || text.substr(length) == "\r")) continue;
    if (text.empty()) return std::nullopt;
    if (needs_last_ending_ && length == text.size()) {
      throw Error(
          fmt::format("{}: line {} has no line ending, so the file was cut short; copy it again, or run the "
                      "command that wrote it again. If you edited it, and it is whole, end that line",
                      name_, line_number_ + 1));
    }

    unread_.remove_prefix(std::min(text.size(), length + (text.substr(length, 2) == "\r\n" ? 2 : 1)));
    ++line_number_;
    return text.substr(0, length);
  }
}

std::vector<LineReader> LineReader::next_pieces() {
  const Index wanted = std::clamp(tasks_for_all_workers() * std::max(text_piece_bytes, line_bytes_),
                                  Index{2} << 20, max_line_bytes / 2);
  if (!ended_ && !failure_ && std::ssize(unread_) < wanted / 2) read_more(wanted);
  std::string_view text;
  for (;; read_more(wanted)) {
    text = ended_ ? unread_ : unread_.substr(0, length_of_whole_lines(unread_));
    if (ended_ || !text.empty()) break;
    if (std::ssize(unread_) > max_line_bytes + 1) refuse_length(line_number_ + 1, max_line_bytes, "bytes");
  }
  unread_.remove_prefix(text.size());

  std::vector<LineReader> pieces;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(pieces.back().unread_.size()))
    pieces.push_back({*this, rest.substr(0, length_through_ending(rest, text_piece_bytes))});
  run_tasks("komet::count_lines", std::ssize(pieces), [&](Index piece, int /*worker*/) {
    pieces[piece].line_number_ = count_lines(pieces[piece].unread_);
  });
  const Index first = line_number_;
  for (LineReader& piece : pieces) line_number_ += std::exchange(piece.line_number_, line_number_);
  line_bytes_ = std::ssize(text) / std::max<Index>(line_number_ - first, 1);
  return pieces;
}

/// At least so many `bytes`, unless the file ends or fails first.
void LineReader::read_more(Index bytes) {
  if (failure_) std::rethrow_exception(failure_);
  const Index room = round_up(bytes, read_size);
  make_room(room);
  const std::span<char> fresh(buffer_.get() + unread_.size(), room);
  Index count = 0;
  try {
    while (count < bytes && !ended_) {
      const Index given = supply_(fresh.subspan(count));
      ended_ = given == 0;
      count += given;
    }
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
  unread_ = {buffer_.get(),
             unread_.size() + text_before_nul({fresh.data(), static_cast<std::size_t>(count)})};
}

/// Moves what is unread to the start of the buffer, with so many `bytes` behind it.
void LineReader::make_room(Index bytes) {
  const auto before = std::ssize(unread_) + bytes > capacity_ ? std::move(buffer_) : nullptr;
  if (!buffer_) {
    capacity_ = 2 * std::ssize(unread_) + bytes + text_piece_bytes;
    buffer_ = std::make_unique_for_overwrite<char[]>(capacity_);
  }
  if (!unread_.empty() && unread_.data() != buffer_.get())
    std::memmove(buffer_.get(), unread_.data(), unread_.size());
  unread_ = {buffer_.get(), unread_.size()};
}

/// How much of it is in reads that have no NUL.
Index LineReader::text_before_nul(std::string_view fresh) {
  std::vector<char> has_nul(divide_up(std::ssize(fresh), read_size));
  run_tasks("komet::check_text", std::ssize(has_nul), [&](Index read, int /*worker*/) {
    has_nul[read] =
        static_cast<char>(fresh.substr(read * read_size, read_size).find('\0') != std::string_view::npos);
  });
  const auto first = std::ranges::find(has_nul, 1);
  if (first == has_nul.end()) return std::ssize(fresh);
  failure_ = failure_for_nul(name_);
  ended_ = false;
  return (first - has_nul.begin()) * read_size;
}

void LineReader::refuse_length(Index line, Index limit, std::string_view unit) const {
  throw Error(fmt::format("{}: line {} is longer than the limit of {} {}; use a binary format", name_, line,
                          limit, unit));
}

}  // namespace komet::detail
