#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <komet/core/calls.hpp>
#include <komet/core/index.hpp>

namespace komet::detail {

/// How many variants or samples a .pgen must have, and the file that lists them.
struct ListedCount {
  Index count = 0;
  std::string file;
};

/// What became of the calls that have a dosage.
struct DosageCounts {
  Index called = 0;
  Index missing = 0;
};

/// The records of a .pgen, as pgenlib decodes them. Any thread may read.
class PgenFile {
 public:
  /// Without a `threshold`, the calls are those that the file stores beside its dosages.
  PgenFile(const std::filesystem::path& path, const ListedCount& variants, const ListedCount& samples,
           std::optional<double> threshold);
  ~PgenFile();
  PgenFile(const PgenFile&) = delete;
  PgenFile& operator=(const PgenFile&) = delete;

  [[nodiscard]] bool has_dosages(Index record) const;
  /// Whether it has a call of a third allele.
  [[nodiscard]] bool is_multiallelic(Index record) const;

  /// Fills `block` with these words of each of the rising `records`, which must not be multi-allelic.
  void read(std::span<const Index> records, Range words, std::span<CallWord> block) const;

  [[nodiscard]] DosageCounts count_dosages(std::span<const Index> records) const;

 private:
  struct Header;
  class Cursor;

  std::unique_ptr<const Header> header_;
};

}  // namespace komet::detail
