#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/names/column_facts.hpp>
#include <komet/io/detail/names/readings.hpp>
#include <komet/io/detail/names/sample_columns.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

/// PLINK's first two columns.
const SampleColumns plinks{1, 0};

/// The place or the title of a column picks the reading. Matches in other columns can only make it a refusal.
class ColumnFinder {
 public:
  ColumnFinder(const NameTable& table, const Roster& roster, const AskedColumn& asked)
      : table_(table), roster_(roster), asked_(asked), readings_(table, roster) {}

  [[nodiscard]] SampleColumns find() const {
    const bool is_asked = !asked_.name.empty() && asked_.binds;
    const Index first = first_column_of(table_);
    if (table_.is_list() && table_.width <= (is_asked ? 1 : first + 1)) return {first};
    if (is_asked) return as_asked();
    if (is_pedigree()) return plinks;
    if (const std::optional<Index> iid = table_.titled("iid")) {
      const SampleColumns declared = readings_.with_family(*iid);
      if (table_.is_list() || readings_.finds_any(declared)) return declared;
    }
    return table_.is_list() && !table_.has_header() ? in_plain_list() : in_table();
  }

 private:
  [[nodiscard]] const char* option() const { return table_.is_list() ? "--list-column" : "--sample-column"; }

  [[nodiscard]] SampleColumns as_asked() const {
    return readings_.with_family(table_.column(asked_.name, option()));
  }

  [[nodiscard]] bool is_pedigree() const {
    const std::string& extension = table_.extension;
    return !table_.has_header() && table_.width >= 5 &&
           (extension == ".fam" || extension == ".tfam" || extension == ".psam" || extension == ".ped");
  }

  /// FID and IID, unless no second field could be an IID.
  [[nodiscard]] SampleColumns in_plain_list() const {
    const NameShapes shapes = roster_.shapes();
    const auto could_be_pair = [&](const NameRow& row) {
      if (roster_.knows(row[1]) || !plinks.find(row, roster_).empty() || shapes.fit(row[1])) return true;
      // Another study's IIDs need not look like this one's, but they have a digit and a word of remark has
      // none.
      const bool could_be_family =
          parse_number<Index>(row[0]) || (readings_.families_tell() && roster_.has_family(row[0]));
      return could_be_family && has_digit(row[1]) && row[1].find(' ') == std::string_view::npos;
    };
    const auto is_name = [&](const NameRow& row) { return roster_.knows(row[0]); };
    const auto has_remark = [&](const NameRow& row) { return is_name(row) && !could_be_pair(row); };
    const bool are_remarks = readings_.any_row(is_name) && !readings_.any_row(could_be_pair);
    const SampleColumns reading = are_remarks ? SampleColumns() : plinks;
    const bool finds_any = readings_.finds_any(reading);
    if (!are_remarks && finds_any && readings_.families_tell() && !readings_.any_row(has_remark))
      return plinks;

    std::vector<Index> rivals;
    for (const ColumnFacts& facts : columns_with_names(table_, roster_)) {
      const Index column = facts.column;
      if (column == reading.name || (column == 0 && readings_.has_no_fids())) continue;
      // What follows the names is a remark, unless one line may hold the whole list.
      if (column > 1 && finds_any && table_.rows.size() > 1) continue;
      const auto is_one = [&](const NameRow& row) { return roster_.find(row[column]).size() == 1; };
      if (readings_.any_row(is_one) && !readings_.agree(reading, {column})) rivals.push_back(column);
    }
    return unless(rivals, reading);
  }

  [[nodiscard]] SampleColumns in_table() const {
    std::vector<Index> titled = table_.all_columns();
    std::erase_if(titled, [&](Index column) {
      return !is_title_of_samples(table_.header[column]) ||
             !readings_.finds_any(readings_.with_family(column));
    });
    if (!titled.empty()) {
      const SampleColumns reading = readings_.with_family(titled.front());
      std::erase_if(titled,
                    [&](Index column) { return readings_.agree(reading, readings_.with_family(column)); });
      return unless(titled, reading);
    }
    if (!table_.has_header() && table_.width > 2 && readings_.finds_any(plinks) &&
        (readings_.needs_family(1) || readings_.pair_up(0, 1))) {
      return plinks;
    }

    std::vector<Index> columns = numbers_of(columns_with_names(table_, roster_));
    const Index first = has_row_numbers(columns) ? 1 : first_column_of(table_);
    const SampleColumns reading = usual_reading(first);
    const bool finds_any = readings_.finds_any(reading);
    const bool is_sound = finds_any && !readings_.repeats(reading);
    std::erase_if(columns, [&](Index column) {
      if (column < first || column == reading.name || column == readings_.titled_family()) return true;
      const SampleColumns rival = rival_at(column, reading);
      return !readings_.finds_any(rival) || readings_.agree(reading, rival) ||
             (is_sound && readings_.repeats(rival));
    });
    if (!finds_any && columns.size() == 1 && is_beyond_doubt(columns.front(), reading.name)) {
      return readings_.with_family(columns.front());
    }
    if (columns.empty() && finds_any && may_be_families(reading)) columns.push_back(reading.name + 1);
    return unless(columns, reading);
  }

