#include <algorithm>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/names/column_facts.hpp>
#include <komet/io/detail/names/name_list.hpp>
#include <komet/io/detail/notes.hpp>
#include <komet/io/detail/spelling.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

class Marker {
 public:
  Marker(const NameTable& table, const Roster& roster)
      : list_{table.file, std::vector<bool>(roster.size())} {}

  /// Returns whether these are several, and were not marked before.
  bool mark(std::span<const Index> places, std::string_view name) {
    if (places.empty() && !name.empty() && strays_.emplace(name).second) list_.strays.add(name);
    // Otherwise a name that both files repeat would cost the product of its counts.
    if (places.size() > 1 && !repeated_.emplace(places.data()).second && list_.listed[places.back()]) {
      return false;
    }
    for (const Index place : places) list_.listed[place] = true;
    return places.size() > 1;
  }

  NameList take() { return std::move(list_); }

 private:
  NameList list_;
  std::unordered_set<std::string> strays_;
  std::unordered_set<const Index*> repeated_;
};

/// Divides the fields further, at each separator that no label has in it.
void split_freely(NameTable& table, const Roster& vectors) {
  std::string separators = " ,;";
  std::erase_if(separators, [&](char letter) { return vectors.uses(letter); });
  separators += '\t';
  const auto is_whole = [&](const std::string& cell) {
    return cell.find_first_of(separators) == std::string::npos || vectors.knows(cell);
  };
  for (NameRow& row : table.rows) {
    if (std::ranges::all_of(row.cells, is_whole)) continue;
    for (const std::string& cell : std::exchange(row.cells, {})) {
      const std::vector<std::string> parts = is_whole(cell) ? std::vector{cell} : split_at(cell, separators);
      row.cells.insert(row.cells.end(), parts.begin(), parts.end());
    }
    table.width = std::max(table.width, row.size());
  }
}

/// Komet's own tables, and PLINK 2's, say where their labels are.
bool is_title_of_labels(std::string_view title) {
  const std::string key = key_of(title);
  return key == "id" || key == "idi" || key == "idj" || key == "idk";
}

/// Rising.
std::vector<Index> find_label_columns(const NameTable& table, const Roster& vectors,
                                      const AskedColumn& asked) {
  const Index first = first_column_of(table);
  const auto as_asked = [&] { return std::vector{table.column(asked.name, "--list-column")}; };
  if (table.width > 1 && asked.binds && !asked.name.empty()) return as_asked();
  if (table.width <= first + 1) return {first};
  const auto is_full = [&](const NameRow& row) { return row.size() == table.width; };
  const bool is_table =
      table.has_header() || (table.rows.size() > 1 && std::ranges::all_of(table.rows, is_full));
  if (!is_table) return table.all_columns();

  std::vector<ColumnFacts> rivals = columns_with_names(table, vectors);
  std::vector<ColumnFacts> titled = rivals;
  std::erase_if(titled, [&](const ColumnFacts& facts) {
    return !is_title_of_labels(table.header[facts.column]) || (facts.counts_rows && rivals.size() > 1);
  });
  if (!titled.empty()) return numbers_of(titled);
  if (rivals.empty()) return {first};
  // Counts, ranks and positions can pass for labels that are numbers.
  const bool has_numbers = std::ranges::any_of(rivals, &ColumnFacts::has_only_numbers);
  if (!table.has_header() && (!has_numbers || std::ranges::all_of(rivals, &ColumnFacts::has_only_names))) {
    return numbers_of(rivals);
  }
  if (has_numbers) drop_codes(rivals);
  std::vector<Index> columns = numbers_of(rivals);
  if (rivals.size() == 1) {
    const ColumnFacts& only = rivals.front();
    if (only.column == first || !only.has_only_numbers || (only.has_only_names && !only.holds_codes))
      return columns;
    columns.insert(columns.begin(), first);
  }
  if (!asked.name.empty()) return as_asked();
  throw Error(
      fmt::format("{}: more than one of its columns could hold the labels; give --list-column one of {}. If "
                  "all of them do, "
                  "put each label on a line of its own",
                  table.file, table.titles_of(columns)));
}

}  // namespace

void NameList::note_unmatched(std::string_view flag, std::vector<InputNote>& notes) const {
  add_note(notes, fmt::format("unmatched_{}", flag), strays.count(), "name",
           fmt::format("in {} (--{}) not found in the input: {}", file, flag, strays.examples()));
}

AskedColumn list_column_of(const InputOptions& options, int more_lists) {
  const Filters& filters = options.filters;
  int lists = more_lists;
  for (const auto* list : {&filters.extract, &filters.exclude, &filters.keep, &filters.remove}) {
    lists += list->empty() ? 0 : 1;
  }
  return {options.list_column, lists <= 1};
}

NameList read_sample_list(const std::filesystem::path& path, const Roster& samples,
                          const AskedColumn& asked) {
  const NameTable table = read_name_table(path, NameFile::list, samples, {asked.name});
  const SampleColumns columns = find_sample_columns(table, samples, asked);
  const bool has_one_column = table.width <= first_column_of(table) + 1;
  Marker marker(table, samples);
  for (const NameRow& row : table.rows) {
    const SampleColumns own = is_bare_name(table, row) ? SampleColumns() : columns;
    const std::span<const Index> places = own.find(row, samples);
    if (!marker.mark(places, own.full_name(row)) || !samples.are_unrelated(places)) continue;
    // Beside other columns, the option only says which has the IIDs, and one of the others may have the FIDs.
    if (has_one_column && !asked.name.empty()) continue;
    throw Error(fmt::format(
        "{}: line {}: {} is the IID of {} samples, such as {}; list FID and IID{}. To mean them all, "
        "{}give --list-column {}",
        table.file, row.line, excerpt(row[own.name]), places.size(), excerpt(samples.full_name(places[0])),
        table.has_header() ? ", under those titles" : "", has_one_column ? "" : "list only IIDs and ",
        has_one_column ? table.title_of(columns.name) : "1"));
  }
  return marker.take();
}

NameList read_vector_list(const std::filesystem::path& path, const Roster& vectors,
                          const AskedColumn& asked) {
  NameTable table = read_name_table(path, NameFile::list, vectors, {asked.name});
  if (!table.has_header() && (asked.name.empty() || !asked.binds)) split_freely(table, vectors);
  const std::vector<Index> columns = find_label_columns(table, vectors, asked);
  Marker marker(table, vectors);
  for (const NameRow& row : table.rows) {
    for (const Index column : columns) {
      if (column >= row.size()) break;
      marker.mark(vectors.find(row[column]), row[column]);
    }
  }
  return marker.take();
}

}  // namespace komet::detail
