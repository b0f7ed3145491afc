#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/names/group_column.hpp>
#include <komet/io/detail/names/matched_sheet.hpp>
#include <komet/io/detail/names/sample_sheet.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/text.hpp>
#include <komet/io/detail/unicode.hpp>
#include <komet/io/text.hpp>

namespace komet::detail {
namespace {

SheetKind kind_of(const MatchedSheet& sheet) {
  const NameTable& table = sheet.table;
  const std::string& extension = table.extension;
  if (extension == ".fam" || extension == ".tfam" || extension == ".psam") return SheetKind::plink_pedigree;
  const auto names_second = [&](const NameRow& row) { return row[1] == row[sheet.columns.name]; };
  const bool has_header = table.titled("fid") == 0 || to_lower(table.header[0]) == "#iid";
  const bool starts_alike =
      !table.has_header() && table.width > 2 && std::ranges::all_of(table.rows, names_second);
  return has_header || starts_alike || extension.starts_with(".phe") ? SheetKind::plink_phenotypes
                                                                     : SheetKind::plain;
}

class GroupReader {
 public:
  GroupReader(const MatchedSheet& sheet, const std::string& asked)
      : sheet_(sheet), table_(sheet.table), kind_(kind_of(sheet)) {
    for (Index column = 0; column < table_.width; ++column) {
      std::vector<std::string_view> cells;
      cells.reserve(table_.rows.size());
      for (const NameRow& row : table_.rows) cells.push_back(row[column]);
      columns_.emplace_back(is_fam() && column == 0 ? "FID" : table_.header[column], cells, kind_at(column));
    }
    groups_ = asked.empty() ? find_groups() : table_.column(asked, "--group-column");
    if (columns_[groups_].is_continuous()) refuse_continuous();
  }

  /// Each sample's group, or an empty name.
  [[nodiscard]] std::vector<std::string_view> groups(Index samples) const {
    std::vector<std::string_view> groups(samples);
    std::unordered_map<std::string, std::string_view> spellings;
    for (std::size_t number = 0; number < table_.rows.size(); ++number) {
      const NameRow& row = table_.rows[number];
      const std::string_view group = row[groups_];
      if (sheet_.sample_of_row[number] < 0 || !columns_[groups_].names_group(group)) continue;
      std::string_view& known = groups[sheet_.sample_of_row[number]];
      if (!known.empty() && known != group) {
        throw Error(fmt::format(
            "{}: line {}: {} is in the group {} here, and in {} above; keep one of the lines", table_.file,
            row.line, excerpt(sheet_.columns.full_name(row)), excerpt(group), excerpt(known)));
      }
      const std::string key = caseless(group.substr(0, group.find_last_not_of('.') + 1));
      if (const auto other = spellings.emplace(key, group).first->second; other != group) {
        throw Error(
            fmt::format("{}: line {}: the groups {} and {} differ only in case, width or a final point; "
                        "spell them alike, "
                        "or rename one",
                        table_.file, row.line, excerpt(group), excerpt(other)));
      }
      known = group;
    }
    return groups;
  }

  [[nodiscard]] Index column() const { return groups_; }
  [[nodiscard]] std::string title() const { return table_.title_of(groups_); }

  /// What was made of PLINK's codes, in brackets; empty if the column has none.
  [[nodiscard]] std::string assumption() const {
    const GroupColumn& column = columns_[groups_];
    const Values values = values_in(groups_);
    if (column.keeps_doubtful_zero() && values.contains("0"))
      return " (0 was taken as a group; if it means unknown, write NA)";
    std::set<std::string_view> codes;
    for (const std::string_view cell : values) {
      if (column.is_unknown_code(cell)) codes.insert(cell);
    }
    if (codes.empty()) return "";
    return fmt::format(" ({} taken as unknown, as in PLINK{})", fmt::join(codes, " and "),
                       codes.contains("0") ? "; if 0 is a group, write a name in its place" : "");
  }

 private:
  using Values = std::unordered_set<std::string_view>;

  [[nodiscard]] bool is_psam() const { return table_.extension == ".psam" && table_.has_header(); }

  [[nodiscard]] bool is_fam() const {
    return kind_ == SheetKind::plink_pedigree && !is_psam() && table_.width == 6;
  }

  [[nodiscard]] SheetKind kind_at(Index column) const {
    const std::string key = key_of(table_.header[column]);
    const bool is_pedigree = key == "fid" || key == "pat" || key == "mat" || key == "sex";
    return is_psam() && !is_pedigree ? SheetKind::plink_phenotypes : kind_;
  }

  /// Those of the input's samples.
  [[nodiscard]] Values values_in(Index column) const {
    Values values;
    for (std::size_t row = 0; row < table_.rows.size(); ++row) {
      if (sheet_.sample_of_row[row] >= 0) values.insert(table_.rows[row][column]);
    }
    return values;
  }

