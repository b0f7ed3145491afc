#include <algorithm>
#include <array>
#include <iterator>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/files/line_ending.hpp>
#include <komet/io/detail/files/line_pieces.hpp>
#include <komet/io/detail/pgen/plink2_text.hpp>
#include <komet/io/detail/read/genotype_rules.hpp>
#include <komet/io/detail/read/parts.hpp>
#include <komet/io/detail/spelling.hpp>

namespace komet::detail {
namespace {

std::string in_capitals(std::string_view text) {
  std::string capitals(text);
  for (char& letter : capitals)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return capitals;
}

/// The rows of a .pvar or .psam, with their fields by the names of the columns.
class NamedFields {
 public:
  using Column = std::optional<Index>;

  /// A header line starts with one of `starts`, in any case. A file that has none has the columns `five` or
  /// `six`.
  NamedFields(LineReader& lines, std::initializer_list<std::string_view> starts, std::string_view five,
              std::string_view six)
      : lines_(lines) {
    while (read_line()) {
      split();
      if (std::ranges::count(starts, in_capitals(fields_[0])) > 0) {
        fields_[0].remove_prefix(1);
        std::ranges::transform(fields_, std::back_inserter(names_), in_capitals);
        // What follows FORMAT is a VCF's genotypes.
        if (find("INFO")) names_.erase(std::ranges::find(names_, "FORMAT"), names_.end());
        has_header_ = true;
        return;
      }
      if (is_comment()) continue;
      refuse_other_header(starts);
      is_unread_ = true;
      break;
    }
    std::string_view names = fields_.size() == 5 ? five : six;
    while (!names.empty()) names_.emplace_back(take_field(names));
  }

  /// For a `piece` of the lines of `whole`.
  NamedFields(const NamedFields& whole, LineReader& piece)
      : lines_(piece), names_(whole.names_), has_header_(whole.has_header_) {}

  /// False at the end of the file.
  bool next() {
    for (; is_unread_ || read_line(); is_unread_ = false) {
      split();
      if (!has_header_ && is_comment()) continue;
      is_unread_ = false;
      check_fields();
      return true;
    }
    return false;
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  [[nodiscard]] Column find(std::string_view name) const {
    const auto found = std::ranges::find(names_, name);
    return found == names_.end() ? Column() : found - names_.begin();
  }

  [[nodiscard]] Index require(std::string_view name) const {
    if (const Column column = find(name)) return *column;
    throw Error(fmt::format("{}: line {}, the header, has no column {}; add it", lines_.name(),
                            lines_.line_number(), name));
  }

  [[nodiscard]] std::string_view operator[](Index column) const { return fields_[column]; }
  [[nodiscard]] std::string_view value_or(Column column, std::string_view otherwise) const {
    return column ? fields_[*column] : otherwise;
  }

  [[nodiscard]] bool has_header() const { return has_header_; }
  [[nodiscard]] bool is_unended() const { return is_unended_; }

 private:
  bool read_line() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      line_ = trim(*line);
      if (line_.empty()) continue;
      is_unended_ = lacks_ending(*line, lines_);
      return true;
    }
    return false;
  }

  /// Where tabs alone give each column a field, a field may have blanks.
  void split() {
    fields_.clear();
    std::string_view rest = line_;
    const bool by_tabs = has_header_ && std::ranges::count(rest, '\t') + 1 == std::ssize(names_);
    while (!rest.empty()) {
      const std::string_view field = by_tabs ? trim(take_until('\t', rest)) : take_field(rest);
      if (!field.empty()) fields_.push_back(field);
      lines_.check_cell_count(std::ssize(fields_));
    }
  }

  /// It would pass for a row.
  void refuse_other_header(std::initializer_list<std::string_view> starts) const {
    for (const std::string_view field : fields_) {
      std::string name = in_capitals(field);
      std::erase_if(name, [](char letter) { return letter == '"' || letter == '#'; });
      if (std::ranges::count(starts, '#' + name) == 0) continue;
      throw Error(
          fmt::format("{}: line {} looks like a header; as PLINK needs, start it with {}, and use no quotes",
                      lines_.name(), lines_.line_number(), fmt::join(starts, " or ")));
    }
  }

