#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <komet/core/record.hpp>
#include <komet/io/detail/output/row_format.hpp>

namespace komet::detail {

enum class Compression : std::uint8_t { none, gzip };

/// Receives a file's bytes in order, one call at a time, on any thread.
using ByteSink = std::function<void(std::string_view)>;

/// Turns records into a text file, in the order given, formatting and compressing on all host threads.
/// The bytes depend neither on the number of threads nor on how the records were batched.
class TextWriter {
 public:
  /// `format` must outlive the writer.
  TextWriter(const RowFormat& format, Compression compression, ByteSink sink);

  void write(std::span<const Record> records);

  /// Hands over the last rows, or the header alone if there was no row.
  void finish();

 private:
  struct Piece {
    std::string buffer;
    std::string_view bytes;
  };

  /// How many of `records` go into the open piece.
  Index fill_piece(std::span<const Record> records);
  void run_round();
  void send_finished_pieces();

  const RowFormat& format_;
  Compression compression_;
  ByteSink sink_;
  std::string header_;  ///< Emptied once sent.
  Index pieces_per_round_;
  std::vector<Record> waiting_;
  Index held_ = 0;                ///< The rest of `waiting_` is room.
  std::vector<Index> starts_{0};  ///< Of the pieces in `waiting_`. The last is open.
  Index open_bytes_ = 0;          ///< Of its labels, if rows can be long.
  std::vector<Piece> in_work_;
  std::vector<Piece> finished_;
};

}  // namespace komet::detail
