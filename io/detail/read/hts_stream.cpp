#include <cerrno>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>

#include <komet/core/error.hpp>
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

HtsStream::HtsStream(File file) : name_(file.name()), file_(open_local(std::move(file)), hts_close) {
  if (hts_check_EOF(file_.get()) == 0) refuse_damaged();
}

Index HtsStream::read(std::span<char> buffer) {
  const Index count = file_->is_bgzf ? bgzf_read(file_->fp.bgzf, buffer.data(), buffer.size())
                                     : hread(file_->fp.hfile, buffer.data(), buffer.size());
  if (count < 0 || (file_->is_bgzf && file_->fp.bgzf->errcode != 0)) refuse_damaged();
  return count;
}

void HtsStream::check_end() const {
  if (file_->format.compression == bgzf && file_->fp.bgzf->last_block_eof == 0) refuse_damaged();
}

void HtsStream::refuse_damaged() const {
  throw Error(fmt::format("{}: the file is truncated or damaged; fetch or write it again", name_));
}

}  // namespace komet::detail
