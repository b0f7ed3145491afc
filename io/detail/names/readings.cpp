#include <string>
#include <unordered_set>

#include <komet/io/detail/names/readings.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {

Readings::Readings(const NameTable& table, const Roster& roster)
    : table_(table),
      roster_(roster),
      families_tell_(roster.has_families() && !roster.has_double_ids()),
      titled_family_(table.titled("fid")) {
  const std::vector<std::string>& titles = table.header.cells;
  const auto titled = std::ranges::find_if(titles, is_title_of_families);
  if (!titled_family_ && families_tell_ && titled != titles.end()) titled_family_ = titled - titles.begin();
}

SampleColumns Readings::with_family(Index name) const {
  // A column of other things, such as batches or families of plants, would keep every name from matching.
  const auto could_hold_fids = [&](Index column) {
    return any_row([&](const NameRow& row) {
      const bool may_be_absent = roster_.knows(row[column]) || parse_number<Index>(row[name]);
      return roster_.has_family(row[column]) || (table_.is_list() && may_be_absent);
    });
  };
  if (titled_family_ == name) return {name};
  if (titled_family_ && (titled_family_ == table_.titled("fid") || could_hold_fids(*titled_family_))) {
    return {name, titled_family_};
  }
  const bool is_as_for_plink = name == 1 && !table_.has_header() && (table_.is_list() || table_.width > 2);
  if (is_as_for_plink && (has_no_fids() || could_hold_fids(0))) return {1, 0};
  if (is_as_for_plink && table_.is_list() && !roster_.has_families()) return {1, 0};
  if (name > first_column_of(table_) && pair_up(name - 1, name)) return {name, name - 1};
  return {name};
}

bool Readings::has_no_fids() const {
  return !any_row([](const NameRow& row) { return row[0] != "0"; });
}

bool Readings::finds_any(const SampleColumns& reading) const {
  return any_row([&](const NameRow& row) { return !reading.find(row, roster_).empty(); });
}

bool Readings::agree(const SampleColumns& one, const SampleColumns& other) const {
  return !any_row([&](const NameRow& row) {
    return !std::ranges::equal(one.find(row, roster_), other.find(row, roster_));
  });
}

bool Readings::repeats(const SampleColumns& reading) const {
  std::unordered_set<std::string> names;
  Index rows = 0;
  const NameRow* above = nullptr;
  for (const NameRow& row : table_.rows) {
    // A line that is there twice says nothing about its columns.
    if (names.insert(reading.full_name(row)).second || above->cells != row.cells) ++rows;
    above = &row;
  }
  return 4 * std::ssize(names) <= 3 * rows;
}

bool Readings::needs_family(Index name) const {
  return any_row([&](const NameRow& row) { return roster_.are_unrelated(roster_.find(row[name])); });
}

bool Readings::pair_up(Index family, Index name) const {
  const auto is_pair = [&](const NameRow& row) { return !roster_.find_pair(row[family], row[name]).empty(); };
  return any_row(is_pair) &&
         !any_row([&](const NameRow& row) { return roster_.knows(row[name]) && !is_pair(row); });
}

}  // namespace komet::detail