  /// The columns of codes or names that put the samples in several groups, and not each in its own. PLINK's
  /// codes for unknown count, since whoever wrote them may have meant a group.
  [[nodiscard]] std::vector<Index> dividing_columns(bool counting_blanks) const {
    std::unordered_set<Index> samples(sheet_.sample_of_row.begin(), sheet_.sample_of_row.end());
    samples.erase(-1);
    std::vector<Index> dividing;
    for (Index column = 0; column < table_.width; ++column) {
      if (column == sheet_.columns.name || columns_[column].is_continuous()) continue;
      Values values = values_in(column);
      if (values.size() >= samples.size()) continue;
      std::erase_if(values, [&](std::string_view cell) {
        return !counting_blanks && !columns_[column].names_group(cell) &&
               !columns_[column].is_unknown_code(cell);
      });
      if (values.size() > 1) dividing.push_back(column);
    }
    return dividing;
  }

  [[nodiscard]] Index find_groups() const {
    const Index last = table_.width - 1;
    const std::optional<Index> family = sheet_.columns.family;
    if (table_.width == 2) return 1 - sheet_.columns.name;
    // Whoever gives a .fam means its phenotype, and would not notice a comparison of the sexes.
    if (is_fam()) return last;
    std::vector<Index> dividing = dividing_columns(false);
    if (dividing.empty()) dividing = dividing_columns(true);
    // Under another title, such as `population`, the FIDs may well be the groups.
    const bool is_only_family =
        family && (!table_.has_header() || is_title_of_families(table_.header[*family]));
    if (is_only_family && kind_ != SheetKind::plink_pedigree && (dividing.size() > 1 || table_.width == 3)) {
      std::erase(dividing, *family);
    }
    if (dividing.size() == 1) return dividing.front();
    for (Index column = last; dividing.empty() && column > sheet_.columns.name; --column) {
      if (columns_[column].is_continuous()) return column;
    }
    if (table_.width == 1) {
      throw Error(
          fmt::format("{}: it has only names; add a column of groups, after a tab or a comma", table_.file));
    }
    throw Error(fmt::format("{}: it is unclear which column holds the groups; give --group-column one of {}",
                            table_.file,
                            table_.titles_of(dividing.empty() ? table_.all_columns() : dividing)));
  }

  [[noreturn]] void refuse_continuous() const {
    const std::vector<Index> others = dividing_columns(false);
    throw Error(fmt::format(
        "{}: the column {} is continuous, and each of its numbers would be a group; cut it into a few named "
        "classes, such as low and high{}. If the numbers are codes, put a letter before each",
        table_.file, title(),
        others.empty() ? "" : ", or give --group-column one of " + table_.titles_of(others)));
  }

  const MatchedSheet& sheet_;
  const NameTable& table_;
  SheetKind kind_;
  std::vector<GroupColumn> columns_;
  Index groups_ = 0;
};

std::string sizes_text(const std::map<std::string_view, Index>& sizes) {
  constexpr std::size_t most_listed = 6;
  std::string text;
  std::size_t listed = 0;
  for (const auto& [name, size] : sizes) {
    if (listed == most_listed) return fmt::format("{}, and {} more", text, sizes.size() - most_listed);
    text += fmt::format("{}{} in {}", listed++ == 0 ? "" : ", ", count_text(size), excerpt(name));
  }
  return text;
}

}  // namespace

SampleGroups read_sample_groups(const SampleSheet& sheet, const std::vector<std::string>& samples,
                                std::span<const std::string> families) {
  const Roster roster(samples, families);
  const MatchedSheet matched = match_sheet(sheet.path, roster, sheet.sample_column, {sheet.group_column});
  const GroupReader reader(matched, sheet.group_column);
  const std::vector<std::string_view> group_of = reader.groups(roster.size());
  const std::string& file = matched.table.file;

  std::map<std::string_view, Index> sizes;
  Strays ungrouped;
  for (Index sample = 0; sample < roster.size(); ++sample) {
    if (group_of[sample].empty()) {
      ungrouped.add(roster.full_name(sample));
    } else {
      ++sizes[group_of[sample]];
    }
  }
  if (sizes.empty()) {
    throw Error(
        fmt::format("{}: the column {} is empty for all the input's samples{}; give --group-column another",
                    file, reader.title(), reader.assumption()));
  }

  SampleGroups groups;
  groups.notes = matched.notes;
  groups.title = matched.table.header[reader.column()];
  groups.titles = matched.table.header.cells;
  groups.description =
      fmt::format("column {} of {}: {}{}", reader.title(), file, sizes_text(sizes), reader.assumption());
  if (const auto [name, family] = matched.columns;
      name > 0 && !family && !is_title_of_samples(matched.table.header[name])) {
    groups.description += fmt::format("; the names are in column {}", matched.table.title_of(name));
  }
  if (ungrouped.count() > 0) {
    groups.ungrouped = fmt::format("{} gives no group to {} of the input's samples ({})", file,
                                   count_text(ungrouped.count()), ungrouped.examples());
  }
  for (const auto& [name, size] : sizes) groups.names.emplace_back(name);
  for (const std::string_view group : group_of) {
    const auto place = std::ranges::lower_bound(groups.names, group);
    groups.of_sample.push_back(group.empty() ? -1 : static_cast<int>(place - groups.names.begin()));
  }
  return groups;
}

}  // namespace komet::detail
