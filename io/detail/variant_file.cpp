#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>
#include <tuple>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/variant_file.hpp>

namespace komet::detail {
namespace {

/// CHROM to FORMAT.
constexpr Index fixed_columns = 9;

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

/// htslib refuses these too, but does not tell its caller why.
void check_sample_names(std::string_view line, const std::string& place) {
  std::unordered_map<std::string_view, Index> columns;
  for (Index column = 1; !line.empty(); ++column) {
    const std::string_view name = line.substr(0, line.find('\t'));
    line.remove_prefix(std::min(name.size() + 1, line.size()));
    if (column <= fixed_columns) continue;
    if (const auto [first, is_new] = columns.emplace(name, column); !is_new) {
      throw Error(
          fmt::format("{}: the sample {} is in columns {} and {}; rename one, as with bcftools reheader",
                      place, excerpt(name), first->second, column));
    }
  }
}

}  // namespace

VariantFile::VariantFile(File file)
    : name_(file.name()),
      file_(open_local(std::move(file)), hts_close),
      binary_(file_->format.format == bcf) {
  if (!record_) throw std::bad_alloc();
  if (hts_check_EOF(file_.get()) == 0) refuse_damaged();
  if (binary_) {
    read_binary_header();
  } else {
    lines_.emplace(name_, [this](std::span<char> buffer) { return read_text(buffer); });
    read_text_header();
  }
}

std::string VariantFile::place() const {
  return fmt::format("{}: {} {}", name_, binary_ ? "record" : "line", position_);
}

void VariantFile::refuse_damaged() const {
  throw Error(fmt::format("{}: the file is truncated or damaged; fetch or write it again", name_));
}

Index VariantFile::read_text(std::span<char> buffer) {
  const Index count = file_->is_bgzf ? bgzf_read(file_->fp.bgzf, buffer.data(), buffer.size())
                                     : hread(file_->fp.hfile, buffer.data(), buffer.size());
  if (count < 0 || (file_->is_bgzf && file_->fp.bgzf->errcode != 0)) refuse_damaged();
  return count;
}

std::optional<std::string_view> VariantFile::read_line() {
  while (std::optional<std::string_view> line = lines_->next()) {
    position_ = lines_->line_number();
    while (!line->empty() && is_blank(line->back())) line->remove_suffix(1);
    if (!line->empty()) return line;
  }
  return std::nullopt;
}

void VariantFile::check_header_size(Index bytes) const {
  if (bytes <= max_line_bytes) return;
  throw Error(fmt::format("{}: the header is longer than the limit of {} bytes", name_, max_line_bytes));
}

void VariantFile::read_binary_header() {
  // htslib would allocate the length that follows the five bytes of magic, whatever it is.
  BGZF* stream = file_->fp.bgzf;
  std::uint32_t length = 0;
  if (bgzf_peek(stream) >= 0 && stream->block_length >= 9) {
    std::memcpy(&length, static_cast<const char*>(stream->uncompressed_block) + 5, sizeof length);
  }
  check_header_size(length);
  header_.reset(bcf_hdr_read(file_.get()));
  if (!header_) refuse_damaged();
}

void VariantFile::read_text_header() {
  std::string text;
  for (bool complete = false; !complete;) {
    const std::string_view line = read_line().value_or("");
    if (line.empty()) throw Error(fmt::format("{}: the file ends before the header's #CHROM line", name_));
    if (!line.starts_with('#')) {
      throw Error(fmt::format("{}: {} is not part of a VCF header, which runs from ##fileformat to #CHROM",
                              place(), excerpt(line)));
    }
    complete = line.starts_with("#CHROM");
    if (complete) check_sample_names(line, place());
    if (complete || line.starts_with("##")) text.append(line).append("\n");
    check_header_size(std::ssize(text));
  }

  header_.reset(bcf_hdr_init("r"));
  if (!header_) throw std::bad_alloc();
  if (bcf_hdr_parse(header_.get(), text.data()) < 0) {
    throw Error(
        fmt::format("{}: the header is not valid; this line must name the columns CHROM to FORMAT and "
                    "then each sample, with one tab between",
                    place()));
  }
}

bool VariantFile::read_text_record() {
  const std::string_view line = read_line().value_or("");
  if (line.empty()) return false;

  // htslib accepts a record with surplus columns, and one that stops before FORMAT.
  const Index columns = std::ranges::count(line, '\t') + 1;
  if (columns != fixed_columns + sample_count()) {
    throw Error(fmt::format(
        "{} has {} tab-separated column{}, but the header has {}; the file is truncated or damaged", place(),
        columns, columns == 1 ? "" : "s", fixed_columns + sample_count()));
  }
  // htslib reads the digits that a position starts with, so 1e+05 would be 1.
  std::string_view position = line.substr(line.find('\t') + 1);
  position = position.substr(0, position.find('\t'));
  if (!parse_number<std::uint64_t>(position)) {
    throw Error(fmt::format("{}: POS is {}; write it in digits only", place(), excerpt(position)));
  }

  if (kputsn(line.data(), line.size(), ks_clear(&buffers_.line)) < 0) throw std::bad_alloc();
  if (vcf_parse(&buffers_.line, header_.get(), record_.get()) < 0) {
    throw Error(
        fmt::format("{}: not a valid VCF record; bcftools view on the file gives the detail", place()));
  }
  return true;
}

bool VariantFile::next() {
  bool found = false;
  if (binary_) {
    const int status = bcf_read(file_.get(), header_.get(), record_.get());
    if (status < -1) refuse_damaged();
    found = status == 0;
    ++position_;
  } else {
    found = read_text_record();
  }

  // In a pipe, the lack of BGZF's closing block shows only at the end.
  if (!found && file_->format.compression == bgzf && file_->fp.bgzf->last_block_eof == 0) refuse_damaged();
  if (found && (bcf_unpack(record_.get(), BCF_UN_STR) < 0 || record_->n_allele == 0)) refuse_damaged();
  return found;
}

std::span<const std::int32_t> VariantFile::genotypes() {
  if (record_->n_sample == 0) return {};
  if (record_->n_sample != sample_count()) refuse_damaged();
  const int count = bcf_get_format_values(header_.get(), record_.get(), "GT", &buffers_.genotypes,
                                          &buffers_.genotype_capacity, BCF_HT_INT);
  if (count == -2) throw Error(fmt::format("{}: the header must declare GT with Type=String", place()));
  if (count == -4) throw std::bad_alloc();
  return {static_cast<const std::int32_t*>(buffers_.genotypes), static_cast<std::size_t>(std::max(count, 0))};
}

}  // namespace komet::detail