  /// A family's ID may start with # too.
  [[nodiscard]] bool is_comment() const {
    if (!line_.starts_with('#')) return false;
    return fields_[0] == "#" || line_.starts_with("##") || fields_.size() < 6 ||
           !parse_number<int>(fields_[4]);
  }

  void check_fields() const {
    // INFO may have blanks, and genotypes may follow it.
    const bool may_go_on = !has_header_ || (fields_.size() > names_.size() && find("INFO"));
    if (fields_.size() == names_.size() || (fields_.size() > names_.size() && may_go_on)) return;
    throw Error(fmt::format(
        "{}: line {} has {}, and {} has {}; {}", lines_.name(), lines_.line_number(),
        counted(std::ssize(fields_), "field"), has_header_ ? "the header" : "a file without a header line",
        names_.size(),
        is_unended_ ? "the file looks truncated, so fetch or write it again"
                    : "give it one for each column, with tabs between, or remove it if it is a title"));
  }

  LineReader& lines_;
  std::vector<std::string> names_;
  bool has_header_ = false;
  std::string_view line_;
  std::vector<std::string_view> fields_;
  bool is_unread_ = false;  ///< Whether `line_` is a row that `next` has not given yet.
  bool is_unended_ = false;
};

Index position_in(std::string_view field, const NamedFields& row, const LineReader& pvar) {
  if (const auto position = parse_number<Index>(field)) return *position;
  if (!row.has_header() || parse_number<double>(field)) return parse_position(field, pvar);
  throw Error(fmt::format("{}: line {}: POS is {}; write it in digits only", pvar.name(), pvar.line_number(),
                          excerpt(field)));
}

bool is_missing_phenotype(std::string_view field) {
  const std::string word = to_lower(field);
  return word == "na" || word == "nan";
}

/// As in PLINK, the first sample's value tells a column of numbers from one of categories.
NamedFields::Column first_phenotype(const NamedFields& row) {
  constexpr std::array<std::string_view, 6> others{"FID", "IID", "SID", "PAT", "MAT", "SEX"};
  for (Index column = 0; column < std::ssize(row.names()); ++column) {
    if (std::ranges::count(others, row.names()[column]) > 0) continue;
    if (!row.has_header() || parse_number<double>(row[column]) || is_missing_phenotype(row[column]))
      return column;
  }
  return std::nullopt;
}

char sex_code(std::string_view field) {
  const std::string sex = to_lower(field);
  const double code = parse_number<double>(field).value_or(0);
  return code == 1 || sex == "m" ? '1' : code == 2 || sex == "f" ? '2' : '0';
}

/// Some rows of a .pvar, which it numbers from 0.
struct PvarPart {
  PvarRecords records;
  Labels labels;
  GenotypeRules rules;
  Index ignored = 0;
  bool is_unended = false;
};

class PvarColumns {
 public:
  PvarColumns(const NamedFields& header, bool pass_only, bool with_labels)
      : position_(header.require("POS")),
        id_(header.require("ID")),
        reference_(header.require("REF")),
        alternate_(header.require("ALT")),
        filter_(header.find("FILTER")),
        pass_only_(pass_only),
        with_labels_(with_labels) {}

  void add(const NamedFields& row, const LineReader& lines, PvarPart& part) const {
    const Index record = part.records.size++;
    const Index place = position_in(row[position_], row, lines);
    const std::string_view verdict = row.value_or(filter_, ".");
    const bool has_failed = verdict != "PASS" && verdict != "." && verdict != "0";
    if (place < 0) {
      ++part.ignored;
    } else if (has_failed && pass_only_) {
      ++part.rules.failed_sites_dropped;
    } else if (row[alternate_].find(',') != std::string_view::npos) {
      ++part.rules.multiallelic_sites;
    } else {
      part.rules.failed_sites_kept += Index{has_failed};
      part.records.kept.push_back(record);
      if (is_no_allele(row[alternate_])) part.records.unnamed.push_back(record);
      if (!with_labels_) return;
      part.labels.ids.emplace_back(row[id_]);
      part.labels.chromosomes.emplace_back(row[0]);
      part.labels.positions.push_back(place);
      part.labels.alleles.push_back({std::string(row[reference_]), std::string(row[alternate_])});
    }
  }

