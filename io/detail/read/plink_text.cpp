#include <array>
#include <cmath>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_ending.hpp>
#include <komet/io/detail/files/line_pieces.hpp>
#include <komet/io/detail/prepare/subset.hpp>
#include <komet/io/detail/read/parts.hpp>
#include <komet/io/detail/read/plink_text.hpp>

namespace komet::detail {
namespace {

/// The lines of a .bim and of a .fam both have six fields, and may go on. The seventh is empty if they do
/// not.
using Fields = std::array<std::string_view, 7>;

std::optional<Fields> next_fields(LineReader& lines, bool& last_lacks_ending) {
  while (std::optional<std::string_view> line = lines.next()) {
    const bool is_unended = lacks_ending(*line, lines);
    Fields fields;
    for (std::string_view& field : fields) field = take_field(*line);
    const Index count = std::ranges::find(fields, "") - fields.begin();

    // A family's ID may start with # too, and the size of the .bed need not show one sample too few.
    const bool whole = count >= 6;
    const auto has_sex = [&] { return whole && parse_number<int>(fields[4]); };
    if (count == 0 || (fields[0].starts_with('#') && (fields[0] == "#" || !has_sex()))) continue;
    if (!whole) {
      throw Error(fmt::format(
          "{}: line {} has {} of the 6 fields that PLINK writes; {}", lines.name(), lines.line_number(),
          count,
          is_unended ? "the file looks truncated, so fetch or write it again"
                     : "give it all six, with spaces or tabs between, or remove it if it is a title"));
    }
    last_lacks_ending = is_unended;
    return fields;
  }
  return std::nullopt;
}

void add_member(const Fields& fields, bool with_names, Family& family) {
  ++family.size;
  if (!with_names) return;
  const auto& [family_id, id, father, mother, sex, phenotype, more] = fields;
  family.samples.emplace_back(id);
  family.families.emplace_back(family_id);
  std::string& pedigree = family.pedigrees.emplace_back(father);
  for (const std::string_view field : {mother, sex, phenotype}) (pedigree += ' ') += field;
}

/// The size of the .bed need not show one line too many, and padding would then be read as a sample.
void refuse_fam_header(const Fields& first, const LineReader& fam) {
  const auto& [family_id, id, father, mother, sex, phenotype, more] = first;
  if (sex.size() <= 2 || is_digit(sex[0]) || parse_number<double>(phenotype) || phenotype == "NA") return;
  throw Error(fmt::format("{}: line {} looks like a header or title, which a .fam does not have; remove it",
                          fam.name(), fam.line_number()));
}

struct BimPart : Variants {
  Labels labels;
};

BimPart read_bim_part(LineReader& bim, bool with_labels) {
  BimPart part;
  for (; const std::optional<Fields> fields = next_fields(bim, part.lacks_ending); ++part.size) {
    const auto& [chromosome, id, morgans, position, allele_1, allele_0, more] = *fields;
    if (!more.empty() && (!parse_number<double>(morgans) || parse_number<double>(allele_1))) {
      throw Error(
          fmt::format("{}: line {} has more than 6 fields, which do not line up; remove the blanks from "
                      "its chromosome and ID",
                      bim.name(), bim.line_number()));
    }
    const Index place = parse_position(position, bim);
    if (place < 0) part.ignored.push_back(part.size);
    if (!with_labels) continue;
    part.labels.ids.emplace_back(id);
    part.labels.chromosomes.emplace_back(chromosome);
    part.labels.positions.push_back(place);
    part.labels.alleles.push_back({std::string(allele_0), std::string(allele_1)});
  }
  return part;
}

}  // namespace

Index parse_position(std::string_view field, const LineReader& lines) {
  // R writes 100000 as 1e+05.
  const double number = parse_number<double>(field).value_or(0.5);
  if (number != std::trunc(number) || std::abs(number) > 0x1p53) {
    throw Error(
        fmt::format("{}: line {}: the position {} is not a whole number; the first columns must be "
                    "chromosome, ID, centimorgans and position, without a header",
                    lines.name(), lines.line_number(), excerpt(field)));
  }
  return static_cast<Index>(number);
}

std::filesystem::path companion_of(const std::filesystem::path& path, std::string_view extension) {
  std::filesystem::path companion = path;
  if (to_lower(path.extension().native()) == ".gz") companion.replace_extension();
  std::string spelled(extension);
  if (companion.extension() == ".BED" || companion.extension() == ".PGEN" ||
      companion.extension() == ".TPED") {
    for (char& letter : spelled) letter = letter == '.' ? letter : static_cast<char>(letter - 'a' + 'A');
  }
  return companion.replace_extension(spelled);
}

Family read_family(LineReader& fam, bool with_names) {
  Family family;
  if (const std::optional<Fields> first = next_fields(fam, family.lacks_ending)) {
    refuse_fam_header(*first, fam);
    add_member(*first, with_names, family);
  }
  const auto parse = [&](LineReader& lines) {
    Family part;
    while (const auto fields = next_fields(lines, part.lacks_ending)) add_member(*fields, with_names, part);
    return part;
  };
  parse_in_pieces(fam, parse, [&](std::vector<Family>& parts) {
    for (const Family& part : parts) {
      family.size += part.size;
      family.lacks_ending |= part.lacks_ending;
    }
    append_lists(family.samples, parts, &Family::samples);
    append_lists(family.families, parts, &Family::families);
    append_lists(family.pedigrees, parts, &Family::pedigrees);
  });
  if (family.size < 1 || family.size > max_samples) {
    throw Error(
        fmt::format("{}: it lists {} samples, and must list 1 to {}", fam.name(), family.size, max_samples));
  }
  return family;
}

Variants read_variants(LineReader& bim, Labels* labels, Range wanted) {
  Variants variants;
  const auto parse = [&](LineReader& lines) {
    return read_bim_part(lines, labels != nullptr && variants.size < wanted.end);
  };
  std::vector<BimPart> all;
  parse_in_pieces(bim, parse, [&](std::vector<BimPart>& parts) {
    for (BimPart& part : parts) {
      const Range kept =
          overlap_of({wanted.begin - variants.size, wanted.end - variants.size}, {0, part.size});
      if (kept.size() < std::ssize(part.labels.ids))
        Subset(part.size, kept, [](Index /*variant*/) { return true; }).cut(part.labels);
      for (const Index variant : part.ignored) variants.ignored.push_back(variants.size + variant);
      variants.size += part.size;
      variants.lacks_ending |= part.lacks_ending;
      if (!part.labels.ids.empty()) all.push_back(std::move(part));
    }
  });
  // All at once, since a list that grows is moved by one thread.
  if (labels != nullptr) append_label_parts(*labels, all);
  if (variants.size == 0)
    throw Error(fmt::format("{}: it lists no variants; fetch or write it again", bim.name()));
  return variants;
}

void note_ignored(Index ignored, Index all, const std::string& file, std::vector<InputNote>& notes) {
  if (ignored == all) {
    throw Error(fmt::format(
        "{}: every position is negative, which tells PLINK to ignore a variant; write 0 where it is unknown",
        file));
  }
  add_note(notes, "negative_positions", ignored, "variant", "with a negative position ignored, as in PLINK");
}

}  // namespace komet::detail
