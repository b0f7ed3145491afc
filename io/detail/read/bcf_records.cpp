#include <algorithm>
#include <new>

#include <fmt/format.h>
#include <htslib/bgzf.h>
#include <htslib/hts_endian.h>
#include <htslib/vcf.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/detail/read/bcf_records.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

Index length_at(const void* bytes) { return le_to_u32(static_cast<const std::uint8_t*>(bytes)); }

/// Whether a line of the header names something that records give by number.
bool is_dictionary_line(std::string_view line) {
  return line.starts_with("##contig=") || line.starts_with("##FILTER=") || line.starts_with("##INFO=") ||
         line.starts_with("##FORMAT=");
}

constexpr bool holds_integers(const bcf_fmt_t& field) {
  return field.type == BCF_BT_INT8 || field.type == BCF_BT_INT16 || field.type == BCF_BT_INT32;
}

/// Calls `take(genotype, values)` for each sample, where `values(entry)` is one of its `field.n`. In every
/// width, the codes for a missing value and for the end of a list are negative.
template <class Take>
void for_each_sample(const bcf_fmt_t& field, std::span<Genotype> genotypes, const Take& take) {
  const auto run = [&](Index width, const auto& decode) {
    const std::uint8_t* cell = field.p;
    const Index size = field.size;
    for (Genotype& genotype : genotypes) {
      take(genotype, [&](Index entry) -> std::int32_t { return decode(cell + entry * width); });
      cell += size;
    }
  };
  if (field.type == BCF_BT_INT8) run(1, [](const std::uint8_t* bytes) { return le_to_i8(bytes); });
  if (field.type == BCF_BT_INT16) run(2, [](const std::uint8_t* bytes) { return le_to_i16(bytes); });
  if (field.type == BCF_BT_INT32) run(4, [](const std::uint8_t* bytes) { return le_to_i32(bytes); });
}

void read_alleles(const bcf_fmt_t& field, std::span<Genotype> genotypes) {
  for_each_sample(field, genotypes, [count = field.n](Genotype& genotype, const auto& values) {
    if (count == 2 && (values(0) | values(1)) >= 0) {
      genotype = {{bcf_gt_allele(values(0)), bcf_gt_allele(values(1))}, 2};
      return;
    }
    genotype = {};
    for (Index entry = 0; entry < count && values(entry) >= 0; ++entry)
      genotype.add_allele(bcf_gt_allele(values(entry)));
  });
}

/// A header may declare the counts as floats or text too.
void add_depths(const bcf_fmt_t& field, Index needed, std::span<Genotype> genotypes) {
  const auto add = [](Genotype& genotype, auto reads, Index& zeros) {
    if (reads >= 0) genotype.add_count(reads > 0, zeros);
  };
  if (holds_integers(field)) {
    for_each_sample(field, genotypes, [&, count = field.n](Genotype& genotype, const auto& values) {
      Index zeros = needed;
      for (Index entry = 0; entry < count && genotype.reads != Reads::some; ++entry)
        add(genotype, values(entry), zeros);
    });
    return;
  }
  const std::uint8_t* cell = field.p;
  for (Genotype& genotype : genotypes) {
    if (field.type == BCF_BT_CHAR) {
      genotype.add_reads({reinterpret_cast<const char*>(cell), static_cast<std::size_t>(field.size)}, needed);
    } else if (field.type == BCF_BT_FLOAT) {
      Index zeros = needed;
      for (Index entry = 0; entry < field.n; ++entry)
        add(genotype, le_to_float(cell + entry * sizeof(float)), zeros);
    }
    cell += field.size;
  }
}

class BcfRecords final : public VariantFile {
 public:
  explicit BcfRecords(HtsStream& stream) : stream_(stream) {
    if (!header_ || !record_) throw std::bad_alloc();
    std::string text = needed_lines(read_header_text());
    if (bcf_hdr_parse(header_.get(), text.data()) < 0) stream_.refuse_damaged();
    samples_.assign(header_->samples, header_->samples + bcf_hdr_nsamples(header_));
  }

