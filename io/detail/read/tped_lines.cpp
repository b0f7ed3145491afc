#include <system_error>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_ending.hpp>
#include <komet/io/detail/files/line_pieces.hpp>
#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/parts.hpp>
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

TpedPart TpedLines::read(const Parse& parse, ByteStore& store) {
  TpedPart whole;
  const auto take = [&](std::vector<TpedPart>& parts) {
    for (TpedPart& part : parts) {
      for (Index& record : part.labels.records) record += whole.records;
      whole.rules.add(part.rules);
      whole.missing_cells += part.missing_cells;
      whole.records += part.records;
      whole.kept += part.kept;
      whole.ignored += part.ignored;
      whole.lacks_ending |= part.lacks_ending;
    }
    append_byte_parts(store, parts);
    append_label_parts(whole.labels, parts);
    append_lists(whole.symbols, parts, &TpedPart::symbols);
  };
  std::vector<TpedPart> first{read_part(lines_, parse, true)};
  take(first);
  parse_in_pieces(lines_, [&](LineReader& piece) { return read_part(piece, parse, false); }, take);

  if (whole.records == 0) throw Error(fmt::format("{}: the file is empty", name()));
  note_ignored(whole.ignored, whole.records, name(), notes_);
  note_lack_of_ending(whole.lacks_ending, ".tped", notes_);
  note_lack_of_ending(family_.lacks_ending, ".tfam", notes_);
  return whole;
}

/// The first part is one record, which may set the number of samples. The others change nothing here.
TpedPart TpedLines::read_part(LineReader& lines, const Parse& parse, bool is_first) {
  const bool dot_is_missing = codes_ == TpedCodes::plink && tokens_per_sample_ == 2;
  TpedPart part;
  TpedLine line{lines};
  while (!is_first || part.records == 0) {
    std::optional<std::string_view> text = lines.next();
    if (!text) break;
    const bool is_unended = lacks_ending(*text, lines);
    line.chromosome = take_field(*text);
    if (line.chromosome.empty() || line.chromosome.starts_with('#')) continue;
    part.lacks_ending = is_unended;
    line.id = take_field(*text);
    take_field(*text);
    const std::string_view position_field = take_field(*text);
    line.tokens.clear();
    for (std::string_view token = take_field(*text); !token.empty(); token = take_field(*text)) {
      line.tokens.push_back(dot_is_missing && token == "." ? std::string_view("0") : token);
      lines.check_cell_count(std::ssize(line.tokens));
    }
    if (samples_ == 0 && std::ssize(line.tokens) % tokens_per_sample_ == 0) {
      samples_ = std::ssize(line.tokens) / tokens_per_sample_;
      samples_origin_ = fmt::format("line {}", lines.line_number());
    }
    check_length(line, is_unended && !is_first);
    const Index position = parse_position(position_field, lines);
    const Index record = part.records++;
    if (position < 0 && codes_ != TpedCodes::comet) {
      ++part.ignored;
    } else if (parse(line, part)) {
      ++part.kept;
      if (!with_labels_) continue;
      part.labels.records.push_back(record);
      part.labels.ids.emplace_back(line.id);
      part.labels.chromosomes.emplace_back(line.chromosome);
      part.labels.positions.push_back(position);
    }
  }
  return part;
}

void TpedLines::check_length(const TpedLine& line, bool may_be_cut) const {
  const Index count = std::ssize(line.tokens);
  if (count > 0 && count == samples_ * tokens_per_sample_) return;
  if (may_be_cut && count < samples_ * tokens_per_sample_) {
    throw Error(fmt::format(
        "{}: line {} stops after {} of its {} fields for the samples, so the file looks truncated; fetch or "
        "write it again",
        name(), line.lines.line_number(), count, samples_ * tokens_per_sample_));
  }
  throw Error(fmt::format(
      "{}: line {} has {} fields after the first four{}; give each sample {}, with spaces or tabs between",
      name(), line.lines.line_number(), count,
      samples_ == 0
          ? ""
          : fmt::format(", but {} has {} sample{}", samples_origin_, samples_, samples_ == 1 ? "" : "s"),
      tokens_per_sample_ == 2 ? "two alleles, as CCC needs" : "one field, as DUO and PS need"));
}

std::string TpedLine::place() const {
  return fmt::format("{}: line {}, {}", lines.name(), lines.line_number(), excerpt(id));
}

}  // namespace komet::detail