 private:
  Index position_;
  Index id_;
  Index reference_;
  Index alternate_;
  NamedFields::Column filter_;
  bool pass_only_;
  bool with_labels_;
};

}  // namespace

PvarRecords read_pvar(LineReader& pvar, bool pass_only, Labels* labels, std::vector<InputNote>& notes) {
  NamedFields first(pvar, {"#CHROM"}, "CHROM ID POS ALT REF", "CHROM ID CM POS ALT REF");
  const PvarColumns columns(first, pass_only, labels != nullptr);
  PvarPart whole;
  auto& [records, all_labels, rules, ignored, is_unended] = whole;
  if (first.next()) columns.add(first, pvar, whole);
  is_unended = first.is_unended();

  const auto parse = [&](LineReader& lines) {
    PvarPart part;
    NamedFields row(first, lines);
    while (row.next()) columns.add(row, lines, part);
    part.is_unended = row.is_unended();
    return part;
  };
  parse_in_pieces(pvar, parse, [&whole](std::vector<PvarPart>& parts) {
    for (const PvarPart& part : parts) {
      for (const Index record : part.records.kept) whole.records.kept.push_back(whole.records.size + record);
      for (const Index record : part.records.unnamed)
        whole.records.unnamed.push_back(whole.records.size + record);
      whole.records.size += part.records.size;
      whole.rules.add(part.rules);
      whole.ignored += part.ignored;
      whole.is_unended |= part.is_unended;
    }
    append_label_parts(whole.labels, parts);
  });

  if (records.size == 0)
    throw Error(fmt::format("{}: it lists no variants; fetch or write it again", pvar.name()));
  note_ignored(ignored, records.size, pvar.name(), notes);
  if (records.kept.empty()) {
    throw Error(fmt::format("{}: no variant is left ({} multi-allelic, {} dropped by --pass-only); {}",
                            pvar.name(), rules.multiallelic_sites, rules.failed_sites_dropped,
                            rules.failed_sites_dropped > 0 ? "leave that option out"
                                                           : "bcftools norm -m- splits multi-allelic sites"));
  }
  rules.report(notes);
  note_lack_of_ending(is_unended, ".pvar", notes);
  if (labels != nullptr) {
    *labels = std::move(all_labels);
    labels->records = records.kept;
  }
  return std::move(records);
}

Family read_psam(LineReader& psam, bool with_names) {
  NamedFields row(psam, {"#FID", "#IID"}, "FID IID PAT MAT SEX", "FID IID PAT MAT SEX PHENO1");
  const Index id = row.require("IID");
  const NamedFields::Column family_id = row.find("FID");
  const NamedFields::Column father = row.find("PAT");
  const NamedFields::Column mother = row.find("MAT");
  const NamedFields::Column sex = row.find("SEX");
  NamedFields::Column phenotype;

  Family family;
  for (; row.next(); ++family.size) {
    if (family.size == 0) phenotype = first_phenotype(row);
    if (!with_names) continue;
    const std::string_view value = row.value_or(phenotype, "NA");
    family.samples.emplace_back(row[id]);
    family.families.emplace_back(row.value_or(family_id, "0"));
    family.pedigrees.push_back(fmt::format("{} {} {} {}", row.value_or(father, "0"),
                                           row.value_or(mother, "0"), sex_code(row.value_or(sex, "0")),
                                           is_missing_phenotype(value) ? "-9" : value));
  }
  if (family.size < 1 || family.size > max_samples) {
    throw Error(
        fmt::format("{}: it lists {} samples, and must list 1 to {}", psam.name(), family.size, max_samples));
  }
  family.lacks_ending = row.is_unended();
  return family;
}

}  // namespace komet::detail
