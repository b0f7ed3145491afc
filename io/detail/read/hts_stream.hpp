#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>

#include <htslib/hts.h>
#include <htslib/hts_log.h>

#include <komet/core/index.hpp>
#include <komet/io/detail/files/file.hpp>

namespace komet::detail {

/// The bytes of a VCF or BCF file, as htslib unpacks them, with its failures as exceptions.
class HtsStream {
 public:
  /// With several `threads`, others unpack the blocks ahead.
  explicit HtsStream(File file, int threads = 1);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_bcf() const { return file_->format.format == bcf; }
  /// Whether it is in BGZF. An offset is then as in an index: that of the block in the file, and in the last
  /// 16 bits that within it.
  [[nodiscard]] bool has_blocks() const { return file_->format.compression == bgzf; }
  /// Whether it is that, or else plain text, whose offsets are those of its bytes.
  [[nodiscard]] bool has_offsets() const;
  [[nodiscard]] htsFile* handle() const { return file_.get(); }

  /// Fills the buffer, unless the file ends first, and returns how much of it.
  Index read(std::span<char> buffer);

  /// The offset of the last `count` bytes that `read` gave, which are no more than a `LineReader` holds.
  [[nodiscard]] Index offset_behind(Index count) const;
  void seek(Index offset);

  /// For the end of the data: in a pipe, the lack of BGZF's closing block shows only then.
  void check_end() const;

  [[noreturn]] void refuse_damaged() const;

 private:
  /// htslib would print its own account of a failure beside the exception's.
  struct Silence {
    htsLogLevel before = hts_get_log_level();
    Silence() { hts_set_log_level(HTS_LOG_OFF); }
    ~Silence() { hts_set_log_level(before); }
  };

  /// Bytes that `read` took from one block.
  struct Stretch {
    Index given_before;
    Index offset;
  };

  Index read_blocks(std::span<char> buffer);

  Silence silence_;
  std::string name_;
  std::unique_ptr<htsFile, decltype(&hts_close)> file_;
  Index given_ = 0;
  std::deque<Stretch> stretches_;
};

}  // namespace komet::detail
