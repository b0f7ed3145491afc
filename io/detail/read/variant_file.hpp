#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

/// The fixed columns of a record. The text lasts until the next record is read.
struct Site {
  std::string_view chromosome;
  Index position = 0;
  std::string_view id;
  std::vector<std::string_view> alleles;  ///< REF, then each ALT. An ALT of `.` adds none.
  bool failed_filter = false;
  bool has_end = false;  ///< Whether INFO has END. It is looked for only where there is no ALT.
};

/// The FORMAT keys that count a sample's reads: in all, by allele, by local allele, and in a gVCF's block.
inline constexpr std::array<std::string_view, 4> depth_keys{"DP", "AD", "LAD", "MIN_DP"};

/// How many counts of 0 a key must have to show that a sample has no reads. VarScan's AD is one number, which
/// leaves out the reads of REF.
inline Index zeros_needed(std::string_view key, const Site& site) {
  return key == "AD" && site.alleles.size() > 1 ? 2 : 1;
}

/// The FORMAT key of the dosage, which programs that impute write beside GT.
inline constexpr std::string_view dosage_key = "DS";

/// What a sample's counts of reads say together, which is the greatest of what each says.
enum class Reads : std::uint8_t { not_stated, none, some };

/// A sample's part of a record.
struct Genotype {
  static constexpr std::int32_t not_called = -1;

  std::array<std::int32_t, 2> alleles{not_called, not_called};  ///< Any further ones raise the second.
  std::int32_t ploidy = 0;
  Reads reads = Reads::not_stated;

  constexpr void add_allele(std::int32_t allele) {
    std::int32_t& place = alleles[ploidy++ == 0 ? 0 : 1];
    place = std::max(place, allele);
  }

  /// Counts as they stand in a VCF: `0`, `12,0` or `.`. `zeros` is `zeros_needed`.
  constexpr void add_reads(std::string_view counts, Index zeros) {
    for (const char letter : counts) {
      if (letter >= '0' && letter <= '9') add_count(letter != '0', zeros);
    }
  }

  /// One count of a key, which still needs so many `zeros`.
  constexpr void add_count(bool has_reads, Index& zeros) {
    if (has_reads) {
      reads = Reads::some;
    } else if (--zeros == 0) {
      reads = std::max(reads, Reads::none);
    }
  }

  [[nodiscard]] constexpr bool is_called() const { return std::max(alleles[0], alleles[1]) != not_called; }
};

/// What the FORMAT of a record has.
struct SiteFormat {
  bool has_genotypes = false;
  bool has_depths = false;
  bool has_dosages = false;
};

/// A place between two records of a file that has offsets.
struct Bookmark {
  Index offset = 0;  ///< As `HtsStream` counts it.
  Index lines = 0;   ///< Before it; in a BCF, records.
};

/// The records of a VCF or BCF file.
class VariantFile {
 public:
  virtual ~VariantFile() = default;

  /// Moves to the next record; null at the end of the file.
  virtual const Site* next() = 0;

  /// Fills in the record's genotype for each sample, if it has GT.
  virtual SiteFormat read_genotypes(std::span<Genotype> genotypes) = 0;

  /// Whether the record has GT, without reading it.
  virtual bool has_genotypes() = 0;

  /// Before the next record.
  [[nodiscard]] virtual Bookmark bookmark() const = 0;
  virtual void go_to(const Bookmark& place) = 0;

  /// Goes to what looks like the first record that starts after `offsets.begin`. It may give up, and return
  /// false, beyond `offsets.end`. Messages do not then know the line.
  virtual bool find_record(Range offsets) = 0;

  /// The contig's number in an index, unless that is its rank among those that have records.
  [[nodiscard]] virtual std::optional<Index> number_of(const std::string& /*contig*/) const {
    return std::nullopt;
  }

  [[nodiscard]] virtual const std::vector<std::string>& samples() const = 0;

  /// The file with the current line or, in a BCF, record.
  [[nodiscard]] virtual std::string place() const = 0;

  /// Whether the last record that was read is a line that lacks its ending.
  [[nodiscard]] virtual bool ends_within_line() const { return false; }
};

}  // namespace komet::detail