  const Site* next() override {
    ++number_;
    check_claimed_size();
    const int status = bcf_read(stream_.handle(), header_.get(), record_.get());
    if (status == -1) {
      stream_.check_end();
      return nullptr;
    }
    if (status < 0 || bcf_unpack(record_.get(), BCF_UN_FLT) < 0 || record_->n_allele == 0)
      stream_.refuse_damaged();
    check_size(static_cast<Index>(record_->shared.l + record_->indiv.l));

    const bcf_dec_t& unpacked = record_->d;
    site_.chromosome = bcf_seqname_safe(header_.get(), record_.get());
    site_.position = record_->pos + 1;
    site_.id = unpacked.id;
    site_.alleles.assign(unpacked.allele, unpacked.allele + record_->n_allele);
    site_.failed_filter = std::ranges::any_of(std::span(unpacked.flt, unpacked.n_flt), [&](int filter) {
      const char* const name = bcf_hdr_int2id(header_, BCF_DT_ID, filter);
      return name == nullptr || (std::string_view(name) != "PASS" && std::string_view(name) != "0");
    });
    site_.has_end = record_->n_allele == 1 && bcf_get_info(header_.get(), record_.get(), "END") != nullptr;
    return &site_;
  }

  SiteFormat read_genotypes(std::span<Genotype> genotypes) override {
    if (record_->n_sample == 0) return {};
    if (record_->n_sample != genotypes.size()) stream_.refuse_damaged();
    const bcf_fmt_t* const calls = find_field("GT");
    if (calls == nullptr) return {};
    if (!holds_integers(*calls)) {
      throw Error(
          fmt::format("{}: GT is not coded as genotypes; write the file again from its VCF", place()));
    }
    read_alleles(*calls, genotypes);

    SiteFormat format{.has_genotypes = true, .has_dosages = find_field(dosage_key) != nullptr};
    for (const std::string_view key : depth_keys) {
      const bcf_fmt_t* const depths = find_field(key);
      if (depths == nullptr) continue;
      format.has_depths = true;
      add_depths(*depths, zeros_needed(key, site_), genotypes);
    }
    return format;
  }

  bool has_genotypes() override { return record_->n_sample != 0 && find_field("GT") != nullptr; }

  [[nodiscard]] Bookmark bookmark() const override { return {bgzf_tell(stream_.handle()->fp.bgzf), number_}; }

  void go_to(const Bookmark& place) override {
    stream_.seek(place.offset);
    number_ = place.lines;
  }

  bool find_record(Range offsets) override {
    stream_.seek(offsets.begin);
    // The first byte is passed over, and each round keeps the last that were too few to judge.
    std::string bytes(1, '\0');
    stream_.read(bytes);
    bytes.clear();
    while (stream_.offset_behind(std::ssize(bytes)) <= offsets.end) {
      constexpr Index step = 4096;
      const Index kept = std::ssize(bytes);
      bytes.resize(kept + step);
      bytes.resize(kept + stream_.read(std::span(bytes).last(step)));
      if (std::ssize(bytes) == kept) break;
      Index start = 0;
      for (; start + telling_bytes <= std::ssize(bytes); ++start) {
        if (!looks_like_record(&bytes[start])) continue;
        go_to({stream_.offset_behind(std::ssize(bytes) - start)});
        return true;
      }
      bytes.erase(0, start);
    }
    return false;
  }

  [[nodiscard]] std::optional<Index> number_of(const std::string& contig) const override {
    return bcf_hdr_name2id(header_.get(), contig.c_str());
  }

  [[nodiscard]] const std::vector<std::string>& samples() const override { return samples_; }

  [[nodiscard]] std::string place() const override {
    return fmt::format("{}: record {}", stream_.name(), number_);
  }

 private:
  /// A record's fixed fields, and the type of its ID: see section 6.3.1 of the VCF specification.
  static constexpr Index telling_bytes = 33;

  [[nodiscard]] bool looks_like_record(const char* bytes) const {
    const Index shared = length_at(bytes);
    const Index contig = length_at(bytes + 8);
    const Index alleles = length_at(bytes + 24) >> 16;
    const Index sample_count = length_at(bytes + 28) & 0xFF'FFFF;
    return sample_count == std::ssize(samples_) && contig < header_->n[BCF_DT_CTG] && alleles > 0 &&
           (bytes[32] & 0xF) == BCF_BT_CHAR && shared + 8 > telling_bytes &&
           shared + length_at(bytes + 4) <= max_line_bytes;
  }

