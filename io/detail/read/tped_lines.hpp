#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <komet/io/detail/files/byte_store.hpp>
#include <komet/io/detail/read/genotype_rules.hpp>
#include <komet/io/detail/read/plink_text.hpp>
#include <komet/io/detail/read/tped.hpp>

namespace komet::detail {

/// A line of a .tped: chromosome, ID, centimorgans and position, then equally many tokens for each sample.
struct TpedLine {
  const LineReader& lines;
  std::string_view chromosome{};
  std::string_view id{};
  std::vector<std::string_view> tokens{};

  /// The file, the line and its ID.
  [[nodiscard]] std::string place() const;
};

/// What is made of some lines.
struct TpedPart {
  std::vector<std::byte> bytes;  ///< The vectors.
  Labels labels;
  std::vector<std::array<std::string, 2>> symbols;  ///< Of each vector, if they mean low and high.
  GenotypeRules rules;
  Index missing_cells = 0;
  Index records = 0;
  Index kept = 0;
  Index ignored = 0;
  bool lacks_ending = false;

  void append(std::span<const std::byte> vector) { bytes.insert(bytes.end(), vector.begin(), vector.end()); }
};

class TpedLines {
 public:
  /// Appends a line's vector to the part, or else returns false. Any thread may call it.
  using Parse = std::function<bool(const TpedLine&, TpedPart&)>;

  TpedLines(const std::filesystem::path& path, const InputOptions& options, Index tokens_per_sample,
            TpedCodes codes);

  /// Parses each line that is not to be ignored. The vectors go to `store`, and the rest is returned.
  TpedPart read(const Parse& parse, ByteStore& store);

  [[nodiscard]] Index sample_count() const { return samples_; }
  [[nodiscard]] const std::string& name() const { return lines_.name(); }

  /// The labels of `whole`, the names in the .tfam, if one lies beside the file, and the notes on the lines.
  template <class Element>
  void move_labels_to(TpedPart& whole, Input<Element>& input) {
    input.labels = std::move(whole.labels);
    input.record_count = whole.records;
    family_.move_to(input);
    input.notes = std::move(notes_);
  }

 private:
  TpedPart read_part(LineReader& lines, const Parse& parse, bool is_first);
  void check_length(const TpedLine& line, bool may_be_cut) const;

  LineReader lines_;
  Index tokens_per_sample_;
  TpedCodes codes_;
  bool with_labels_;
  Family family_;
  std::vector<InputNote> notes_;
  Index samples_ = 0;
  std::string samples_origin_;  ///< What set their number.
};

}  // namespace komet::detail
