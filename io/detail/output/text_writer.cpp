#include <algorithm>
#include <utility>

#include <komet/io/detail/output/gzip.hpp>
#include <komet/io/detail/output/text_writer.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {
namespace {

/// A piece's text stays in a core's cache, and fills several of BGZF's blocks.
constexpr Index rows_per_piece = 4096;

/// With long labels or alleles, a piece ends early.
constexpr Index bytes_per_piece = Index{2} << 20;

}  // namespace

TextWriter::TextWriter(const RowFormat& format, Compression compression, ByteSink sink)
    : format_(format),
      compression_(compression),
      sink_(std::move(sink)),
      header_(compression == Compression::gzip ? bgzf_blocks(format.header()) : format.header()),
      pieces_per_round_(tasks_for_all_workers()) {}

void TextWriter::write(std::span<const Record> records) {
  while (!records.empty()) {
    const Index first = held_;
    while (held_ - first < std::ssize(records) && std::ssize(starts_) <= pieces_per_round_) {
      held_ += fill_piece(records.subspan(held_ - first));
      if (held_ - starts_.back() < rows_per_piece && open_bytes_ < bytes_per_piece) continue;
      starts_.push_back(held_);
      open_bytes_ = 0;
    }
    if (held_ > std::ssize(waiting_)) lengthen(waiting_, held_);
    for_each_number("komet::hold_rows", held_ - first,
                    [&](Index number) { waiting_[first + number] = records[number]; });
    records = records.subspan(held_ - first);
    if (std::ssize(starts_) > pieces_per_round_) run_round();
  }
}

Index TextWriter::fill_piece(std::span<const Record> records) {
  const Index most = std::min(std::ssize(records), starts_.back() + rows_per_piece - held_);
  if (format_.longest_row() <= bytes_per_piece / rows_per_piece) return most;
  Index taken = 0;
  while (taken < most && open_bytes_ < bytes_per_piece) open_bytes_ += format_.label_bytes(records[taken++]);
  return taken;
}

void TextWriter::finish() {
  run_round();
  send_finished_pieces();
  if (compression_ == Compression::gzip) sink_(bgzf_end);
}

void TextWriter::run_round() {
  if (starts_.back() < held_) starts_.push_back(held_);
  in_work_.resize(starts_.size() - 1);
  // One thread writes the last round's text while the others make this round's.
  run_tasks("komet::format_rows", 1 + std::ssize(in_work_), [&](Index task, int) {
    if (task == 0) {
      send_finished_pieces();
      return;
    }
    const Range part{starts_[task - 1], starts_[task]};
    Piece& piece = in_work_[task - 1];
    piece.bytes = format_.format(std::span(waiting_).subspan(part.begin, part.size()), piece.buffer);
    if (compression_ == Compression::gzip) piece.bytes = piece.buffer = bgzf_blocks(piece.bytes);
  });
  std::swap(in_work_, finished_);
  held_ = 0;
  starts_.resize(1);
}

void TextWriter::send_finished_pieces() {
  if (!header_.empty()) sink_(std::exchange(header_, {}));
  for (Piece& piece : finished_) sink_(std::exchange(piece.bytes, {}));
}

}  // namespace komet::detail
