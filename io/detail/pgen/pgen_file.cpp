// The only file that includes pgenlib, whose headers define many short macros.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include <fmt/format.h>
#include <pgenlib_read.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/pgen/pgen_file.hpp>
#include <komet/io/detail/read/packed_calls.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

/// pgenlib reads and writes whole vector registers, in memory that starts on a cache line.
template <class Element>
class CacheLines {
 public:
  explicit CacheLines(Index count = 0) : lines_(count) {}

  [[nodiscard]] Element* data() { return reinterpret_cast<Element*>(lines_.data()); }

 private:
  struct alignas(plink2::kCacheline) Line {
    std::array<Element, plink2::kCacheline / sizeof(Element)> elements;
  };
  std::vector<Line> lines_;
};

/// Enough for an entry of so many bits for each sample, and for a few that a damaged record may add.
constexpr Index lines_for(Index samples, Index bits) {
  return samples * bits / plink2::kBitsPerCacheline + 2;
}

/// A dosage is a count of copies of ALT in these parts.
constexpr int dosage_unit = 1 << 14;

/// What pgenlib gives for a missing call, beside 0, 1 and 2 copies of ALT.
constexpr std::uintptr_t pgen_missing = 3;

/// pgenlib's account of a file, which holds the file open.
struct PgenInfo : plink2::PgenFileInfo {
  PgenInfo() : plink2::PgenFileInfo() { plink2::PreinitPgfi(this); }
  ~PgenInfo() { close(); }
  PgenInfo(const PgenInfo&) = delete;
  PgenInfo& operator=(const PgenInfo&) = delete;

  void close() {
    plink2::PglErr ignored = plink2::kPglRetSuccess;
    plink2::CleanupPgfi(this, &ignored);
  }
};

}  // namespace

/// The kind and place of each record. pgenlib takes these on trust, so they are checked here.
struct PgenFile::Header {
  Header(const std::filesystem::path& path, const ListedCount& variants, const ListedCount& listed_samples)
      : file(File::open(path)), samples(listed_samples.count) {
    const Index size = file.size();
    const auto records = static_cast<std::uint32_t>(std::min<Index>(variants.count, UINT32_MAX - 1));
    std::array<char, plink2::kPglErrstrBufBlen> message{};
    plink2::PgenHeaderCtrl control = 0;
    std::uintptr_t lines = 0;
    const plink2::PglErr status =
        plink2::PgfiInitPhase1(path.c_str(), nullptr, records, static_cast<std::uint32_t>(samples), &control,
                               &info, &lines, message.data());
    if (status == plink2::kPglRetInconsistentInput) {
      check_count(info.raw_variant_ct, variants, "variant");
      check_count(info.raw_sample_ct, listed_samples, "sample");
    }
    if (status != plink2::kPglRetSuccess) refuse_header(message.data());
    // The specification reserves these layouts.
    if ((control & 8) != 0) refuse_header("its layout is not one that PLINK 2 writes");

    table = CacheLines<unsigned char>(static_cast<Index>(lines));
    CacheLines<std::uintptr_t> provisional_alleles(lines_for(records, 1));
    info.nonref_flags = provisional_alleles.data();
    std::uint32_t widest = 0;
    if (plink2::PgfiInitPhase2(control, 0, 0, 1, 0, records, &widest, &info, table.data(), &reader_lines,
                               message.data()) != plink2::kPglRetSuccess) {
      refuse_header(message.data());
    }
    info.nonref_flags = nullptr;
    info.close();

    const Index end = offset_of(records);
    if (offset_of(0) < 0 || offset_of(0) > size || end > size ||
        (end < size && info.extensions_present == 0)) {
      throw Error(
          fmt::format("{}: {} bytes expected and {} found; the file is truncated or damaged, so fetch or "
                      "write it again",
                      file.name(), static_cast<std::uint64_t>(end), size));
    }
    if (plink2::VrtypeLdCompressed(kind_of(0)) != 0) refuse_record(0);
    file.check_unchanged();
  }

