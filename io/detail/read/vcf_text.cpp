#include <algorithm>
#include <optional>
#include <unordered_map>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_ending.hpp>
#include <komet/io/detail/read/vcf_text.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

constexpr std::string_view site_columns = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO";
constexpr Index fixed_columns = 9;  ///< Those, and FORMAT.

constexpr bool is_phase_mark(char letter) { return letter == '/' || letter == '|'; }

/// False if `text` is no GT. Since VCF 4.4, the first allele may have a phase mark too.
bool parse_gt(std::string_view text, Genotype& genotype) {
  if (text.size() == 3 && is_digit(text[0]) && is_phase_mark(text[1]) && is_digit(text[2])) {
    genotype.alleles = {text[0] - '0', text[2] - '0'};
    genotype.ploidy = 2;
    return true;
  }
  if (!text.empty() && is_phase_mark(text.front())) text.remove_prefix(1);
  while (true) {
    const std::string_view allele(text.begin(), std::ranges::find_if(text, is_phase_mark));
    const auto number = parse_number<std::int32_t>(allele.substr(allele.starts_with('+') ? 1 : 0));
    if (allele != "." && number.value_or(-1) < 0) return false;
    genotype.add_allele(number.value_or(Genotype::not_called));
    if (allele.size() == text.size()) return true;
    text.remove_prefix(allele.size() + 1);
  }
}

/// The ways in which a sample's cell is as a cut would leave it. Both are allowed.
struct Shortness {
  bool lacks_fields = false;
  bool ends_after_one_allele = false;

  void include(std::string_view cell, Index keys) {
    const Index fields = std::ranges::count(cell, ':') + 1;
    const bool is_called = !cell.starts_with('.');
    lacks_fields |= is_called && fields < keys;
    ends_after_one_allele |=
        is_called && fields == 1 && cell.find_first_of("/|", 1) == std::string_view::npos;
  }
};

class VcfText final : public VariantFile {
 public:
  explicit VcfText(HtsStream& stream) : stream_(stream), lines_(lines_from(stream)) { read_header(); }

  const Site* next() override {
    const std::string_view line = read_line();
    if (line.empty()) {
      stream_.check_end();
      return nullptr;
    }
    if (const Index columns = std::ranges::count(line, '\t') + 1;
        columns != fixed_columns + std::ssize(samples_)) {
      throw Error(fmt::format("{} has {} tab-separated column{}, but the header has {}; {}", place(), columns,
                              columns == 1 ? "" : "s", fixed_columns + std::ssize(samples_),
                              columns == 1 && !ends_within_line_
                                  ? "put one tab between its columns, or remove it if it is no record"
                                  : "the file is truncated or damaged, so fetch or write it again"));
    }
    split_record(line);
    return &site_;
  }

  SiteFormat read_genotypes(std::span<Genotype> genotypes) override {
    const SiteFormat format = read_format();
    if (!format.has_genotypes) return format;
    const char* cursor = cells_.data();
    const char* const end = cursor + cells_.size();
    for (Index sample = 0; sample < std::ssize(genotypes); ++sample) {
      if (sample > 0) ++cursor;
      genotypes[sample] = read_cell(cursor, end, sample);
    }
    check_last_cell();
    return format;
  }

  bool has_genotypes() override { return read_format().has_genotypes; }

  [[nodiscard]] Bookmark bookmark() const override {
    return {stream_.offset_behind(std::ssize(lines_.preview())), lines_before_ + lines_.line_number()};
  }

  void go_to(const Bookmark& place) override {
    stream_.seek(place.offset);
    lines_ = lines_from(stream_);
    lines_before_ = place.lines;
  }

  bool find_record(Range offsets) override {
    go_to({offsets.begin});
    return lines_.next().has_value();
  }

  [[nodiscard]] const std::vector<std::string>& samples() const override { return samples_; }
  [[nodiscard]] bool ends_within_line() const override { return ends_within_line_; }

  [[nodiscard]] std::string place() const override {
    return fmt::format("{}: line {}", lines_.name(), lines_before_ + lines_.line_number());
  }

 private:
  /// What a key of FORMAT is for.
  struct Role {
    bool is_genotype = false;
    Index zeros = 0;  ///< `zeros_needed` if it counts reads.
  };

  static LineReader lines_from(HtsStream& stream) {
    // What is unpacked beyond the end of a piece or a region is wasted.
    static constexpr std::size_t step = std::size_t{64} << 10;
    return {stream.name(), [&stream](std::span<char> buffer) {
              return stream.read(buffer.first(std::min(buffer.size(), step)));
            }};
  }

  /// The next that is not blank. It is empty at the end of the file.
  std::string_view read_line() {
    while (const std::optional<std::string_view> whole = lines_.next()) {
      std::string_view line = *whole;
      while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
      if (line.empty()) continue;
      ends_within_line_ = lacks_ending(*whole, lines_);
      return line;
    }
    return {};
  }

  void read_header() {
    std::string_view line = read_line();
    for (; !line.starts_with("#CHROM"); line = read_line()) {
      if (line.empty()) {
        throw Error(fmt::format("{}: the file ends before the header's #CHROM line; fetch or write it again",
                                lines_.name()));
      }
      if (line.starts_with('#')) continue;
      throw Error(fmt::format(
          "{}: {} is not part of a VCF header, which runs from ##fileformat to #CHROM; remove the line, or "
          "give --format if the file is no VCF",
          place(), excerpt(line)));
    }
    if (line == site_columns) return;
    const std::string columns = fmt::format("{}\tFORMAT", site_columns);
    if (line == columns) return;
    if (!line.starts_with(columns + '\t') || line.find("\t\t") != std::string_view::npos) {
      throw Error(
          fmt::format("{}: the header is not valid; this line must name the columns CHROM to FORMAT and "
                      "then each sample, with one tab between",
                      place()));
    }
    read_samples(line.substr(columns.size() + 1));
  }

