#include <system_error>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_ending.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/tped_lines.hpp>

namespace komet::detail {

TpedLines::TpedLines(const std::filesystem::path& path, const InputOptions& options, Index tokens_per_sample,
                     TpedCodes codes)
    : lines_(File::open_input(path)),
      tokens_per_sample_(tokens_per_sample),
      codes_(codes),
      with_labels_(needs_labels(options)) {
  const std::filesystem::path tfam = companion_of(path, ".tfam");
  if (std::error_code absent; path == "-" || !std::filesystem::exists(tfam, absent)) return;
  LineReader lines(File::open(tfam));
  family_ = read_family(lines, needs_sample_names(options));
  samples_ = family_.size;
  samples_origin_ = lines.name();
}

bool TpedLines::next() {
  while (std::optional<std::string_view> line = lines_.next()) {
    const bool is_unended = lacks_ending(*line, lines_);
    chromosome_ = take_field(*line);
    if (chromosome_.empty() || chromosome_.starts_with('#')) continue;
    lacks_ending_ = is_unended;
    id_ = take_field(*line);
    take_field(*line);
    const std::string_view position = take_field(*line);
    const bool dot_is_missing = codes_ == TpedCodes::plink && tokens_per_sample_ == 2;
    tokens_.clear();
    for (std::string_view token = take_field(*line); !token.empty(); token = take_field(*line)) {
      tokens_.push_back(dot_is_missing && token == "." ? std::string_view("0") : token);
      lines_.check_cell_count(std::ssize(tokens_));
    }
    check_length();
    position_ = parse_position(position, lines_);
    ++record_;
    if (position_ >= 0 || codes_ == TpedCodes::comet) return true;
    ++ignored_;
  }
  if (record_ < 0) throw Error(fmt::format("{}: the file is empty", name()));
  note_ignored(ignored_, record_ + 1, name(), notes_);
  note_lack_of_ending(lacks_ending_, ".tped", notes_);
  note_lack_of_ending(family_.lacks_ending, ".tfam", notes_);
  return false;
}

void TpedLines::check_length() {
  const Index count = std::ssize(tokens_);
  if (samples_ == 0 && count > 0 && count % tokens_per_sample_ == 0) {
    samples_ = count / tokens_per_sample_;
    samples_origin_ = fmt::format("line {}", lines_.line_number());
  }
  if (count > 0 && count == samples_ * tokens_per_sample_) return;
  if (lacks_ending_ && record_ >= 0 && count < samples_ * tokens_per_sample_) {
    throw Error(fmt::format(
        "{}: line {} stops after {} of its {} fields for the samples, so the file looks truncated; fetch or "
        "write it again",
        name(), lines_.line_number(), count, samples_ * tokens_per_sample_));
  }
  throw Error(fmt::format(
      "{}: line {} has {} fields after the first four{}; give each sample {}, with spaces or tabs between",
      name(), lines_.line_number(), count,
      samples_ == 0
          ? ""
          : fmt::format(", but {} has {} sample{}", samples_origin_, samples_, samples_ == 1 ? "" : "s"),
      tokens_per_sample_ == 2 ? "two alleles, as CCC needs" : "one field, as DUO and PS need"));
}

std::string TpedLines::place() const {
  return fmt::format("{}: line {}, {}", name(), lines_.line_number(), excerpt(id_));
}

void TpedLines::keep() {
  ++kept_;
  if (!with_labels_) return;
  labels_.records.push_back(record_);
  labels_.ids.emplace_back(id_);
  labels_.chromosomes.emplace_back(chromosome_);
  labels_.positions.push_back(position_);
}

void TpedLines::keep(std::string_view allele_0, std::string_view allele_1) {
  keep();
  if (with_labels_) labels_.alleles.push_back({std::string(allele_0), std::string(allele_1)});
}

}  // namespace komet::detail