  [[nodiscard]] Index offset_of(Index record) const {
    return static_cast<Index>(plink2::GetPgfiFpos(&info, record));
  }
  [[nodiscard]] std::uint32_t kind_of(Index record) const {
    return plink2::GetPgfiVrtype(&info, static_cast<std::uint32_t>(record));
  }

  void check_count(Index found, const ListedCount& listed, std::string_view noun) const {
    if (found == listed.count) return;
    throw Error(
        fmt::format("{} has {}, but {} lists {}; one is truncated or damaged, or they do not belong "
                    "together; fetch or write them again",
                    file.name(), counted(found, noun), listed.file, count_text(listed.count)));
  }

  /// pgenlib's `words` are sentences that follow "Error: ".
  [[noreturn]] void refuse_header(std::string_view words) const {
    if (words.starts_with("Error: ")) words.remove_prefix(7);
    words = words.substr(0, words.find(".\n"));
    throw Error(fmt::format(
        "{}: it cannot be read as a .pgen ({}); fetch it again, or write it with plink2 --make-pgen",
        file.name(), words));
  }

  [[noreturn]] void refuse_record(Index record) const {
    throw Error(
        fmt::format("{}: record {} is damaged; fetch or write the file again", file.name(), record + 1));
  }

  File file;
  Index samples;
  PgenInfo info;
  CacheLines<unsigned char> table;
  std::uintptr_t reader_lines = 0;
  std::optional<int> farthest;  ///< From a whole number, of a dosage that is a call.
};

/// One thread's way through some rising records. It reads the bytes, and pgenlib decodes them from memory.
class PgenFile::Cursor {
 public:
  Cursor(const Header& header, Index last_record)
      : header_(header),
        end_(header.offset_of(last_record + 1)),
        info_(header.info),
        workspace_(static_cast<Index>(header.reader_lines)),
        calls_(lines_for(header.samples, 2)) {
    bytes_.resize(1);
    info_.block_base = bytes_.data();
    plink2::PreinitPgr(&reader_);
    if (plink2::PgrInit(nullptr, 0, &info_, &reader_, workspace_.data()) != plink2::kPglRetSuccess)
      header.refuse_record(last_record);
  }

  /// In pgenlib's codes. They last until the next call.
  const std::uintptr_t* calls_of(Index record) {
    if (header_.farthest && plink2::VrtypeDosage(header_.kind_of(record)) != 0) {
      call_dosages(record);
    } else {
      load(record);
      check(record, plink2::PgrGet(nullptr, all_samples_, info_.raw_sample_ct,
                                   static_cast<std::uint32_t>(record), &reader_, calls_.data()));
    }
    return calls_.data();
  }

  /// Decodes the record's calls, and applies the threshold to those that have a dosage.
  void call_dosages(Index record) {
    if (dosages_.empty()) {
      has_dosage_ = CacheLines<std::uintptr_t>(lines_for(header_.samples, 1));
      dosages_.resize(header_.samples + plink2::kBitsPerWord);
    }
    load(record);
    std::uint32_t count = 0;
    check(record,
          plink2::PgrGetD(nullptr, all_samples_, info_.raw_sample_ct, static_cast<std::uint32_t>(record),
                          &reader_, calls_.data(), has_dosage_.data(), dosages_.data(), &count));
    Index seen = 0;
    Index missing = 0;
    for (Index word = 0; count > 0 && word * plink2::kBitsPerWord < header_.samples; ++word) {
      for (std::uintptr_t rest = has_dosage_.data()[word]; rest != 0; rest &= rest - 1) {
        const Index sample = word * plink2::kBitsPerWord + std::countr_zero(rest);
        const int dosage = dosages_[seen++];
        if (sample >= header_.samples || dosage > 2 * dosage_unit) header_.refuse_record(record);
        missing += Index{call_sample(sample, dosage) == pgen_missing};
      }
    }
    if (seen != count) header_.refuse_record(record);
    counts.called += seen - missing;
    counts.missing += missing;
  }

  DosageCounts counts;