  const bcf_fmt_t* find_field(std::string_view key) {
    const bcf_fmt_t* const field = bcf_get_fmt(header_.get(), record_.get(), std::string(key).c_str());
    return field != nullptr && field->n > 0 ? field : nullptr;
  }

  std::string read_header_text() {
    constexpr std::string_view magic = "BCF\2\2";
    std::array<char, magic.size() + 4> start{};
    if (stream_.read(start) < std::ssize(start)) stream_.refuse_damaged();
    if (std::string_view(start.data(), magic.size()) != magic) {
      throw Error(fmt::format("{}: it is not BCF 2.2; have the program that wrote it write a VCF instead",
                              stream_.name()));
    }
    const Index length = length_at(&start[magic.size()]);
    if (length > max_line_bytes) {
      throw Error(fmt::format(
          "{}: the header is longer than the limit of {} bytes; if the file is not damaged, give it as a VCF",
          stream_.name(), max_line_bytes));
    }
    std::string text;
    while (std::ssize(text) < length) {
      const Index piece = std::min<Index>(length - std::ssize(text), BGZF_MAX_BLOCK_SIZE);
      text.resize(text.size() + piece);
      if (stream_.read(std::span(text).last(piece)) < piece) stream_.refuse_damaged();
    }
    return text;
  }

  /// htslib compares each free-form line with all before it, and makes a table up to the highest IDX.
  [[nodiscard]] std::string needed_lines(std::string_view text) const {
    const Index highest = std::max(std::ssize(text), Index{1} << 20);
    std::string needed;
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      if (!is_dictionary_line(line) && !line.starts_with("#CHROM")) continue;
      needed.append(line).append("\n");
      if (is_dictionary_line(line)) check_numbers(line, highest);
    }
    return needed;
  }

  void check_numbers(std::string_view line, Index highest) const {
    int length = 0;
    const std::unique_ptr<bcf_hrec_t, decltype(&bcf_hrec_destroy)> entry(
        bcf_hdr_parse_line(header_.get(), std::string(line).c_str(), &length), bcf_hrec_destroy);
    for (int key = 0; entry && key < entry->nkeys; ++key) {
      if (std::string_view(entry->keys[key]) != "IDX" || entry->vals[key] == nullptr) continue;
      if (parse_number<Index>(entry->vals[key]).value_or(highest) >= highest) stream_.refuse_damaged();
    }
  }

  /// A record starts with the lengths of its two parts. If those straddle two blocks, they are checked later.
  void check_claimed_size() const {
    BGZF* const blocks = stream_.handle()->fp.bgzf;
    const int first = bgzf_peek(blocks);
    if (first < -1) stream_.refuse_damaged();
    if (first < 0 || blocks->block_length - blocks->block_offset < 8) return;
    const char* const lengths = static_cast<const char*>(blocks->uncompressed_block) + blocks->block_offset;
    check_size(length_at(lengths) + length_at(lengths + 4));
  }

  void check_size(Index bytes) const {
    constexpr Index sample_bytes = Index{8} << 10;
    const Index limit = max_line_bytes + sample_bytes * std::ssize(samples_);
    if (bytes <= limit) return;
    throw Error(fmt::format(
        "{} is longer than the limit of {} bytes; if the file is not damaged, drop the fields "
        "that Komet does not read, with bcftools annotate -x INFO,^FORMAT/GT,FORMAT/DP,FORMAT/AD,FORMAT/DS",
        place(), limit));
  }

  HtsStream& stream_;
  std::unique_ptr<bcf_hdr_t, decltype(&bcf_hdr_destroy)> header_{bcf_hdr_init("r"), bcf_hdr_destroy};
  std::unique_ptr<bcf1_t, decltype(&bcf_destroy)> record_{bcf_init(), bcf_destroy};
  std::vector<std::string> samples_;
  Index number_ = 0;
  Site site_;
};

}  // namespace

std::unique_ptr<VariantFile> open_bcf_records(HtsStream& stream) {
  return std::make_unique<BcfRecords>(stream);
}

}  // namespace komet::detail