  /// Where families are numbered as people are, a list of absent people seems to name others by its FIDs.
  [[nodiscard]] bool may_be_families(const SampleColumns& reading) const {
    const Index column = reading.name;
    if (!table_.is_list() || reading.family || !readings_.families_tell() || table_.titled("id"))
      return false;
    const NameShapes shapes = roster_.shapes();
    return readings_.any_row(
        [&](const NameRow& row) { return roster_.has_family(row[column]) && shapes.fit(row[column + 1]); });
  }

  /// Whether the untitled first column only counts a sheet's rows. It may as well number its samples.
  [[nodiscard]] bool has_row_numbers(const std::vector<Index>& columns) const {
    const auto could_name = [&](Index column) {
      return column > 0 && (readings_.needs_family(column) || !readings_.repeats({column}));
    };
    return table_.has_header() && table_.header[0].empty() && table_.width > 2 &&
           facts_of(table_, 0, roster_).counts_rows && std::ranges::any_of(columns, could_name);
  }

  /// The column whose title suggests names, or else the first, or the second if the first has its families.
  [[nodiscard]] SampleColumns usual_reading(Index first) const {
    const std::vector<std::string>& titles = table_.header.cells;
    if (const auto titled = std::ranges::find_if(titles, is_title_of_samples); titled != titles.end()) {
      return readings_.with_family(titled - titles.begin());
    }
    if (const std::optional<Index> id = table_.titled("id")) return readings_.with_family(*id);
    const SampleColumns second = readings_.with_family(first + 1);
    const bool is_pair = second.family == first && readings_.finds_any(second) &&
                         (readings_.needs_family(second.name) || !readings_.repeats({second.name}));
    return is_pair || readings_.titled_family() == first ? second : readings_.with_family(first);
  }

  /// IIDs that need a family may take the same one, or be the families themselves.
  [[nodiscard]] SampleColumns rival_at(Index column, const SampleColumns& reading) const {
    if (!reading.family || !readings_.needs_family(column)) return readings_.with_family(column);
    return {column, column == reading.family ? reading.name : reading.family};
  }

  /// A sheet has to name somebody, and may start with its groups. Numbers match by chance, and words do not.
  [[nodiscard]] bool is_beyond_doubt(Index column, Index usual) const {
    const NameShapes shapes = roster_.shapes();
    return !table_.is_list() && !readings_.any_row([&](const NameRow& row) {
      return shapes.fit(row[usual]) || (parse_number<Index>(row[column]) && roster_.knows(row[column]));
    });
  }

  [[nodiscard]] SampleColumns unless(std::vector<Index> rivals, const SampleColumns& reading) const {
    if (rivals.empty()) return reading;
    if (!asked_.name.empty()) return as_asked();
    rivals.push_back(reading.name);
    std::ranges::sort(rivals);
    std::string advice = "one of " + table_.titles_of(rivals);
    if (!table_.has_header() && rivals == std::vector<Index>{0, 1}) {
      advice = "2 if they are FID and IID, or 1 if the first has the names";
    } else if (table_.has_header() && roster_.has_families()) {
      advice += ". If two are FID and IID, give them those titles instead";
    }
    if (table_.is_list() && !table_.has_header()) {
      advice +=
          ". If a line names two samples or more, put each on a line of its own, and write all lines alike";
    }
    const std::string cause = readings_.finds_any(reading) || !table_.has_header()
                                  ? "more than one of its columns could name the samples"
                                  : fmt::format("its column {} names none of the samples, but another does",
                                                table_.title_of(reading.name));
    throw Error(fmt::format("{}: {}; give {} {}", table_.file, cause, option(), advice));
  }

  const NameTable& table_;
  const Roster& roster_;
  const AskedColumn& asked_;
  Readings readings_;
};

}  // namespace

std::string SampleColumns::full_name(const NameRow& row) const {
  const bool says_more = family && row[*family] != row[name] && !row[*family].empty();
  return says_more ? fmt::format("{} {}", row[*family], row[name]) : std::string(row[name]);
}

SampleColumns find_sample_columns(const NameTable& table, const Roster& roster, const AskedColumn& asked) {
  return ColumnFinder(table, roster, asked).find();
}

}  // namespace komet::detail
