#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/detail/read/plink_text.hpp>
#include <komet/io/detail/read/tped.hpp>

namespace komet::detail {

/// The lines of a .tped: chromosome, ID, centimorgans and position, then equally many tokens for each sample.
class TpedLines {
 public:
  TpedLines(const std::filesystem::path& path, const InputOptions& options, Index tokens_per_sample,
            TpedCodes codes);

  /// Moves to the next line that is not to be ignored; false at the end of the file.
  bool next();

  [[nodiscard]] std::span<const std::string_view> tokens() const { return tokens_; }
  [[nodiscard]] Index sample_count() const { return samples_; }
  [[nodiscard]] const std::string& name() const { return lines_.name(); }

  /// The file, the line and its ID.
  [[nodiscard]] std::string place() const;

  /// Counts the line as a vector, and keeps its labels.
  void keep();
  void keep(std::string_view allele_0, std::string_view allele_1);
  [[nodiscard]] Index kept() const { return kept_; }

  /// The labels of the lines that were kept, and the names in the .tfam, if one lies beside the file.
  /// Also the notes on the lines.
  template <class Element>
  void move_labels_to(Input<Element>& input) {
    input.labels = std::move(labels_);
    input.record_count = record_ + 1;
    family_.move_to(input);
    input.notes = std::move(notes_);
  }

 private:
  void check_length();

  LineReader lines_;
  Index tokens_per_sample_;
  TpedCodes codes_;
  bool with_labels_;
  Family family_;
  Labels labels_;
  std::vector<InputNote> notes_;
  Index samples_ = 0;
  std::string samples_origin_;  ///< What set their number.
  Index record_ = -1;
  Index kept_ = 0;
  Index ignored_ = 0;
  bool lacks_ending_ = false;
  std::string_view chromosome_;
  std::string_view id_;
  Index position_ = 0;
  std::vector<std::string_view> tokens_;
};

}  // namespace komet::detail