  void read_samples(std::string_view names) {
    lines_.check_cell_count(std::ranges::count(names, '\t') + 1);
    std::unordered_map<std::string_view, Index> columns;
    for (Index column = fixed_columns + 1; !names.empty(); ++column) {
      const std::string_view name = take_until('\t', names);
      if (const auto [first, is_new] = columns.emplace(name, column); !is_new) {
        throw Error(
            fmt::format("{}: the sample {} is in columns {} and {}; rename one, as with bcftools reheader",
                        place(), excerpt(name), first->second, column));
      }
      samples_.emplace_back(name);
    }
  }

  void split_record(std::string_view line) {
    std::array<std::string_view, fixed_columns> columns;
    for (std::string_view& column : columns) column = take_until('\t', line);
    auto [chromosome, position, id, reference, alternates, quality, filter, info, format] = columns;
    const Index number = parse_number<Index>(position).value_or(-1);
    if (number < 0) {
      throw Error(fmt::format("{}: POS is {}; write it in digits only", place(), excerpt(position)));
    }
    site_.chromosome = chromosome;
    site_.position = number;
    site_.id = id;
    site_.alleles.assign(1, reference);
    while (!alternates.empty() && alternates != "." && std::ssize(site_.alleles) < most_alleles)
      site_.alleles.push_back(take_until(',', alternates));
    // Before VCF 4, a record that passed had 0.
    site_.failed_filter = filter != "PASS" && filter != "." && filter != "0";
    site_.has_end = site_.alleles.size() == 1 &&
                    (info.starts_with("END=") || info.find(";END=") != std::string_view::npos);
    format_ = format;
    cells_ = line;
  }

  SiteFormat read_format() {
    SiteFormat format;
    roles_.clear();
    for (std::string_view keys = format_; !keys.empty();) {
      const std::string_view key = take_until(':', keys);
      const bool is_genotype = key == "GT" && !format.has_genotypes;
      const bool is_depth = std::ranges::find(depth_keys, key) != depth_keys.end();
      roles_.push_back({is_genotype, is_depth ? zeros_needed(key, site_) : 0});
      format.has_genotypes |= is_genotype;
      format.has_depths |= is_depth;
      format.has_dosages |= key == dosage_key;
    }
    if (format_.ends_with(':')) roles_.emplace_back();
    return format;
  }

  /// Leaves `cursor` at the end of the cell. Its last fields may be left out.
  Genotype read_cell(const char*& cursor, const char* end, Index sample) const {
    Genotype genotype;
    for (const Role& role : roles_) {
      const char* const begin = cursor;
      while (cursor != end && *cursor != ':' && *cursor != '\t') ++cursor;
      const std::string_view field(begin, cursor);
      if (role.zeros > 0) genotype.add_reads(field, role.zeros);
      if (role.is_genotype && !parse_gt(field, genotype)) {
        refuse_cell(sample, fmt::format("GT is {}, and not numbers of alleles such as 0/1", excerpt(field)));
      }
      if (cursor == end || *cursor == '\t') return genotype;
      ++cursor;
    }
    refuse_cell(sample, "the sample has more fields than FORMAT names");
  }

  [[noreturn]] void refuse_cell(Index sample, std::string_view objection) const {
    throw Error(fmt::format(
        "{}, sample {}: not a valid VCF record: {}; {}", place(), excerpt(samples_[sample]), objection,
        ends_within_line_ ? "the file may be truncated, so fetch or write it again" : "correct it"));
  }

  /// A line without an ending is taken to be cut if its last cell is short in a way that neither the rest of
  /// the line nor that sample's earlier cells have shown.
  void check_last_cell() {
    const std::size_t start = cells_.rfind('\t') + 1;
    const Index keys = std::ssize(roles_);
    if (!ends_within_line_) {
      shown_.include(cells_.substr(start), keys);
      return;
    }
    for (std::string_view others = cells_.substr(0, start); !others.empty();)
      shown_.include(take_until('\t', others), keys);
    Shortness last;
    last.include(cells_.substr(start), keys);
    if ((last.lacks_fields && !shown_.lacks_fields) ||
        (last.ends_after_one_allele && !shown_.ends_after_one_allele)) {
      throw Error(fmt::format(
          "{} stops at {}, without a line ending, so the file looks truncated; fetch or write it again, or "
          "end the line if you know that it is whole",
          place(), excerpt(cells_.substr(start))));
    }
  }

  /// As many as a BCF can hold. Such a site is skipped, so the rest need no room.
  static constexpr Index most_alleles = 65'535;

  HtsStream& stream_;
  LineReader lines_;
  Index lines_before_ = 0;  ///< Those of the file that precede `lines_`.
  std::vector<std::string> samples_;
  bool ends_within_line_ = false;
  Shortness shown_;

  Site site_;
  std::string_view format_;
  std::string_view cells_;
  std::vector<Role> roles_;  ///< Of each key of `format_`.
};

}  // namespace

std::unique_ptr<VariantFile> open_vcf_text(HtsStream& stream) { return std::make_unique<VcfText>(stream); }

}  // namespace komet::detail