 private:
  std::uintptr_t call_sample(Index sample, int dosage) {
    std::uintptr_t& word = calls_.data()[sample / calls_per_word];
    const Index shift = 2 * (sample % calls_per_word);
    if (!header_.farthest) return word >> shift & 3;
    const int copies = (dosage + dosage_unit / 2) / dosage_unit;
    const std::uintptr_t call =
        std::abs(dosage - copies * dosage_unit) <= *header_.farthest ? copies : pgen_missing;
    word = (word & ~(std::uintptr_t{3} << shift)) | call << shift;
    return call;
  }

  /// Brings in the record, the earlier one that it may be coded against, and some that follow.
  void load(Index record) {
    constexpr Index ahead = Index{128} << 10;
    const Index record_end = header_.offset_of(record + 1);
    if (record_end <= loaded_end_) return;
    const auto begin = static_cast<Index>(plink2::GetPgfiLdbaseFpos(&info_, record));
    loaded_end_ = std::min(end_, record_end + ahead);
    // pgenlib does not check that a record holds all the dosages that it claims.
    const bool has_dosages = (info_.gflags & plink2::kfPgenGlobalDosagePresent) != 0;
    bytes_.resize(loaded_end_ - begin + plink2::kCacheline + (has_dosages ? 3 * header_.samples : 0));
    header_.file.read_at(begin, std::as_writable_bytes(std::span(bytes_).first(loaded_end_ - begin)));

    info_.block_base = bytes_.data();
    info_.block_offset = begin;
    plink2::PgenReader* reader = &reader_;
    plink2::PgrCopyBaseAndOffset(&info_, 1, &reader);
    plink2::PgrClearSampleSubsetIndex(reader, &all_samples_);
  }

  void check(Index record, const plink2::PglErr& status) const {
    if (status != plink2::kPglRetSuccess) header_.refuse_record(record);
  }

  const Header& header_;
  Index end_;
  Index loaded_end_ = -1;
  std::vector<unsigned char> bytes_;
  plink2::PgenFileInfo info_;
  plink2::PgenReader reader_{};
  plink2::PgrSampleSubsetIndex all_samples_{};
  CacheLines<unsigned char> workspace_;
  CacheLines<std::uintptr_t> calls_;
  CacheLines<std::uintptr_t> has_dosage_;
  std::vector<std::uint16_t> dosages_;
};

PgenFile::PgenFile(const std::filesystem::path& path, const ListedCount& variants, const ListedCount& samples,
                   std::optional<double> threshold) {
  auto header = std::make_unique<Header>(path, variants, samples);
  if (threshold) header->farthest = static_cast<int>(*threshold * dosage_unit);
  header_ = std::move(header);
}

PgenFile::~PgenFile() = default;

bool PgenFile::has_dosages(Index record) const { return plink2::VrtypeDosage(header_->kind_of(record)) != 0; }

bool PgenFile::is_multiallelic(Index record) const {
  return plink2::VrtypeMultiallelicHc(header_->kind_of(record)) != 0;
}

void PgenFile::read(std::span<const Index> records, Range words, std::span<CallWord> block) const {
  if (records.empty() || words.size() == 0) return;
  Cursor cursor(*header_, records.back());
  for (const Index record : records) {
    const std::span<CallWord> vector = block.first(words.size());
    // pgenlib has 2 for high and 3 for missing, and `Call` the reverse.
    std::ranges::transform(std::span(cursor.calls_of(record) + words.begin, vector.size()), vector.begin(),
                           [](CallWord word) { return word ^ (word >> 1 & call_bits); });
    if (words.end == vector_length<CallWord>(header_->samples)) pad(vector.back(), header_->samples);
    block = block.subspan(vector.size());
  }
}

DosageCounts PgenFile::count_dosages(std::span<const Index> records) const {
  if (records.empty()) return {};
  Cursor cursor(*header_, records.back());
  for (const Index record : records) cursor.call_dosages(record);
  return cursor.counts;
}

}  // namespace komet::detail
