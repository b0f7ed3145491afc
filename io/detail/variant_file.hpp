#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <htslib/hts_log.h>
#include <htslib/kstring.h>
#include <htslib/vcf.h>

#include <komet/core/index.hpp>
#include <komet/io/detail/line_reader.hpp>

namespace komet::detail {

/// The records of a VCF or BCF file, through htslib, with its failures as exceptions.
class VariantFile {
 public:
  explicit VariantFile(File file);

  /// Moves to the next record; false at the end of the file.
  bool next();

  [[nodiscard]] const bcf1_t& record() const { return *record_; }
  [[nodiscard]] const char* chromosome() const { return bcf_seqname_safe(header_.get(), record_.get()); }

  /// The record's GT in htslib's coding, equally many entries for each sample; empty if it has no GT.
  std::span<const std::int32_t> genotypes();

  [[nodiscard]] Index sample_count() const { return bcf_hdr_nsamples(header_); }
  [[nodiscard]] const char* sample_name(Index sample) const { return header_->samples[sample]; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The file with the current line or, in a BCF, record.
  [[nodiscard]] std::string place() const;

 private:
  /// htslib would print its own account of a failure beside the exception's.
  struct Silence {
    htsLogLevel before = hts_get_log_level();
    Silence() { hts_set_log_level(HTS_LOG_OFF); }
    ~Silence() { hts_set_log_level(before); }
  };

  /// What htslib allocates and grows on the caller's behalf.
  struct Buffers {
    kstring_t line = KS_INITIALIZE;
    void* genotypes = nullptr;
    int genotype_capacity = 0;
    ~Buffers() {
      ks_free(&line);
      std::free(genotypes);
    }
  };

  void check_header_size(Index bytes) const;
  void read_binary_header();
  void read_text_header();
  Index read_text(std::span<char> buffer);
  std::optional<std::string_view> read_line();
  bool read_text_record();
  [[noreturn]] void refuse_damaged() const;

  Silence silence_;
  std::string name_;
  std::unique_ptr<htsFile, decltype(&hts_close)> file_;
  std::unique_ptr<bcf_hdr_t, decltype(&bcf_hdr_destroy)> header_{nullptr, bcf_hdr_destroy};
  std::unique_ptr<bcf1_t, decltype(&bcf_destroy)> record_{bcf_init(), bcf_destroy};
  Buffers buffers_;
  std::optional<LineReader> lines_;  ///< htslib's own would take a line of any length.
  bool binary_;
  Index position_ = 0;
};

}  // namespace komet::detail
