#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/read/hts_stream.hpp>

namespace komet::detail {
namespace {

/// htslib gets a descriptor and no path, and only formats that stay local, since it would follow a URL in
/// either place.
htsFile* open_local(File file) {
  std::unique_ptr<hFILE, decltype(&hclose_abruptly)> stream(hdopen(file.descriptor(), "r"), hclose_abruptly);
  if (!stream) throw_file_error("read", file.name(), errno);
  file.release();

  htsFormat found{};
  if (hts_detect_format(stream.get(), &found) < 0) throw_file_error("read", file.name(), errno);
  // A VCF with a byte order mark is plain text to htslib.
  const bool readable = found.format == vcf || found.format == bcf || found.format == text_format;
  if (!readable ||
      (found.compression != no_compression && found.compression != gzip && found.compression != bgzf)) {
    throw Error(fmt::format(
        "{}: {}; it must be BCF, or UTF-8 text that starts with ##fileformat=VCF, plain or gzipped",
        file.name(), found.format == empty_format ? "the file is empty" : "not a VCF file"));
  }

  htsFile* opened = hts_hopen(stream.get(), "-", "r");
  if (opened == nullptr) throw_file_error("read", file.name(), errno);
  std::ignore = stream.release();
  return opened;
}

}  // namespace

HtsStream::HtsStream(File file, int threads)
    : name_(file.name()), file_(open_local(std::move(file)), hts_close) {
  if (hts_check_EOF(file_.get()) == 0) refuse_damaged();
  // If they cannot be started, this thread does their work.
  if (threads > 1 && has_blocks()) hts_set_threads(file_.get(), threads);
}

bool HtsStream::has_offsets() const {
  // Blocks may be followed by plain gzip.
  return has_blocks() ? file_->fp.bgzf->is_gzip == 0 : file_->is_bgzf == 0;
}

Index HtsStream::read(std::span<char> buffer) {
  if (has_blocks()) return read_blocks(buffer);
  const Index count = file_->is_bgzf ? bgzf_read(file_->fp.bgzf, buffer.data(), buffer.size())
                                     : hread(file_->fp.hfile, buffer.data(), buffer.size());
  if (count < 0 || (file_->is_bgzf && file_->fp.bgzf->errcode != 0)) refuse_damaged();
  return count;
}

Index HtsStream::read_blocks(std::span<char> buffer) {
  BGZF* const blocks = file_->fp.bgzf;
  const Index start = given_;
  while (!buffer.empty()) {
    const int first = bgzf_peek(blocks);
    if (first < -1 || blocks->errcode != 0) refuse_damaged();
    if (first == -1) break;
    stretches_.push_back({given_, bgzf_tell(blocks)});
    const Index count = std::min<Index>(std::ssize(buffer), blocks->block_length - blocks->block_offset);
    if (count <= 0 || bgzf_read(blocks, buffer.data(), count) != count) refuse_damaged();
    given_ += count;
    buffer = buffer.subspan(count);
  }
  while (!stretches_.empty() && given_ - stretches_.front().given_before > 2 * max_line_bytes)
    stretches_.pop_front();
  return given_ - start;
}

Index HtsStream::offset_behind(Index count) const {
  if (!has_blocks()) return htell(file_->fp.hfile) - count;
  if (count == 0) return bgzf_tell(file_->fp.bgzf);
  const Index given = given_ - count;
  const Stretch& stretch =
      *std::prev(std::ranges::upper_bound(stretches_, given, {}, &Stretch::given_before));
  return stretch.offset + (given - stretch.given_before);
}

void HtsStream::seek(Index offset) {
  const Index status =
      has_blocks() ? bgzf_seek(file_->fp.bgzf, offset, SEEK_SET) : hseek(file_->fp.hfile, offset, SEEK_SET);
  if (status < 0) refuse_damaged();
}

void HtsStream::check_end() const {
  if (file_->format.compression == bgzf && file_->fp.bgzf->last_block_eof == 0) refuse_damaged();
}

void HtsStream::refuse_damaged() const {
  throw Error(fmt::format("{}: the file is truncated or damaged; fetch or write it again", name_));
}

}  // namespace komet::detail
