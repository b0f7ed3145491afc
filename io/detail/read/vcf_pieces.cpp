// A thread guesses where the first record of its piece starts. The piece counts only if the one before it has
// ended just there, and is otherwise read again. So a wrong guess costs time, and changes nothing.

#include <algorithm>
#include <atomic>
#include <limits>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include <komet/core/error.hpp>
#include <komet/io/detail/read/vcf_calls.hpp>
#include <komet/io/detail/read/vcf_pieces.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {
namespace {

/// Of the file. It unpacks to many times what a thread reads in vain at a piece's two ends.
constexpr Index least_vcf_piece = Index{256} << 10;

constexpr Index past_all_offsets = std::numeric_limits<Index>::max();

/// The offset of what looks like the first block of BGZF from this byte on.
Index next_block(const File& file, Index byte) {
  // See section 4.1 of the SAM specification.
  constexpr std::string_view magic("\x1F\x8B\x08\x04");
  constexpr std::string_view size_field("\x06\0BC\x02\0", 6);
  constexpr Index size_field_at = 10;
  constexpr Index header_bytes = 18;
  for (const Index span : {Index{8} << 10, (Index{64} << 10) + header_bytes}) {
    std::string bytes(std::min(span, file.size() - byte), '\0');
    file.read_at(byte, std::as_writable_bytes(std::span(bytes)));
    for (std::size_t at = bytes.find(magic); at != std::string::npos; at = bytes.find(magic, at + 1)) {
      const std::string_view header = std::string_view(bytes).substr(at, header_bytes);
      if (header.size() == header_bytes && header.substr(size_field_at).starts_with(size_field))
        return (byte + static_cast<Index>(at)) << 16;
    }
  }
  return past_all_offsets;
}

struct VcfPiece {
  Index last_start = 0;   ///< It is to have the records that start up to this offset.
  Range offsets{-1, -1};  ///< Of those that were read, if that went well.
  VcfPart part{};
};

class PieceReading {
 public:
  PieceReading(const std::filesystem::path& path, const InputOptions& options, VcfCalls& calls)
      : path_(path), options_(options), calls_(calls), file_(File::open(path)) {
    // A record has a few bytes for each sample, and a reader a few hundred, for its header and its record.
    const Index samples = std::ssize(calls.file().samples());
    piece_bytes_ = std::max(least_vcf_piece, 16 * samples) * (calls.stream().has_blocks() ? 1 : 8);
    const Index reader_bytes = (Index{4} << 20) + 256 * samples;
    readers_.resize(std::clamp<Index>(options.memory / reader_bytes, 1, worker_count()));
  }

  /// The number of records, unless it must give up.
  std::optional<Index> read_all() {
    const Range pieces{0, divide_up(file_.size(), piece_bytes_)};
    const Index step = 8 * std::ssize(readers_);
    Index offset = calls_.file().bookmark().offset;
    Index records = 0;
    for (Index round = 0; round < divide_up(pieces.size(), step); ++round) {
      std::vector<VcfPart> parts;
      for (VcfPiece& piece : guess_pieces(piece_of(pieces, step, round), offset)) {
        if (offset > piece.last_start || offset == past_all_offsets) continue;
        if (piece.offsets.begin != offset) read(piece, offset, false, readers_.front());
        if (piece.offsets.begin != offset) return std::nullopt;
        offset = piece.offsets.end;
        parts.push_back(std::move(piece.part));
      }
      records = calls_.add(parts, records);
    }
    return records;
  }

 private:
  [[nodiscard]] Index start_of(Index piece) const {
    const Index byte = piece * piece_bytes_;
    if (byte >= file_.size()) return past_all_offsets;
    return calls_.stream().has_blocks() ? next_block(file_, byte) : byte;
  }

  /// All the records before `offset` have been taken.
  std::vector<VcfPiece> guess_pieces(Range numbers, Index offset) {
    std::vector<VcfPiece> pieces(numbers.size());
    std::atomic<Index> next = 0;
    run_tasks("komet::read_vcf", std::min(std::ssize(readers_), numbers.size()), [&](Index reader, int) {
      for (Index number = next++; number < numbers.size(); number = next++) {
        VcfPiece piece{start_of(numbers.begin + number + 1)};
        const Index start = std::max(start_of(numbers.begin + number), offset);
        if (start <= piece.last_start && start != past_all_offsets)
          read(piece, start, start > offset, readers_[reader]);
        pieces[number] = std::move(piece);
      }
    });
    return pieces;
  }

  void read(VcfPiece& piece, Index start, bool must_search, std::unique_ptr<VcfCalls>& reader) const try {
    piece = {piece.last_start};
    if (!reader) reader = std::make_unique<VcfCalls>(path_, options_);
    VariantFile& file = reader->file();
    if (!must_search) {
      file.go_to({start});
    } else if (file.find_record({start, piece.last_start})) {
      start = file.bookmark().offset;
    } else {
      return;
    }
    const bool goes_on = reader->read_part(piece.last_start, piece.part);
    if (file.ends_within_line() || !reader->stream().has_offsets()) {
      reader.reset();
      return;
    }
    piece.offsets = {start, goes_on ? file.bookmark().offset : past_all_offsets};
  } catch (const Error&) {
    reader.reset();
  }

  const std::filesystem::path& path_;
  const InputOptions& options_;
  VcfCalls& calls_;
  File file_;
  Index piece_bytes_;
  std::vector<std::unique_ptr<VcfCalls>> readers_;  ///< Each is opened on first need.
};

}  // namespace

std::optional<Input<CallWord>> read_vcf_in_pieces(const std::filesystem::path& path,
                                                  const InputOptions& options) {
  std::error_code unknown;
  if (path == "-" || worker_count() == 1 || !std::filesystem::is_regular_file(path, unknown) ||
      std::filesystem::file_size(path, unknown) <= least_vcf_piece) {
    return std::nullopt;
  }
  VcfCalls calls(path, options);
  if (!calls.stream().has_offsets()) return std::nullopt;
  const std::optional<Index> records = PieceReading(path, options, calls).read_all();
  if (!records) return std::nullopt;
  calls.check_usable();
  return calls.finish(*records);
}

}  // namespace komet::detail
