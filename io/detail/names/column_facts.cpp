#include <algorithm>
#include <unordered_set>

#include <komet/io/detail/names/column_facts.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

bool name_the_same(const NameTable& table, Index one, Index other, const Roster& roster) {
  return std::ranges::all_of(table.rows, [&](const NameRow& row) {
    return is_bare_name(table, row) || row[one] == row[other] ||
           std::ranges::equal(roster.find(row[one]), roster.find(row[other]));
  });
}

}  // namespace

ColumnFacts facts_of(const NameTable& table, Index column, const Roster& roster) {
  ColumnFacts facts{column};
  std::unordered_set<std::string_view> values;
  Index cells = 0;
  const Index start = !table.rows.empty() && table.rows.front()[column] == "0" ? 0 : 1;
  const NameRow* above = nullptr;
  for (const NameRow& row : table.rows) {
    if (is_bare_name(table, row)) continue;
    const std::string_view cell = row[column];
    const bool is_name = roster.knows(cell);
    const std::optional<Index> number = parse_number<Index>(cell);
    facts.has_names |= is_name;
    facts.has_only_names &= is_name;
    facts.has_only_numbers &= number.has_value();
    facts.counts_rows &= number == start + cells;
    // A line that is there twice says nothing about its columns.
    if (values.insert(cell).second || above->cells != row.cells) ++cells;
    above = &row;
  }
  facts.holds_codes = 4 * std::ssize(values) <= 3 * cells;
  return facts;
}

std::vector<ColumnFacts> columns_with_names(const NameTable& table, const Roster& roster) {
  // Going by rows takes no longer than reading them did, however ragged they are.
  std::vector<bool> has_names(table.width);
  for (const NameRow& row : table.rows) {
    for (Index column = 0; column < row.size() && !is_bare_name(table, row); ++column) {
      if (!has_names[column]) has_names[column] = roster.knows(row[column]);
    }
  }
  // More than a few are a refusal in any case.
  constexpr std::size_t most_compared = 64;
  std::vector<ColumnFacts> columns;
  for (Index column = first_column_of(table); column < table.width; ++column) {
    if (!has_names[column]) continue;
    const auto is_same = [&](const ColumnFacts& other) {
      return name_the_same(table, other.column, column, roster);
    };
    if (columns.size() > most_compared || std::ranges::none_of(columns, is_same)) {
      columns.push_back(facts_of(table, column, roster));
    }
  }
  return columns;
}

void drop_codes(std::vector<ColumnFacts>& columns) {
  if (std::ranges::all_of(columns, &ColumnFacts::holds_codes)) return;
  std::erase_if(columns, [](const ColumnFacts& facts) { return facts.holds_codes; });
}

std::vector<Index> numbers_of(const std::vector<ColumnFacts>& columns) {
  std::vector<Index> numbers(columns.size());
  std::ranges::transform(columns, numbers.begin(), &ColumnFacts::column);
  return numbers;
}

Index first_column_of(const NameTable& table) {
  const auto is_numbered = [](const NameRow& row) { return parse_number<Index>(row[0]).has_value(); };
  const bool has_row_names = table.has_header() && table.header[0].empty() && table.width > 1;
  return table.is_list() && has_row_names && std::ranges::all_of(table.rows, is_numbered) ? 1 : 0;
}

}  // namespace komet::detail
