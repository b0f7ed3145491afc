#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include <komet/io/detail/files/byte_store.hpp>
#include <komet/io/detail/read/genotype_rules.hpp>
#include <komet/io/detail/read/hts_stream.hpp>
#include <komet/io/detail/read/variant_file.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// The variants of a stretch of records, which it numbers from 0.
struct VcfPart {
  std::vector<std::byte> bytes;  ///< Their calls.
  Labels labels;
  GenotypeRules rules;
  Index records = 0;
  Index variants = 0;
  bool has_call = false;
};

/// An open VCF or BCF file, and the variants that have been taken from it so far.
class VcfCalls {
 public:
  /// `options` must outlive it. Several `threads` unpack ahead, and so suit only a reading from start to end.
  VcfCalls(const std::filesystem::path& path, const InputOptions& options, int threads = 1);
  ~VcfCalls();
  VcfCalls(const VcfCalls&) = delete;
  VcfCalls& operator=(const VcfCalls&) = delete;

  [[nodiscard]] VariantFile& file() { return *file_; }
  [[nodiscard]] const HtsStream& stream() const { return stream_; }

  /// Gives the records from here on that start at `last_offset` or before it, and keeps nothing of them.
  /// It returns whether the file goes on.
  bool read_part(Index last_offset, VcfPart& part);

  /// Takes parts that others have read, after so many `records`, and returns how many there are then.
  Index add(std::vector<VcfPart>& parts, Index records);

  /// Takes the file's current record, which has this `number`, unless it is skipped.
  void add(const Site& site, Index number);

  /// Whether `add` would take it. If so, it only adds its label to `labels`.
  bool label(const Site& site, Index number, Labels& labels);

  /// Whether there were calls, and each was missing for its depth of 0.
  [[nodiscard]] bool lacks_all_reads() const;

  /// For when the whole file has been added.
  void check_usable() const;

  /// The file has so many records in all.
  Input<CallWord> finish(Index records);

 private:
  class Caller;

  [[nodiscard]] std::span<const std::byte> packed_calls() const;
  [[nodiscard]] bool has_any_call() const;

  const InputOptions& options_;
  HtsStream stream_;
  std::unique_ptr<VariantFile> file_;
  GenotypeRules rules_;
  std::unique_ptr<Caller> caller_;
  std::unique_ptr<ByteStore> store_;
  std::vector<CallWord> words_;
  Labels labels_;
  Index variants_ = 0;
  bool has_call_ = false;
};

}  // namespace komet::detail
